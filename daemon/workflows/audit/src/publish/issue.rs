//! The issue that tracks a finding, or several of one pull request.

use docket_base::escape::printable;
use docket_proto::{Finding, Publish, Result, Target, Write, WriteStatus};
use docket_reviews::pull::filing;
use docket_text::abridged;
use url::Url;

use super::quoting::{bullets, code, defused, fenced, inline, linked_title};
use crate::candidate::LONGEST_TITLE;
use crate::finding::Checked;
use crate::indexed::Indexed;
use crate::marks;

const USUAL_LABEL: &str = "review-debt";

pub fn draft(indexed: &Indexed<'_>, members: &[&Checked], options: &Publish) -> Result<Write> {
    let (view, commit, first) = (&indexed.views[0], indexed.checkout.head.as_deref(), members[0]);
    let (title, mut blocks) = match members {
        [only] => (defused(&only.finding.suggested_title), of_one(only, commit)),
        _ => {
            let pull = view.collection.pull(&view.source, first.pull())?.unwrap_or_default();
            let title = format!("Follow-ups from #{}: {}", pull.number, defused(&pull.title));
            (title, checklist(members, commit))
        }
    };
    let ids = members
        .iter()
        .flat_map(|it| [it.finding.id.clone()].into_iter().chain(it.lasting_aliases()));
    blocks.push(filing::tag(first.pull(), ids.collect::<Vec<_>>().iter().map(String::as_str)));

    let person = |it: &&Checked| {
        if options.assign_owner { it.finding.owner.clone() } else { it.finding.assignee.clone() }
    };
    let assignee = options.assignee.as_ref().map(|it| it.trim().trim_start_matches('@').into());
    let labels = options.labels.as_ref().or(view.config.audit.labels.as_ref());
    Ok(Write::builder()
        .finding(&first.finding.id)
        .also(members[1..].iter().map(|it| it.finding.id.clone()).collect())
        .target(Target::Issue { title: abridged(&printable(&title), LONGEST_TITLE) })
        .body(blocks.join("\n\n"))
        .labels(labels.cloned().unwrap_or(vec![USUAL_LABEL.into()]))
        .maybe_assignee(assignee.or_else(|| members.iter().find_map(person)))
        .status(WriteStatus::Planned)
        .build())
}

fn of_one(checked: &Checked, commit: Option<&str>) -> Vec<String> {
    let (finding, pull) = (&checked.finding, checked.pull());
    let mut facts = vec![format!("**Pull request:** #{pull}")];
    let threads = finding.url.iter().chain(&finding.related_urls);
    facts.extend(
        threads.filter_map(|url| Url::parse(url).ok()).map(|url| format!("**Thread:** <{url}>")),
    );
    facts.extend(code(finding, commit).map(|code| format!("**Code:** {code}")));
    facts.push(format!(
        "**Priority:** {} (severity {}, dimension {})",
        finding.priority, finding.severity, finding.dimension
    ));
    facts.extend(finding.assignee.iter().map(|login| format!("**Assignee:** {}", inline(login))));
    facts.push(format!("**Signal:** {}, {} confidence", finding.signal, finding.confidence));

    let mut blocks = vec!["This comes from a review, and the code does not show it done.".into()];
    blocks.extend(conversation(checked));
    blocks.extend([inline(&finding.impact), bullets(facts), "**Evidence**".into()]);
    let opinion =
        finding.model.iter().map(|it| format!("Judged by the model {}: {}", it.name, it.reason));
    let evidence = opinion.chain(finding.evidence.iter().map(|fact| fact.text.clone()));
    blocks.push(bullets(evidence.map(|text| inline(&text))));
    blocks.push(format!(
        "Filed by docket; `docket show {0}` has the whole conversation. `Fixes {0}` in the message of \
         the commit that does the work closes the finding.",
        finding.id
    ));
    blocks
}

fn checklist(members: &[&Checked], commit: Option<&str>) -> Vec<String> {
    let items = members.iter().map(|Checked { finding, .. }| {
        let place = code(finding, commit).map(|code| format!(", at {code}")).unwrap_or_default();
        format!("[ ] {} (`{}`, {}{place})", linked_title(finding), finding.id, finding.priority)
    });
    let opening = format!(
        "The review of #{} put these off, and the code does not show them done.",
        members[0].pull()
    );
    let mut blocks = vec![opening, bullets(items)];
    for checked in members {
        blocks.push(format!("### `{}`", checked.finding.id));
        blocks.extend(conversation(checked));
    }
    blocks.push("Filed by docket. `Fixes ID` in the message of the commit that does an item closes that finding.".into());
    blocks
}

/// The concern and the reply are cut short, so the two sentences that matter are added if need be.
fn conversation(checked: &Checked) -> Vec<String> {
    let Finding { reviewer_quote: concern, quote: reply, .. } = &checked.finding;
    let [request, deferral] = checked.key_sentences();
    let is_cut = concern.chars().count() == Finding::REVIEWER_QUOTE_CHARS;
    let mut blocks = vec![fenced(&format!("{concern}{}", if is_cut { "…" } else { "" }))];
    let lacks = |sentence: &&str| !marks::holds(concern, sentence);
    let request = request.filter(lacks).filter(|&it| Some(it) != deferral);
    blocks.extend(request.into_iter().flat_map(|it| ["The request:".into(), fenced(it)]));

    let is_whole = reply.chars().count() < Finding::QUOTE_CHARS;
    let reply = Some(&**reply).filter(|it| !it.is_empty() && !concern.contains(it.trim()));
    let deferral =
        if is_whole { reply.or(deferral.filter(lacks)) } else { deferral.or(reply).filter(lacks) };
    blocks.extend(deferral.into_iter().flat_map(|it| ["It was put off with:".into(), fenced(it)]));
    blocks
}
