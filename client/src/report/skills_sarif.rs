//! The defects of skills as SARIF 2.1.0.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use docket_proto::Result;
use docket_proto::skills::{Defect, NotScanned, Rule, reveal};
use serde_json::{Value, json};

use super::sarif::{escape, log, notice, place};

pub fn render(
    root: &str,
    defects: &[Defect],
    not_scanned: &[NotScanned],
    warnings: &[String],
) -> Result<String> {
    let rules = Vec::from_iter(defects.iter().map(|defect| defect.rule).collect::<BTreeSet<_>>());
    let (prefix, mut repeats) = (place_in_repository(Path::new(root)), HashMap::new());
    let results = defects.iter().map(|defect| {
        // Equal lines of one file share a fingerprint, and must not become one alert.
        let repeat =
            repeats.entry(&defect.fingerprint).and_modify(|count| *count += 1).or_insert(1);
        json!({
            "ruleId": defect.rule,
            "ruleIndex": rules.partition_point(|&rule| rule < defect.rule),
            "level": defect.level,
            "message": {"text": escape(&format!("{}. {}", defect.message, defect.fix))},
            "locations": [place(&format!("{prefix}{}", defect.file), defect.line as u64)],
            "partialFingerprints": {
                "defect/v1": defect.fingerprint,
                "primaryLocationLineHash": format!("{}:{repeat}", defect.fingerprint),
            },
        })
    });
    let unread =
        not_scanned.iter().map(|it| format!("{} was not scanned: {}.", it.file, it.reason));
    let notices = (warnings.iter().map(|warning| notice("warning", &reveal(warning))))
        .chain(unread.map(|text| notice("note", &reveal(&text))));
    let invocation = json!({
        "executionSuccessful": true,
        "toolExecutionNotifications": notices.collect::<Vec<_>>(),
    });
    log(rules.iter().copied().map(describe).collect(), invocation, results.collect(), json!({}))
}

fn describe(rule: Rule) -> Value {
    json!({
        "id": rule,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": format!("{}. docket finds this in an agent skill without running it.", rule.summary())},
        "help": {"text": format!("Each alert says what to change. To accept one, suppress `{rule}` or put it in the baseline.")},
        "properties": {"tags": ["agent-skills"]},
    })
}

/// Code scanning wants paths from the repository's top, which may lie above the reviewed root.
fn place_in_repository(root: &Path) -> String {
    let top = root.ancestors().find(|folder| folder.is_absolute() && folder.join(".git").exists());
    let parts = top.and_then(|top| root.strip_prefix(top).ok()).into_iter().flatten();
    parts.map(|part| format!("{}/", part.to_string_lossy())).collect()
}
