//! What a submission says of findings, old and new, wherever it says it.

use std::collections::{HashMap, HashSet};

use docket_proto::gates::FindingState;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Reviewer;
use crate::input::{Fields, Flaws, quoted};
use crate::strays::{self, Stray};
use crate::vocabulary::{Level, Word, first_line, short_name, split_place, with_usual_names};
use crate::yaml::{Flaw, Map, Yaml};

const REPORT_LIMIT: usize = 10_000;

/// A finding as a reviewer reports it, before it has an id.
pub struct Report {
    pub title: String,
    pub level: Level,
    pub is_blocking: bool,
    pub artifact: String,
    pub line: Option<u32>,
    pub owner: Option<String>,
    pub reviewer: String,
    pub named: Option<String>,
    pub supersedes: Vec<String>,
    pub is_distinct: bool,
    pub rest: Map,
}

/// What a submission says became of an earlier finding.
#[derive(Clone, Serialize, Deserialize)]
pub struct Disposition {
    pub finding_id: String,
    pub status: FindingState,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The finding to fold it into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    /// It is not the finding that it is similar to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub distinct: bool,
    /// It is now at least this grave.
    #[serde(skip)]
    pub level: Option<Level>,
}

pub fn read(
    top: &Fields<'_>,
    reviewers: &[Reviewer],
    flaws: &mut Flaws,
) -> (Vec<Report>, Vec<Disposition>) {
    let first = reviewers.first().map_or("", |it| &it.name);
    let strays = strays::find(top.map, &["findings", "prior_findings", "completeness_check"]);
    let listed = top.map.get("findings").map(|it| it.list().map_or(0, <[_]>::len));
    if listed.is_none() && strays.findings.is_empty() {
        flaws.0.push(top.flaw("findings", "is missing (`[]` says: none)"));
    }
    if listed.unwrap_or(0) + strays.findings.len() > REPORT_LIMIT {
        flaws.0.push(top.flaw("findings", &format!("has more than {REPORT_LIMIT} items")));
        return Default::default();
    }
    let mut reports =
        flaws.each(top, "findings", |flaws, path, item| report(flaws, path, item, first));
    let mut dispositions = flaws.each(top, "prior_findings", disposition);

    let (mut more_reports, mut more_dispositions) = (Vec::new(), Vec::new());
    for stray in &strays.findings {
        let is_above = |name: &&str| stray.under.map(short_name) == Some(short_name(name));
        let reviewer = reviewers.iter().map(|it| &*it.name).find(is_above).unwrap_or(first);
        match earlier_finding(stray) {
            Some(disposition) => more_dispositions.push(disposition),
            None if stray.is_closed && own_state(stray).is_none_or(is_resolved) => {}
            None if stray.item.map().is_some() => {
                more_reports.extend(report(flaws, &stray.path, stray.item, reviewer));
            }
            None => flaws.0.push(not_a_report(&stray.path, &quoted(stray.item))),
        }
    }
    // An agent may well say the same under two keys.
    let place =
        |it: &Report| (it.title.clone(), it.artifact.clone(), it.line, it.level, it.is_blocking);
    let mut said: HashSet<_> = reports.iter().map(place).collect();
    reports.extend(more_reports.into_iter().filter(|it| said.insert(place(it))));
    let mut stated: HashMap<_, _> =
        dispositions.iter().map(|it| (it.finding_id.clone(), is_resolved(it.status))).collect();
    stated.extend(reports.iter().filter_map(|it| Some((it.named.clone()?, false))));
    dispositions.extend(more_dispositions.into_iter().filter(|it| {
        stated.insert(it.finding_id.clone(), is_resolved(it.status)) != Some(is_resolved(it.status))
    }));

    let may_block = reports.iter().any(|it| it.is_blocking)
        || dispositions.iter().any(|it| !is_resolved(it.status));
    let unlisted = strays.blocking_counts.iter().filter(|_| !may_block);
    flaws.0.extend(unlisted.map(|path| not_a_report(path, "a count of blocking findings")));
    (reports, dispositions)
}

fn not_a_report(path: &str, what: &str) -> Flaw {
    let advice = "give each finding under `findings`, with `title`, `severity` and `artifact`";
    Flaw::at(None, format!("`{path}` is {what}, which cannot be recorded: {advice}"))
}

fn is_resolved(state: FindingState) -> bool {
    state == FindingState::Resolved
}

fn own_state(stray: &Stray<'_>) -> Option<FindingState> {
    FindingState::read(stray.item.map()?.get("status")?)
}

/// For an id, and for a mapping that has one and is no open report.
fn earlier_finding(stray: &Stray<'_>) -> Option<Disposition> {
    let fields = stray.item.map().map(with_usual_names).unwrap_or_default();
    let is_id = |text: &&str| !text.contains(' ') && text.contains(|c: char| c.is_ascii_digit());
    let id = stray.item.text().filter(is_id).or(fields.text("finding_id"))?;
    let by_key = if stray.is_closed { FindingState::Resolved } else { FindingState::Open };
    let status = match fields.get("status") {
        Some(word) => FindingState::read(word).unwrap_or(FindingState::Open),
        None => by_key,
    };
    let is_report = ["title", "severity", "artifact"].iter().all(|key| fields.get(key).is_some());
    (is_resolved(status) || !is_report).then(|| Disposition {
        finding_id: id.into(),
        status,
        note: fields.text("note").map(Into::into),
        same_as: None,
        distinct: false,
        level: fields.get("severity").and_then(Level::read),
    })
}

fn report(flaws: &mut Flaws, path: &str, item: &Yaml, usual_reviewer: &str) -> Option<Report> {
    const READ: [&str; 10] = [
        "title",
        "severity",
        "artifact",
        "line",
        "owner",
        "reviewer",
        "finding_id",
        "blocking",
        "supersedes",
        "distinct",
    ];
    let Fields { map, path } = flaws.keep(Fields::item(path, item))?;
    let fields = Fields { map: &with_usual_names(map), path };
    let title = flaws.keep(fields.required("title", Fields::text));
    let level: Option<Level> = flaws.keep(fields.required("severity", Fields::word));
    let place = flaws.keep(fields.required("artifact", Fields::text));
    let own_line =
        flaws.optional(fields.optional("line", "a line number", |it| first_line(it.text()?)));
    let [is_blocking, is_distinct] =
        ["blocking", "distinct"].map(|key| flaws.optional(fields.flag(key)) == Some(true));
    let [owner, reviewer, named] =
        ["owner", "reviewer", "finding_id"].map(|key| flaws.optional(fields.text(key)));
    let supersedes = flaws.optional(fields.texts("supersedes")).unwrap_or_default();
    let (artifact, line) = split_place(&place?);
    let rest = fields.map.iter().filter(|(key, _)| !READ.contains(key));
    Some(Report {
        title: title?,
        level: level?,
        is_blocking: is_blocking || level?.always_blocks(),
        artifact: if artifact.is_empty() { ".".into() } else { artifact },
        line: own_line.or(line),
        owner,
        reviewer: reviewer.unwrap_or_else(|| usual_reviewer.into()),
        named,
        supersedes,
        is_distinct,
        rest: rest.map(|(key, value)| (key, value.to_json())).collect(),
    })
}

fn disposition(flaws: &mut Flaws, path: &str, item: &Yaml) -> Option<Disposition> {
    let Fields { map, path } = flaws.keep(Fields::item(path, item))?;
    let fields = Fields { map: &with_usual_names(map), path };
    let finding_id = flaws.keep(fields.required("finding_id", Fields::text));
    let [note, same_as] = ["note", "same_as"].map(|key| flaws.optional(fields.text(key)));
    // A folded finding lives on in the other, whose own status counts.
    let status = match same_as {
        Some(_) => Some(FindingState::Resolved),
        None => flaws.keep(fields.required("status", Fields::word)),
    };
    let distinct = flaws.optional(fields.flag("distinct")) == Some(true);
    let level = fields.map.get("severity").and_then(Level::read);
    Some(Disposition { finding_id: finding_id?, status: status?, note, same_as, distinct, level })
}

impl Report {
    /// What an entry keeps of it.
    pub fn as_stored(&self, id: &str) -> Yaml {
        let mut map = Map::from_iter([
            ("finding_id", Value::from(id)),
            ("reviewer", self.reviewer.as_str().into()),
            ("title", self.title.as_str().into()),
            ("severity", self.level.label().into()),
            ("blocking", self.is_blocking.into()),
            ("artifact", self.artifact.as_str().into()),
            ("line", self.line.into()),
        ]);
        if !self.supersedes.is_empty() {
            map.set("supersedes", self.supersedes.clone());
        }
        map.absorb(self.rest.clone());
        Yaml::Map(map)
    }
}
