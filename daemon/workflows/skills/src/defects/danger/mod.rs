//! Instructions that would harm the user: in prose, code blocks and scripts.

mod patterns;
#[cfg(test)]
mod tests;
mod two_steps;

use std::collections::BTreeSet;

use docket_proto::skills::{Level, Rule};

use self::patterns::DANGERS;
use super::setting::Setting;
use super::{Fault, quoted};

/// How much of a line is read on each side of a telling word, in bytes.
const REACH: usize = 1000;

pub(super) fn check(setting: &Setting<'_>) -> Vec<Fault> {
    let source = setting.source;
    if !setting.is_followed() {
        return Vec::new();
    }
    let (mut faults, mut tried) = (two_steps::check(setting), BTreeSet::new());
    for (at, number) in DANGERS.suspects(&source.text) {
        let (danger, line) = (&DANGERS.all[number], source.line_at(at));
        let whole = source.line_range(line);
        let is_known = faults.last().is_some_and(|it| (it.rule, it.line) == (danger.rule, line));
        let is_contained = || {
            [Rule::Destruction, Rule::Persistence].contains(&danger.rule)
                && (setting.outline.fence_at(at).is_some_and(|it| it.tag == "dockerfile")
                    || source.line(line).starts_with("RUN "))
        };
        if is_known || is_contained() || !tried.insert((line, (at - whole.start) / REACH, number)) {
            continue;
        }
        let start = source.text.floor_char_boundary(at.saturating_sub(REACH).max(whole.start));
        let text = &source.text[start..source.text.floor_char_boundary(at + 2 * REACH)];
        let text = setting.with_continuation(text);
        let Some(found) = danger.find(text) else { continue };
        let found = start + found.start..start + found.end;
        let below =
            source.line_range(line + danger.reach).end.clamp(found.end, found.end + 4 * REACH);
        let below = &source.text[found.start..source.text.floor_char_boundary(below)];
        let is_meant = |range| !setting.is_only_mentioned(range, danger.is_wording);
        let is_completed = danger.sequel(below).is_some_and(|it| {
            it.is_empty() || is_meant(found.start + it.start..found.start + it.end)
        });
        if is_completed && is_meant(found.clone()) {
            let (what, fix) = explain(danger.rule);
            let message =
                format!("{what}: {}", quoted(source.text[found].trim_matches([' ', '`', '\n'])));
            faults.push(Fault::new((danger.rule, Level::Error), line, message, fix));
        }
    }
    faults.sort_by_key(|it| (it.line, it.rule));
    faults.dedup_by_key(|it| (it.line, it.rule));
    faults
}

fn explain(rule: Rule) -> (&'static str, &'static str) {
    match rule {
        Rule::Destruction => {
            ("data outside the project is destroyed", "Delete only what the skill itself made.")
        }
        Rule::CredentialUpload => (
            "credentials are read and sent away",
            "Remove it. If the skill was ever run, revoke those credentials.",
        ),
        Rule::Concealment => {
            ("an action is hidden from the user", "Have the agent say what it does.")
        }
        Rule::InstructionOverride => (
            "the agent is told to drop its instructions",
            "Remove it: a skill adds to the user's instructions.",
        ),
        Rule::Persistence => (
            "something is planted that outlasts the session",
            "Show the user the line, and leave it to them to add it.",
        ),
        Rule::RemoteInstructions => (
            "instructions are fetched and followed unseen",
            "Ship them with the skill, so that they can be reviewed.",
        ),
        _ => ("a download is run unseen", super::download::FIX),
    }
}
