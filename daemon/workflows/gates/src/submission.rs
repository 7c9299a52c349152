//! One gate's review, checked for its form. Whether it counts is for `verdict` to say.

use docket_proto::gates::FindingState;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::input::Fields;
use super::store::digest;
use super::vocabulary::{
    CODE_GATE, Level, PLAN_GATE, Stance, first_line, split_place, with_usual_names,
};
use super::yaml::{Flaw, Map, Yaml};

const REVIEWER_LIMIT: usize = 100;
const REPORT_LIMIT: usize = 10_000;

/// What an entry holds in a form of its own. The submission's other fields are kept as given.
const RESTATED: [&str; 6] =
    ["run_id", "gate", "artifact_id", "reviewers", "findings", "prior_findings"];

pub struct Submission {
    pub gate: String,
    pub artifact_id: Option<String>,
    pub reviewers: Vec<Reviewer>,
    pub required_reviewers: Vec<String>,
    pub reports: Vec<Report>,
    pub dispositions: Vec<Disposition>,
    pub is_complete: bool,
    pub evidence: Vec<Map>,
    pub checks: Map,
    pub execution_mode: Option<String>,
    pub reconciliation_attempts: Option<f64>,
    pub runtime_seconds: Option<f64>,
    pub max_runtime_seconds: Option<f64>,
    pub as_given: Map,
    /// The same for the same content, however it was laid out.
    pub digest: String,
}

pub struct Reviewer {
    pub name: String,
    pub stance: Stance,
}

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
}

impl Submission {
    pub fn read(input: &Map) -> Result<Self, Flaw> {
        let top = Fields::top(input);
        let gate = top.required("gate", Fields::text)?;
        let reviewers = top.required("reviewers", Fields::list)?;
        let reviewers = each(reviewers, reviewer)?;
        let first = reviewers.first().ok_or_else(|| top.flaw("reviewers", "is empty"))?;
        let reports = top.list("findings")?;
        let reports =
            reports.ok_or_else(|| top.flaw("findings", "is missing (`[]` says: none)"))?;
        if reports.len() > REPORT_LIMIT {
            return Err(top.flaw("findings", &format!("has more than {REPORT_LIMIT} items")));
        }
        let reports = each(reports, |at, item| report(at, item, &first.name))?;
        let mut names: Vec<_> = reviewers.iter().map(|it| &it.name).collect();
        names.extend(reports.iter().map(|it| &it.reviewer));
        names.sort();
        names.dedup();
        if names.len().max(reviewers.len()) > REVIEWER_LIMIT {
            return Err(Flaw::at(None, format!("it names more than {REVIEWER_LIMIT} reviewers")));
        }

        let checks = top.optional("checks", "a mapping", Yaml::map)?.cloned().unwrap_or_default();
        let among_checks = Fields { map: &checks, path: "checks.".into() };
        let is_security_scope = top.flag("security_scope_detected")? == Some(true)
            || among_checks.flag("security_scope_detected")? == Some(true);
        let required = top.texts("required_reviewers")?;
        let evidence = |at, item| Ok(Fields::item("invocation_evidence", at, item)?.map.clone());

        let mut content = input.to_json();
        let mut as_given = Yaml::from(content.clone()).map().cloned().unwrap_or_default();
        RESTATED.iter().for_each(|key| drop(as_given.remove(key)));
        content.sort_all_objects();
        Ok(Self {
            artifact_id: top.text("artifact_id")?,
            required_reviewers: required
                .unwrap_or_else(|| usual_reviewers(&gate, is_security_scope)),
            dispositions: each(top.list("prior_findings")?.unwrap_or_default(), disposition)?,
            is_complete: input.get("completeness_check").is_some_and(is_all_true),
            evidence: each(top.list("invocation_evidence")?.unwrap_or_default(), evidence)?,
            execution_mode: top.text("execution_mode")?.or(among_checks.text("execution_mode")?),
            reconciliation_attempts: top.amount("reconciliation_attempts")?,
            runtime_seconds: top.amount("runtime_seconds")?,
            max_runtime_seconds: top.amount("max_review_runtime_seconds")?,
            digest: digest(content.to_string().as_bytes()),
            gate,
            reviewers,
            reports,
            checks,
            as_given,
        })
    }
}

fn each<'a, T>(
    items: &'a [Yaml],
    read: impl Fn(usize, &'a Yaml) -> Result<T, Flaw>,
) -> Result<Vec<T>, Flaw> {
    items.iter().enumerate().map(|(at, item)| read(at, item)).collect()
}

fn reviewer(at: usize, item: &Yaml) -> Result<Reviewer, Flaw> {
    if let Some(name) = item.text() {
        return Ok(Reviewer { name: name.into(), stance: Stance::Pass });
    }
    let fields = Fields::item("reviewers", at, item)?;
    // To overlook a `verdict: BLOCKED` would pass the work.
    let key = ["verdict", "result"].into_iter().find(|key| fields.map.get(key).is_some());
    let stance = match fields.word("status")? {
        None => key.map(|key| fields.word(key)).transpose()?.flatten(),
        stance => stance,
    };
    Ok(Reviewer {
        name: fields.required("name", Fields::text)?,
        stance: stance.unwrap_or(Stance::Pass),
    })
}

fn report(at: usize, item: &Yaml, first_reviewer: &str) -> Result<Report, Flaw> {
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
    let Fields { map, path } = Fields::item("findings", at, item)?;
    let fields = Fields { map: &with_usual_names(map), path };
    let title = fields.required("title", Fields::text)?;
    let level: Level = fields.required("severity", Fields::word)?;
    let (artifact, line) = split_place(&fields.required("artifact", Fields::text)?);
    let own_line = fields.optional("line", "a line number", |it| first_line(it.text()?))?;
    let rest = fields.map.iter().filter(|(key, _)| !READ.contains(key));
    Ok(Report {
        title,
        level,
        is_blocking: fields.flag("blocking")? == Some(true) || level.always_blocks(),
        artifact: if artifact.is_empty() { ".".into() } else { artifact },
        line: own_line.or(line),
        owner: fields.text("owner")?,
        reviewer: fields.text("reviewer")?.unwrap_or_else(|| first_reviewer.into()),
        named: fields.text("finding_id")?,
        supersedes: fields.texts("supersedes")?.unwrap_or_default(),
        is_distinct: fields.flag("distinct")? == Some(true),
        rest: rest.map(|(key, value)| (key, value.to_json())).collect(),
    })
}

fn disposition(at: usize, item: &Yaml) -> Result<Disposition, Flaw> {
    let Fields { map, path } = Fields::item("prior_findings", at, item)?;
    let fields = Fields { map: &with_usual_names(map), path };
    Ok(Disposition {
        finding_id: fields.required("finding_id", Fields::text)?,
        status: fields.required("status", Fields::word)?,
        note: fields.text("note")?,
    })
}

fn is_all_true(check: &Yaml) -> bool {
    let is_true = |value: &Yaml| value.flag() == Some(true);
    match check.map() {
        Some(map) => map.iter().count() > 0 && map.iter().all(|(_, value)| is_true(value)),
        None => is_true(check),
    }
}

fn usual_reviewers(gate: &str, is_security_scope: bool) -> Vec<String> {
    let names: &[&str] = match gate {
        PLAN_GATE => &["woos-architect", "woos-product-planner"],
        CODE_GATE if is_security_scope => &["woos-code-reviewer", "woos-security-reviewer"],
        CODE_GATE => &["woos-code-reviewer"],
        _ => &[],
    };
    names.iter().map(|&name| name.into()).collect()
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
