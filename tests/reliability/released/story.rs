//! A project in which docket has written each of its formats, and the questions that read them.

use super::*;

/// Asked in this order. The later ones change files.
pub const QUESTIONS: &[&str] = &[
    "audit all --offline",
    "list --all",
    "show r101",
    "search follow-up",
    "verify status --all-threads",
    // It would be refused if the consent were lost.
    "audit all --offline --model kept",
    "audit all --from .docket/out/audit-review-decisions/raw",
    "gate list",
    "gate load run",
    "gate verify result.json",
    "synthesize",
    "skills check skill --baseline baseline.json",
    "conventions deliver",
    "conventions list",
    "conventions status",
    "conventions history Tabs",
    "uninstall claude",
    "uninstall git-hooks",
];

const SLICE: &str = "---\nkind: slice\nstatus: reviewed\ninitiative: queue\nslice: 01\n---\n\n\
    ## Code Review\n\n#### Minor\n\n##### F01.1 — Workers wake too often\n\
    - **File:** src/queue.rs:11\n- **Status at HEAD:** open\n";

pub fn install_model(world: &World) {
    let result =
        r#"{"deferred": true, "classification": "VALID", "confidence": "high", "comment": 2}"#;
    let answer = format!(r#"{{"answers": [{{"id": 1, "reason": "Owed.", "result": {result}}}]}}"#);
    world.program("ask", &format!("cat > /dev/null; echo '{answer}'"));
}

pub fn lived() -> World {
    let world = World::new();
    world.git(&["config", "user.name", "maintainer"]);
    audit(&world);
    ledger(&world);
    conventions(&world);

    world.docket(&["install", "claude"]).ok();
    world.docket(&["install", "git-hooks"]).ok();
    let record =
        |gate| world.typing(&submission(gate).to_string(), &["gate", "record", "-", "--json"]);
    record("plan").ok();
    world.write("result.json", &record("code").ok().stdout);
    let queue = "planning/code-reviews/needs-review/reviewed";
    world.write(format!("{queue}/2026-05-03-code-review-queue-slice-01-workers.md"), SLICE);
    world.docket(&["synthesize"]).ok();
    world.write("skill/SKILL.md", "---\nname: Not a name\n---\nSee [the guide](absent.md).\n");
    world.docket(&["skills", "check", "skill", "--write-baseline", "baseline.json"]).ok();
    world
}

fn audit(world: &World) {
    let later = ("author", "I'll do that in a follow-up.");
    let first = world
        .merge_queue(1)
        .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
        .thread(QUEUE_PATH, QUEUE, "use std", &[("reviewer", "nit: sort the imports."), later])
        .resolved()
        .thread(
            QUEUE_PATH,
            QUEUE,
            "pop_front",
            &[("reviewer", "Please test this, as in #7."), later],
        )
        .review("reviewer", "Looks good.")
        .comment("lint[bot]", "Nothing to report ✓");
    world.github.put(first);
    let second = Pull::open(2).with("body", "Builds on #1.");
    world.github.put(second.thread(
        QUEUE_PATH,
        QUEUE,
        "log_arrival",
        &[("reviewer", "Log the size."), later],
    ));
    world.github.put_issue(7, None);
    world.write(".docket/config.toml", "[audit]\ntrusted = ['auditor']\n");
    world.audit();
    world.docket(&["dismiss", "r103", "--reason", "They are sorted"]).ok();
    world.docket(&["snooze", "r105", "30d"]).ok();
    world.docket(&["audit", "all", "--post", "--file-issues"]).ok();

    install_model(world);
    let profile = "[models.kept]\nprovider = 'command'\nmodel = 'any'\ncommand = ['ask']\n";
    world.write(world.path("state/config.toml"), profile);
    world.docket(&["audit", "all", "--model", "kept", "--consent"]).ok();
    // Reports are never read back.
    for report in fs::read_dir(world.clone.join(".docket/out/audit-review-decisions")).unwrap() {
        let _ = fs::remove_file(report.unwrap().path());
    }
}

/// Each kind of decision, edit and verdict, on the threads `r301` to `r307`.
fn ledger(world: &World) {
    let (path, text) = (
        "src/stages.rs",
        "parse(input);\ncheck(tree);\nplan(steps);\nrun(jobs);\nsave(result);\ntell(user);\nexit(code);\n",
    );
    let pull = Pull::merged(3, &world.commit("Add the stages", &[(path, text)])).aged(5);
    let pull = text.lines().zip(0..).fold(pull, |pull, (line, at)| {
        let said = if at < 5 {
            format!("nit: document `{line}` in a follow-up.")
        } else {
            "Why this?".into()
        };
        pull.thread(path, text, line, &[("reviewer", &said)])
    });
    world.github.put(pull.updated(jiff::Timestamp::now()));
    let quote = "Planning orders the steps by their cost.";
    let commit = world.commit("Write the guide", &[("src/guide.rs", &format!("//! {quote}\n"))]);
    world.audit();
    world.docket(&["done", "r301", "--commit", &commit]).ok();
    world.docket(&["confirm", "r302", "r306"]).ok();
    world.docket(&["snooze", "r306"]).ok();
    world
        .docket(&[
            "edit",
            "r302",
            "--title",
            "Say what is checked",
            "--at",
            "src/guide.rs:1",
            "--assignee",
            "maintainer",
        ])
        .ok();

    let batch = world.json(&["verify", "next", path, "--all-threads", "--limit", "9"]);
    let answers = batch["cases"].as_array().unwrap().iter().map(|case| {
        let is_done = case["id"] == "r303";
        json!({
            "id": case["id"], "token": case["token"], "deferred": is_done || case["id"] == "r304",
            "classification": if is_done { "RESOLVED" } else { "VALID" }, "confidence": "high", "reason": "So it stands.",
            "proof": {"commit": commit, "path": "src/guide.rs", "quote": quote},
        })
    });
    let answers = json!({"reader": "agent", "answers": answers.collect::<Vec<_>>()});
    world.typing(&answers.to_string(), &["verify", "record", "-"]).ok();
}

fn conventions(world: &World) {
    let hook = |event: &str, session: &str, mut input: Value| {
        (input["session_id"], input["cwd"]) = (session.into(), json!(world.clone));
        world.typing(&input.to_string(), &["hook", event]).ok();
    };
    ["a.rs", "b.rs"].iter().for_each(|file| world.write(file, "x\n"));
    for session in ["one", "two", "three"] {
        hook("session-start", session, json!({ "source": "startup" }));
        for habit in ["Tabs", "Short names", "Errors are values", "One type a file"] {
            world.docket(&["conventions", "observe", habit, "-e", "a.rs:1:x", "b.rs"]).ok();
        }
        for file in ["a.rs", "b.rs", "a.rs"] {
            hook(
                "tool-use",
                session,
                json!({ "tool_name": "Edit", "tool_input": { "file_path": file } }),
            );
        }
        hook(if session == "three" { "pre-compact" } else { "session-end" }, session, json!({}));
    }
    world.docket(&["conventions", "approve", "Tabs"]).ok();
    world.docket(&["conventions", "reject", "Short names"]).ok();
    world.docket(&["conventions", "add", "No global state", "--anti-pattern"]).ok();
    world.docket(&["conventions", "deliver"]).ok();
    // This leaves the record of a decision that is under way.
    world.set("DOCKET_CRASH_AFTER", "record");
    world.docket(&["conventions", "approve", "Errors are values"]).exits(2);
    world.unset("DOCKET_CRASH_AFTER");
}
