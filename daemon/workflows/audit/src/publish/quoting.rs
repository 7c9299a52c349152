//! Markdown for GitHub. What it quotes pings nobody, closes nothing and forges nothing.

use docket_base::markdown;
use docket_proto::Finding;
use docket_text::one_line;
use url::Url;

/// Invisible, and enough to keep GitHub from seeing a mention, a reference or a tag.
const ZERO_WIDTH_SPACE: char = '\u{200B}';

/// Its title, as a link to where it was said.
pub fn linked_title(finding: &Finding) -> String {
    let (title, url) = (inline(&finding.suggested_title), finding.url.as_deref().map(Url::parse));
    url.and_then(Result::ok).map_or(title.clone(), |url| format!("[{title}](<{url}>)"))
}

/// The place at HEAD, as a lasting link where one can be made.
pub fn code(finding: &Finding, commit: Option<&str>) -> Option<String> {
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

pub fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

/// Breaks up `@name`, `#12`, `GH-12`, links and `<!--`.
pub fn defused(text: &str) -> String {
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

pub fn fenced(text: &str) -> String {
    markdown::code_block(&defused(text))
}

pub fn inline(text: &str) -> String {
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
