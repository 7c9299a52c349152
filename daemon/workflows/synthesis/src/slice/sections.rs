//! Walks a slice's headings: its `Code Review` sections, their tiers and their verdict.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use docket_proto::synthesis::{MergeVerdict, SliceWarningCode as Code, Tier};
use docket_text::lowercase_words;

use super::drafts::{self, Draft};
use super::finding::{SliceFinding, tier_named};
use super::token::{self, Kind, Label, Token};
use super::{Remark, blocks, inline, tables};
use crate::names::padded;

/// The subsections that hold no findings.
const ASIDES: [&[&str]; 4] =
    [&["strengths"], &["finding", "shape"], &["recommendations"], &["assessment"]];

pub struct Reading {
    pub findings: Vec<SliceFinding>,
    pub verdict: MergeVerdict,
    /// When it was first reviewed, as written.
    pub reviewed: Option<String>,
    pub remarks: Vec<Remark>,
}

/// Reads `lines` from the index `start` on. `slice` is the slice's number.
pub fn read(lines: &[&str], start: usize, slice: &str) -> Reading {
    let mut remarks = Vec::new();
    let lines = blocks::split(lines, start, &mut remarks);
    let lines: Vec<_> = lines.into_iter().flat_map(inline::split).collect();
    let tokens: Vec<_> = lines.iter().map(Token::of).collect();
    let sections = review_sections(&tokens, &mut remarks);

    let mut drafts = Vec::new();
    for (section, tokens) in sections.iter().enumerate() {
        let (mut written_out, mut rows) = (Vec::new(), Vec::new());
        for (tier, part) in parts(tokens) {
            let (found, in_tables) = (drafts::find(part, tier), tables::find(part, tier));
            let is_empty = found.is_empty() && in_tables.is_empty();
            remarks.extend(is_empty.then(|| overlooked(part, tier)).flatten());
            written_out.extend(found);
            rows.extend(in_tables);
        }
        drafts.extend(joined(written_out, rows).into_iter().map(|draft| (section, draft)));
    }
    let mut unnamed = 0;
    let finish = |draft: Draft| {
        unnamed += usize::from(draft.id.is_none());
        let id = draft.id.map_or_else(|| format!("F{slice}.x{unnamed}"), str::to_owned);
        SliceFinding::of(id, &draft, &mut remarks)
    };
    let findings: Vec<_> = latest(drafts).map(finish).collect();
    remarks.extend(unaccounted(&tokens, &findings, slice));

    let reviewed = sections.iter().copied().flatten().find_map(|token| match token.kind {
        Kind::Field { label: Label::Reviewed, value } => Some(value.into()),
        _ => None,
    });
    let verdict = sections.iter().rev().find_map(|it| verdict(it)).unwrap_or(MergeVerdict::Unknown);
    Reading { findings, verdict, reviewed, remarks }
}

fn review_sections<'a>(tokens: &'a [Token<'a>], remarks: &mut Vec<Remark>) -> Vec<&'a [Token<'a>]> {
    let mut sections = Vec::new();
    for section in
        tokens.chunk_by(|_, next| !matches!(next.kind, Kind::Heading { level: ..=2, .. }))
    {
        let Kind::Heading { level: level @ ..=2, text } = section[0].kind else { continue };
        if level == 2 && begins(text, &["code", "review"]) {
            sections.push(&section[1..]);
        } else if !sections.is_empty()
            && (tier_named(text).is_some()
                || begins(text, &["findings"])
                || token::id_and_title(text).is_some())
        {
            let message = "this heading is outside the `Code Review` section, so nothing under it \
                           is listed; make it level 3 or deeper";
            remarks.push((Code::UnreadFindings, Some(section[0].line), message.into()));
        }
    }
    if sections.is_empty() {
        let message = "there is no `## Code Review` section, so it counts no findings";
        remarks.push((Code::NoReviewSection, None, message.into()));
    }
    sections
}

/// The stretches of a section that may hold findings, each with its tier if it has one.
fn parts<'a>(section: &'a [Token<'a>]) -> Vec<(Option<Tier>, &'a [Token<'a>])> {
    #[derive(Clone, Copy)]
    enum Under {
        Tier(Option<Tier>),
        Aside { level: usize },
    }

    let (mut parts, mut start, mut under) = (Vec::new(), 0, Under::Tier(None));
    let mut close = |under, range: Range<usize>| {
        if let Under::Tier(tier) = under {
            parts.push((tier, &section[range]));
        }
    };
    for (at, token) in section.iter().enumerate() {
        let Kind::Heading { level, text } = token.kind else { continue };
        let next = match (tier_named(text), under) {
            _ if ASIDES.iter().any(|name| begins(text, name)) => (at + 1, Under::Aside { level }),
            (Some(tier), _) => (at + 1, Under::Tier(Some(tier))),
            (None, Under::Aside { level: aside }) if level <= aside => (at, Under::Tier(None)),
            _ => continue,
        };
        close(under, start..at);
        (start, under) = next;
    }
    close(under, start..section.len());
    parts
}

fn begins(heading: &str, name: &[&str]) -> bool {
    lowercase_words(heading).get(..name.len()).is_some_and(|start| start == name)
}

/// For a part that gave no finding: what may have been meant as one.
fn overlooked(part: &[Token], tier: Option<Tier>) -> Option<Remark> {
    let mut said = part.iter().filter(|it| !matches!(it.kind, Kind::Blank | Kind::Break));
    if said.clone().next().is_some_and(|first| drafts::says_none(first.text)) {
        return None;
    }
    let first = said.find(|it| match it.kind {
        Kind::Field { label: Label::Severity | Label::Description | Label::Fix, .. } => true,
        _ => tier.is_some() && (it.is_list_item() || it.text.starts_with(['|', '#'])),
    })?;
    let message = "nothing here is laid out as a finding, so none is listed; start each with a \
                   heading such as `##### F01.1 — Title`";
    Some((Code::UnreadFindings, Some(first.line), message.into()))
}

/// In the order of the text. A row is no second finding beside the one that it sums up.
fn joined<'a>(mut drafts: Vec<Draft<'a>>, rows: Vec<Draft<'a>>) -> Vec<Draft<'a>> {
    let by_id: HashMap<_, _> =
        drafts.iter().enumerate().filter_map(|(at, it)| Some((it.id?, at))).collect();
    for row in rows {
        match row.id.and_then(|id| by_id.get(id)) {
            Some(&at) => drafts[at].complete_from(row),
            None => drafts.push(row),
        }
    }
    drafts.sort_by_key(|draft| draft.line);
    drafts
}

/// The ids that the slice seems to give, and that no finding has.
fn unaccounted(tokens: &[Token], findings: &[SliceFinding], slice: &str) -> Vec<Remark> {
    let mut known: HashSet<_> = findings.iter().map(|it| it.id.as_str()).collect();
    let (mut is_reviewed, mut is_example, mut remarks) = (false, false, Vec::new());
    for token in tokens.iter().filter(|it| !matches!(it.kind, Kind::Code)) {
        if let Kind::Heading { level, text } = token.kind {
            is_reviewed |= level == 2 && begins(text, &["code", "review"]);
            is_example = begins(text, &["finding", "shape"])
                || (is_example && token::ids(text).next().is_some());
        }
        let line = token.text.trim();
        let opening =
            token::after_bullet(line).unwrap_or(line).trim_start_matches(['#', '|', '>', ' ']);
        let first = token::id_and_title(opening).map(|(id, _)| id);
        // Above the review stand its instructions, and other slices' ids are mostly references.
        let is_own = |id: &str| {
            is_reviewed && id[1..].split('.').next().map(padded).as_deref() == Some(slice)
        };
        for id in token::ids(line).filter(|&id| !is_example && (first == Some(id) || is_own(id))) {
            if known.insert(id) {
                let message = format!(
                    "{id} is named here and read as no finding; give it a heading such as `##### {id} — Title` in the `Code Review` section"
                );
                remarks.push((Code::UnreadFindings, Some(token.line), message));
            }
        }
    }
    remarks
}

/// Leaves out each finding whose id a later section uses.
fn latest<'a>(drafts: Vec<(usize, Draft<'a>)>) -> impl Iterator<Item = Draft<'a>> {
    let last: HashMap<_, _> = drafts.iter().map(|(section, draft)| (draft.id, *section)).collect();
    let is_latest =
        move |(section, it): &(usize, Draft)| it.id.is_none() || last[&it.id] == *section;
    drafts.into_iter().filter(is_latest).map(|(_, draft)| draft)
}

fn verdict(section: &[Token]) -> Option<MergeVerdict> {
    let mut prose =
        section.iter().enumerate().filter(|(_, it)| !matches!(it.kind, Kind::Code)).rev();
    let asked = prose.clone().find_map(|(at, it)| Some((at, token::verdict_answer(it.text)?.1)));
    let (at, after) =
        asked.or_else(|| prose.find_map(|(at, it)| Some((at, after_verdict_label(it.text)?))))?;
    // The answer may stand on the next line.
    let lines = [after].into_iter().chain(section[at + 1..].iter().map(|token| token.text));
    let answer = lines.map(lowercase_words).find(|words| !words.is_empty()).unwrap_or_default();
    Some(match answer.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["with", "fixes", ..] | ["yes" | "ready" | "approve" | "approved", "with", ..] => {
            MergeVerdict::WithFixes
        }
        ["yes", ..] | ["ready" | "approve" | "approved"] => MergeVerdict::Ready,
        ["no" | "not", ..] | ["request", "changes", ..] => MergeVerdict::NotReady,
        _ => MergeVerdict::Unknown,
    })
}

/// What follows the heading or label "Verdict".
fn after_verdict_label(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(':').unwrap_or((line, ""));
    (lowercase_words(label) == ["verdict"]).then_some(rest)
}
