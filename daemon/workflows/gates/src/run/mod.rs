//! A run as a value: its findings, its entries, and all else that its file holds.

mod ids;
mod replay;
mod tracked;

use docket_proto::gates::{Explanation, GateDecision, GateStatus, GateWarning, RunFinding};
use jiff::Timestamp;

pub use self::ids::Ids;
pub use self::replay::Mention;
pub use self::tracked::Tracked;
use super::refusal::{explain, some_of};
use super::store::RunId;
use super::vocabulary::{Word, counted_as};
use super::yaml::{self, Flaw, Map, Yaml};

pub const DEPTH_LIMIT: usize = 64;
/// An entry's `recorded_by`.
pub const RECORDER: &str = "docket";

pub struct Run {
    pub id: RunId,
    /// Oldest first.
    pub findings: Vec<Tracked>,
    top: Map,
    odd_statuses: Vec<String>,
    /// Another writer made the file or left comments in it, so a rewrite may lose something.
    pub is_foreign: bool,
}

/// A gate's entries since it last passed or a person let it start again.
#[derive(Default)]
pub struct Streak {
    pub attempts: u32,
    pub rounds_used: u32,
}

impl Run {
    pub fn empty(id: RunId) -> Self {
        Self {
            id,
            findings: Vec::new(),
            top: Map::default(),
            odd_statuses: Vec::new(),
            is_foreign: false,
        }
    }

    pub fn parse(id: RunId, text: &str) -> Result<Self, Flaw> {
        let yaml::Document { root: top, has_comments } = yaml::parse(text, DEPTH_LIMIT)?;
        if let Some(other) = top.get("run_id").filter(|it| it.text() != Some(id.as_str())) {
            return Err(Flaw::at(top.line, format!("it names another run, {}", other.to_json())));
        }
        let entries = replay::entries(&top)?;
        let is_foreign = has_comments || !entries.iter().any(|entry| is_by_docket(entry));
        let replay::Replayed { findings, odd_statuses, .. } = replay::replay(&top, &entries)?;
        Ok(Self { id, findings, top, odd_statuses, is_foreign })
    }

    pub fn entries(&self) -> Vec<&Map> {
        replay::entries(&self.top).unwrap_or_default()
    }

    /// Each entry, with what it names and which of the findings that is.
    pub fn history(&self) -> impl Iterator<Item = (&Map, Vec<(Mention<'_>, usize)>)> {
        let entries = self.entries();
        let named = replay::replay(&self.top, &entries).map(|it| it.named).unwrap_or_default();
        entries.into_iter().zip(named)
    }

    /// A field at the file's top level.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.top.text(key)
    }

    pub fn entries_of(&self, gate: &str) -> impl DoubleEndedIterator<Item = &Map> {
        let is_same =
            move |entry: &&Map| entry.text("gate").map(counted_as) == Some(counted_as(gate));
        self.entries().into_iter().filter(is_same)
    }

    pub fn streak(&self, gate: &str) -> Streak {
        let mut streak = Streak::default();
        for entry in self.entries_of(gate).rev() {
            match (status_of(entry), decision_of(entry)) {
                (Some(GateStatus::Pass), _)
                | (_, Some(GateDecision::ApproveResume | GateDecision::ChangeScope)) => break,
                (Some(status), _) => {
                    streak.attempts += 1;
                    streak.rounds_used += u32::from(status == GateStatus::RequestChanges);
                }
                _ => {}
            }
        }
        streak
    }

    pub fn is_aborted(&self) -> bool {
        self.entries().into_iter().any(|entry| decision_of(entry) == Some(GateDecision::Abort))
    }

    pub fn ids_where(&self, holds: impl Fn(&Tracked) -> bool) -> Vec<String> {
        self.findings.iter().filter(|it| holds(it)).map(|it| it.id.clone()).collect()
    }

    pub fn records(&self) -> Vec<RunFinding> {
        self.findings.iter().map(Tracked::to_answer).collect()
    }

    /// The values in the file that were read with caution.
    pub fn reading_warnings(&self) -> Vec<(GateWarning, Explanation)> {
        let statuses = some_of(&self.odd_statuses).map(|ids| {
            (
                GateWarning::UnknownStatus,
                format!("The status of {ids} is no known word, and counts as open."),
            )
        });
        let severities = some_of(self.ids_where(|it| it.level.is_none())).map(|ids| {
            (
                GateWarning::UnknownSeverity,
                format!(
                    "The severity of {ids} is missing or no known word, and counts as blocking."
                ),
            )
        });
        let both = statuses.into_iter().chain(severities);
        both.map(|(warning, message)| (warning, explain(warning.label(), message))).collect()
    }

    /// Adds an entry, and gives the file's new text.
    pub fn append(&mut self, entry: Map) -> String {
        let artifact_id =
            entry.text("artifact_id").or(self.setting("artifact_id")).map(str::to_owned);
        let unresolved = self.ids_where(Tracked::is_unresolved);
        let top = &mut self.top;
        top.set("run_id", self.id.as_str());
        if artifact_id.is_some() || !top.has_key("artifact_id") {
            top.set("artifact_id", artifact_id);
        }
        top.set("gate", entry.text("gate"));
        top.set("context_file_path", self.id.path());
        // A decision has none of these lists: it carries everything forward.
        let lists = [
            ("new_findings", vec![]),
            ("resolved_findings", vec![]),
            ("reopened_findings", vec![]),
            ("carry_forward_findings", unresolved.clone()),
        ];
        if top.has_key("unresolved_findings") {
            top.set("unresolved_findings", unresolved);
        }
        for (list, otherwise) in lists {
            if top.has_key(list) {
                top.set(list, entry.get(list).and_then(Yaml::texts).unwrap_or(otherwise));
            }
        }
        top.put("findings", Yaml::List(self.findings.iter().map(Tracked::to_yaml).collect()));
        let mut entries = match top.remove("gate_entries") {
            Some(Yaml::List(entries)) => entries,
            other => other.as_ref().and_then(Yaml::list).unwrap_or_default().to_vec(),
        };
        entries.push(Yaml::Map(entry));
        top.put("gate_entries", Yaml::List(entries));
        yaml::emit(top)
    }
}

pub fn is_by_docket(entry: &Map) -> bool {
    entry.text("recorded_by") == Some(RECORDER)
}

pub fn status_of(entry: &Map) -> Option<GateStatus> {
    ["status", "verdict", "result"].iter().find_map(|key| GateStatus::read(entry.get(key)?))
}

pub fn decision_of(entry: &Map) -> Option<GateDecision> {
    GateDecision::read(entry.get("decision")?)
}

pub fn time_of(entry: &Map) -> Option<Timestamp> {
    entry.text("recorded_at")?.parse().ok()
}
