//! Observations, and rules that the user gives.

use serde_json::{Value, json};

use super::{MONEY, NOW, Project, expected};
use crate::support::{Run, assert_has};

fn write_cited_files(project: &Project) {
    ["src/a.ts", "src/b.ts", "a.ts"].iter().for_each(|file| project.write(file, "x\n  y\n"));
}

fn observe(project: &Project, text: &str, more: &[&str]) -> Run {
    write_cited_files(project);
    project.run(&[&["observe", text, "-e", "src/a.ts:1:x", "src/b.ts"], more].concat())
}

fn effect(run: Run) -> Value {
    run.ok().json()["effect"].take()
}

#[test]
fn the_sample_observations_give_the_sample_answers() {
    let (project, cases) = (Project::sample(), expected("observations"));
    let send = |at: usize| {
        project.typing(&cases[at].to_string(), &["conventions", "observe", "-", "--json"])
    };
    write_cited_files(&project);
    let before = project.files();
    assert_eq!(effect(send(1)), "suppressed");
    assert_has(send(4).exits(2).stderr, "only one file");
    assert_eq!(project.files(), before);

    assert_eq!([0, 2, 3].map(send).map(effect), ["promoted", "reinforced", "created"]);
    let candidates = project.stored("candidates.json");
    let counted = &candidates[7];
    assert_eq!((&counted["observations"], &counted["promoted_at"]), (&json!(3), &json!(NOW)));
    assert_eq!(counted["sessions_seen"], json!(["s-11", "s-12", "s-13"]));
    assert_eq!(counted["evidence"].as_array().unwrap().len(), 4);
    assert_eq!(project.changes(), json!([["promoted", "Async functions end in Async"]]));
    assert_eq!(project.stored("conventions.json")[4]["last_referenced_session"], 12);
    let new = json!({
        "text": cases[3]["text"], "classification": "intentional", "confidence": 0.3,
        "source": "extraction", "created_at": NOW, "session_id": "s-13", "observations": 1,
        "sessions_seen": ["s-13"], "evidence": cases[3]["evidence"], "stage": "observation",
    });
    assert_eq!(candidates[8], new);
}

#[test]
fn a_habit_needs_two_sessions_and_then_a_person() {
    let project = Project::empty();
    observe(&project, "Tabs", &[]).refuses("no session", "Name the session");
    project.start("one");
    let effects = [(); 3].map(|()| effect(observe(&project, "Tabs", &["--json"])));
    assert_eq!(effects, ["created", "counted", "counted"]);
    assert_has(observe(&project, "tabs.", &["--session", "two"]).ok().stdout, "Ready for review");
    assert_eq!(project.stored("candidates.json")[0]["evidence"].as_array().unwrap().len(), 2);

    project.start("three");
    assert_has(project.read("CLAUDE.md"), "_No conventions yet.");
    project.run(&["edit", "Tabs", "Indent with tabs"]).ok();
    assert_eq!(effect(observe(&project, "Tabs", &["--json"])), "reinforced");
    project.start("four");
    assert_has(project.read("CLAUDE.md"), "\n- Indent with tabs\n");
}

#[test]
fn only_intentional_habits_in_two_files_of_the_project_count() {
    let project = Project::sample();
    write_cited_files(&project);
    let before = project.files();
    assert_eq!(
        effect(observe(&project, "A", &["--classification", "uncertain", "--json"])),
        "dropped"
    );
    let absolute = project.clone.join("a.ts").display().to_string();
    project
        .run(&["observe", "A", "-e", "./a.ts:1", "a.ts:2", &absolute])
        .refuses("one file", "two");
    for outside in ["../b.ts", "/elsewhere/b.ts", ""] {
        project.run(&["observe", "A", "-e", "a.ts", outside]).refuses("not a file of the", "root");
    }
    project.typing("[]", &["conventions", "observe", "-"]).refuses("not an observation", "text");
    assert_eq!(project.files(), before);
}

#[test]
fn a_rejection_stands_until_it_is_lifted() {
    let project = Project::sample();
    project.run(&["reject", MONEY]).ok();
    assert_has(observe(&project, MONEY, &[]).ok().stdout, "suppressed");
    assert_eq!(project.json(&["conventions", "list"])["rejected"][1]["text"], MONEY);
    project.run(&["unreject", &MONEY.to_uppercase()]).ok();
    project.run(&["unreject", MONEY]).refuses("not rejected", "list");
    assert_has(observe(&project, MONEY, &[]).ok().stdout, "New candidate");
    assert_eq!(project.changes(), json!([["rejected", MONEY], ["unrejected", MONEY]]));
}

#[test]
fn only_a_prompt_that_begins_with_remember_makes_a_rule() {
    let project = Project::sample();
    let prompt = |text: &str| project.hook("prompt", "s-13", json!({ "prompt": text }));
    let before = project.files();
    assert_eq!(prompt("how do I avoid this crash at src/a.ts:12?").stdout, "");
    let refusal = prompt(&format!("remember: {}", "é".repeat(501))).json();
    assert_has(&refusal["systemMessage"], "the limit is 500");
    assert_eq!(project.files(), before);

    let text = r#"Quote "paths" like out\new"#;
    for _ in 0..2 {
        assert_has(
            &prompt(&format!("Remember that: {text}")).json()["systemMessage"],
            "Remembered",
        );
    }
    let rule = json!({
        "text": text, "confidence": 1.0, "source": "explicit", "stage": "active",
        "created_at": NOW, "session_id": "s-13", "last_referenced_session": 0,
    });
    assert_eq!(project.stored("conventions.json").as_array().unwrap()[7..], [rule]);
    assert_eq!(project.changes(), json!([["added", text]]));
    let event = json!({ "ts": NOW, "event": "explicit_feedback", "type": "convention", "text": text, "session_id": "s-13" });
    assert_eq!(project.lines("session-log.jsonl").last(), Some(&event));
}

#[test]
fn a_rule_given_again_outlives_its_decay() {
    let project = Project::sample();
    project.run(&["add", "dates are formatted through formatDay."]).ok();
    project.run(&["add", "--anti-pattern", "No globals"]).ok();
    project.start("s-13");
    assert_has(project.read("CLAUDE.md"), "\"default\"\n- Dates are formatted through formatDay\n");
    assert_has(project.read("CLAUDE.md"), "- Do not log card numbers\n- No globals\n");
}

#[test]
fn a_rejection_is_read_however_its_line_was_saved() {
    let project = Project::empty();
    let line =
        json!({ "ts": NOW, "action": "rejected", "text": "Tabs", "reason": "We use spaces" });
    let cut_off = r#"{"action":"rejected","text":"Tabs","reason":"We u"#;
    for log in [
        format!("{line:#}"),
        format!("{cut_off}\n{{}}"),
        format!("{{}}\r{line}\r"),
        format!("[{line}]"),
    ] {
        project.store("changelog.jsonl", &log);
        assert_eq!(
            effect(observe(&project, "Tabs", &["--session", "one", "--json"])),
            "suppressed",
            "{log}"
        );
    }
    project.store("changelog.jsonl", "{}\n{\"action\":\"rejected\",\"text\":\"Ta");
    assert_has(project.run(&["status"]).stderr, "the first on line 2");
}
