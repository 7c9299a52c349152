//! Targets that are git URLs.

use std::io::Read;

use super::*;

fn clones(world: &World) -> usize {
    fs::read_dir(world.path("state/clones")).unwrap().count()
}

#[test]
fn a_url_is_cloned_reviewed_and_removed() {
    let world = World::new();
    let commit = world.commit(
        "Add",
        &[("SKILL.md", "---\nname: other\ndescription: Sorts mail\n---\n[a](b.md)")],
    );
    let url = format!("file://{}", world.clone.display());
    world.write("../elsewhere/keep", "");
    world.write("../state/clones/1-stale/file", "Left by a daemon that was killed.");

    let review = world.json(&["-C", "../elsewhere", "skills", "review", &url]);
    assert_eq!([&review["root_path"], &review["commit"]], [&url, &commit]);
    assert_eq!(defects(&review), ["SKILL.md:5 error link-broken"]);
    assert_eq!(files(&world.path("elsewhere/docs/review")).len(), 2);
    assert_eq!(clones(&world), 0);
}

#[test]
fn a_failed_clone_says_why_and_leaves_nothing() {
    let world = World::new();
    let url = format!("file://{}", world.path("missing").display());
    run_review(&world, &[&url])
        .refuses("Clone failed: git ended with exit code 128: fatal:", "credentials");
    assert_eq!(clones(&world), 0);
    assert!(!world.path("out").exists());
}

#[test]
fn an_interrupted_or_killed_client_leaves_no_clone_and_no_git() {
    let world = World::new();
    let server = SilentPort::open();
    let url = format!("https://{}/skills.git", server.address);
    for (name, status) in [("INT", Some(130)), ("KILL", None)] {
        let (client, mut accepted) = (world.spawn(&["skills", "check", &url]), None);
        eventually("git connects", || {
            accepted = server.visitor();
            accepted.is_some()
        });
        assert_eq!(clones(&world), 1);
        signal(name, client.id().into());
        assert_eq!(Run::of(client).status, status);
        eventually("the clone is gone", || clones(&world) == 0);

        let mut connection = accepted.unwrap();
        connection.set_nonblocking(true).unwrap();
        eventually("git's helper hangs up", || matches!(connection.read(&mut [0; 4096]), Ok(0)));
    }
}
