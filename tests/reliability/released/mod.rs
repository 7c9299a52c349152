//! Every release's index and files, kept under `tests/data/released/`, must still open.

mod story;

use super::*;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/released");
const RELEASE: &str =
    concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
const INDEX: &str = "state/index/index.redb";
/// Judgements and wording, which a later version may better, and what depends on the place.
const FREE_TO_CHANGE: &str = "warnings explanations message report root \
    root_path suggested_title impact signal confidence verdict_confidence priority dimension \
    dimension_inferred severity_inferred reviewer_quote phrase excerpt defects \
    code_then code_now request deferral names notes leads guess rank";

/// What git and coding agents would act on is kept under another name.
fn kept_name(path: &Path) -> String {
    format!("/{}", path.display()).replace("/.", "/dot-").replace("CLAUDE.md", "claude-md")
}

fn real_name(kept: &Path) -> String {
    kept.display().to_string().replace("dot-", ".").replace("claude-md", "CLAUDE.md")
}

fn ask(world: &World, command: &[&str]) -> Value {
    let run = world.docket(&[command, &["--json"]].concat());
    assert!(matches!(run.status, Some(0 | 1)), "{command:?}: {run:?}");
    assert!(!run.stdout.contains("damaged"), "{command:?}: {run:?}");
    serde_json::from_str(&run.stdout.replace(world.clone.to_str().unwrap(), "")).unwrap()
}

fn facts(answer: &Value) -> Value {
    match answer {
        Value::Array(items) => items.iter().map(facts).collect(),
        Value::Object(fields) => {
            // A finding's evidence is a judgement, and a convention's is not.
            let is_fact = |key: &str| {
                !FREE_TO_CHANGE.split(' ').any(|free| free == key)
                    && (key != "evidence" || !fields.contains_key("classification"))
            };
            fields.iter().filter(|it| is_fact(it.0)).map(|(key, it)| (key, facts(it))).collect()
        }
        other => other.clone(),
    }
}

/// A later version may add keys, and nothing else.
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields
                .iter()
                .filter(|(key, _)| *key != "severity" || now["severity_inferred"] != true)
                .for_each(|(key, it)| assert_holds(&now[key], it, &format!("{place}/{key}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (at, then) in then.iter().enumerate() {
                // The order of findings, and of a search's hits, is a judgement too.
                let same = [("classification", "id"), ("is_exact", "url")]
                    .into_iter()
                    .filter(|(mark, key)| then.get(mark).is_some() && !then[key].is_null())
                    .find_map(|(_, key)| now.iter().find(|it| it[key] == then[key]));
                assert_holds(same.unwrap_or(&now[at]), then, place);
            }
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

fn keep(folder: &Path) {
    assert!(!folder.exists(), "{} is kept already, and must never change", folder.display());
    let (world, now) = (story::lived(), jiff::Timestamp::now().to_string());
    world.docket(&["daemon", "stop"]).ok();
    for (path, bytes) in tree(&world.clone) {
        let is_hook = path.starts_with(".git/hooks") && path.extension().is_none();
        if is_hook || !path.starts_with(".git") && path.extension().is_none_or(|it| it != "rs") {
            let kept = format!("{}/project{}", folder.display(), kept_name(&path));
            let text = String::from_utf8(bytes)
                .unwrap()
                .replace(world.clone.to_str().unwrap(), "/project");
            let program = Path::new(env!("CARGO_BIN_EXE_docket")).canonicalize().unwrap();
            world.write(kept, &text.replace(program.to_str().unwrap(), "/usr/bin/docket"));
        }
    }
    world.write(folder.join("history.txt"), &(world.git(&["fast-export", "main"]) + "\n"));
    fs::copy(world.path("state/config.toml"), folder.join("config.toml")).unwrap();
    let packed = world.command("gzip", &["-9nc", &format!("../{INDEX}")]).output().unwrap();
    fs::write(folder.join("index.redb.gz"), packed.stdout).unwrap();

    world.set("DOCKET_NOW", &now);
    let answer = |line: &&str| {
        let answer = ask(&world, &line.split(' ').collect::<Vec<_>>());
        json!({ "command": line, "answer": facts(&answer) })
    };
    let answers: Value = story::QUESTIONS.iter().map(answer).collect();
    let expected = json!({ "now": now, "answers": answers });
    world.write(folder.join("expected.json"), &format!("{expected:#}\n"));
}

fn check(folder: &Path) {
    let world = World::new();
    let history = fs::File::open(folder.join("history.txt")).unwrap();
    Run::of(world.command("git", &["fast-import"]).stdin(history).spawn().unwrap()).ok();
    world.git(&["reset", "--hard"]);
    for (kept, bytes) in tree(&folder.join("project")) {
        world.write(real_name(&kept), str::from_utf8(&bytes).unwrap());
    }
    let packed = fs::File::open(folder.join("index.redb.gz")).unwrap();
    world.write(world.path(INDEX), "");
    let index = world.command("gzip", &["-dc"]).stdin(packed).output().unwrap().stdout;
    fs::write(world.path(INDEX), index).unwrap();
    fs::copy(folder.join("config.toml"), world.path("state/config.toml")).unwrap();
    story::install_model(&world);

    // The snapshots are written anew from the index, and so show each pull request in it.
    let raw = world.clone.join(".docket/out/audit-review-decisions/raw");
    let snapshots = tree(&raw);
    fs::rename(&raw, world.clone.join("raw")).unwrap();

    let expected = fs::read(folder.join("expected.json")).unwrap();
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    world.set("DOCKET_NOW", expected["now"].as_str().unwrap());
    let parse = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).unwrap();
    ask(&world, &["audit", "all", "--offline"]);
    for (name, then) in snapshots {
        assert_holds(&parse(&fs::read(raw.join(&name)).unwrap()), &parse(&then), &kept_name(&name));
    }
    for question in expected["answers"].as_array().unwrap() {
        let line = question["command"].as_str().unwrap();
        assert_holds(
            &ask(&world, &line.split(' ').collect::<Vec<_>>()),
            &facts(&question["answer"]),
            line,
        );
    }
    assert_eq!(world.github.requests().len(), 0);
    assert_eq!(read(&world, "CLAUDE.md").matches("auto-context:start").count(), 1);
    assert_eq!(read(&world, ".claude/settings.json") + &read(&world, ".git/hooks/pre-push"), "");
}

#[test]
fn what_each_release_wrote_still_opens() {
    let own = Path::new(RELEASES).join(RELEASE);
    if std::env::var_os("DOCKET_KEEP_RELEASE").is_some() {
        keep(&own);
    }
    assert!(own.exists(), "{RELEASE} has no files yet: run this test with DOCKET_KEEP_RELEASE=1");
    let entries = fs::read_dir(RELEASES).unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_dir()).for_each(|folder| check(&folder));
}
