//! `docket demo`.

use crate::support::*;

#[test]
fn the_demo_shows_every_kind_of_finding_and_leaves_a_working_folder() {
    let world = World::new();
    world.unset("GH_TOKEN");
    let audit = world.json(&["demo", "../sample"]);
    let describe = |it: &serde_json::Value| format!("{} {}", verdict(it), it["pending"]);
    let mut found: Vec<_> = audit["findings"].as_array().unwrap().iter().map(describe).collect();
    found.sort();
    let expected = [
        "RESOLVED parcel/client.py:6 false",
        "STALE -:- false",
        "VALID parcel/checksum.py:5 false",
        "VALID parcel/client.py:5 false",
        "VALID parcel/retry.py:6 true",
        "VALID parcel/uploads/backlog.py:11 false",
    ];
    assert_eq!(found, expected);
    assert!(!audit["findings"][0]["impact"].as_str().unwrap().contains("queue.py"));

    assert_has(world.docket(&["demo", "../sample"]).ok().stdout, "It moved from parcel/queue.py");
    assert_eq!(ids(&world.json(&["-C", "../sample", "list"])).len(), 4);
    assert_eq!(world.json(&["-C", "../sample", "audit", "all"])["findings"], audit["findings"]);
    assert_eq!(world.git(&["-C", "../sample", "status", "--porcelain"]), "");
    assert_eq!(world.github.requests().len(), 0);
}

#[test]
fn the_commands_that_the_demo_offers_go_through_the_whole_loop() {
    let world = World::new();
    let tour = world.docket(&["demo", "../sample"]).ok().stdout;
    let (_, steps) = tour.split_once("  cd ../sample\n").unwrap();
    let mut last = String::new();
    for step in steps.lines().filter(|line| line.starts_with("  ")) {
        let words: Vec<_> = step.split('#').next().unwrap().split_whitespace().collect();
        let arguments = [&["-C", "../sample"], &words[1..]].concat();
        last = if words[0] == "git" {
            world.git(&arguments)
        } else {
            world.docket(&arguments).ok().stdout
        };
    }
    for part in [
        "RESOLVED: Cap the upload queue [r1110, #11, closed by author",
        "RESOLVED: Refuse an endpoint without HTTPS [r1430, #14, verified by the reader sample]",
    ] {
        assert_has(&last, part);
    }
    assert_eq!(world.json(&["-C", "../sample", "verify", "status"])["remaining"], 0);
}

#[test]
fn the_demo_leaves_other_peoples_folders_alone() {
    let world = World::with_debt();
    world.docket(&["demo", "src"]).refuses("is not empty", "docket demo DIR");
}
