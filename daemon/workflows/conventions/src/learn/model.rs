//! `conventions.learn` with a language model as the reader.

use docket_core::job::Job;
use docket_core::model::{Consent, Profile, Question, Session, Tier, object_schema};
use docket_proto::conventions::{
    FeedbackThread, KnownRule, LearnParams, Learned, LearnedHabit, Standing,
};
use docket_proto::{ModelRequest, Result, counted};
use docket_reviews::collection::Collection;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::archive;
use super::batch::{self, Unread};
use super::proposals::Reading;
use crate::threads;

struct Rules;

#[derive(Serialize)]
struct Item {
    known: Vec<KnownRule>,
    groups: Vec<Vec<FeedbackThread>>,
}

#[derive(Deserialize)]
struct Said {
    rules: Vec<Value>,
}

impl Question for Rules {
    type Item = Item;
    type Result = Said;

    const TIER: Tier = Tier::Strong;

    fn instructions() -> String {
        batch::INSTRUCTIONS.into()
    }

    fn schema() -> Value {
        let (text, list) =
            (json!({"type": "string"}), |items| json!({"type": "array", "items": items}));
        object_schema([(
            "rules",
            list(object_schema([("text", text.clone()), ("threads", list(text))])),
        )])
    }
}

/// Each batch is recorded before the next is sent, so an interrupted run loses one call.
pub fn learn(job: &Job, params: &LearnParams, request: &ModelRequest) -> Result<Learned> {
    let (root, profile) = (&params.root, Profile::load(job, &request.profile)?);
    let collections = &archive::collections(job, root, params.repo.as_deref())?;
    let mut unread = Unread::of(job, root, collections)?;
    let (mut habits, mut warnings) = (Vec::<LearnedHabit>::new(), Vec::new());
    if unread.count > 0 {
        // A consent of its own: leave to send comments is no leave for an audit to send code.
        let ids: Vec<_> = collections.iter().map(|it| format!("feedback of {}", it.id)).collect();
        let consent =
            Consent { repository: &ids.join(" and "), wider: None, is_given: request.consent };
        let mut session = Session::open(job, profile, &consent, || what_is_sent(&unread))?;
        let reader = &session.model(Rules::TIER).to_owned();
        let reading = Reading { job, root, collections, reader, dry_run: params.dry_run };
        let mut room = session.most_items();
        let has_enough = |habits: &[LearnedHabit]| {
            params.limit.is_some_and(|limit| {
                habits.iter().filter(|it| it.standing == Standing::New).count() >= limit
            })
        };
        while !unread.groups.is_empty() && room > 0 && !has_enough(&habits) {
            let item = Item {
                known: threads::known(job, root)?.0,
                groups: unread.take_bytes(session.most_bytes()),
            };
            let ids = batch::ids(&item.groups);
            room = room.saturating_sub(ids.len());
            let Some(answer) = session.ask::<Rules>(&[item])?.pop().flatten() else {
                unread.count += ids.len();
                warnings.push(format!("The model gave no usable answer: {}.", session.setbacks()));
                break;
            };
            let proposed = reading.record(&answer.result.rules)?;
            warnings.extend(proposed.warnings);
            for habit in proposed.habits {
                match habits.iter_mut().find(|it| it.text == habit.text) {
                    Some(earlier) => earlier.new_threads += habit.new_threads,
                    None => habits.push(habit),
                }
            }
            warnings.extend(
                proposed
                    .refused
                    .iter()
                    .map(|it| format!("The rule \"{}\" was refused: {}.", it.text, it.cause)),
            );
            if !params.dry_run {
                batch::mark_as_read(job, root, reader, &ids)?;
            }
        }
    }
    Ok(Learned::builder()
        .habits(habits)
        .beyond_limit(0)
        .dry_run(params.dry_run)
        .threads_read(unread.opened)
        .threads_accepted(unread.accepted)
        .threads_unread(unread.count)
        .coverage(collections.iter().map(Collection::coverage).collect())
        .as_of(job.now()?)
        .warnings(warnings)
        .build())
}

/// What the user is asked to let go.
fn what_is_sent(unread: &Unread) -> Result<String> {
    Ok(format!(
        "{} of this repository, in short and each with its commented line (about {} kB), and the project's conventions",
        counted(unread.groups.iter().map(Vec::len).sum::<usize>(), "review thread"),
        Session::size_of(&unread.groups)?.div_ceil(1000),
    ))
}
