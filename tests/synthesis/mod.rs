//! Synthesis.

mod faults;
mod reviews;
mod watch;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{World, assert_has};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/synthesis");
const QUEUE: &str = "planning/code-reviews/needs-review";
const NOW: &str = "2026-09-11T08:00:00Z";

/// Every file under `folder` but git's own, by its relative path.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if !path.is_dir() {
            found.insert(name, fs::read(path).unwrap());
        } else if name != Path::new(".git") {
            found.extend(files(&path).into_iter().map(|(file, bytes)| (name.join(file), bytes)));
        }
    }
    found
}

/// The sample project, with each file's text passed through `saved`.
fn sample(saved: fn(&str) -> String) -> World {
    let world = World::new();
    world.set("DOCKET_NOW", NOW);
    for (path, bytes) in files(&Path::new(SAMPLES).join("project")) {
        world.write(path, &saved(str::from_utf8(&bytes).unwrap()));
    }
    world
}

fn expected(name: &str) -> String {
    fs::read_to_string(Path::new(SAMPLES).join(name)).unwrap().replace("<now>", NOW)
}

fn output(world: &World, slug: &str) -> String {
    let path = world.clone.join(format!("planning/code-reviews/SYNTHESIS-{slug}.md"));
    fs::read_to_string(path).unwrap_or_default()
}

fn slice_path(folder: &str, initiative: &str, number: u32) -> String {
    format!("{QUEUE}/{folder}/2026-01-05-code-review-{initiative}-slice-{number:02}-part.md")
}

/// Writes a slice with these lines of frontmatter and one open finding, and gives its path.
fn put_slice(world: &World, folder: &str, initiative: &str, number: u32, keys: &str) -> String {
    let path = slice_path(folder, initiative, number);
    let text = format!(
        "---\nkind: slice\n{keys}\n---\n## Code Review\n### Minor\n\
         ##### F{number:02}.1 — Seen in {folder}\n- **File:** src/a.rs:{number}\n- **Status:** open\n"
    );
    world.write(&path, &text);
    path
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_samples_give_the_expected_files_and_nothing_else_changes() {
    let world = sample(str::to_owned);
    let answers: Value = serde_json::from_str(&expected("expected.json")).unwrap();
    for slug in ["job-queue", "dark-mode"] {
        let (answer, mut before) = (&answers[slug], files(&world.clone));
        let found = world.json(&["synthesize", slug]);

        let text = expected(answer["expected_file"].as_str().unwrap());
        assert_eq!(output(&world, slug), text);
        before.insert(answer["output"].as_str().unwrap().into(), text.into());
        assert!(files(&world.clone) == before, "another file changed");

        assert_eq!((&found["output"], &found["total"]), (&answer["output"], &answer["total"]));
        for key in ["id", "severity", "where", "tag"] {
            assert_eq!(column(&found["findings"], key), column(&answer["findings"], key));
        }
        let mut warnings = found["warnings"].as_array().unwrap().clone();
        warnings.sort_by_key(|warning| warning["code"].to_string());
        let brief =
            |it: &Value| json!([it["code"], it["file"].as_str().unwrap().rsplit('/').next()]);
        assert_eq!(warnings.iter().map(brief).collect::<Value>(), answer["warnings"]);
    }
}

#[test]
fn the_report_gives_the_path_the_counts_and_the_next_step() {
    let run = sample(str::to_owned).docket(&["synthesize", "job-queue"]).ok();
    let report = "Wrote planning/code-reviews/SYNTHESIS-job-queue.md\n\
                  2 Critical, 3 Important, 3 Minor open in 4 slices\n\
                  1 failed slice: 03 metrics (reviewer timeout: 600s)\n\
                  Mark each fix in its slice, and run `docket synthesize` again.\n";
    assert_eq!(run.stdout, report);
    assert_has(&run.stderr, "slice-04-admin.md:47: F04.1 has the unknown status");
}

#[test]
fn files_saved_on_windows_give_the_same_bytes_from_any_folder() {
    let world = sample(|text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")));
    fs::remove_dir_all(world.clone.join(".git")).unwrap();
    world.docket(&["-C", QUEUE, "synthesize", "job-queue"]).ok();
    assert_eq!(output(&world, "job-queue"), expected("expected/SYNTHESIS-job-queue.md"));
}

#[test]
fn open_findings_are_in_the_one_list_until_their_slice_closes_them() {
    let world = sample(str::to_owned);
    let run = world.docket(&["list", "--json"]).ok();
    let listed = run.json();
    assert_eq!(column(&listed["findings"], "source"), json!(vec!["slice"; 10]));
    assert_has(&listed["warnings"], "slice-03-metrics.md: its review failed");
    assert_has(&listed["warnings"], "slice-06-cleanup.md: not reviewed yet");

    let finding = &world.json(&["list", "web/theme.css"])["findings"][0];
    assert_has(world.docket(&["show", finding["id"].as_str().unwrap()]).ok().stdout, "Lighten it.");
    let slice = world.clone.join(finding["record"]["file"].as_str().unwrap());
    world.write(&slice, &fs::read_to_string(&slice).unwrap().replace("** open", "** resolved"));
    assert_eq!(world.json(&["list", "web/theme.css"])["findings"], json!([]));
}

#[test]
fn slices_as_agents_write_and_file_them_lose_nothing() {
    let filings: [fn(&str) -> String; 2] = [
        |path| path.into(),
        |path| match path.split_once("/2026-12-20-code-review-slice-") {
            Some((folder, name)) => {
                format!("{folder}/checkout/{}", name.replace(".md", ".markdown"))
            }
            None => path.into(),
        },
    ];
    for filed in filings {
        let world = World::new();
        for (path, bytes) in files(&Path::new(SAMPLES).join("field")) {
            world.write(filed(path.to_str().unwrap()), str::from_utf8(&bytes).unwrap());
        }
        let answer = world.json(&["synthesize"]);
        let column = |list: &str, key: &str| -> Vec<_> {
            answer[list].as_array().unwrap().iter().map(|it| it[key].as_str().unwrap()).collect()
        };
        assert_eq!(
            column("findings", "id"),
            ["F03.1", "F01.1", "F02.1", "F03.2", "F01.2", "F02.2", "F03.5"]
        );
        assert_eq!(column("findings", "file")[0], "src/Pay.tsx");
        assert_eq!(column("included", "verdict"), ["With fixes", "Not ready", "With fixes"]);
        assert_eq!(column("failed", "reason"), ["reviewer timeout"]);
        assert_eq!(
            answer["counts"],
            json!({ "critical": 3, "important": 3, "minor": 1, "unclassified": 0 })
        );
        assert_eq!(answer["warnings"], json!([]));
    }
}
