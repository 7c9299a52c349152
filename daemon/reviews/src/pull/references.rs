//! Finds the pull requests, issues and comments that a text refers to.

use std::ops::Range;
use std::sync::LazyLock;

use docket_text::{BuiltInRegex, TokenKind, regex, tokens};

use super::Pull;

static REFERENCE: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let pattern = r"(?x-u)
        https?://[\w.:-]+/(?<linked>[\w.-]+/[\w.-]+)/(?:pull|issues)/(?<page>\d{1,9})
            (?: [\w/.?=&-]* \#(?:discussion_r|r|issuecomment-|pullrequestreview-)(?<comment>\d{1,18}) )?
        | (?: (?<named>[\w.-]+/[\w.-]+) | \B ) \#(?<number>\d{1,9})\b";
    regex(pattern)
});

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// The pull request or issue.
    pub number: u64,
    /// The comment, review or thread on it that a link points at.
    pub comment: Option<u64>,
    pub span: Range<usize>,
}

/// The references in `text` to `repository` (`owner/name`), or to any if that is unknown.
pub fn find(text: &str, repository: Option<&str>) -> Vec<Reference> {
    let mut theirs = Vec::new();
    let reference = REFERENCE.get();
    let references = reference.captures_iter(text).filter_map(|found| {
        let either = |a, b| found.name(a).or_else(|| found.name(b)).map(|group| group.as_str());
        let comment = found.name("comment").and_then(|id| id.as_str().parse().ok());
        let elsewhere = either("linked", "named")
            .zip(repository)
            .is_some_and(|(named, own)| !named.eq_ignore_ascii_case(own));
        let span = found.get(0)?.range();
        let is_html_entity = text[..span.start].ends_with('&');
        // A comment id is unique across repositories, so such a link outlives a rename.
        let number = either("page", "number")?.parse().ok()?;
        theirs.extend((elsewhere && comment.is_none()).then_some(number));
        if is_html_entity || (elsewhere && comment.is_none()) {
            return None;
        }
        Some((Reference { number, comment, span }, either("linked", "named").is_none()))
    });
    let references: Vec<_> = references.collect();
    // A bare number is the text of a link, or short for a reference that was spelled out.
    theirs.sort_unstable();
    let is_theirs = |it: &Reference| {
        theirs.binary_search(&it.number).is_ok() || follows_project(&text[..it.span.start])
    };
    let ours = references
        .into_iter()
        .filter(|(it, is_bare)| !(*is_bare && repository.is_some() && is_theirs(it)));
    ours.map(|(reference, _)| reference).collect()
}

/// "Upstream #561", "upstream PR #561".
fn follows_project(before: &str) -> bool {
    let before = before.trim_end();
    let before = ["PR", "issue"].iter().find_map(|it| before.strip_suffix(it)).unwrap_or(before);
    ["upstream", "Upstream"].iter().any(|it| before.trim_end().ends_with(it))
}

/// The keys of another tracker in `text`, such as `PAY-52`, alone or in a link.
pub fn tracker_keys(text: &str) -> impl Iterator<Item = &str> {
    let tokens = tokens(text)
        .filter(|it| matches!(it.kind, TokenKind::TrackerKey | TokenKind::Link | TokenKind::Code));
    let parts = tokens.flat_map(|token| token.without_backticks().split(['/', '=', '?']));
    parts.filter(|part| {
        docket_text::tokens(part)
            .next()
            .is_some_and(|it| it.kind == TokenKind::TrackerKey && it.text == *part)
    })
}

impl Pull {
    /// `owner/name`, if the pull request has a link to take it from.
    pub fn repository(&self) -> Option<&str> {
        let (_, rest) = self.url.as_deref()?.split_once("://")?;
        Some(rest.split_once('/')?.1.rsplit_once("/pull/")?.0)
    }

    /// The other pull requests and issues named in its title or description.
    pub fn cites(&self) -> Vec<u64> {
        self.numbers_in([self.title.as_str(), self.body.as_str()])
    }

    /// The other pull requests and issues named in its conversation.
    pub fn mentions(&self) -> Vec<u64> {
        self.numbers_in(self.all_comments().map(|comment| comment.body.as_str()))
    }

    fn numbers_in<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Vec<u64> {
        let references = texts.into_iter().flat_map(|text| find(text, self.repository()));
        let mut numbers: Vec<_> = references.map(|reference| reference.number).collect();
        numbers.retain(|&number| number != self.number);
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<(u64, Option<u64>)> {
        find(text, Some("acme/widgets")).iter().map(|found| (found.number, found.comment)).collect()
    }

    #[test]
    fn every_spelling_of_a_reference_is_found() {
        assert_eq!(found("#1, (#2) and Acme/Widgets#3"), [(1, None), (2, None), (3, None)]);
        assert_eq!(found("https://github.com/acme/widgets/issues/4."), [(4, None)]);
        assert_eq!(found("https://github.com/acme/widgets/pull/5#discussion_r50"), [(5, Some(50))]);
        assert_eq!(found("https://github.com/old/name/pull/6/files/ab12#r60"), [(6, Some(60))]);
    }

    #[test]
    fn other_repositories_and_lookalikes_are_not() {
        assert_eq!(
            found("other/repo#1 https://github.com/other/repo/pull/2 page#3 &#38; #12ab"),
            []
        );
    }
}
