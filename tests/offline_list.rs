//! What the list says when no reader has checked it: its order, its counts and its warnings.

use serde_json::{Value, json};

use crate::support::*;

fn with_conversations(conversations: &[&[(&str, &str)]]) -> World {
    let (world, lines) = (World::new(), [PUSH, "pop_front", "wake_one"]);
    let threads = conversations.iter().zip(lines);
    world.github.put(threads.fold(world.merge_queue(1), |pull, (said, line)| {
        pull.thread(QUEUE_PATH, QUEUE, line, said)
    }));
    world
}

fn chance(finding: &Value) -> f64 {
    finding["owed_chance"].as_f64().unwrap()
}

#[test]
fn the_surer_finding_comes_first_and_is_shown_though_none_is_high() {
    let world = with_conversations(&[
        &[
            ("reviewer", "Rename the waiting list."),
            ("author", "True, but it predates this change."),
        ],
        &[
            ("reviewer", "Document the order of uploads."),
            ("author", "Agreed, I'll do that in a follow-up PR."),
        ],
    ]);
    let audit = world.audit();
    assert_eq!(ids(&audit), ["r103", "r101"]);
    assert!(chance(&audit["findings"][0]) > chance(&audit["findings"][1]), "{audit:#}");

    let stdout = world.docket(&["audit"]).ok().stdout;
    let (above, summary) = stdout.split_once("audit-review-decisions complete").unwrap();
    assert_has(above, "Document the order of uploads");
    assert_has(summary, "Top finding: none");

    world.docket(&["audit", "all", "../report.html"]).ok();
    let page = std::fs::read_to_string(world.path("report.html")).unwrap();
    assert_has(
        page.split_once("aria-label=\"Charts\"").unwrap().0,
        "Document the order of uploads",
    );
}

#[test]
fn a_persons_word_replaces_the_chance() {
    let world = World::with_debt();
    assert!(chance(&world.finding()) > 0.5);
    assert_eq!(world.json(&["confirm", "r101"])["finding"]["owed_chance"], json!(null));
}

#[test]
fn a_strong_lead_is_named_and_settles_nothing_while_the_lines_are_as_reviewed() {
    let world = World::with_debt();
    let before = chance(&world.finding());
    let waiting = QUEUE.replace(PUSH, &format!("self.wait_for_room();\n        {PUSH}"));
    let commit =
        world.commit("Survive a slow server without using up memory", &[(QUEUE_PATH, &waiting)]);
    let finding = world.finding();
    assert_eq!(
        (&finding["classification"], &finding["likely_fix"]),
        (&json!("VALID"), &json!(commit)),
        "{finding:#}"
    );
    assert!(chance(&finding) < before);
    assert_has(
        world.docket(&["list"]).ok().stdout,
        &format!("probably done: see {}", &commit[..7]),
    );
}

#[test]
fn audit_list_and_triage_count_alike() {
    let world = World::with_debt();
    world.github.put(Pull::open(2).thread("new.rs", "retry()", "retry", DEFERRAL));
    assert_eq!(world.audit()["counts"]["valid"], 1);
    let count = "1 open finding, and 1 pending on open pull requests";
    assert_has(world.docket(&["list"]).ok().stderr, count);
    let walk = world.typing("k\nk\n", &["triage"]).ok().stdout;
    for part in ["── 1 of 1 ", "── pending 1 of 1 ", count] {
        assert_has(&walk, part);
    }
}

#[test]
fn a_thread_in_another_language_is_named_until_a_reader_has_read_it() {
    let world = with_conversations(&[&[
        ("reviewer", "La cola no tiene límite, y con un servidor lento se queda sin memoria."),
        ("author", "Tienes razón, lo haré en otro PR."),
    ]]);
    let audit = world.audit();
    assert_eq!(ids(&audit), [""; 0]);
    assert_has(&audit["warnings"], "Left 1 thread in another language unread, on #1.");
    assert_has(world.docket(&["list"]).ok().stderr, "1 thread in another language");

    let case = &world.json(&["verify", "next"])["cases"][0];
    assert_eq!(case["id"], "r101");
    let answer = json!({"id": "r101", "token": case["token"], "deferred": false, "confidence": "high", "reason": "It is refused."});
    let answers = json!({"reader": "agent", "answers": [answer]});
    world.typing(&answers.to_string(), &["verify", "record", "-"]).ok();
    assert_eq!(world.audit()["warnings"], json!([]));
}

#[test]
fn a_bot_that_announces_more_than_was_read_gives_a_warning() {
    let world = World::new();
    let review = "<details><summary>Outside diff range comments (3)</summary>\n\n\
                  <review-card id=\"a\"></review-card>\n\n</details>";
    world.github.put(world.merge_queue(1).review("coderabbitai[bot]", review));
    assert_has(
        &world.audit()["warnings"],
        "Bots announced 3 findings more than docket could read, on #1.",
    );
}

#[test]
fn a_filed_issue_has_the_request_and_the_deferral_however_late_they_come() {
    let padding = "The uploads arrive in bursts from the phones of the field staff. ".repeat(9);
    let (request, deferral) =
        ("Please reject uploads once the queue is full.", "I'll do that in a follow-up PR.");
    let [concern, reply] = [request, deferral]
        .map(|it| format!("{}{it}", padding.replace(". ", ", and ") + "so on. "));
    let world = with_conversations(&[&[("reviewer", &concern), ("author", &reply)]]);
    let body = &world.json(&["audit", "--file-issues", "r101", "--dry-run"])["writes"][0]["body"];
    assert_has(body, request);
    assert_has(body, deferral);
}

#[test]
fn lines_that_are_not_found_give_a_file_and_no_line() {
    let world = World::new();
    let reviewed = "import yaml\nsettings = yaml.unsafe_load(open(location))\n";
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, reviewed, "unsafe_load", DEFERRAL));
    let finding = world.finding();
    assert_eq!(verdict(&finding), format!("VALID {QUEUE_PATH}:-"));
    assert_has(&finding["evidence"][0]["text"], "their place is unknown");
}
