//! `verify --model`: a model profile answers every case, and may look things up on the way.

use std::collections::HashSet;

use docket_core::git::objects::Objects;
use docket_core::job::Job;
use docket_core::model::{self, Profile, Question, Session, Tier, object_schema};
use docket_proto::verify::{Answer, Case, Ran, Refusal, RunParams};
use docket_proto::{Classification, Confidence, Result, counted};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::look_up::LookUp;
use super::queue::Queue;
use super::{Site, answer, case, instructions, record, short, status_of};
use crate::consent::Consents;
use crate::indexed::Indexed;
use crate::second_pass::confidence_schema;

/// How many cases are answered and recorded before the next are made, and how many short ones.
const CASES_AT_ONCE: usize = 40;
const SHORT_CASES_AT_ONCE: usize = 400;
const LOOK_UP_ROUNDS: u32 = 3;
const LOOK_UPS_A_ROUND: usize = 4;
/// How many of the first cases tell how large all are, for the user's consent.
const SAMPLE: usize = 10;

struct WholeCase;
struct ShortCase;

#[derive(Serialize)]
struct Item {
    case: Case,
    looked_up: Vec<Found>,
    look_ups_left: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused: Option<String>,
}

#[derive(Serialize)]
struct Found {
    asked: LookUp,
    found: String,
}

#[derive(Deserialize)]
struct Said {
    #[serde(default)]
    look_ups: Option<Vec<LookUp>>,
    /// Read as an agent's answer is.
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl Question for WholeCase {
    type Item = Item;
    type Result = Said;

    const TIER: Tier = Tier::Strong;

    fn instructions() -> String {
        instructions::for_model()
    }

    fn schema() -> Value {
        use Classification::{Resolved, Stale, Valid};

        let text = || json!({"type": "string"});
        object_schema([
            ("classification", json!({"type": "string", "enum": [Valid, Resolved, Stale]})),
            ("confidence", confidence_schema()),
            ("deferred", json!({"type": "boolean"})),
            ("look_ups", json!({"type": "array", "items": LookUp::schema()})),
            ("proof", object_schema([("commit", text()), ("path", text()), ("quote", text())])),
            ("title", text()),
        ])
    }

    /// What is neither an answer nor a request is not remembered, and so is asked again next time.
    fn fits(item: &Item, said: &Said) -> bool {
        item.wanted(said).next().is_some() || as_answer(&item.case, "-", &said.fields).is_ok()
    }
}

impl Question for ShortCase {
    type Item = Case;
    type Result = Map<String, Value>;

    const TIER: Tier = Tier::Cheap;

    fn instructions() -> String {
        instructions::for_model_on_short_cases()
    }

    fn schema() -> Value {
        object_schema([
            ("confidence", confidence_schema()),
            ("deferred", json!({"type": "boolean"})),
        ])
    }

    fn fits(case: &Case, fields: &Self::Result) -> bool {
        as_answer(case, "-", fields).is_ok()
    }
}

impl Item {
    /// The look-ups that `said` asks for, as far as they are allowed and new.
    fn wanted<'s>(&self, said: &'s Said) -> impl Iterator<Item = &'s LookUp> {
        let is_new = |asked: &&LookUp| {
            self.look_ups_left > 0 && self.looked_up.iter().all(|it| it.asked != **asked)
        };
        said.look_ups.iter().flatten().filter(is_new).take(LOOK_UPS_A_ROUND)
    }
}

fn as_answer(case: &Case, reason: &str, fields: &Map<String, Value>) -> Result<Answer, Refusal> {
    let mut json = Value::Object(fields.clone());
    (json["id"], json["token"], json["reason"]) =
        (json!(case.id), json!(case.token), json!(reason));
    answer::parse(&json, 0)
}

struct Run<'r> {
    site: &'r Site<'r>,
    session: Session<'r>,
    look_up_rounds: u32,
    ran: Ran,
}

pub fn run(job: &Job, params: &RunParams) -> Result<Ran> {
    let site = Site::around(job, &params.root, params.repo.as_deref())?;
    let (profile, paths) =
        (Profile::load(job, &params.model.profile)?, site.paths(&params.root, &params.scope)?);
    let waiting = |indexed: &Indexed<'_>| Queue::of(indexed, paths.as_deref(), &params.scope);
    let indexed = site.open()?;
    let mut queue = waiting(&indexed)?;
    queue.truncate(params.limit.unwrap_or(usize::MAX));

    let mut ran = Ran::default();
    if queue.len() > 0 {
        let consents = Consents::of(indexed.views[0].collection.id);
        let consent = match params.without_look_ups {
            true => consents.for_cases(params.model.consent),
            false => consents.for_cases_and_look_ups(params.model.consent),
        };
        let session =
            Session::open(job, profile, &consent, || what_is_sent(&indexed, &queue, params))?;
        let look_up_rounds = if params.without_look_ups { 0 } else { LOOK_UP_ROUNDS };
        let mut run = Run { site: &site, session, look_up_rounds, ran };
        run.work_through(params.limit, waiting)?;
        ran = run.ran;
    }
    ran.status = status_of(&site, paths.as_deref(), &params.scope)?;
    Ok(ran)
}

impl Run<'_> {
    fn work_through(
        &mut self,
        limit: Option<usize>,
        waiting: impl Fn(&Indexed<'_>) -> Result<Queue>,
    ) -> Result<()> {
        let (most, mut tried) = (self.session.most_items(), HashSet::new());
        loop {
            let indexed = self.site.open()?;
            let mut queue = waiting(&indexed)?;
            queue.findings.retain(|it| !tried.contains(&(true, it.finding.id.clone())));
            queue.threads.retain(|it| !tried.contains(&(false, it.finding_id())));
            let (total, is_whole) = (queue.len(), !queue.findings.is_empty());
            let at_once = if is_whole {
                CASES_AT_ONCE.min(queue.findings.len())
            } else {
                SHORT_CASES_AT_ONCE
            };
            let allowed = limit.unwrap_or(usize::MAX).min(most) - tried.len();
            queue.truncate(at_once.min(allowed));
            if queue.len() == 0 {
                let is_cut = total > 0 && tried.len() == most && limit != Some(most);
                let warning = format!(
                    "The profile's `max_items` of {most} was reached. The next run goes on."
                );
                self.ran.answers.warnings.extend(is_cut.then_some(warning));
                break;
            }
            let total = tried.len() + total.min(allowed);
            let mut cases = case::of_findings(&indexed, &queue.findings)?;
            cases.extend(short::cases(&indexed, &queue.threads)?);
            tried.extend(cases.iter().map(|case| (is_whole, case.id.clone())));
            let (asked, unanswered_before) = (cases.len(), self.ran.unanswered);
            self.session.count_progress_from(tried.len() - asked, total);
            if is_whole {
                self.ask(cases, tried.len(), total)?
            } else {
                self.ask_short(&cases)?
            }
            // The rest would fare no better.
            if self.ran.unanswered - unanswered_before == asked {
                break;
            }
        }
        if self.ran.unanswered > 0 {
            let missing = counted(self.ran.unanswered, "case");
            let warning = format!(
                "The model gave no answer on {missing}: {}. The next run asks only for what is missing.",
                self.session.setbacks()
            );
            self.ran.answers.warnings.push(warning);
        }
        Ok(())
    }

    /// Asks until each case has an answer that docket accepts, or has had its second chance.
    fn ask(&mut self, cases: Vec<Case>, done_after: usize, total: usize) -> Result<()> {
        let checkout = self.site.project.checkout()?;
        let item = |case| Item {
            case,
            looked_up: Vec::new(),
            look_ups_left: self.look_up_rounds,
            refused: None,
        };
        let (mut items, mut objects) =
            (Vec::from_iter(cases.into_iter().map(item)), Objects::new(checkout));
        while !items.is_empty() {
            self.session.count_progress_from(done_after - items.len(), total);
            let said = self.session.ask::<WholeCase>(&items)?;
            let (mut answers, mut answered) = (Vec::new(), Vec::new());
            for (mut item, said) in std::mem::take(&mut items).into_iter().zip(said) {
                let Some(model::Answer { reason, result }) = said else {
                    self.ran.unanswered += 1;
                    continue;
                };
                let wanted: Vec<_> = item.wanted(&result).cloned().collect();
                if wanted.is_empty() {
                    answers.push(as_answer(&item.case, &reason, &result.fields));
                    answered.push(item);
                    continue;
                }
                self.ran.looked_up += usize::from(item.looked_up.is_empty());
                item.look_ups_left -= 1;
                for asked in wanted {
                    item.looked_up
                        .push(Found { found: asked.answer(checkout, &mut objects)?, asked });
                }
                items.push(item);
            }
            for refusal in self.record(WholeCase::TIER, answers)? {
                match answered
                    .iter()
                    .position(|it| it.case.id == refusal.id && it.refused.is_none())
                {
                    Some(at) => items
                        .push(Item { refused: Some(refusal.cause), ..answered.swap_remove(at) }),
                    None => self.ran.answers.refused.push(refusal),
                }
            }
        }
        Ok(())
    }

    fn ask_short(&mut self, cases: &[Case]) -> Result<()> {
        let said = self.session.ask::<ShortCase>(cases)?;
        let answers = cases
            .iter()
            .zip(said)
            .filter_map(|(case, said)| said.map(|it| as_answer(case, &it.reason, &it.result)));
        let mut answers: Vec<_> = answers.collect();
        // The cheap model only nominates, and the strong one then decides.
        answers
            .iter_mut()
            .flatten()
            .for_each(|answer| answer.confidence = answer.confidence.max(Confidence::Medium));
        self.ran.unanswered += cases.len() - answers.len();
        let refused = self.record(ShortCase::TIER, answers)?;
        self.ran.answers.refused.extend(refused);
        Ok(())
    }

    fn record(
        &mut self,
        tier: Tier,
        answers: Vec<Result<Answer, Refusal>>,
    ) -> Result<Vec<Refusal>> {
        if answers.is_empty() {
            return Ok(Vec::new());
        }
        let (new, all) =
            (record::record(self.site, self.session.model(tier), answers)?, &mut self.ran.answers);
        all.recorded.extend(new.recorded);
        let unheard: Vec<_> =
            new.warnings.into_iter().filter(|it| !all.warnings.contains(it)).collect();
        all.warnings.extend(unheard);
        // A short case's file is removed again once the whole case is answered.
        for file in new.files {
            match all.files.iter().position(|it| *it == file) {
                Some(at) => drop(all.files.remove(at)),
                None => all.files.push(file),
            }
        }
        Ok(new.refused)
    }
}

/// What the user is asked to let go.
fn what_is_sent(indexed: &Indexed<'_>, queue: &Queue, params: &RunParams) -> Result<String> {
    let sample = case::of_findings(indexed, &queue.findings[..queue.findings.len().min(SAMPLE)])?;
    let bytes = Session::size_of(&sample)? * queue.findings.len() / sample.len().max(1)
        + Session::size_of(&short::cases(indexed, &queue.threads)?)?;
    let root = || indexed.checkout.root.display().to_string();
    let look_ups = ", and any committed file, log or diff that the model asks to see";
    Ok(format!(
        "{} of {}, with their conversations, code and later commits (about {} kB){}",
        counted(queue.len(), "case"),
        indexed.views[0].collection.name.clone().unwrap_or_else(root),
        bytes.div_ceil(1000),
        if params.without_look_ups { "" } else { look_ups },
    ))
}
