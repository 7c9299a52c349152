//! One finding with its conversation, and its code then and now.

use docket_core::git::Checkout;
use docket_core::git::objects::{Content, Objects};
use docket_core::job::Job;
use docket_core::lines::{MARGIN, excerpt};
use docket_proto::{Details, Excerpt, Finding, FindingDetail, Message, Result};
use docket_reviews::pull::{Anchor, Comment, Pull};

use super::candidate::Spot;
use super::finding::Checked;
use super::indexed::Indexed;
use super::triaged::unsettled_pull;
use super::validate::Snippet;
use super::view::View;
use super::warnings;
use crate::config::Config;

pub fn find(
    job: &Job,
    checkout: &Checkout<'_>,
    repo: Option<&str>,
    spelling: &str,
) -> Result<Option<FindingDetail>> {
    let config = Config::load(job, &checkout.root)?;
    let indexed = Indexed::open(job, checkout, &config, repo)?;
    let Some(checked) = indexed.find(spelling)? else { return Ok(None) };
    let view = indexed.view_of(checked.pull())?;

    let mut warnings = indexed.decisions.warnings();
    warnings.extend(warnings::of_gaps(std::slice::from_ref(&checked)));
    Ok(Some(
        FindingDetail::builder()
            .details(details(view, checkout, &mut Objects::new(checkout), &checked)?)
            .finding(checked.finding)
            .coverage(view.collection.coverage())
            .root(checkout.root.clone())
            .maybe_commit(checkout.head.clone())
            .warnings(warnings)
            .build(),
    ))
}

pub(super) fn details(
    view: &View<'_>,
    checkout: &Checkout<'_>,
    objects: &mut Objects<'_>,
    checked: &Checked,
) -> Result<Details> {
    let number = checked.pull();
    let Some((pull, _)) = unsettled_pull(&view.source, &view.collection, number, view.config)?
    else {
        return Ok(Details::default());
    };
    let anchor = match checked.spot {
        Spot::Thread { index, .. } => Some(&pull.threads[index].anchor),
        Spot::Review { .. } | Spot::Comment { .. } => None,
    };
    Ok(Details::builder()
        .conversation(conversation(&pull, checked.spot).iter().map(message).collect())
        .maybe_code_then(anchor.and_then(|anchor| code_then(anchor, MARGIN)))
        .maybe_code_now(code_now(checkout, objects, &checked.finding, MARGIN)?)
        .pull_title(pull.title)
        .build())
}

fn conversation(pull: &Pull, spot: Spot) -> &[Comment] {
    match spot {
        Spot::Thread { index, .. } => &pull.threads[index].comments,
        Spot::Review { index, .. } => std::slice::from_ref(&pull.reviews[index].comment),
        Spot::Comment { index, .. } => &pull.comments[index..=index],
    }
}

fn message(comment: &Comment) -> Message {
    let Comment { author, created_at, body, url, .. } = comment.clone();
    Message::builder().maybe_author(author).created_at(created_at).body(body).maybe_url(url).build()
}

pub(super) fn code_then(anchor: &Anchor, margin: usize) -> Option<Excerpt> {
    let (snippet, first_number) = Snippet::reviewed(anchor)?;
    Some(excerpt(&anchor.path, snippet.source.text(), first_number, snippet.focus, margin))
}

pub(super) fn code_now(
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
    let Some(file) = checkout.file(head, path)? else { return Ok(None) };
    Ok(match objects.read(&file.blob)? {
        Content::Text(text) => {
            Some(excerpt(path, &text, 1, line.saturating_sub(1) as usize, margin))
        }
        Content::Opaque | Content::Missing => None,
    })
}
