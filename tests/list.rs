//! `docket list` and `docket show`.

use serde_json::json;

use crate::support::*;

#[test]
fn paths_select_files_and_folders_from_any_subfolder() {
    let world = World::new();
    let pull =
        Pull::merged(1, &world.commit("Add", &[(QUEUE_PATH, QUEUE), ("src2/copy.rs", QUEUE)]));
    let other =
        [("reviewer", "nit: sort the imports."), ("author", "I'll do that in a follow-up.")];
    world.github.put(pull.thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL).thread(
        "src2/copy.rs",
        QUEUE,
        "use std",
        &other,
    ));
    world.audit();
    world.github.requests();

    let absolute = world.clone.join("src2").display().to_string();
    for (args, expected) in [
        (&["list"][..], &["r101", "r103"][..]),
        (&["list", "."], &["r101", "r103"]),
        (&["list", "src"], &["r101"]),
        (&["list", "src/", "src2/copy.rs"], &["r101", "r103"]),
        (&["-C", "src", "list", "queue.rs"], &["r101"]),
        (&["-C", "src", "list", "../src2"], &["r103"]),
        (&["list", &absolute], &["r103"]),
    ] {
        assert_eq!(ids(&world.json(args)), expected, "{args:?}");
    }
    assert_has(&world.json(&["list", "src/qeueu.rs"])["warnings"], "src/qeueu.rs does not exist");
    world.docket(&["list", "../bin"]).refuses("outside the repository", "-C DIR");
    assert_eq!(world.github.requests().len(), 0);
}

#[test]
fn a_piped_list_is_one_line_a_finding_and_says_what_it_covers() {
    let world = World::with_debt();
    world.audit();
    let run = world.docket(&["list"]).ok();
    assert!(run.stdout.starts_with("src/queue.rs:10: HIGH: "), "{}", run.stdout);
    assert!(
        run.stdout.ends_with("% likely] https://github.com/acme/widgets/pull/1#discussion_r101\n")
    );
    assert_has(
        run.stderr,
        "1 open finding. Indexed: 1 merged pull request of acme/widgets, synced ",
    );
}

#[test]
fn each_worktree_sees_the_shared_threads_at_its_own_head() {
    let world = World::with_debt();
    world.audit();
    world.git(&["worktree", "add", "--quiet", "--detach", "../tree"]);
    world.commit("Drop the queue", &[(QUEUE_PATH, "")]);
    // As inside a git hook of the first worktree.
    world.set("GIT_DIR", world.clone.join(".git"));

    assert_eq!(ids(&world.json(&["-C", "../tree", "list"])), ["r101"]);
    assert_eq!(ids(&world.json(&["list"])), [""; 0]);
    assert_eq!(verdict(&world.json(&["list", "--all", QUEUE_PATH])["findings"][0]), "STALE -:-");
}

#[test]
fn a_path_in_a_nested_worktree_is_asked_about_there() {
    let world = World::with_debt();
    world.audit();
    world.git(&["worktree", "add", "--quiet", "--detach", ".claude/worktrees/fix"]);
    let nested = ".claude/worktrees/fix/src/queue.rs";
    assert_eq!(ids(&world.json(&["list", nested])), ["r101"]);
    let both = world.json(&["list", QUEUE_PATH, nested]);
    assert_eq!(
        [0, 1]
            .map(|at| both["findings"][at]["path"].clone())
            .iter()
            .filter(|it| **it == nested)
            .count(),
        1
    );
    let answer = crate::mcp::Host::start(&world).call("get_findings", json!({"paths": [nested]}));
    assert_has(answer, "r101");
}

#[test]
fn changed_leaves_gits_index_alone() {
    let world = World::with_debt();
    world.audit();
    let touched = std::fs::File::open(world.clone.join(QUEUE_PATH)).unwrap();
    touched.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    let index = || std::fs::read(world.clone.join(".git/index")).unwrap();
    let before = index();
    assert_eq!(ids(&world.json(&["list", "--changed"])), [""; 0]);
    assert_eq!(index(), before);
}

#[test]
fn show_has_the_conversation_and_the_code_then_and_now() {
    let world = World::with_debt();
    world.commit("Move", &[(QUEUE_PATH, ""), ("lib/queue.rs", &format!("\n{QUEUE}"))]);
    world.audit();
    let shown = world.docket(&["show", "r101"]).ok().stdout;
    for part in [
        DEFERRAL[0].1,
        DEFERRAL[1].1,
        "It moved from src/queue.rs to lib/queue.rs in ",
        &format!(">   10 │         {PUSH}"),
        &format!(">   11 │         {PUSH}"),
    ] {
        assert_has(&shown, part);
    }
    for spelling in ["101", "R101", "https://github.com/acme/widgets/pull/1#discussion_r101"] {
        assert_eq!(world.json(&["show", spelling])["finding"]["id"], json!("r101"));
    }
    world.docket(&["show", "r999"]).refuses("no finding has the id r999", "docket list");
}

/// `r101` is an old bug in the queue, and `r201` a new nit in another file, on another's work.
fn with_two_findings() -> World {
    let world = World::new();
    world.github.put(world.merge_queue(1).aged(100).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    let nit =
        [("maintainer", "nit: sort the imports."), ("helper", "I'll do that in a follow-up.")];
    let pull = Pull::merged(2, &world.commit("Copy", &[("copy.rs", QUEUE)]));
    let pull = pull.with("author", json!({"__typename": "User", "login": "helper"}));
    world
        .github
        .put(pull.thread("copy.rs", QUEUE, "use std", &nit).comment("helper", "Is MEMORY short?"));
    world.audit();
    world
}

#[test]
fn filters_narrow_the_list() {
    let world = with_two_findings();
    for (filter, expected) in [
        (&["--priority", "medium"][..], &["r101"][..]),
        (&["--priority", "LOW"], &["r101", "r201"]),
        (&["--author", "Reviewer"], &["r101"]),
        (&["--author", "@helper"], &["r201"]),
        (&["--older-than", "30d"], &["r101"]),
        (&["--newer-than", "30d"], &["r201"]),
        (&["--source", "review", "copy.rs"], &["r201"]),
        (&["--source", "gate"], &[]),
    ] {
        assert_eq!(ids(&world.json(&[&["list"], filter].concat())), expected, "{filter:?}");
    }
}

#[test]
fn changed_keeps_what_the_branch_touches_committed_or_not() {
    let world = with_two_findings();
    world.git(&["switch", "--quiet", "--create", "work"]);
    assert_eq!(ids(&world.json(&["list", "--changed"])), [""; 0]);
    world.commit("Edit", &[("copy.rs", &format!("{QUEUE}\n"))]);
    assert_eq!(ids(&world.json(&["list", "--changed"])), ["r201"]);
    world.write(QUEUE_PATH, &format!("{QUEUE}\n"));
    assert_eq!(ids(&world.json(&["list", "--changed"])), ["r101", "r201"]);
    assert_eq!(ids(&world.json(&["list", "--changed", "HEAD"])), ["r101"]);
    assert_eq!(ids(&world.json(&["list", "copy.rs", "--changed"])), ["r201"]);
    world
        .docket(&["list", "--changed=nowhere"])
        .refuses("where HEAD left nowhere", "--changed=BASE");
}

#[test]
fn all_repos_works_anywhere_and_says_what_it_left_out() {
    let world = World::with_debt();
    world.github.add_repository("acme/tools", None);
    let pull = Pull::open(5).with("url", "https://github.com/acme/tools/pull/5");
    world.github.put_in("acme/tools", pull.thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    let other = world.other_clone(&[]);
    world.audit();
    world.docket(&["-C", &other, "sync", "--repo", "acme/tools"]).ok();

    let all = world.json(&["-C", "../bin", "list", "--all-repos"]);
    assert_eq!(
        (ids(&all), &all["findings"][0]["repository"]),
        (vec!["r501", "r101"], &json!("acme/tools"))
    );
    std::fs::remove_dir_all(other).unwrap();
    assert_has(&world.json(&["list", "--all-repos"])["warnings"], "acme/tools is left out");
}

#[test]
fn search_follows_what_a_sync_changes() {
    let world = World::new();
    let pull = world.merge_queue(1);
    let total = |word| world.json(&["search", word])["total"].take();
    for (said, gone) in [("Walruses", "otter"), ("Otters", "walrus")] {
        world.github.put(pull.clone().comment("reviewer", said).updated(jiff::Timestamp::now()));
        world.docket(&["sync", "all", "--full"]).ok();
        assert_eq!([total(said), total(gone)], [1, 0]);
    }
}

#[test]
fn search_finds_any_conversation_with_exact_phrases_first() {
    let world = with_two_findings();
    let hits = |words: &[&str]| {
        let found = world.json(&[&["search"], words].concat());
        let each =
            found["hits"].as_array().unwrap().iter().map(|hit| json!([hit["pr"], hit["finding"]]));
        json!([found["total"], each.collect::<Vec<_>>()])
    };
    assert_eq!(hits(&["memory"]), json!([2, [[2, null], [1, "r101"]]]));
    assert_eq!(hits(&["memory", "--limit", "1"]), json!([2, [[2, null]]]));
    assert_eq!(hits(&["bound", "cap it"]), json!([1, [[1, "r101"]]]));
    assert_eq!(hits(&["it in a"]), json!([1, [[1, "r101"]]]));
    assert_eq!(hits(&["sorting", "import"]), json!([1, [[2, "r201"]]]));
    assert_eq!(hits(&["why is the queue without a bound"]), json!([0, [[1, "r101"]]]));
    assert_eq!(hits(&["memory", "--pr", "1"]), json!([1, [[1, "r101"]]]));
    assert_eq!(hits(&["memory", "--path", QUEUE_PATH]), json!([1, [[1, "r101"]]]));
    assert_eq!(hits(&["bound", "--author", "Reviewer"]), json!([1, [[1, "r101"]]]));
    assert_eq!(hits(&["bound", "--author", "stranger"]), json!([0, []]));
    assert_eq!(hits(&["(.*"]), json!([0, []]));
    assert_has(world.docket(&["search", "imports"]).ok().stdout, "nit: sort the imports.");
    world.docket(&["search", " "]).refuses("empty", "Give a few words");
}
