//! One gate's review, checked for its form. Whether it counts is for `verdict` to say.

mod checks;
mod findings;

use self::checks::Checks;
pub use self::findings::{Disposition, Report};
use super::input::{Fields, Flaws};
use super::store::digest;
use super::vocabulary::{CODE_GATE, PLAN_GATE, Stance};
use super::yaml::{Flaw, Map, Yaml};

const REVIEWER_LIMIT: usize = 100;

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
    pub checks: Checks,
    pub execution_mode: Option<String>,
    pub reconciliation_attempts: Option<f64>,
    pub runtime_seconds: Option<f64>,
    pub max_runtime_seconds: Option<f64>,
    pub as_given: Map,
    /// The same for the same content, however it was laid out.
    pub digest: String,
    /// If there are any, the other fields hold only what could be read.
    pub flaws: Vec<Flaw>,
}

pub struct Reviewer {
    pub name: String,
    pub stance: Stance,
}

impl Submission {
    pub fn read(input: &Map) -> Self {
        let (top, mut flaws) = (Fields::top(input), Flaws::default());
        let gate = flaws.keep(top.required("gate", Fields::text)).unwrap_or_default();
        match top.list("reviewers") {
            Ok(None) => flaws.0.push(top.flaw("reviewers", "is missing")),
            Ok(Some([])) => flaws.0.push(top.flaw("reviewers", "is empty")),
            _ => {}
        }
        let reviewers = flaws.each(&top, "reviewers", reviewer);
        let (reports, dispositions) = findings::read(&top, &reviewers, &mut flaws);
        let mut names: Vec<_> = reviewers.iter().map(|it| &it.name).collect();
        names.extend(reports.iter().map(|it| &it.reviewer));
        names.sort();
        names.dedup();
        if names.len().max(reviewers.len()) > REVIEWER_LIMIT {
            flaws.0.push(Flaw::at(None, format!("it names more than {REVIEWER_LIMIT} reviewers")));
        }

        let listed = flaws.optional(top.optional("checks", "a mapping", Yaml::map));
        let among_checks =
            Fields { map: &listed.cloned().unwrap_or_default(), path: "checks.".into() };
        let both = [&top, &among_checks];
        let scopes = both.map(|it| flaws.optional(it.flag("security_scope_detected")));
        let [mode, mode_among_checks] = both.map(|it| flaws.optional(it.text("execution_mode")));
        let required = flaws.optional(top.texts("required_reviewers"));
        let evidence = |flaws: &mut Flaws, path: &str, item: &Yaml| {
            Some(flaws.keep(Fields::item(path, item))?.map.clone())
        };

        let mut content = input.to_json();
        let mut as_given = Yaml::from(content.clone()).map().cloned().unwrap_or_default();
        RESTATED.iter().for_each(|key| drop(as_given.remove(key)));
        content.sort_all_objects();
        Self {
            artifact_id: flaws.optional(top.text("artifact_id")),
            required_reviewers: required
                .unwrap_or_else(|| usual_reviewers(&gate, scopes.contains(&Some(true)))),
            is_complete: input.get("completeness_check").is_some_and(is_all_true),
            evidence: flaws.each(&top, "invocation_evidence", evidence),
            checks: Checks::read(input, &mut flaws),
            execution_mode: mode.or(mode_among_checks),
            reconciliation_attempts: flaws.optional(top.amount("reconciliation_attempts")),
            runtime_seconds: flaws.optional(top.amount("runtime_seconds")),
            max_runtime_seconds: flaws.optional(top.amount("max_review_runtime_seconds")),
            digest: digest(content.to_string().as_bytes()),
            flaws: flaws.0,
            gate,
            reviewers,
            reports,
            dispositions,
            as_given,
        }
    }
}

fn reviewer(flaws: &mut Flaws, path: &str, item: &Yaml) -> Option<Reviewer> {
    if let Some(name) = item.text() {
        return Some(Reviewer { name: name.into(), stance: Stance::Pass });
    }
    let fields = flaws.keep(Fields::item(path, item))?;
    let stance = stance_key(fields.map).and_then(|key| flaws.optional(fields.word(key)));
    let name = flaws.keep(fields.required("name", Fields::text))?;
    Some(Reviewer { name, stance: stance.unwrap_or(Stance::Pass) })
}

/// The field that gives a reviewer's stance.
fn stance_key(reviewer: &Map) -> Option<&'static str> {
    ["status", "verdict", "result"].into_iter().find(|key| reviewer.get(key).is_some())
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
