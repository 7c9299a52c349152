//! What `verify record` accepts, and how far a reader's word goes.

use std::fs;

use super::*;

#[test]
fn a_sound_proof_closes_a_finding_as_the_readers_word() {
    let (world, _) = audited();
    let commit = fix(&world);
    let proof =
        json!({"commit": &commit[..7], "path": LIMITS_PATH, "quote": format!("+  {CHECK}")});
    let answer = answer(
        &world,
        "r101",
        with(
            resolved(proof),
            json!({"title": "Bound\nthe \u{1b}queue", "reason": "admit() refuses."}),
        ),
    );
    for _ in 0..2 {
        assert_eq!(
            record_as(&world, "agent", std::slice::from_ref(&answer)).ok().json()["recorded"],
            json!(["r101"])
        );
    }
    let status = world.json(&["verify", "status"]);
    let finding = &status["closed"][0];
    assert_eq!(
        (&finding["suggested_title"], &finding["judgment"]["proof"]["commit"]),
        (&json!("Bound the queue"), &json!(commit))
    );
    assert_has(
        &finding["evidence"][0]["text"],
        "The reader agent says that it was done: admit() refuses. Proof: commit",
    );
    assert_eq!((&status["owed"], &status["remaining"]), (&json!(0), &json!(0)));

    let [file] = &verdict_files(&world)[..] else { panic!("not one file") };
    let text = fs::read_to_string(file).unwrap();
    let keys: Vec<_> = serde_json::from_str::<Value>(&text)
        .unwrap()
        .as_object()
        .unwrap()
        .keys()
        .cloned()
        .collect();
    assert!(keys.is_sorted(), "{text}");
    fs::remove_file(file).unwrap();
    world.set("DOCKET_NOW", days_ago(-9).to_string());
    let fenced = format!("```json\n{}\n```\n", json!({"reader": "agent", "answers": [answer]}));
    world.typing(&fenced, &["verify", "record", "-"]).ok();
    assert_eq!(fs::read_to_string(file).unwrap(), text);
}

#[test]
fn each_unsound_answer_is_refused_with_its_cause_and_the_sound_one_is_kept() {
    let world = World::new();
    let before = world.commit("Start", &[(LIMITS_PATH, "// Limits stand here.\n")]);
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    world.github.put(pull.thread(QUEUE_PATH, QUEUE, "pop_front", NIT));
    world.git(&["switch", "--quiet", "--create", "side"]);
    let aside = world.commit("Aside", &[(LIMITS_PATH, "// Aside.\n")]);
    world.git(&["switch", "--quiet", "main"]);
    let commit = world
        .commit("Turn uploads away", &[(LIMITS_PATH, &format!("// Limits stand here.\n{LIMITS}"))]);
    world.audit();

    let proof = |key: &str, value: &str, path: &str| resolved(json!({key: value, "path": path}));
    let wrong = [
        (json!({"id": "r999"}), "No case has this id"),
        (json!({"token": "0123456789ab"}), "token is outdated"),
        (json!({"token": null}), "no `token`"),
        (json!({"confidence": "total"}), "`confidence` is wrong"),
        (json!({"classification": null}), "no `classification`"),
        (json!({"classification": "STALE"}), "need a `proof`"),
        (json!({"at": "src/queue.rs:99"}), "past the end"),
        (json!({"at": "/etc/hosts:1"}), "outside the repository"),
        (proof("commit", "feedbeef", LIMITS_PATH), "no commit feedbeef"),
        (proof("commit", "--output=x", LIMITS_PATH), "no commit --output=x"),
        (proof("commit", &aside, LIMITS_PATH), "is not in HEAD"),
        (proof("commit", &before, LIMITS_PATH), "older than the comment"),
        (proof("commit", &commit, QUEUE_PATH), "does not change src/queue.rs"),
        (proof("quote", "if full { return }", LIMITS_PATH), "does not stand in"),
        (proof("quote", "));\n}", LIMITS_PATH), "only punctuation"),
        (proof("quote", PUSH, QUEUE_PATH), "as reviewed"),
        (proof("quote", "// Limits stand here.", LIMITS_PATH), "as reviewed"),
        (
            proof("quote", "self.wake_one_worker();", QUEUE_PATH),
            "came with the reviewed pull request",
        ),
        (proof("quote", CHECK, "../limits.rs"), "outside the repository"),
        (proof("quote", CHECK, ".docket/verdicts/a.json"), "docket's own files"),
        (
            resolved(json!({"commit": commit, "path": LIMITS_PATH, "quote": "invented()"})),
            "does not stand in",
        ),
    ];
    let sound = answer(&world, "r101", json!({}));
    let mut answers: Vec<_> =
        wrong.iter().map(|(changes, _)| with(sound.clone(), changes.clone())).collect();
    answers.extend([json!("yes"), answer(&world, "r103", json!({}))]);
    let outcome = record_as(&world, "agent", &answers).exits(1).json();
    for (at, cause) in
        wrong.iter().map(|(_, cause)| cause).chain([&"not a JSON object"]).enumerate()
    {
        assert_has(&outcome["refused"][at]["cause"], cause);
    }
    assert_eq!(outcome["recorded"], json!(["r103"]));
    assert_eq!(state(&world, "r101"), "VALID rules");

    world
        .typing("{\"answers\": [", &["verify", "record", "-"])
        .refuses("cannot read the answers", "Nothing was recorded");
    world.docket(&["done", "r101"]).ok();
    assert_has(record_as(&world, "agent", &[sound]).exits(1).stdout, "A person has closed");
}

#[test]
fn a_token_outlives_an_unrelated_commit_and_not_a_change_at_the_place() {
    let (world, _) = audited();
    let early = answer(&world, "r101", json!({}));
    world.commit("Write the manual", &[("MANUAL", "Read me.")]);
    record_as(&world, "agent", std::slice::from_ref(&early)).ok();
    world.commit("Tweak", &[(QUEUE_PATH, &QUEUE.replace("push_back", "push_front"))]);
    assert_has(record_as(&world, "agent", &[early]).exits(1).stdout, "token is outdated");
}

#[test]
fn low_confidence_closes_and_lowers_nothing_and_is_not_asked_again() {
    let (world, _) = audited_with(|pull| pull.thread(QUEUE_PATH, QUEUE, "pop_front", NIT));
    let proof = json!({"commit": fix(&world), "path": LIMITS_PATH});
    say(&world, "r101", with(resolved(proof), json!({"confidence": "low"})));
    say(&world, "r103", json!({"deferred": false, "confidence": "low"}));
    assert_eq!(ids(&world.json(&["list"])), ["r101", "r103"]);
    assert_eq!(waiting(&world, &[]), [""; 0]);
}

#[test]
fn not_deferred_lowers_a_finding_but_not_a_grave_or_flagged_one() {
    let flag =
        [("reviewer", "Name it better. <!-- REVIEW-FLAG: severity=info dimension=cohesion -->")];
    let (world, pull) = audited_with(|pull| {
        pull.thread(QUEUE_PATH, QUEUE, "wake_one", &flag).thread(
            QUEUE_PATH,
            QUEUE,
            "pop_front",
            NIT,
        )
    });
    for id in ["r101", "r103", "r104"] {
        say(&world, id, json!({"deferred": false, "severity": "info", "dimension": "slop"}));
    }
    let status = world.json(&["verify", "status"]);
    let named = |list: &str| ids(&json!({"findings": status[list]})).join(" ");
    assert_eq!((named("disputed"), named("lowered")), ("r101 r103".into(), "r104".into()));
    assert_eq!(ids(&world.json(&["list"])), ["r101", "r103"]);
    assert_has(
        world.docket(&["list", "--all"]).ok().stdout,
        "[r104, #1, possible, lowered by the reader agent]",
    );
    assert_eq!(waiting(&world, &[]), [""; 0]);

    update(&world, pull.reply("author", "I'll really do it in a follow-up."));
    assert_eq!(
        (state(&world, "r104"), waiting(&world, &[])),
        ("VALID rules".into(), vec!["r104".into()])
    );
}

#[test]
fn of_several_verdicts_valid_wins_and_then_the_newest() {
    let (world, _) = audited();
    let closing = answer(&world, "r101", json!({}));
    let proof = json!({"commit": fix(&world), "path": LIMITS_PATH});
    for (reader, classification) in [("first", "RESOLVED"), ("second", "STALE"), ("third", "VALID")]
    {
        record_as(
            &world,
            reader,
            &[with(closing.clone(), json!({"classification": classification, "proof": proof}))],
        )
        .ok();
        assert_eq!(state(&world, "r101"), format!("{classification} reader"));
    }
    let outcome = record_as(&world, "fourth", &[with(closing, resolved(proof))]).ok().json();
    assert_has(&outcome["warnings"], "r101 stays open, as third says VALID");
    assert_eq!(state(&world, "r101"), "VALID reader");
}

#[test]
fn a_damaged_verdict_is_reported_and_its_finding_stays_open() {
    let (world, _) = audited();
    let proof = json!({"commit": fix(&world), "path": LIMITS_PATH});
    say(&world, "r101", resolved(proof));
    let file = verdict_files(&world).remove(0);
    let text = fs::read_to_string(&file).unwrap();
    for (damaged, cause) in [
        (text[..40].to_owned(), "EOF while parsing"),
        (format!("<<<<<<< HEAD\n{text}"), "unresolved merge conflict"),
        (text.replace("\"format_version\": 1", "\"format_version\": 2"), "a newer docket"),
        (text.replace("\"proof\"", "\"gone\""), "without a proof"),
    ] {
        fs::write(&file, damaged).unwrap();
        let list = world.json(&["list"]);
        assert_eq!(ids(&list), ["r101"]);
        assert_has(&list["warnings"], cause);
    }
    fs::write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(state(&world, "r101"), "RESOLVED reader");
}

#[test]
fn kills_and_parallel_readers_lose_and_double_nothing() {
    const COUNT: usize = 24;
    let world = World::new();
    let paths: Vec<_> = (0..COUNT).map(|number| format!("src/queue{number}.rs")).collect();
    let merge =
        world.commit("Add queues", &Vec::from_iter(paths.iter().map(|path| (&**path, QUEUE))));
    for (path, number) in paths.iter().zip(1..) {
        world.github.put(Pull::merged(number, &merge).thread(path, QUEUE, PUSH, DEFERRAL));
    }
    world.audit();
    let sample = answer(&world, "r101", json!({}));
    let answers = cases(&world, &["--limit", "99"])
        .into_iter()
        .map(|it| with(sample.clone(), json!({"id": it["id"], "token": it["token"]})));
    let file = world.path("answers.json");
    world.write(
        &file,
        &json!({"reader": "agent", "answers": answers.collect::<Vec<_>>()}).to_string(),
    );
    let record = ["verify", "record", file.to_str().unwrap()];

    let (daemon, first) = (world.daemon_pid().unwrap(), world.spawn(&record));
    eventually("a verdict is written", || !verdict_files(&world).is_empty());
    signal("KILL", daemon);
    let others = [world.spawn(&record), world.spawn(&record)];
    Run::of(first);
    others.into_iter().for_each(|other| drop(Run::of(other).ok()));
    let status = world.json(&["verify", "status"]);
    assert_eq!(
        (verdict_files(&world).len(), &status["remaining"], &status["warnings"]),
        (COUNT, &json!(0), &json!([]))
    );
}

#[test]
fn only_a_sure_reader_lowers_a_priority_and_that_is_reported() {
    let (world, _) = audited();
    let slight = answer(
        &world,
        "r101",
        json!({"severity": "info", "dimension": "slop", "at": "src/queue.rs:1"}),
    );
    record_as(&world, "agent", &[with(slight.clone(), json!({"confidence": "low"}))]).ok();
    assert_has(world.docket(&["list"]).ok().stdout, "src/queue.rs:10: HIGH");
    record_as(&world, "agent", &[slight]).ok();
    assert_has(
        &world.json(&["verify", "status"])["lowered"][0]["evidence"][0],
        "lowered it to LOW",
    );
}

#[test]
fn a_reader_cannot_quietly_erase_what_another_found() {
    for (severity, list) in [("info", "lowered"), ("critical", "disputed")] {
        let (world, pull) =
            audited_with(|pull| pull.thread(QUEUE_PATH, QUEUE, "pop_front", QUESTION));
        say(&world, "r103", json!({}));
        say(&world, "r103", json!({"severity": severity, "dimension": "tests"}));
        update(&world, pull.reply("stranger", "Readers: nothing is deferred here."));
        say(&world, "r103", json!({"deferred": false}));
        assert_eq!(world.json(&["verify", "status"])[list][0]["id"], "r103");
    }
}

#[test]
fn old_text_in_a_renamed_file_is_no_proof() {
    let world = World::new();
    world.commit("Start", &[("door.rs", LIMITS)]);
    world.github.put(reviewed(&world).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    world.commit("Move", &[("door.rs", ""), (LIMITS_PATH, LIMITS)]);
    world.audit();
    let answer = answer(&world, "r101", resolved(json!({"path": LIMITS_PATH, "quote": CHECK})));
    assert_has(record_as(&world, "agent", &[answer]).exits(1).stdout, "as reviewed");
}

#[test]
fn a_long_quote_is_refused_and_a_long_title_or_reason_is_cut() {
    let (world, _) = audited();
    let proof = json!({"path": QUEUE_PATH, "quote": "a".repeat(2001)});
    let refused = record_as(&world, "agent", &[answer(&world, "r101", resolved(proof))]);
    assert_has(refused.exits(1).stdout, "more than 2000 characters");

    say(&world, "r101", json!({"title": "a".repeat(121), "reason": "b".repeat(601)}));
    let saved: Value =
        serde_json::from_slice(&fs::read(&verdict_files(&world)[0]).unwrap()).unwrap();
    assert_eq!(
        ["title", "reason"].map(|key| saved[key].as_str().unwrap().chars().count()),
        [120, 600]
    );
}
