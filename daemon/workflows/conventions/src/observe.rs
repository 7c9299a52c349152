//! `conventions.observe`: an agent reports a habit.

use std::collections::HashSet;
use std::path::Path;

use docket_base::PathExt;
use docket_core::job::Job;
use docket_proto::conventions::{Citation, Effect, Intent, ObserveParams, Observed};
use docket_proto::{Error, ErrorCode, Result, project_root};

use super::rules::LONGEST_QUOTE;
use super::rules::changelog::Step;
use super::rules::entry::{self, Key, TEXT_LIMIT};
use super::rules::gather::{self, CheckedObservation, Decided};
use super::rules::scope;
use super::store::format::{CANDIDATES, CONVENTIONS};
use super::store::{self, Store};

const FILES_NEEDED: usize = 2;
const MOST_CITATIONS: usize = 50;
const PATH_LIMIT: usize = 1000;
pub const SNIPPET_LIMIT: usize = 300;

pub fn observe(job: &Job, params: &ObserveParams) -> Result<Observed> {
    let text = entry::checked_text(&params.text, TEXT_LIMIT)?.to_owned();
    if params.classification.is_some_and(|intent| intent != Intent::Intentional) {
        return Ok(Observed::builder().effect(Effect::Dropped).text(text).build());
    }
    let evidence = checked_evidence(&project_root(&params.root)?, &params.evidence)?;
    let (store, session) = match params.session_id.as_deref().map(store::checked_session) {
        Some(session) => {
            let session = session?.to_owned();
            (Store::created(job, &params.root)?, session)
        }
        None => in_last_session(job, &params.root)?,
    };
    store.recover()?;

    let (conventions, changelog) = (store.entries(CONVENTIONS)?, store.changelog()?);
    let decided = Decided { conventions: &conventions, changelog: &changelog };
    let checked = CheckedObservation { text, session, evidence };
    let observed =
        store.update_entries(CANDIDATES, |it| decided.record(it, &checked, &store.now))?;
    follow_up(&store, std::slice::from_ref(&observed))?;
    Ok(observed)
}

/// Writes what observations mean for the files other than the candidates.
pub fn follow_up(store: &Store, observed: &[Observed]) -> Result<()> {
    let texts = |effect| observed.iter().filter(move |it| it.effect == effect).map(|it| &it.text);
    let promotions = texts(Effect::Promoted).map(|text| Step::Promoted.of(text, &store.now));
    store.log_changes(&promotions.collect::<Vec<_>>())?;

    let reinforced: HashSet<_> = texts(Effect::Reinforced).map(|text| Key::of(text)).collect();
    if reinforced.is_empty() {
        return Ok(());
    }
    let count = store.session_count();
    store.update_entries(CONVENTIONS, |conventions| {
        reinforced.iter().for_each(|key| gather::reinforce(conventions, key, count));
    })
}

fn in_last_session(job: &Job, inside: &Path) -> Result<(Store, String)> {
    let found = Store::existing(job, inside)?.and_then(|it| it.last_session().map(|id| (it, id)));
    found.ok_or_else(|| {
        let hint = "Name the session: any id will do that is the same all through it.";
        Error::new(ErrorCode::Usage, "no session has started in this project", hint)
    })
}

fn checked_evidence(root: &Path, evidence: &[Citation]) -> Result<Vec<Citation>> {
    let refuse = |message: String| {
        let hint = "Cite two or more files that show the habit, relative to the project's root.";
        Error::new(ErrorCode::Usage, message, hint)
    };
    if evidence.len() > MOST_CITATIONS {
        return Err(refuse(format!("an observation takes at most {MOST_CITATIONS} citations")));
    }
    let check = |cited: &Citation| {
        let given = cited.file.as_deref().unwrap_or_default().trim();
        let file = relative(root, given).ok_or_else(|| {
            refuse(format!(
                "\"{}\" is not a file of the project",
                docket_text::abridged(given, LONGEST_QUOTE)
            ))
        })?;
        let snippet = cited.snippet.as_deref().map(|it| docket_text::abridged(it, SNIPPET_LIMIT));
        Ok(Citation::builder().file(file).maybe_line(cited.line).maybe_snippet(snippet).build())
    };
    let checked: Vec<_> = evidence.iter().map(check).collect::<Result<_>>()?;
    match checked.iter().map(|cited| &cited.file).collect::<HashSet<_>>().len() {
        0 => Err(refuse("the observation cites no file".into())),
        files if files < FILES_NEEDED => Err(refuse("the observation cites only one file".into())),
        _ => Ok(checked),
    }
}

/// Agents mostly know files by their absolute paths, which may lead through a link to the root.
fn relative(root: &Path, file: &str) -> Option<String> {
    let path = Path::new(file);
    let resolved = path.is_absolute().then(|| path.real_path().ok()).flatten();
    let inside =
        path.strip_prefix(root).ok().or_else(|| resolved.as_ref()?.strip_prefix(root).ok());
    let parts = scope::components(inside.unwrap_or(path).to_str()?)?;
    Some(parts.join("/")).filter(|file| file.len() <= PATH_LIMIT)
}
