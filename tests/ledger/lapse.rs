//! A verdict holds as long as its proof does.

use super::*;

/// Closed with these parts of a proof.
fn closed(with_commit: bool, with_quote: bool) -> World {
    let (world, _) = audited();
    let commit = fix(&world);
    let proof = json!({"path": LIMITS_PATH, "commit": with_commit.then_some(commit), "quote": with_quote.then_some(CHECK)});
    say(&world, "r101", resolved(proof));
    world.write(".git/info/exclude", ".docket\n");
    world
}

#[track_caller]
fn assert_lapsed(world: &World, why: &str) {
    assert_eq!(
        (state(world, "r101"), waiting(world, &[])),
        ("VALID rules".into(), vec!["r101".into()])
    );
    assert_has(&world.json(&["show", "r101"])["finding"]["evidence"], why);
}

#[test]
fn a_quote_is_followed_through_a_squash_an_edit_and_a_move() {
    let world = closed(true, true);
    world.git(&["commit", "--quiet", "--amend", "--message", "Squashed"]);
    assert_eq!(state(&world, "r101"), "RESOLVED reader");
    let edited = LIMITS.replace("length() >=", "length() + 1 >");
    world.commit("Edit", &[(LIMITS_PATH, &edited)]);
    assert_eq!(state(&world, "r101"), "RESOLVED reader");
    world.commit("Move", &[(LIMITS_PATH, ""), ("door.rs", &format!("// The door.\n{edited}"))]);
    let deciding = &world.json(&["show", "r101"])["finding"]["evidence"][0];
    assert_eq!((&deciding["path"], &deciding["line"]), (&json!("door.rs"), &json!(5)));
}

#[test]
fn a_quote_that_is_deleted_or_commented_out_lapses_though_its_verdict_is_committed() {
    let world = closed(false, true);
    world.git(&["add", "--force", ".docket/verdicts"]);
    for new in ["", &format!("// {CHECK}")] {
        world.commit("Let all in", &[(LIMITS_PATH, &LIMITS.replace(CHECK, new))]);
        assert_lapsed(&world, "the lines that it quoted are gone");
    }
    say(&world, "r101", json!({}));
    assert_eq!(verdict_files(&world).len(), 1);
}

#[test]
fn without_a_quote_it_lapses_with_its_commit() {
    let world = closed(true, false);
    world.git(&["revert", "--no-edit", "HEAD"]);
    assert_lapsed(&world, "reverted its commit");
    world.git(&["reset", "--quiet", "--hard", "HEAD~"]);
    assert_eq!(state(&world, "r101"), "RESOLVED reader");
    world.git(&["reset", "--quiet", "--hard", "HEAD~"]);
    assert_lapsed(&world, "its commit is not in HEAD");
}

#[test]
fn a_shallow_clone_only_warns() {
    let world = closed(true, false);
    world.git(&["add", "--force", ".docket/verdicts"]);
    world.commit("Share the verdict", &[]);
    let audit = world.json(&["-C", &world.other_clone(&["--depth", "1"]), "audit", "all"]);
    assert_eq!(audit["counts"]["resolved"], 1);
    assert_has(&audit["warnings"], "the commit that closed 1 finding could not be checked");
}

#[test]
fn a_look_alike_from_another_commit_does_not_keep_a_deleted_quote_alive() {
    let world = closed(true, true);
    let warning =
        format!("\npub fn warn(backlog: &Backlog) {{\n    {}\n}}\n", CHECK.replace("MOST", "MANY"));
    world.commit(
        "Warn early",
        &[(LIMITS_PATH, &format!("{LIMITS}{warning}")), ("NOTES.md", LIMITS)],
    );
    world.commit("Let all in", &[(LIMITS_PATH, &warning)]);
    assert_lapsed(&world, "the lines that it quoted are gone");
}

#[test]
fn a_quote_is_followed_through_a_rename_and_then_an_edit_and_in_a_shallow_clone() {
    let world = closed(false, true);
    world.git(&["add", "--force", ".docket/verdicts"]);
    let edited = LIMITS.replace("MOST_WAITING", "MOST_KEPT");
    world.commit("Reword", &[(LIMITS_PATH, &edited)]);
    let audit = world.json(&["-C", &world.other_clone(&["--depth", "1"]), "audit", "all"]);
    assert_eq!(audit["counts"]["resolved"], 1);
    world.commit("Move", &[(LIMITS_PATH, ""), ("door.rs", &edited)]);
    world.commit("Reword again", &[("door.rs", &edited.replace("length()", "size()"))]);
    assert_eq!(state(&world, "r101"), "RESOLVED reader");
}
