use docket_proto::gates::GateStatus;
use jiff::Timestamp;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::{File, report, review};
use crate::identity::{self, Availability, Match};
use crate::run::{Run, Tracked};
use crate::store::RunId;
use crate::submission::{Report, Submission};
use crate::title::Title;
use crate::yaml::{self, Map};
use crate::{export, input, summary};

/// Few words, files and lines, so that reports often resemble each other.
fn any_report() -> impl Strategy<Value = Value> {
    let words = vec(select(&["token", "leak", "retry", "slow", "log", "cache", "lock"][..]), 1..7);
    let place = (select(&["a.rs", "b.rs"][..]), proptest::option::of(1..30_u32));
    (words, select(&["critical", "medium", "low"][..]), place).prop_map(
        |(words, severity, (file, line))| {
            super::with(report(&words.join(" "), severity, file), "line", line)
        },
    )
}

fn any_review() -> impl Strategy<Value = Value> {
    let id = || (1..6_u32).prop_map(|number| format!("F-00{number}"));
    let marks = (select(&["first", "second"][..]), proptest::option::weighted(0.1, id()));
    let report = (any_report(), marks).prop_map(|(mut report, (reviewer, superseded))| {
        (report["reviewer"], report["supersedes"]) =
            (json!(reviewer), json!(Vec::from_iter(superseded)));
        report
    });
    let listed = (id(), select(&["resolved", "open"][..]))
        .prop_map(|(id, status)| json!({ "finding_id": id, "status": status }));
    (select(&["plan", "code", "security", "release"][..]), vec(report, 0..5), vec(listed, 0..3))
        .prop_map(|(gate, findings, listed)| json!({ "gate": gate, "findings": findings, "prior_findings": listed }))
}

/// Pieces of run files and of YAML's syntax, in any order.
fn any_text() -> impl Strategy<Value = String> {
    let pieces = [
        "findings: ",
        "gate_entries: ",
        "new_findings: ",
        "resolved_findings: ",
        "id: ",
        "title: ",
        "status: ",
        "file: ",
        "sightings: ",
        "recorded_by: docket",
        "F-001",
        "a.rs:4",
        "007",
        "no",
        "\n",
        "\n",
        "\n  ",
        "\n- ",
        "- ",
        "[",
        "]",
        "{",
        "}",
        ", ",
        "&a ",
        "*a",
        "<<: ",
        "!t ",
        "? ",
        "\"",
        "|",
        "#",
        "é",
        "---",
    ];
    prop_oneof![1 => any::<String>(), 4 => vec(select(pieces.to_vec()), 0..14).prop_map(|it| it.concat())]
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = || {
        prop_oneof![
            any::<String>(),
            any_text(),
            vec(any::<char>(), 0..4).prop_map(String::from_iter)
        ]
    };
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        text().prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((text(), inner), 0..4).prop_map(Value::from_iter)
        ]
    })
}

fn read_reports(reports: Vec<Value>) -> Vec<Report> {
    Submission::read(&input::read(&review(json!({ "findings": reports }))).unwrap()).reports
}

/// The three rules by words, comparing every report with every finding.
fn paired_slowly(reports: &[Report], findings: &[Tracked]) -> Vec<Option<usize>> {
    let mut paired = vec![None; reports.len()];
    for rule in ["reworded", "nearby", "moved"] {
        let mut pairs = Vec::new();
        for (at, report) in reports.iter().enumerate() {
            for (stored, finding) in findings.iter().enumerate() {
                let [ours, theirs] =
                    [&report.title, finding.title.as_ref().unwrap()].map(|it| Title::read(it));
                let overlap = ours.terms.overlap(&theirs.terms);
                let all = overlap.ours + overlap.theirs - overlap.shared;
                let permille = overlap.shared * 1000 / all.max(1);
                let apart = report.line.zip(finding.line).map_or(u32::MAX, |(a, b)| a.abs_diff(b));
                let holds = match (rule, finding.artifact.as_ref() == Some(&report.artifact)) {
                    ("reworded", true) => permille >= 600,
                    ("nearby", true) => permille >= 300 && apart <= 10,
                    ("moved", false) => permille >= 800,
                    _ => false,
                };
                pairs.extend((holds && !ours.differs_from(&theirs)).then_some((
                    1000 - permille,
                    apart,
                    stored,
                    at,
                )));
            }
        }
        pairs.sort();
        for (.., stored, at) in pairs {
            if paired[at].is_none() && !paired.contains(&Some(stored)) {
                paired[at] = Some(stored);
            }
        }
    }
    paired
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn ids_never_change_and_silence_never_resolves(reviews in vec(any_review(), 1..5)) {
        let mut file = File::new();
        for review in reviews {
            let (before, entry, after) = (file.run(), file.submit(review.clone()), file.run());
            prop_assert_eq!(&after.entries()[..before.entries().len()], &before.entries()[..]);
            prop_assert_eq!(after.findings.len(), before.findings.len() + entry.new_findings.len());
            for (old, new) in before.findings.iter().zip(&after.findings) {
                prop_assert_eq!((&old.id, &old.title, &old.first_seen_gate), (&new.id, &new.title, &new.first_seen_gate));
                prop_assert!(new.rank() <= old.rank());
                let is_mentioned = review.to_string().contains(&old.id) || entry.report_ids.contains(&old.id);
                if entry.status == GateStatus::Blocked || !is_mentioned {
                    prop_assert_eq!(old, new);
                    prop_assert!(entry.status == GateStatus::Blocked || !old.blocks());
                }
            }
            prop_assert!(entry.status != GateStatus::Pass || !after.findings.iter().any(Tracked::blocks));
        }
    }

    #[test]
    fn the_index_finds_what_comparing_all_would(stored in vec(any_report(), 0..10), reports in vec(any_report(), 0..10)) {
        let (stored, reports) = (read_reports(stored), read_reports(reports));
        let findings: Vec<_> = stored.iter().map(|it| Tracked::reported(String::new(), it, "")).collect();
        let paired = identity::pair(&Vec::from_iter(&reports), &findings, vec![Availability::Anywhere; findings.len()]);
        let same = paired.unwrap().into_iter().map(|it| if let Match::Same(at) = it { Some(at) } else { None });
        prop_assert_eq!(same.collect::<Vec<_>>(), paired_slowly(&reports, &findings));
    }

    #[test]
    fn any_text_is_refused_or_survives_a_rewrite(texts in vec(any_text(), 20)) {
        for text in texts {
            let _ = input::read(&text.as_str().into()).map(|input| Submission::read(&input));
            let Ok(run) = Run::parse(RunId::new("run").unwrap(), &text) else { continue };
            let exported = export::findings(&run, "/".as_ref(), "run.yaml", Timestamp::UNIX_EPOCH);
            prop_assert_eq!(exported.len(), run.findings.len());
            let mut file = File(text);
            file.submit(json!({ "completeness_check": false }));
            prop_assert_eq!(summary::of_run(&file.run()), summary::of_run(&run));
        }
    }

    #[test]
    fn any_value_is_read_back_as_it_was_written(value in any_json()) {
        let map = Map::from_iter([("value", value)]);
        prop_assert_eq!(&yaml::parse(&yaml::emit(&map), 16).unwrap().root, &map);
        prop_assert_eq!(&input::read(&map.to_json()).unwrap(), &map);
    }
}
