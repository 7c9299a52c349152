//! Which cases a reader gets, and when it gets one again.

use super::*;

const VAGUE: &[(&str, &str)] =
    &[("reviewer", "Maybe we could eventually log this in a better way.")];

#[test]
fn what_is_owed_comes_first_and_other_threads_only_on_request() {
    let (world, _) = audited_with(|pull| {
        let pull = pull
            .thread(QUEUE_PATH, QUEUE, "log_arrival", VAGUE)
            .thread(QUEUE_PATH, QUEUE, "wake_one", QUESTION);
        pull.thread(QUEUE_PATH, QUEUE, "pop_front", NIT)
    });
    update(&world, Pull::open(2).thread("new.rs", "retry()", "retry", DEFERRAL));
    assert_eq!(waiting(&world, &[]), ["r101", "r106", "r103"]);
    assert_eq!(waiting(&world, &["--priority", "high"]), ["r101"]);
    assert_eq!(waiting(&world, &["docs", "--all-threads"]), [""; 0]);
    let batch = world.json(&["verify", "next", "--all-threads", "--limit", "3"]);
    assert_eq!(batch["remaining"], 1);
    assert!(cases(&world, &["--all-threads", "--limit", "9"])[3]["code"].is_null());

    let parts = ["1/3", "2/3", "3/3"]
        .map(|part| waiting(&world, &["--all-threads", "--limit", "9", "--part", part]));
    let mut all = parts.concat();
    all.sort();
    assert_eq!(all, ["r101", "r103", "r104", "r106"]);
    assert_eq!(world.git(&["status", "--porcelain"]), "");
}

#[test]
fn without_an_index_an_empty_queue_is_no_all_clear() {
    World::with_debt().docket(&["verify", "next"]).refuses("no list to verify", "docket audit all");
}

#[test]
fn a_valid_verdict_stands_and_is_queued_again_by_a_reply_a_change_or_a_lead() {
    let (world, pull) = audited();
    assert_has(
        world.docket(&["audit", "all"]).ok().stderr,
        "1 of 1 VALID finding is only docket's guess",
    );
    say(&world, "r101", json!({}));
    assert!(!world.docket(&["audit", "all"]).ok().stderr.contains("guess"));
    world.commit("Share the verdicts", &[(QUEUE_PATH, &format!("// Uploads.\n{QUEUE}"))]);
    assert_eq!(waiting(&world, &[]), [""; 0]);

    let changes: [&dyn Fn(); 3] =
        [
            &|| update(&world, pull.clone().reply("reviewer", "Any news?")),
            &|| {
                drop(world.commit(
                    "Tweak",
                    &[(QUEUE_PATH, &QUEUE.replace("(upload);", "(upload.boxed());"))],
                ))
            },
            &|| drop(world.commit("Bound the queue's memory", &[(LIMITS_PATH, LIMITS)])),
        ];
    for change in changes {
        change();
        assert_eq!(state(&world, "r101"), "VALID reader");
        assert_eq!(world.json(&["verify", "status"])["queued_again"], json!(["r101"]));
        say(&world, "r101", json!({}));
        assert_eq!((waiting(&world, &[]).len(), verdict_files(&world).len()), (0, 1));
    }
}

#[test]
fn only_a_fix_after_a_confirmation_closes_it() {
    let (world, _) = audited();
    let earlier = fix(&world);
    world.docket(&["confirm", "r101"]).ok();
    assert_eq!(waiting(&world, &[]), [""; 0]);

    let line = "self.waiting.push_within(upload, MOST_WAITING)?;";
    let later = world.commit("Tweak", &[(QUEUE_PATH, &QUEUE.replace(PUSH, line))]);
    for proof in [
        json!({"commit": earlier, "path": LIMITS_PATH}),
        json!({"quote": CHECK, "path": LIMITS_PATH}),
    ] {
        let refused =
            record_as(&world, "agent", &[answer(&world, "r101", resolved(proof))]).exits(1).json();
        assert_has(&refused["refused"][0]["cause"], "Only a later fix");
    }
    let closing = answer(&world, "r101", resolved(json!({"commit": later, "path": QUEUE_PATH})));
    say(&world, "r101", json!({"deferred": false}));
    assert_eq!((state(&world, "r101"), waiting(&world, &[]).len()), ("VALID person".into(), 0));
    record_as(&world, "other", &[closing]).ok();
    assert_eq!(state(&world, "r101"), "RESOLVED reader");
    world.docket(&["confirm", "r101"]).ok();
    assert_eq!(state(&world, "r101"), "VALID person");
}

#[test]
fn nothing_here_stays_in_the_index_and_a_readers_find_goes_into_the_repository() {
    let (world, pull) = audited_with(|pull| pull.thread(QUEUE_PATH, QUEUE, "pop_front", QUESTION));
    say(&world, "r103", json!({"deferred": false}));
    assert_eq!(
        (waiting(&world, &["--all-threads", "--limit", "9"]), verdict_files(&world).len()),
        (vec!["r101".into()], 0)
    );

    update(&world, pull.reply("reviewer", "That one goes on the pile for spring."));
    say(&world, "r103", json!({"title": "Wake a worker"}));
    assert_eq!(ids(&world.json(&["list"])), ["r101", "r103"]);
    assert_eq!(state(&world, "r103"), "VALID rules");
    world.commit("Drop the queue", &[(QUEUE_PATH, "")]);
    assert_eq!(waiting(&world, &[]), ["r103"], "a sure guess does not spare it the whole case");
    say(&world, "r103", json!({}));
    assert_eq!((state(&world, "r103"), verdict_files(&world).len()), ("VALID reader".into(), 1));
    assert_eq!(world.findings_from_scratch(), world.audit()["findings"]);
}
