//! One finding with its conversation, its code then and now, and its leads.

use docket_core::git::Checkout;
use docket_core::git::objects::Objects;
use docket_core::job::Job;
use docket_core::lines::{excerpt, passage};
use docket_proto::{Details, Excerpt, Finding, FindingDetail, Message, Result};
use docket_reviews::pull::{Anchor, Comment};

use super::finding::Checked;
use super::indexed::Indexed;
use super::marks::Marks;
use super::validate::{Dossier, Snippet, Source};
use super::warnings;
use crate::config::Config;

/// How many lines of the reviewed diff are shown on each side of the commented one.
pub const REVIEWED_MARGIN: usize = 8;

pub fn find(
    job: &Job,
    checkout: &Checkout<'_>,
    repo: Option<&str>,
    spelling: &str,
) -> Result<Option<FindingDetail>> {
    let config = Config::load(job, &checkout.root)?;
    let indexed = Indexed::open(job, checkout, &config, repo)?;
    let Some(checked) = indexed.find_or_recall(spelling)? else { return Ok(None) };
    let dossier = indexed.dossiers(&[&checked])?.pop().unwrap_or_default();

    let mut warnings = indexed.ledger.warnings();
    warnings.extend(warnings::of_gaps(std::slice::from_ref(&checked)));
    Ok(Some(
        FindingDetail::builder()
            .details(details(&indexed, &mut Objects::new(checkout), &checked, &dossier)?)
            .leads(dossier.leads)
            .coverage(indexed.view_of(checked.pull())?.collection.coverage())
            .finding(checked.finding)
            .root(checkout.root.clone())
            .maybe_commit(checkout.head.clone())
            .warnings(warnings)
            .build(),
    ))
}

pub fn details(
    indexed: &Indexed<'_>,
    objects: &mut Objects<'_>,
    checked: &Checked,
    dossier: &Dossier,
) -> Result<Details> {
    let Some(pull) = indexed.view_of(checked.pull())?.whole_pull(checked.pull())? else {
        return Ok(Details::default());
    };
    let comments = &checked.comments(&pull);
    Ok(Details::builder()
        .conversation(comments.iter().zip(checked.marks(comments)).map(message).collect())
        .maybe_code_then(
            checked.spot.anchor(&pull).and_then(|anchor| code_then(anchor, REVIEWED_MARGIN)),
        )
        .maybe_code_now(code_now(indexed.checkout, objects, &checked.finding, 0)?)
        .names(dossier.names.clone())
        .notes(dossier.notes.clone())
        .pull_title(pull.title)
        .build())
}

fn message((comment, marks): (&Comment, Marks)) -> Message {
    let Comment { author, created_at, body, url, .. } = comment.clone();
    let [request, deferral] =
        [marks.request, marks.deferral].map(|it| it.map(|range| body[range].into()));
    let message = Message::builder().maybe_author(author).created_at(created_at).maybe_url(url);
    message.maybe_request(request).maybe_deferral(deferral).body(body).build()
}

pub fn code_then(anchor: &Anchor, margin: usize) -> Option<Excerpt> {
    let (snippet, first_number) = Snippet::reviewed(anchor)?;
    Some(excerpt(&anchor.path, snippet.source.text(), first_number, snippet.focus, margin))
}

/// The function or section around the place, and at least `margin` lines on each side.
pub fn code_now(
    checkout: &Checkout<'_>,
    objects: &mut Objects<'_>,
    finding: &Finding,
    margin: usize,
) -> Result<Option<Excerpt>> {
    let (Some(head), Some(path), Some(line), false) =
        (&checkout.head, &finding.path, finding.line, finding.pending)
    else {
        return Ok(None);
    };
    let focus = line.saturating_sub(1) as usize;
    Ok(Source::at(objects, head, path)?.map(|source| {
        let section = source.section(path, focus);
        let lines =
            section.start.min(focus.saturating_sub(margin))..section.end.max(focus + margin + 1);
        passage(path, source.text(), 1, focus, lines)
    }))
}
