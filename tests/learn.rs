//! `docket conventions learn`

use std::fs;

use serde_json::{Value, json};

use crate::model;
use crate::support::*;

const LEARN: [&str; 2] = ["conventions", "learn"];
const WITH_MODEL: [&str; 5] = ["conventions", "learn", "--model", "test", "--consent"];
const RULE: &str = "Remove star imports.";
const STARS: [&str; 3] =
    ["nit: remove star imports here", "No star imports, please.", "Can we drop this star import?"];
const CLEARER: &str = "Never use star imports.";

fn reviewed(number: u64, conversation: &[(&str, &str)]) -> Pull {
    // As on GitHub, what comes after a sync is newer than what it read.
    let updated = days_ago(2) + jiff::SignedDuration::from_secs(number as i64);
    Pull::merged(number, &"1".repeat(40)).updated(updated).thread(
        QUEUE_PATH,
        QUEUE,
        PUSH,
        conversation,
    )
}

/// Syncs one pull request for each comment, in which the author accepts it.
fn accept(world: &World, first_number: u64, comments: &[&str]) {
    for (number, comment) in (first_number..).zip(comments) {
        world.github.put(reviewed(number, &[("reviewer", comment), ("author", "Done.")]));
    }
    world.docket(&["sync", "all"]).ok();
}

fn with_habit() -> World {
    let world = World::new();
    accept(&world, 1, &STARS);
    world
}

/// Each habit as `STANDING NEW/THREADS TEXT`.
fn learn(world: &World, args: &[&str]) -> Vec<String> {
    let line = |it: &Value| {
        let [standing, text] = ["standing", "text"].map(|key| it[key].as_str().unwrap());
        format!("{standing} {}/{} {text}", it["new_threads"], it["threads"])
    };
    world.json(args)["habits"].as_array().unwrap().iter().map(line).collect()
}

fn stored(world: &World, list: &str) -> Vec<Value> {
    world.json(&["conventions", "list"])[list].as_array().unwrap().clone()
}

#[test]
fn accepted_feedback_waits_for_a_persons_decision() {
    let world = with_habit();
    let run = world.docket(&LEARN).ok();
    assert_has(&run.stderr, "Indexed: all 3 merged pull requests");
    assert_has(&run.stdout, &format!("[new] {RULE}\n3 threads in 3 pull requests\n"));
    assert_has(&run.stdout, "Added 1 candidate.");

    let [candidate] = &stored(&world, "candidates")[..] else { panic!("not one candidate") };
    assert_eq!(candidate["stage"], "review_pending");
    assert_eq!(candidate["sessions_seen"], json!(["pr-3", "pr-2", "pr-1"]));
    let link = format!("https://github.com/{REPOSITORY}/pull/1#discussion_r101");
    assert_eq!(candidate["evidence"][2]["url"], link);
    assert_eq!(candidate["evidence"][2]["snippet"], STARS[0]);
    assert_eq!(stored(&world, "conventions"), [Value::Null; 0]);
}

#[test]
fn only_what_people_said_and_authors_took_in_merged_pull_requests_counts() {
    let world = World::new();
    let open = [("reviewer", CLEARER), ("author", "Done.")];
    world.github.put(Pull::open(3).thread(QUEUE_PATH, QUEUE, PUSH, &open));
    world.github.put(reviewed(4, &[("linter[bot]", CLEARER), ("author", "Done.")]));
    world.github.put(reviewed(5, &[("reviewer", CLEARER), ("author", "No, it is by design.")]));
    accept(&world, 1, &STARS[..2]);
    assert_has(world.docket(&LEARN).ok().stdout, "No habit found.");

    world.github.put(reviewed(6, &[("stranger", CLEARER), ("author", "Done.")]));
    accept(&world, 7, &[]);
    assert_eq!(learn(&world, &LEARN), [format!("new 3/3 {RULE}")]);
}

#[test]
fn a_second_run_writes_nothing_and_a_new_wording_adds_only_its_thread() {
    let world = with_habit();
    world.docket(&LEARN).ok();
    let files = || {
        ["candidates.json", "changelog.jsonl", "docket-threads.jsonl"]
            .map(|name| fs::read(world.clone.join(".auto-context").join(name)).unwrap())
    };
    let before = files();
    assert_eq!(learn(&world, &LEARN), [format!("candidate 0/3 {RULE}")]);
    assert_eq!(files(), before);

    accept(&world, 4, &[CLEARER]);
    assert_eq!(learn(&world, &LEARN), [format!("candidate 1/4 {RULE}")]);
    let [candidate] = &stored(&world, "candidates")[..] else { panic!("not one candidate") };
    assert_eq!(candidate["observations"], 4);
}

#[test]
fn a_decision_outlasts_new_threads_and_wordings() {
    let edited = "Name what you bring into scope.";
    for (decision, standing, text) in [
        (&["approve", RULE][..], "approved", RULE),
        (&["edit", RULE, edited], "approved", edited),
        (&["reject", RULE], "rejected", RULE),
    ] {
        let world = with_habit();
        world.docket(&LEARN).ok();
        world.docket(&[&["conventions"], decision].concat()).ok();
        accept(&world, 4, &[CLEARER; 3]);
        assert_eq!(learn(&world, &LEARN), [format!("{standing} 3/6 {text}")]);
        assert_eq!(learn(&world, &LEARN), [format!("{standing} 0/6 {text}")]);
        assert_eq!(stored(&world, "candidates"), [Value::Null; 0]);
    }
}

#[test]
fn a_habit_with_more_threads_than_are_recorded_is_still_known() {
    let world = with_habit();
    world.docket(&LEARN).ok();
    accept(&world, 4, &[CLEARER; 110]);
    assert_eq!(learn(&world, &LEARN), [format!("candidate 27/113 {RULE}")]);
    assert_eq!(learn(&world, &LEARN), [format!("candidate 0/113 {RULE}")]);
}

#[test]
fn a_comment_with_two_points_does_not_merge_two_habits() {
    let world = with_habit();
    accept(&world, 4, &["No star imports. Never log tokens."]);
    assert_eq!(learn(&world, &LEARN), [format!("new 4/4 {RULE}")]);
    accept(&world, 5, &["Never log tokens."; 3]);
    let both = ["new 3/4 Never log tokens.".into(), format!("candidate 0/3 {RULE}")];
    assert_eq!(learn(&world, &LEARN), both);
}

#[test]
fn a_dry_run_foretells_and_the_limit_keeps_the_best() {
    let world = with_habit();
    accept(&world, 4, &["Never log tokens."; 4]);
    let both = ["new 4/4 Never log tokens.".into(), format!("new 3/3 {RULE}")];
    assert_eq!(learn(&world, &["conventions", "learn", "--dry-run"]), both);
    assert!(!world.clone.join(".auto-context").exists());

    for _ in 0..2 {
        let run = world.docket(&["conventions", "learn", "--limit", "1"]).ok();
        assert_has(run.stdout, "1 weaker habit");
        assert_eq!(stored(&world, "candidates").len(), 1);
    }
    world.docket(&["conventions", "learn", "--limit", "0"]).refuses("limit is 0", "--dry-run");
}

#[test]
fn it_says_what_is_not_indexed() {
    let world = World::new();
    world.docket(&LEARN).refuses("no review threads", "docket sync all");
    world.github.put(Pull::merged(1, &"1".repeat(40)).aged(400));
    world.github.put(reviewed(2, &[("reviewer", CLEARER)]));
    world.docket(&["sync", "14d"]).ok();
    assert_has(world.docket(&LEARN).ok().stderr, "Not indexed: 1 older merged pull request.");
}

#[test]
fn a_damaged_store_is_left_as_it_is() {
    let world = with_habit();
    let path = world.clone.join(".auto-context/candidates.json");
    world.write(&path, "[{");
    assert_has(world.docket(&LEARN).exits(2).stderr, "candidates.json");
    assert_eq!(fs::read_to_string(path).unwrap(), "[{");
}

const IMPORTS: &str = "Name each thing that a module imports.";

fn next(world: &World) -> Value {
    world.json(&["conventions", "learn", "next"])
}

fn thread_ids(groups: &Value) -> Vec<Value> {
    let threads = groups.as_array().unwrap().iter().flat_map(|it| it.as_array().unwrap());
    threads.map(|it| it["id"].clone()).collect()
}

fn propose(world: &World, token: &Value, rules: Value) -> Run {
    let input = json!({"reader": "test", "token": token, "rules": rules}).to_string();
    world.typing(&input, &["conventions", "learn", "record", "-", "--json"])
}

#[test]
fn a_readers_rule_needs_accepted_threads_of_two_pull_requests() {
    let world = World::new();
    world.github.put(reviewed(1, &[("reviewer", CLEARER), ("author", "No, it is by design.")]));
    accept(&world, 2, &STARS);
    let batch = next(&world);
    assert_eq!(thread_ids(&batch["groups"]).len(), 3);
    assert!(!world.clone.join(".auto-context").exists());

    let rule = |text, threads: &[&str]| json!({"text": text, "threads": threads});
    let rules = json!([
        rule("Cite nothing real.", &["r201", "r999"]),
        rule("Cite what was refused.", &["r201", "r101"]),
        rule("Cite one pull request.", &["r201", "r201"]),
        rule("Read https://x.example first.", &["r201", "r301"]),
        {"text": "No threads."},
        rule(IMPORTS, &["r201", "r301"]),
    ]);
    let answer = propose(&world, &batch["token"], rules).exits(1).json();
    let causes = [
        "no merged pull request has a thread r999",
        "r101 is not",
        "at least 2",
        "no link",
        "missing field",
    ];
    causes
        .iter()
        .enumerate()
        .for_each(|(at, cause)| assert_has(&answer["refused"][at]["cause"], cause));
    let [candidate] = &stored(&world, "candidates")[..] else { panic!("not one candidate") };
    assert_eq!([&candidate["text"], &candidate["stage"]], [IMPORTS, "review_pending"]);
    assert_eq!(stored(&world, "conventions"), [Value::Null; 0]);
}

#[test]
fn a_second_reading_gets_only_new_threads_and_offers_nothing_twice() {
    let world = with_habit();
    let rules = |text: &str| json!([{"text": text, "threads": ["r101", "r201", "r301"]}]);
    let token = next(&world)["token"].take();
    (0..2).for_each(|_| _ = propose(&world, &token, rules(IMPORTS)).ok());
    assert_eq!(stored(&world, "candidates")[0]["observations"], 3);
    assert_eq!(next(&world)["groups"], json!([]));

    world.docket(&["conventions", "reject", IMPORTS]).ok();
    accept(&world, 4, &[CLEARER]);
    let batch = next(&world);
    assert_eq!(thread_ids(&batch["groups"]), ["r401"]);
    assert_eq!(batch["known"], json!([{"text": IMPORTS, "standing": "rejected"}]));
    let again = propose(&world, &batch["token"], rules("Avoid wildcards.")).ok().json();
    assert_eq!(again["habits"][0]["standing"], "rejected");
    assert_eq!(stored(&world, "candidates"), [Value::Null; 0]);
}

#[test]
fn a_model_reads_each_thread_once_and_only_with_consent() {
    let world = with_habit();
    let server = model::serve(&world, "openai", "");
    server.state().read =
        |item| json!({"rules": [{"text": IMPORTS, "threads": thread_ids(&item["groups"])}]});
    world.docket(&WITH_MODEL[..4]).refuses("3 review threads", "--consent");
    assert!(server.calls().is_empty() && !world.clone.join(".auto-context").exists());

    assert_eq!(
        learn(&world, &[&WITH_MODEL[..], &["--dry-run"]].concat()),
        [format!("new 3/3 {IMPORTS}")]
    );
    assert_eq!(learn(&world, &WITH_MODEL), [format!("new 3/3 {IMPORTS}")]);
    assert_eq!(learn(&world, &WITH_MODEL), [""; 0]);
    accept(&world, 4, &[CLEARER]);
    assert_eq!(learn(&world, &WITH_MODEL), [format!("candidate 1/1 {IMPORTS}")]);
    assert_eq!(learn(&world, &LEARN), [format!("candidate 0/4 {IMPORTS}")]);
    assert_eq!(server.summary(), ["strong:1", "strong:1"]);
}

#[test]
fn a_model_that_fails_leaves_its_threads_unread() {
    let world = with_habit();
    world.program("codex", "echo Sorry");
    let run = world.docket(&["conventions", "learn", "--model", "codex", "--consent"]).exits(3);
    assert_has(run.stdout, "Still unread: 3 threads");
    assert_eq!(thread_ids(&next(&world)["groups"]).len(), 3);
}
