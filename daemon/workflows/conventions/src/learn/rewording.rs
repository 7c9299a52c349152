//! A language model's wording of new habits. It can change their text, and nothing else.

use std::collections::HashSet;

use docket_core::job::Job;
use docket_core::model::{Consent, Profile, Question, Session, Tier, object_schema};
use docket_proto::conventions::Standing;
use docket_proto::{ModelRequest, Result, counted};
use docket_reviews::collection::Collection;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lesson::Lesson;
use super::survey::contradict;
use super::terms::{shared, terms};
use super::wording;
use crate::observe::SNIPPET_LIMIT;
use crate::rules::entry::Key;

const MOST_COMMENTS: usize = 10;
/// One term in this many may be the model's own, which leaves room for wording and none for a new rule.
const TERMS_PER_OWN_TERM: usize = 3;

struct Rewording;

#[derive(Serialize)]
struct Draft {
    draft: String,
    comments: Vec<String>,
}

#[derive(Deserialize)]
struct Reworded {
    rule: String,
}

const INSTRUCTIONS: &str = "\
Each item is a habit of one software project: `comments` that its reviewers made in several pull \
requests, and a `draft` of the rule behind them. Word that `rule` for the project's contributors, \
as one imperative sentence of at most 150 ASCII characters that needs no context. Keep the draft's \
subject and key words. Ask for nothing that the comments do not ask for, and quote only code that \
they quote. Use no links, colons, semicolons or markup, except backticks around code. If the draft \
cannot be bettered, repeat it.";

impl Question for Rewording {
    type Item = Draft;
    type Result = Reworded;

    const TIER: Tier = Tier::Strong;

    fn instructions() -> String {
        INSTRUCTIONS.into()
    }

    fn schema() -> Value {
        object_schema([("rule", json!({"type": "string"}))])
    }

    /// It must be about the draft's subject, take the same side, and rest on what reviewers said.
    fn fits(item: &Draft, Reworded { rule }: &Reworded) -> bool {
        if !wording::is_plain(rule) {
            return false;
        }
        let sources = || item.comments.iter().chain([&item.draft]);
        let (new, draft) = (terms(rule), terms(&item.draft));
        let said: HashSet<_> = sources().flat_map(|it| terms(it)).map(|term| term.id).collect();
        let own: Vec<_> = new.iter().filter(|term| !said.contains(&term.id)).collect();
        let mut code = rule.split('`').skip(1).step_by(2);
        2 * shared(&draft, &new).count() >= draft.len()
            && !contradict(&draft, &new)
            && TERMS_PER_OWN_TERM * own.len() <= new.len()
            && own.iter().all(|term| !term.is_name)
            && code.all(|code| sources().any(|source| source.contains(code)))
    }
}

/// Rewords the lessons that are new. Gives a warning if some keep their draft for want of an answer.
pub fn reword(
    job: &Job,
    request: &ModelRequest,
    profile: Profile,
    collections: &[Collection],
    lessons: &mut [Lesson],
) -> Result<Option<String>> {
    let mut texts: HashSet<_> = lessons.iter().map(|lesson| Key::of(&lesson.text)).collect();
    let new: Vec<_> = lessons.iter_mut().filter(|it| it.standing == Standing::New).collect();
    let drafts: Vec<_> = new.iter().map(|lesson| draft(lesson)).collect();
    if drafts.is_empty() {
        return Ok(None);
    }
    // A consent of its own: leave to send a few sentences is no leave for an audit to send code.
    let ids: Vec<_> = collections.iter().map(|it| format!("habits of {}", it.id)).collect();
    let consent = Consent { repository: &ids.join(" and "), is_given: request.consent };
    let mut session = Session::open(job, profile, &consent, || what_is_sent(&drafts))?;

    let answers = session.ask::<Rewording>(&drafts)?;
    let unanswered = answers.iter().filter(|answer| answer.is_none()).count();
    for (lesson, answer) in new.into_iter().zip(answers) {
        // Two habits with one text would become one candidate.
        if let Some(answer) = answer.filter(|it| texts.insert(Key::of(&it.result.rule))) {
            lesson.text = answer.result.rule;
            lesson.worded_by = Some(session.model(Rewording::TIER).into());
        }
    }
    Ok((unanswered > 0).then(|| {
        format!(
            "The model gave no usable wording for {}, so the reviewers' own stands: {}.",
            counted(unanswered, "habit"),
            session.setbacks(),
        )
    }))
}

fn draft(lesson: &Lesson) -> Draft {
    let comments =
        lesson.evidence.iter().map(|it| docket_text::abridged(&it.snippet, SNIPPET_LIMIT));
    Draft { draft: lesson.text.clone(), comments: comments.take(MOST_COMMENTS).collect() }
}

/// What the user is asked to let go.
fn what_is_sent(drafts: &[Draft]) -> Result<String> {
    Ok(format!(
        "{} from this repository's review comments, about {} (about {} kB)",
        counted(drafts.iter().map(|draft| draft.comments.len()).sum::<usize>(), "sentence"),
        counted(drafts.len(), "habit"),
        Session::size_of(drafts)?.div_ceil(1000),
    ))
}
