//! A finding as a reader gets it. The rules' guess is left out, so that a verdict is no echo of it.

use docket_core::git::objects::Objects;
use docket_core::lines::fitting;
use docket_core::model::Session;
use docket_proto::verify::{Case, CodeFacts, Remark};
use docket_proto::{Evidence, EvidenceKind, Excerpt, Result};
use docket_reviews::pull::Pull;
use docket_text::{abridged, first_chars};

use super::surroundings;
use crate::detail::{REVIEWED_MARGIN, code_now, code_then};
use crate::finding::Checked;
use crate::indexed::Indexed;
use crate::ledger::{Seen, digest};
use crate::transcript::{self, TranscriptComment, listing};
use crate::validate::Dossier;

/// In bytes.
const ROOM: usize = 8500;
const ROOM_THEN: usize = 700;
const ROOM_MERGED: usize = 900;
const ROOM_NOW: usize = 2600;
/// In characters.
const LONGEST_LINE: usize = 200;
const MOST_FACTS: usize = 6;
const TOKEN_DIGITS: usize = 12;
const COMMIT_DIGITS: usize = 10;

pub fn of_findings(indexed: &Indexed<'_>, findings: &[Checked]) -> Result<Vec<Case>> {
    let dossiers = indexed.dossiers(&Vec::from_iter(findings))?;
    let (mut objects, mut cases) = (Objects::new(indexed.checkout), Vec::new());
    for (checked, dossier) in findings.iter().zip(dossiers) {
        let Some(pull) = indexed.view_of(checked.pull())?.whole_pull(checked.pull())? else {
            continue;
        };
        let finding = &checked.finding;
        let seen =
            Seen::now(checked, checked.place(), indexed.checkout.head.as_deref(), &mut objects)?;
        let then = checked.spot.anchor(&pull).and_then(|anchor| code_then(anchor, REVIEWED_MARGIN));
        let now = code_now(indexed.checkout, &mut objects, finding, 0)?;
        let place = finding
            .path
            .as_ref()
            .map(|path| finding.line.map_or_else(|| path.clone(), |line| format!("{path}:{line}")));
        let texts = |all: &[Evidence]| all.iter().map(|it| it.text.clone()).collect();
        let code = CodeFacts::builder()
            .maybe_then(then.map(|it| within(it, ROOM_THEN)))
            .maybe_merged(dossier.as_merged.code.clone().map(|it| within(it, ROOM_MERGED)))
            .maybe_place(place)
            .maybe_now(now.map(|it| within(it, ROOM_NOW)))
            .names(texts(&dossier.names))
            .notes(texts(&dossier.notes))
            .facts([dossier.as_merged.facts.clone(), facts(checked)].concat());
        let conversation = remarks(transcript::of_finding(&pull, checked));
        let mut leads = dossier.leads.clone();
        leads.iter_mut().for_each(|lead| lead.commit.truncate(COMMIT_DIGITS));
        let case = Case::builder()
            .id(&finding.id)
            .token(token(checked, &seen, &dossier)?)
            .pull_request(heading(&pull))
            .maybe_file(finding.original_path.as_ref())
            .comments(
                [
                    surroundings::before(&pull, checked),
                    conversation,
                    surroundings::after(&pull, checked),
                ]
                .concat(),
            )
            .code(code.build())
            .leads(leads)
            .build();
        cases.push(trimmed(case)?);
    }
    Ok(cases)
}

/// A large case loses hunks, those of its weakest leads first, and keeps the best one.
fn trimmed(mut case: Case) -> Result<Case> {
    while Session::size_of(&[&case])? > ROOM
        && case.leads.iter().map(|it| it.hunks.len()).sum::<usize>() > 1
    {
        case.leads.iter_mut().rev().find_map(|lead| lead.hunks.pop());
    }
    Ok(case)
}

/// It outlives commits that have nothing to do with the case, and other readers' verdicts.
pub fn token(checked: &Checked, seen: &Seen, dossier: &Dossier) -> Result<String> {
    let mut leads = dossier.telling.clone();
    leads.sort();
    let confirmation = checked.confirmation.as_ref().map(|it| &it.key);
    Ok(as_token(&digest(&(
        &checked.finding.id,
        &seen.conversation,
        &seen.place,
        leads,
        confirmation,
    ))?)
    .into())
}

pub fn as_token(digest: &str) -> &str {
    first_chars(digest, TOKEN_DIGITS)
}

pub fn heading(pull: &Pull) -> String {
    let merged = pull.merged_at.map(|at| format!(" (merged {})", at.strftime("%Y-%m-%d")));
    format!(
        "#{} {}{}",
        pull.number,
        abridged(&pull.title, LONGEST_LINE),
        merged.unwrap_or_default()
    )
}

pub fn remarks(comments: Vec<TranscriptComment>) -> Vec<Remark> {
    comments
        .into_iter()
        .map(|TranscriptComment { by, text, .. }| Remark::builder().by(by).text(text).build())
        .collect()
}

/// What the names and notes do not say already. Another reader's word would only be echoed.
fn facts(checked: &Checked) -> Vec<String> {
    let confirmed = checked.confirmation.as_ref().map(|it| {
        format!(
            "A person confirmed on {} that it was owed. Only a later fix closes it.",
            it.when.strftime("%Y-%m-%d")
        )
    });
    let is_new = |it: &&Evidence| {
        let only_retells = it.kind == EvidenceKind::Reply && it.commit.is_none();
        !only_retells
            && ![EvidenceKind::Record, EvidenceKind::Name, EvidenceKind::Todo].contains(&it.kind)
    };
    let own = checked.finding.evidence.iter().filter(is_new).map(|it| it.text.clone());
    confirmed.into_iter().chain(own).take(MOST_FACTS).collect()
}

/// The lines nearest the commented one that fit into `room` bytes.
fn within(mut excerpt: Excerpt, room: usize) -> String {
    let indent = excerpt
        .lines
        .iter()
        .filter(|it| !it.trim().is_empty())
        .map(|it| it.len() - it.trim_start_matches([' ', '\t']).len())
        .min();
    let shown = |line: &String| {
        first_chars(line.get(indent.unwrap_or(0)..).unwrap_or_default(), LONGEST_LINE).to_owned()
    };
    let lines: Vec<_> = excerpt.lines.iter().map(shown).collect();
    let kept =
        fitting(&lines, excerpt.focus_line.saturating_sub(excerpt.first_line) as usize, room);
    let [above, below] =
        [kept.start > 0, kept.end < lines.len()].map(|is_cut| if is_cut { "  …\n" } else { "" });
    excerpt.first_line += kept.start as u32;
    excerpt.lines = lines[kept].into();
    format!("{above}{}{below}", listing(&excerpt))
}
