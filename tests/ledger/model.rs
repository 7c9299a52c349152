//! `verify --model`.

use super::*;
use crate::model::serve;
use crate::model::server::Fault;

const VERIFY: [&str; 4] = ["verify", "--model", "test", "--consent"];

fn result(classification: &str, more: Value) -> Value {
    with(
        json!({"deferred": true, "classification": classification, "confidence": "high", "title": "", "look_ups": []}),
        more,
    )
}

#[test]
fn a_model_looks_things_up_in_committed_files_only_and_is_not_asked_twice() {
    let (world, _) = audited();
    let (server, commit) = (serve(&world, "anthropic", ""), fix(&world));
    world.write("secret.txt", "MOST_WAITING secret");
    world.write(LIMITS_PATH, "MOST_WAITING secret");
    server.state().judge = |item| match item["looked_up"].as_array().unwrap().len() {
        0 => result(
            "VALID",
            json!({"look_ups": [
                {"kind": "search", "text": "most_waiting"}, {"kind": "read", "path": "secret.txt"},
                {"kind": "read", "path": "../state/config.toml"}, {"kind": "log", "path": LIMITS_PATH},
            ]}),
        ),
        4 => {
            let commit = &item["looked_up"][3]["found"].as_str().unwrap()[..10];
            result(
                "VALID",
                json!({"look_ups": [{"kind": "diff", "commit": commit}, {"kind": "read", "path": LIMITS_PATH, "line": 4}]}),
            )
        }
        _ => result(
            "RESOLVED",
            json!({"proof": {"commit": "", "path": LIMITS_PATH, "quote": CHECK}}),
        ),
    };
    let ran = world.json(&VERIFY);
    assert_eq!(
        (&ran["looked_up"], &ran["status"]["closed"][0]["judgment"]["who"]),
        (&json!(1), &json!("strong"))
    );

    let last = server.calls().pop().unwrap().items.remove(0);
    let expected = [
        format!("src/limits.rs:4: {CHECK}"),
        "no such text file".into(),
        "not one of the repository's files".into(),
        commit[..10].into(),
        format!("+    {CHECK}"),
        format!("4     {CHECK}"),
    ];
    expected
        .iter()
        .enumerate()
        .for_each(|(at, part)| assert_has(&last["item"]["looked_up"][at]["found"], part));
    assert!(!last.to_string().contains("WAITING secret"));
    world.docket(&VERIFY[..3]).ok();
    assert_eq!(server.summary(), [""; 0]);
}

#[test]
fn look_ups_are_bounded_and_a_refused_answer_gets_one_more_try() {
    let (world, _) = audited();
    let server = serve(&world, "openai", "");
    server.state().judge = |item| {
        let more = json!([{"kind": "search", "text": format!("name{}", item["look_ups_left"])}]);
        result(
            "RESOLVED",
            json!({"look_ups": more, "proof": {"commit": "feedbeef", "path": QUEUE_PATH}}),
        )
    };
    assert_has(
        world.docket(&VERIFY).exits(1).stdout,
        "Refused r101: This clone has no commit feedbeef",
    );
    let calls = server.calls();
    assert_eq!(calls.len(), 5);
    assert_has(&calls[4].items[0]["item"]["refused"], "no commit feedbeef");
    assert_eq!(state(&world, "r101"), "VALID rules");
}

#[test]
fn an_audits_consent_covers_no_look_ups() {
    let (world, _) = audited();
    let server = serve(&world, "anthropic", "");
    world.docket(&["audit", "all", "--model", "test", "--consent"]).ok();
    assert_eq!((server.calls().len(), verdict_files(&world).len()), (2, 0));

    world.docket(&VERIFY[..3]).refuses("any committed file", "--consent");
    server.state().judge =
        |_| result("VALID", json!({"look_ups": [{"kind": "read", "path": QUEUE_PATH}]}));
    world.docket(&["verify", "--model", "test", "--no-look-ups"]).ok();
    assert_eq!(
        (server.summary(), state(&world, "r101")),
        (vec!["strong:1".into()], "VALID reader".into())
    );
}

#[test]
fn consent_to_look_ups_covers_cases_without_them() {
    let (world, _) = audited();
    let server = serve(&world, "anthropic", "");
    server.state().judge = |_| json!({});
    let unanswered = world.docket(&VERIFY).stdout;
    assert_has(unanswered, "1 case to read: run `docket verify --model test`");

    server.state().judge = |_| result("VALID", json!({}));
    world.docket(&["verify", "--model", "test", "--no-look-ups"]).ok();
    assert_eq!(state(&world, "r101"), "VALID reader");
}

#[test]
fn the_cheap_model_nominates_threads_and_the_strong_one_judges_them() {
    let (world, _) = audited_with(|pull| pull.thread(QUEUE_PATH, QUEUE, "pop_front", QUESTION));
    let server = serve(&world, "anthropic", "");
    server.state().judge = |_| result("VALID", json!({}));
    let ran = world.json(&[&VERIFY[..], &["--all-threads"]].concat());
    assert_eq!(server.summary(), ["strong:1", "cheap:1", "strong:1"]);
    assert_eq!(
        (&ran["status"]["owed"], ran["answers"]["files"].as_array().unwrap().len()),
        (&json!(2), 2)
    );
}

#[test]
fn a_failing_model_leaves_the_list_as_it_was_and_says_so() {
    let (world, _) = audited();
    let server = serve(&world, "anthropic", "");
    server.fail([Fault::Garble(|_| "I would rather not.".into())]);
    assert_has(world.docket(&VERIFY).exits(3).stderr, "The model gave no answer on 1 case");
    assert_eq!(waiting(&world, &[]), ["r101"]);
}
