//! The page's lists of findings.

use askama::Template;
use docket_proto::verify::Lead;
use docket_proto::{
    Audit, Classification, Confidence, Details, Evidence, Excerpt, Finding, Message,
};

use super::{comment, text};
use crate::wording;

/// In bytes.
const GLANCE: usize = 300;

pub struct Group<'a> {
    pub id: &'static str,
    pub heading: &'static str,
    pub meaning: &'static str,
    /// Whether its findings enter the counts and charts. Other groups start folded.
    pub is_counted: bool,
    pub entries: Vec<FindingEntry<'a>>,
}

#[derive(Template)]
#[template(path = "finding.html")]
pub struct FindingEntry<'a> {
    finding: &'a Finding,
    details: Option<&'a Details>,
    leads: &'a [Lead],
}

/// Every finding is in exactly one group. Empty groups are left out.
pub fn groups(audit: &Audit) -> Vec<Group<'_>> {
    let select = |keep: &dyn Fn(&Finding) -> bool| {
        let kept = audit.findings.iter().enumerate().filter(|(_, finding)| keep(finding));
        let leads = |index: usize| audit.leads.get(index).map_or(&[][..], Vec::as_slice);
        kept.map(|(index, finding)| FindingEntry {
            finding,
            details: audit.details.get(index),
            leads: leads(index),
        })
        .collect()
    };
    let counted = |id, heading, meaning, class| {
        let entries = select(&|it| it.is_counted() && it.classification == class);
        Group { id, heading, meaning, is_counted: true, entries }
    };
    let apart =
        |id, heading, meaning, entries| Group { id, heading, meaning, is_counted: false, entries };
    let mut groups = vec![
        counted("valid", "Still owed", "Agreed, put off, and not done.", Classification::Valid),
        counted("resolved", "Resolved", "Done since the review.", Classification::Resolved),
        counted(
            "stale",
            "Stale",
            "The code is gone, or the point was withdrawn.",
            Classification::Stale,
        ),
        apart(
            "pending",
            "Pending",
            "In no count: the pull request is still open.",
            select(&|it| it.pending && it.confidence != Confidence::Low),
        ),
        apart(
            "possible",
            "Possible deferrals",
            "In no count: docket is not sure that these put anything off.",
            select(&|it| it.confidence == Confidence::Low),
        ),
        apart(
            "unanswered",
            "Unanswered threads",
            "In no count: nobody replied.",
            audit
                .unanswered
                .iter()
                .map(|finding| FindingEntry { finding, details: None, leads: &[] })
                .collect(),
        ),
    ];
    groups.retain(|group| !group.entries.is_empty());
    groups
}

pub fn folder(finding: &Finding) -> &str {
    match finding.listed_under() {
        "" => "(no file)",
        path => path.rsplit_once('/').map_or("(top level)", |(folder, _)| folder),
    }
}

pub fn owner(finding: &Finding) -> &str {
    finding.owner.as_deref().unwrap_or("(nobody)")
}

pub fn repository(finding: &Finding) -> &str {
    finding.repository.as_deref().unwrap_or("(snapshots)")
}

pub fn phrase(finding: &Finding) -> &str {
    finding.phrase.as_deref().unwrap_or("(no phrase)")
}

impl FindingEntry<'_> {
    /// The priority of work to do, else what became of it.
    fn badge(&self) -> &'static str {
        match self.finding.classification {
            Classification::Valid => self.finding.priority.label(),
            settled => settled.label(),
        }
    }

    fn related_urls(&self) -> impl Iterator<Item = &String> {
        self.finding.related_urls.iter().filter(|url| text::is_web_address(url))
    }

    /// Where a fact is, if not at the finding's own place.
    fn elsewhere(&self, fact: &Evidence) -> Option<String> {
        let (path, line) = fact.path.as_ref().zip(fact.line)?;
        ((&fact.path, fact.line) != (&self.finding.path, self.finding.line))
            .then(|| format!("{path}:{line}"))
    }

    fn conversation(&self) -> &[Message] {
        self.details.map_or(&[], |details| &details.conversation)
    }

    /// What became of the names and notes in the code.
    fn names_and_notes(&self) -> impl Iterator<Item = &Evidence> {
        self.details.into_iter().flat_map(|details| details.names.iter().chain(&details.notes))
    }

    fn pull_title(&self) -> &str {
        self.details.and_then(|details| details.pull_title.as_deref()).unwrap_or_default()
    }

    /// Stands in for a conversation that is not at hand.
    fn quote(&self) -> String {
        let quote = &self.finding.reviewer_quote;
        let is_cut = quote.chars().count() == Finding::REVIEWER_QUOTE_CHARS;
        format!("{quote}{}", if is_cut { "…" } else { "" })
    }

    fn excerpts(&self) -> Vec<(&'static str, &Excerpt)> {
        let Some(Details { code_then, code_now, .. }) = self.details else { return Vec::new() };
        let both = [("As reviewed", code_then), ("At HEAD", code_now)];
        both.into_iter().filter_map(|(label, code)| Some((label, code.as_ref()?))).collect()
    }
}

/// The sentences that matter most, where the whole comment is too long to take in at a glance.
fn key_sentences(message: &Message) -> Vec<&String> {
    let mut marked: Vec<_> = message.request.iter().chain(&message.deferral).collect();
    marked.dedup();
    marked.retain(|_| message.body.len() > GLANCE);
    marked
}

fn diff_class(line: &str) -> &'static str {
    match line.bytes().next() {
        Some(b'+') => "added",
        Some(b'-') => "removed",
        _ => "",
    }
}

/// Each line with its number, and whether the finding is about it.
fn numbered(code: &Excerpt) -> impl Iterator<Item = (u64, &String, bool)> {
    let lines = (u64::from(code.first_line)..).zip(&code.lines);
    lines.map(|(number, line)| (number, line, number == u64::from(code.focus_line)))
}

#[cfg(test)]
mod tests {
    use docket_proto::{Dimension, ModelOpinion, Priority, Severity, Signal, Source};

    use super::*;

    #[test]
    fn a_models_verdict_is_labelled_and_stays_text() {
        let opinion = ModelOpinion::builder()
            .name("small")
            .reason("It is <b>done</b>.")
            .offline_classification(Classification::Valid)
            .offline_verdict_confidence(Confidence::Low);
        let finding = Finding::builder()
            .id("r1")
            .source(Source::Review)
            .signal(Signal::Model)
            .confidence(Confidence::High)
            .classification(Classification::Resolved)
            .verdict_confidence(Confidence::High)
            .priority(Priority::Low)
            .severity(Severity::Info)
            .dimension(Dimension::Slop)
            .suggested_title("")
            .reviewer_quote("")
            .impact("")
            .model(opinion.build())
            .build();
        let html = FindingEntry { finding: &finding, details: None, leads: &[] }.to_string();
        let (summary, case) = html.split_once("</summary>").unwrap();
        assert!(summary.contains("judged by a model"));
        assert!(case.contains("Judged by the model small: It is &#60;b&#62;done"), "{case}");
    }
}
