//! What a person and a reader are shown of a finding.

use super::*;

const NAMED: &[(&str, &str)] = &[
    (
        "reviewer",
        "Nice. The queue needs a bound such as `MOST_WAITING`, and `log_arrival` is too slow.",
    ),
    ("author", "Right. I'll **cap it** in a follow-up."),
];

#[test]
fn a_fix_elsewhere_is_the_first_lead_and_its_names_are_traced() {
    let world = World::new();
    let code = QUEUE.replace(PUSH, &format!("// TODO: bound this\n        {PUSH}"));
    let merge = world.commit("Add the queue", &[(QUEUE_PATH, &code)]);
    world.github.put(Pull::merged(1, &merge).aged(10).thread(QUEUE_PATH, &code, PUSH, NAMED));
    (0..8).for_each(|day| {
        _ = world.commit("Tidy the queue's docs", &[("README", &format!("Day {day}"))])
    });
    let commit = world.commit("Turn uploads away (#7)", &[(LIMITS_PATH, LIMITS)]);
    world.audit();

    let shown = world.json(&["show", "r101"]);
    let (lead, details) = (&shown["leads"][0], &shown["details"]);
    assert_eq!(
        (&lead["commit"], &lead["pr"], shown["leads"].as_array().unwrap().len()),
        (&json!(commit), &json!(7), 5)
    );
    assert_has(&lead["why"], "adds `MOST_WAITING`");
    assert_has(&lead["hunks"][0]["diff"], CHECK);
    assert_eq!(details["conversation"][1]["deferral"], "I'll **cap it** in a follow-up.");
    assert_has(&details["names"], "all in src/limits.rs; at the merge it was nowhere");
    assert_has(&details["names"], "log_arrival");
    assert_has(&details["notes"], "is still at src/queue.rs:10");
    assert_has(&details["code_now"]["lines"], "pub fn push(");

    let text = world.docket(&["show", "r101"]).ok().stdout;
    let places = [
        "Conversation",
        "▶ Right.",
        "As reviewed",
        "At HEAD",
        "Names",
        "Leads",
        "Evidence",
        "Verdict",
    ]
    .map(|it| text.find(it).unwrap());
    assert!(places.is_sorted(), "{text}");

    world.commit("Tidy up", &[(QUEUE_PATH, QUEUE)]);
    let shown = world.json(&["show", "r101"]);
    assert_has(&shown["details"]["notes"], "was removed by ");
    assert_has(&shown["leads"], "removes the note at the place");
}

#[test]
fn a_case_keeps_the_deferral_of_a_long_thread_and_stays_small() {
    let (world, chatter) = (World::new(), "Words that say little. ".repeat(300));
    let mut pull = reviewed(&world).thread(QUEUE_PATH, QUEUE, PUSH, &DEFERRAL[..1]);
    for turn in 0..30 {
        let middle = if turn == 12 { DEFERRAL[1].1 } else { "" };
        pull = pull.reply(
            "author",
            &if turn == 12 {
                format!("{chatter}\n\n{middle}\n\n{chatter}")
            } else {
                format!("Note {turn}.")
            },
        );
    }
    world.github.put(pull);
    world.audit();
    let case = cases(&world, &[]).remove(0).to_string();
    assert_has(&case, "I'll cap it in a follow-up.⟧");
    assert!(case.len() < 8000, "{case}");
    assert!(!case.contains("VALID"), "the guess is in {case}");
}

#[test]
fn a_case_shows_the_code_as_merged_and_what_a_comment_answers() {
    let world = World::new();
    let draft = QUEUE.replace("log_arrival(&upload.name)", "log_arrival(&upload)");
    let pull = reviewed(&world).thread(QUEUE_PATH, &draft, PUSH, DEFERRAL);
    let pull = pull.comment("reviewer", "The worker pool is never resized.").updated(days_ago(9));
    world.github.put(pull.comment("author", "I'll resize the pool in a follow-up PR."));
    world.commit("Wake all", &[(QUEUE_PATH, &QUEUE.replace("wake_one_worker", "wake_all"))]);
    world.audit();

    let case = |id: &str| {
        cases(&world, &[])
            .into_iter()
            .find(|it| it["id"].as_str().unwrap().starts_with(id))
            .unwrap()
    };
    let code = &case("r101")["code"];
    assert_has(&code["merged"], "wake_one_worker");
    assert_has(&code["facts"], "changed between the review and the merge");
    let comments = &case("c104-")["comments"];
    assert_eq!(
        comments[2],
        json!({"by": "reviewer, earlier", "text": "The worker pool is never resized."})
    );
    assert_eq!(comments[3]["by"], "author (pull request author), after the merge");
}
