//! `Fixes ID` in a commit's message or a pull request's description.

use super::*;

#[test]
fn a_commit_closes_a_finding_unless_it_is_reverted() {
    let (world, _) = audited();
    assert_has(world.docket(&["show", "r101"]).ok().stdout, "`Fixes r101`");
    let commit = world.commit("Turn uploads away\n\nFixes r101", &[(LIMITS_PATH, LIMITS)]);
    let judgment = &world.json(&["show", "r101"])["finding"]["judgment"];
    assert_eq!(
        (&judgment["kind"], &judgment["who"], &judgment["proof"]["commit"]),
        (&json!("fixes"), &json!("author"), &json!(commit))
    );

    for expected in ["VALID rules", "RESOLVED person"] {
        world.git(&["revert", "--no-edit", "HEAD"]);
        assert_eq!(state(&world, "r101"), expected);
        assert_eq!(world.findings_from_scratch(), world.audit()["findings"]);
    }
}

#[test]
fn a_commit_closes_only_where_it_is_in_head_and_its_merge_stands() {
    let (world, _) = audited();
    world.git(&["switch", "--quiet", "--create", "side"]);
    world.commit(
        &format!("Turn uploads away\n\nCloses {LINK}#discussion_r102"),
        &[(LIMITS_PATH, LIMITS)],
    );
    assert_eq!(state(&world, "r101"), "RESOLVED person");
    world.git(&["switch", "--quiet", "main"]);
    assert_eq!(state(&world, "r101"), "VALID rules");
    world.git(&["merge", "--quiet", "--no-ff", "--no-edit", "side"]);
    assert_eq!(state(&world, "r101"), "RESOLVED person");
    world.git(&["revert", "--no-edit", "--mainline", "1", "HEAD"]);
    assert_eq!(state(&world, "r101"), "VALID rules");
}

#[test]
fn a_confirmation_overrules_an_earlier_fix_and_not_a_later_one() {
    let (world, _) = audited();
    world.commit("Try\n\nFixes r101", &[]);
    assert_has(
        world.docket(&["reopen", "r101"]).ok().stdout,
        "`docket confirm r101` brings it back",
    );
    world.docket(&["confirm", "r101"]).ok();
    assert_eq!(state(&world, "r101"), "VALID person");
    world.commit("Try again\n\nResolves r101", &[]);
    assert_eq!(state(&world, "r101"), "RESOLVED person");
}

#[test]
fn a_merged_description_closes_unless_a_stranger_edited_it_since() {
    let (world, _) = audited();
    update(&world, Pull::open(2).described("Fixes r101"));
    assert_eq!(state(&world, "r101"), "VALID rules");
    let merged = Pull::merged(2, &fix(&world));
    let closing = merged.clone().described("Fixes r101");
    for (pull, expected) in [
        (closing.clone(), "RESOLVED person"),
        (merged.described("Something else"), "VALID rules"),
        (closing.clone().edited_after_merge("stranger", "CONTRIBUTOR"), "VALID rules"),
        (closing.edited_after_merge("author", "MEMBER"), "RESOLVED person"),
    ] {
        update(&world, pull);
        assert_eq!(state(&world, "r101"), expected);
    }
    let raw = ".docket/out/audit-review-decisions/raw";
    world.audit();
    assert_eq!(world.json(&["audit", "all", "--from", raw])["counts"]["resolved"], 1);
    world.git(&["reset", "--quiet", "--hard", "HEAD~"]);
    assert_eq!(state(&world, "r101"), "VALID rules");
}

#[test]
fn a_revert_counts_after_a_rebase_or_a_squash() {
    let gone = format!("This reverts commit {}.", "0".repeat(40));
    for messages in [
        &["Cap it\n\nFixes r101", &format!("Revert \"Cap it\"\n\n{gone}")][..],
        &["Cap it (#2)\n\nFixes r101", "Revert \"Cap it\" (#3)\n\nReverts acme/widgets#2"],
        &[&format!("Tidy (#2)\n\n* Cap it\n\nFixes r101\n\n* Revert \"Cap it\"\n\n{gone}")],
    ] {
        let (world, _) = audited();
        for message in messages {
            world.commit(message, &[]);
            world.docket(&["list"]).ok();
        }
        assert_eq!(state(&world, "r101"), "VALID rules", "{messages:?}");
    }
}

#[test]
fn rewriting_an_overruled_commit_is_no_new_fix() {
    let (world, _) = audited();
    world.commit("Try\n\nFixes r101", &[]);
    world.docket(&["confirm", "r101"]).ok();
    world.git(&[
        "commit",
        "--quiet",
        "--amend",
        "--allow-empty",
        "--message",
        "All (#2)\n\nFixes r101",
    ]);
    assert_eq!(state(&world, "r101"), "VALID person");
    world.commit("Try again\n\nFixes r101", &[]);
    assert_eq!(state(&world, "r101"), "RESOLVED person");
}

#[test]
fn a_fix_that_links_one_telling_closes_its_repeat_too() {
    let (world, _) = audited();
    update(
        &world,
        Pull::merged(2, &world.commit("Other", &[]))
            .aged(9)
            .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL),
    );
    let code = QUEUE.replace("push_back(upload)", "push_back(upload.capped())");
    world.commit(&format!("Tweak\n\nFixes {LINK}#discussion_r101"), &[(QUEUE_PATH, &code)]);
    assert_eq!(state(&world, "r201"), "RESOLVED person");
}
