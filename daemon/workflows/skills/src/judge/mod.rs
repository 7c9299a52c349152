//! What a language model adds: answers that take judgment, and simulated tests.

mod content;
mod questions;
mod scenarios;
mod simulation;
mod trigger;

use docket_core::job::Job;
use docket_core::model::{Inquiry, Line, Profile};
use docket_proto::skills::{Rating, ReviewConfig, ScenarioResult, Status, reveal};
use docket_proto::{Error, ModelRequest, Result, counted};
use docket_text::abridged;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::content::Content;
use super::collection::{Collection, Skill};
use super::rubric::RubricAnswers;

const LONGEST_REMARK: usize = 600;
const CALLS_A_SIMULATION: usize = 3 + trigger::VOTES;

pub struct Judge<'a> {
    line: Line<'a>,
    collection: &'a Collection,
    /// Of one skill in one call.
    most_bytes: usize,
}

/// Why work on a skill ended early.
enum Stop {
    /// It costs that skill alone.
    Failed(String),
    Cancelled(Error),
}

impl<'a> Judge<'a> {
    pub fn for_review(
        job: &'a Job,
        model: &ModelRequest,
        collection: &'a Collection,
    ) -> Result<Self> {
        Self::open(job, model, collection, collection.skills.iter(), |skills| {
            let calls = counted(skills, "call");
            format!(
                "about {calls}, and {CALLS_A_SIMULATION} more for each skill that is tested dynamically"
            )
        })
    }

    pub fn for_simulation(
        job: &'a Job,
        model: &ModelRequest,
        collection: &'a Collection,
        skills: impl Iterator<Item = &'a Skill>,
    ) -> Result<Self> {
        Self::open(job, model, collection, skills, |skills| {
            format!(
                "about {} calls, with the other skills' descriptions",
                skills * CALLS_A_SIMULATION
            )
        })
    }

    fn open(
        job: &'a Job,
        model: &ModelRequest,
        collection: &'a Collection,
        skills: impl Iterator<Item = &'a Skill>,
        calls: impl FnOnce(usize) -> String,
    ) -> Result<Self> {
        let profile = Profile::load(job, &model.profile)?;
        let most_bytes = profile.skill_bytes;
        let (mut count, mut files, mut bytes) = (0, 0, 0);
        for content in skills.filter_map(|skill| Content::pack(collection, skill, most_bytes).ok())
        {
            (count, files, bytes) =
                (count + 1, files + content.sent.len(), bytes + content.text.len());
        }
        let what_is_sent = format!(
            "{} of {} in {} ({bytes} bytes), in {}",
            counted(files, "file"),
            counted(count, "skill"),
            reveal(&collection.target.shown),
            calls(count),
        );
        let has_consent = model.consent || profile.may_send_skills;
        Ok(Self {
            line: Line::open(job, profile, has_consent, &what_is_sent)?,
            collection,
            most_bytes,
        })
    }

    pub fn name(&self) -> &str {
        self.line.model()
    }

    pub fn calls_at_once(&self, wanted: usize) -> usize {
        self.line.calls_at_once(wanted)
    }

    /// The skill's rating, once the model has answered what `sheet` leaves open.
    pub fn rate(
        &self,
        skill: &Skill,
        status: Status,
        sheet: RubricAnswers,
        config: &ReviewConfig,
    ) -> Result<Result<Rating, String>> {
        settle(questions::rate(self, skill, status, sheet, config))
    }

    pub fn simulate(
        &self,
        skill: &Skill,
        rating: &Rating,
    ) -> Result<Result<Vec<ScenarioResult>, String>> {
        settle(simulation::run(self, skill, rating))
    }

    fn content(&self, skill: &Skill) -> Result<Content, Stop> {
        Content::pack(self.collection, skill, self.most_bytes).map_err(Stop::Failed)
    }

    fn ask<T: DeserializeOwned, U>(
        &self,
        (instructions, data): (&str, &str),
        schema: Value,
        accept: impl Fn(T) -> Option<U>,
    ) -> Result<U, Stop> {
        let outcome = self.line.ask(Inquiry { instructions, data, schema }, accept);
        outcome.map_err(Stop::Cancelled)?.map_err(Stop::Failed)
    }
}

fn settle<T>(outcome: Result<T, Stop>) -> Result<Result<T, String>> {
    match outcome {
        Ok(done) => Ok(Ok(done)),
        Err(Stop::Failed(cause)) => Ok(Err(cause)),
        Err(Stop::Cancelled(error)) => Err(error),
    }
}

/// A model's words, which are as untrusted as what it read.
fn remark(text: &str) -> String {
    reveal(&abridged(text, LONGEST_REMARK))
}

fn string() -> Value {
    json!({"type": "string"})
}

fn one_of(labels: impl IntoIterator<Item = &'static str>) -> Value {
    json!({"type": "string", "enum": Vec::from_iter(labels)})
}

fn list_of(item: Value) -> Value {
    json!({"type": "array", "items": item})
}
