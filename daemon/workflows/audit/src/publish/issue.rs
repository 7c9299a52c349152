//! The issue that tracks a finding. What it quotes pings nobody, closes nothing and forges nothing.

use docket_base::escape::printable;
use docket_base::markdown;
use docket_proto::{Finding, Target, Write, WriteStatus};
use docket_reviews::pull::filing;
use docket_text::{abridged, one_line};
use url::Url;

use crate::candidate::LONGEST_TITLE;
use crate::finding::Checked;
use crate::marks;

/// Invisible, and enough to keep GitHub from seeing a mention, a reference or a tag.
const ZERO_WIDTH_SPACE: char = '\u{200B}';

pub fn draft(checked: &Checked, commit: Option<&str>) -> Write {
    let finding = &checked.finding;
    let pull = finding.pr.unwrap_or_default();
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
    blocks.push(filing::tag(
        pull,
        [&finding.id].into_iter().chain(&checked.lasting_aliases()).map(String::as_str),
    ));

    let title = abridged(&printable(&defused(&finding.suggested_title)), LONGEST_TITLE);
    let draft = Write::builder().finding(&finding.id).target(Target::Issue { title });
    draft.body(blocks.join("\n\n")).status(WriteStatus::Planned).build()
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

/// The place at HEAD, as a lasting link where one can be made.
fn code(finding: &Finding, commit: Option<&str>) -> Option<String> {
    let path = finding.path.as_ref()?;
    let label = inline(&finding.line.map_or_else(|| path.clone(), |line| format!("{path}:{line}")));
    let link = || {
        let mut url = Url::parse(finding.url.as_ref()?.rsplit_once("/pull/")?.0).ok()?;
        url.path_segments_mut().ok()?.extend(["blob", commit?]).extend(path.split('/'));
        url.set_fragment(finding.line.map(|line| format!("L{line}")).as_deref());
        Some(url)
    };
    Some(link().map_or_else(|| label.clone(), |url| format!("[{label}](<{url}>)")))
}

fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

/// Breaks up `@name`, `#12`, `GH-12`, links and `<!--`.
fn defused(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        let follows = |ending: &str| {
            let start = out.len().saturating_sub(ending.len());
            out.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
        };
        let is_number =
            c.is_ascii_digit() && ["#", "gh-", "/issues/", "/pull/"].into_iter().any(follows);
        if is_number || (follows("@") && c.is_alphanumeric()) || (follows("<") && c == '!') {
            out.push(ZERO_WIDTH_SPACE);
        }
        out.push(c);
    }
    out
}

fn fenced(text: &str) -> String {
    markdown::code_block(&defused(text))
}

fn inline(text: &str) -> String {
    markdown::inline(&one_line(&defused(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mentions_references_and_tags_are_broken_up() {
        let shown =
            defused("@team fixes #1, GH-2, x/issues/3 <!-- é@ # a").replace(ZERO_WIDTH_SPACE, "|");
        assert_eq!(shown, "@|team fixes #|1, GH-|2, x/issues/|3 <|!-- é@ # a");
    }

    #[test]
    fn a_quote_cannot_close_its_own_fence() {
        assert_eq!(fenced("a\n```\nb"), "````text\na\n```\nb\n````");
        assert_eq!(inline("<b>\n[x](y)"), r"&lt;b&gt; \[x\](y)");
    }
}
