//! One finding of a run, and its form in the file.

use docket_proto::Json;
use docket_proto::gates::{FindingState, RunFinding};
use serde_json::{Value, json};

use crate::submission::Report;
use crate::vocabulary::{Level, Word, first_line, short_name, split_place};
use crate::yaml::{Map, Yaml};

const NO_OWNER: &str = "unassigned";

#[derive(Clone, Debug, PartialEq)]
pub struct Tracked {
    pub id: String,
    pub title: Option<String>,
    /// None if the file gives no severity that docket knows.
    pub level: Option<Level>,
    is_marked_blocking: bool,
    owner: Option<String>,
    pub artifact: Option<String>,
    pub line: Option<u32>,
    pub state: FindingState,
    pub first_seen_gate: Option<String>,
    pub resolved_in_gate: Option<String>,
    supersedes: Vec<String>,
    /// Findings that read alike, until a reviewer says whether they are the same.
    pub similar_to: Vec<String>,
    /// The finding that it was folded into.
    pub same_as: Option<String>,
    pub reported_by: Vec<String>,
    sightings: Vec<Yaml>,
    /// Other fields, and usual ones whose values docket does not understand. It has the line at
    /// which the finding starts in its file.
    pub rest: Map,
}

impl Tracked {
    /// An open finding of which only the id is known.
    pub fn new(id: String, gate: Option<&str>) -> Self {
        Self {
            id,
            title: None,
            level: None,
            is_marked_blocking: false,
            owner: None,
            artifact: None,
            line: None,
            state: FindingState::Open,
            first_seen_gate: gate.map(str::to_owned),
            resolved_in_gate: None,
            supersedes: Vec::new(),
            similar_to: Vec::new(),
            same_as: None,
            reported_by: Vec::new(),
            sightings: Vec::new(),
            rest: Map::default(),
        }
    }

    /// Takes from a file's `fields` what is not known yet. The id and status are the caller's.
    pub fn fill(&mut self, mut fields: Map) {
        fn text(value: &Yaml) -> Option<String> {
            value.text().map(str::to_owned)
        }
        fn fill<T>(own: &mut Option<T>, other: Option<T>) {
            *own = own.take().or(other);
        }
        fn fill_list<T>(own: &mut Vec<T>, other: Option<Vec<T>>) {
            if own.is_empty() {
                *own = other.unwrap_or_default();
            }
        }
        let place = fields.take("artifact", |value| value.text().map(split_place));
        let (artifact, line) = place.unzip();
        fill(&mut self.title, fields.take("title", text));
        fill(&mut self.level, fields.take("severity", Level::read));
        fill(&mut self.owner, fields.take("owner", text).filter(|owner| owner != NO_OWNER));
        fill(&mut self.artifact, artifact.filter(|it| !it.is_empty()));
        fill(&mut self.line, fields.take("line", |it| first_line(it.text()?)).or(line.flatten()));
        fill(&mut self.first_seen_gate, fields.take("first_seen_gate", text));
        fill(&mut self.resolved_in_gate, fields.take("resolved_in_gate", text));
        fill_list(&mut self.supersedes, fields.take("supersedes", Yaml::texts));
        fill_list(&mut self.similar_to, fields.take("similar_to", Yaml::texts));
        fill(&mut self.same_as, fields.take("same_as", text));
        fill_list(&mut self.reported_by, fields.take("reported_by", Yaml::texts));
        fill_list(&mut self.sightings, fields.take("sightings", |it| it.list().map(<[_]>::to_vec)));
        self.is_marked_blocking |= fields.take("blocking", Yaml::flag) == Some(true);
        fill(&mut self.rest.line, fields.line);
        self.rest.fill(fields);
    }

    /// The finding that a first report makes.
    pub fn reported(id: String, report: &Report, gate: &str) -> Self {
        let mut finding = Self { level: Some(report.level), ..Self::new(id, Some(gate)) };
        finding.take_up(report);
        finding
    }

    pub fn report_again(&mut self, report: &Report, gate: &str) {
        let Report { reviewer, title, artifact, line, .. } = report;
        let sighting = json!({
            "gate": gate, "reviewer": reviewer, "title": title, "artifact": artifact, "line": line,
        });
        self.sightings.push(sighting.into());
        self.raise_to(report.level);
        self.take_up(report);
        self.reopen();
    }

    pub fn raise_to(&mut self, level: Level) {
        if level <= self.rank() {
            self.level = Some(level);
        }
    }

    /// Takes over what `twin` stood for, so that closing that one hides nothing.
    pub fn fold_in(&mut self, twin: &Self, gate: &str) {
        let sighting = json!({
            "gate": gate, "reviewer": twin.reported_by.first(), "title": twin.title,
            "artifact": twin.artifact, "line": twin.line,
        });
        self.sightings.push(sighting.into());
        self.sightings.extend(twin.sightings.iter().cloned());
        twin.level.into_iter().for_each(|level| self.raise_to(level));
        self.is_marked_blocking |= twin.is_blocking();
        self.similar_to.retain(|id| *id != twin.id);
        twin.reported_by.iter().for_each(|name| self.credit(name));
        if twin.is_unresolved() {
            self.reopen();
        }
    }

    fn credit(&mut self, reviewer: &str) {
        if !self.reported_by.iter().any(|name| short_name(name) == short_name(reviewer)) {
            self.reported_by.push(reviewer.into());
        }
    }

    fn take_up(&mut self, report: &Report) {
        self.title.get_or_insert_with(|| report.title.clone());
        (self.artifact, self.line) = (Some(report.artifact.clone()), report.line);
        self.is_marked_blocking |= report.is_blocking;
        self.owner = self.owner.take().or_else(|| report.owner.clone());
        self.credit(&report.reviewer);
        for id in &report.supersedes {
            if *id != self.id && !self.supersedes.contains(id) {
                self.supersedes.push(id.clone());
            }
        }
        if let Some(label) = report.named.as_deref().filter(|&label| label != self.id) {
            self.rest.fill(Map::from_iter([("label", label.into())]));
        }
        // To report a finding is to say that it is open. The entry keeps what the reviewer wrote.
        let mut rest = report.rest.clone();
        rest.remove("status");
        self.rest.fill(rest);
    }

    pub fn reopen(&mut self) {
        if !self.is_unresolved() {
            (self.state, self.resolved_in_gate, self.same_as) =
                (FindingState::Reopened, None, None);
        }
    }

    pub fn resolve(&mut self, gate: Option<&str>) {
        if self.is_unresolved() {
            self.state = FindingState::Resolved;
            self.resolved_in_gate = gate.map(str::to_owned);
        }
    }

    pub fn is_unresolved(&self) -> bool {
        self.state != FindingState::Resolved
    }

    /// An unknown severity errs on the side of caution.
    pub fn rank(&self) -> Level {
        self.level.unwrap_or(Level::High)
    }

    pub fn is_blocking(&self) -> bool {
        self.is_marked_blocking || self.rank().always_blocks()
    }

    /// Whether it keeps a gate from passing.
    pub fn blocks(&self) -> bool {
        self.is_unresolved() && self.is_blocking()
    }

    pub fn severity(&self) -> &'static str {
        self.level.map_or("unknown", Level::label)
    }

    pub fn owner(&self) -> &str {
        self.owner.as_deref().unwrap_or(NO_OWNER)
    }

    /// `artifact:line`, or as much of that as is known.
    pub fn place(&self) -> Option<String> {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        Some(format!("{}{line}", self.artifact.as_ref()?))
    }

    /// Its own title, and then those of its sightings.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        let later = self.sightings.iter().filter_map(|sighting| sighting.map()?.text("title"));
        self.title.as_deref().into_iter().chain(later)
    }

    pub fn to_yaml(&self) -> Yaml {
        let mut rest = self.rest.clone();
        let mut map = Map::from_iter([
            ("finding_id", Value::from(&*self.id)),
            ("title", self.title.clone().into()),
            ("severity", self.level.map(Level::label).into()),
            ("blocking", self.is_blocking().into()),
            ("owner", self.owner().into()),
            ("artifact", self.artifact.clone().into()),
            ("line", self.line.into()),
            ("status", self.state.label().into()),
            ("first_seen_gate", self.first_seen_gate.clone().into()),
            ("resolved_in_gate", self.resolved_in_gate.clone().into()),
            ("supersedes", self.supersedes.clone().into()),
            ("reported_by", self.reported_by.clone().into()),
        ]);
        if !self.similar_to.is_empty() {
            map.set("similar_to", self.similar_to.clone());
        }
        if let Some(id) = &self.same_as {
            map.set("same_as", id.as_str());
        }
        map.put("sightings", Yaml::List(self.sightings.clone()));
        if let Some(word) = self.level.is_none().then(|| rest.remove("severity")).flatten() {
            map.put("severity", word);
        }
        map.absorb(rest);
        Yaml::Map(map)
    }

    pub fn to_answer(&self) -> RunFinding {
        let mut rest = self.rest.clone();
        let mut field = |key| rest.remove(key).map(|value| Json(value.to_json()));
        RunFinding::builder()
            .finding_id(self.id.clone())
            .maybe_title(self.title.clone())
            .severity(self.severity().into())
            .blocking(self.is_blocking())
            .owner(self.owner().into())
            .maybe_artifact(self.artifact.clone())
            .maybe_line(self.line)
            .status(self.state)
            .maybe_first_seen_gate(self.first_seen_gate.clone())
            .maybe_resolved_in_gate(self.resolved_in_gate.clone())
            .supersedes(self.supersedes.clone())
            .similar_to(self.similar_to.clone())
            .maybe_same_as(self.same_as.clone())
            .reported_by(self.reported_by.clone())
            .sightings(self.sightings.iter().map(|it| Json(it.to_json())).collect())
            .maybe_label(field("label"))
            .maybe_category(field("category"))
            .maybe_detail(field("detail"))
            .maybe_recommendation(field("recommendation"))
            .other(Json(rest.to_json()))
            .build()
    }
}
