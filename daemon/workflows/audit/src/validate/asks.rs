//! What a conversation asks for, in terms that can be looked for in code and commit messages.

use std::sync::LazyLock;

use docket_text::prose::{GAP, Reading, own_sentences};
use docket_text::{
    BuiltInRegex, TermSet, fenced_code, first_chars, is_compound, one_line, regex, sentences,
};

use super::source::{is_in_remark, is_name_char};
use crate::terms;

const MOST_NAMES: usize = 16;
/// A reply of more words than this usually makes a point of its own.
const LONG_REPLY: usize = 40;
/// In characters. A comment's subject is in its opening, and a long one wanders.
const SUBJECT_REACH: usize = 600;
/// Documentation that is mentioned further in is not what the comment is about.
const DOCUMENTATION_REACH: usize = 300;
/// Shorter names are all over a tree, so a search for them shows nothing.
const SHORTEST_PLAIN_NAME: usize = 4;
const SHORTEST_COMPOUND_NAME: usize = 5;
const SNIPPET_LENGTH: std::ops::Range<usize> = 8..60;
const MOST_SNIPPETS: usize = 4;
/// How far the sentence around a reference is read to each side, in bytes.
const SENTENCE_REACH: usize = 1000;

static REMOVAL: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    words(
        r"remov(?:e|ed|ing)|delet(?:e|ed|ing)|drop(?:ped|ping)?|g[eo]t(?:ting)? rid of|unused|dead code|redundant|unnecessary|superfluous|obsolete|leftover|no longer (?:needed|used)|not (?:needed|necessary|used)|can go",
    )
});
static KEEPING: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    words(
        r"(?:don.?t|do not|not|never|without|before|when|if|after|why)(?: \w+){0,2} (?:remov|delet|drop)\w*|(?:is|are|was|were|gets?|silently) (?:removed|deleted|dropped)",
    )
});
static RENAMING: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    words(r"renam\w+|nam(?:e|ed|es|ing)|call(?:ed)? (?:it|this)|typo|instead|replac\w+|switch to")
});
static PARTLY_DONE: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    words(r"done|fixed|applied|added|changed|updated|renamed|reworked|addressed|taken")
});
static ADDITION: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    words(r"add(?:ed|ing)?|introduc\w+|creat\w+|writ(?:e|ing)|defin\w+|extract\w*|tests?|new")
});
static UNFINISHED: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    words(
        r"still|yet|to.?do|fixme|remain\w*|pending|outstanding|unaddressed|later|future|next (?:pr|step)s?|left (?:for|out|open)|(?:not|\w+n.t)(?: \w+)? (?:fix|do|part|includ|address|resolv|handl|implement|cover)\w*",
    )
});
static DOCUMENTATION: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    words(
        r"docs?|docstrings?|document\w*|comments?|readme|changelog|explain\w*|mention\w*|clarif\w+|wording|typos?|describ\w+",
    )
});
static LAYOUT: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    words(
        r"(?:new|own|separate|same|one|single|long) line|line ?(?:breaks?|length)|too long|white ?space|spacing|spaces?|formatt\w+|reformat\w*|re-?wrap\w*",
    )
});
static TODO: LazyLock<BuiltInRegex> = LazyLock::new(|| words("todo|fixme"));

fn words(alternatives: &str) -> BuiltInRegex {
    regex(&format!(r"(?i)(?-u:\b)(?:{})(?-u:\b)", alternatives.replace(r"\w", "[a-z]")))
}

#[derive(Clone, Debug, Default)]
pub struct Asks {
    /// The lines of the concern's suggestion block, trimmed. No lines means "delete this".
    pub suggestion: Option<Vec<String>>,
    /// Names from code that the conversation uses.
    pub names: Vec<String>,
    /// Its code spans of several words, such as `(int, long)`, which may stand in the code as they are.
    pub snippets: Vec<String>,
    pub terms: TermSet,
    pub wants_removal: bool,
    pub wants_addition: bool,
    pub wants_renaming: bool,
    pub wants_documentation: bool,
    pub wants_layout: bool,
    pub speaks_of_todo: bool,
    /// A long reply came before the deferral, so what was put off may not be the first request.
    pub has_drifted: bool,
    /// What was done before the merge may be another part than the one that was put off.
    pub partly_done: bool,
}

/// A comment without what it quotes.
#[derive(Default)]
struct Parts {
    /// With a gap for each code span.
    prose: String,
    spans: Vec<String>,
}

impl Asks {
    /// `deferring` is the position of the reply that put it off, if a reply did.
    pub fn read<'a>(
        concern: &str,
        replies: impl Iterator<Item = &'a str>,
        deferring: Option<usize>,
    ) -> Self {
        let suggestion = fenced_code(concern, "suggestion").as_deref().map(significant_lines);
        let concern = Parts::of(concern);
        let replies: Vec<_> = replies.map(Parts::of).collect();
        let all = || [&concern].into_iter().chain(&replies);
        let leading_up = &replies[..deferring.map_or(0, |position| position + 1)];
        let new_point =
            leading_up.iter().rposition(|reply| reply.prose.split(' ').count() > LONG_REPLY);
        let topic = match new_point {
            Some(position) => leading_up[position..].iter().collect(),
            None => [&concern].into_iter().chain(leading_up.last()).collect::<Vec<_>>(),
        };

        let mut names: Vec<String> = Vec::new();
        for name in all().flat_map(Parts::names) {
            if names.len() < MOST_NAMES
                && !names.iter().any(|known| known.eq_ignore_ascii_case(name))
            {
                names.push(name.into());
            }
        }
        let texts = topic.iter().copied().flat_map(Parts::texts);
        let openings: Vec<_> = texts.map(|text| first_chars(text, SUBJECT_REACH)).collect();
        let asks_removal = REMOVAL.get().is_match(&KEEPING.get().replace_all(&concern.prose, ""));
        let is_snippet = |span: &&String| {
            SNIPPET_LENGTH.contains(&span.len())
                && span.split(|c| !is_name_char(c)).filter(|it| it.len() > 1).count() > 1
        };
        let mut snippets: Vec<_> = all()
            .flat_map(|it| &it.spans)
            .filter(is_snippet)
            .take(MOST_SNIPPETS)
            .cloned()
            .collect();
        snippets.sort();
        snippets.dedup();
        Self {
            names,
            snippets,
            terms: terms::of_subject(&openings.join(" ")),
            wants_removal: asks_removal || suggestion.as_ref().is_some_and(Vec::is_empty),
            wants_documentation: topic.iter().any(|parts| {
                DOCUMENTATION.get().is_match(first_chars(&parts.prose, DOCUMENTATION_REACH))
            }),
            wants_addition: topic.iter().any(|parts| ADDITION.get().is_match(&parts.prose)),
            wants_renaming: RENAMING.get().is_match(&concern.prose),
            wants_layout: LAYOUT.get().is_match(first_chars(&concern.prose, DOCUMENTATION_REACH)),
            speaks_of_todo: all().flat_map(Parts::texts).any(|text| TODO.get().is_match(text)),
            has_drifted: new_point.is_some(),
            partly_done: new_point.is_some()
                || replies.iter().any(|reply| PARTLY_DONE.get().is_match(&reply.prose)),
            suggestion,
        }
    }
}

impl Parts {
    fn of(markdown: &str) -> Self {
        let mut parts = Self::default();
        for sentence in own_sentences(markdown, Reading::Plain) {
            for (place, piece) in sentence.text.split('`').enumerate() {
                let is_code = place % 2 == 1;
                parts.spans.extend(is_code.then(|| piece.to_owned()));
                parts.prose.push_str(if is_code { GAP } else { piece });
            }
            parts.prose.push(' ');
        }
        parts.prose.pop();
        parts
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        self.spans.iter().chain([&self.prose])
    }

    /// Compound names wherever they stand, and a plain word if it is a whole code span.
    fn names(&self) -> impl Iterator<Item = &str> {
        let is_word = |span: &&str| {
            span.len() >= SHORTEST_PLAIN_NAME && span.chars().all(char::is_alphabetic)
        };
        let is_name = |word: &&str| {
            word.len() >= SHORTEST_COMPOUND_NAME
                && word.starts_with(char::is_alphabetic)
                && is_compound(word)
        };
        let in_spans =
            self.spans.iter().flat_map(|span| span.split(|c| !is_name_char(c))).filter(is_name);
        // In prose, a capital at the start is more likely a product's name.
        let in_prose = self
            .prose
            .split(|c| !is_name_char(c))
            .filter(is_name)
            .filter(|word| word.contains('_') || word.starts_with(char::is_lowercase));
        let alone = self.spans.iter().map(|span| span.trim_end_matches("()")).filter(is_word);
        in_spans.chain(alone).chain(in_prose)
    }
}

pub fn is_todo(line: &str) -> bool {
    TODO.get().find(line).is_some_and(|found| {
        found.as_str().bytes().all(|it| it.is_ascii_uppercase())
            || is_in_remark(line, found.start())
    })
}

/// Lines without their spacing, leaving out blank ones.
pub fn significant_lines(text: &str) -> Vec<String> {
    text.lines().map(one_line).filter(|line| !line.is_empty()).collect()
}

pub fn is_unfinished(sentence: &str) -> bool {
    UNFINISHED.get().is_match(sentence)
}

/// Whether the sentence around a reference, or the line that opens its list, says "not yet".
pub fn calls_unfinished(text: &str, reference: std::ops::Range<usize>) -> bool {
    let (before, after) = (&text[..reference.start], &text[reference.end..]);
    let mut lines_above = before.rsplit('\n').map(str::trim);
    let line = lines_above.next().unwrap_or_default();
    let is_item = |line: &str| line.starts_with(['-', '*']);
    let opener =
        lines_above.find(|above| !above.is_empty() && !is_item(above)).filter(|_| is_item(line));
    let near = &line[line.floor_char_boundary(line.len().saturating_sub(SENTENCE_REACH))..];
    let start = sentences(near).last().unwrap_or_default();
    let near = after[..after.floor_char_boundary(SENTENCE_REACH)].lines().next();
    let end = near.and_then(|near| sentences(near).next()).unwrap_or_default();
    start.contains("[ ]") || [start, end].into_iter().chain(opener).any(is_unfinished)
}

/// A commit's subject without the words that a merge puts in front.
fn without_merge_prefix(subject: &str) -> &str {
    match subject.strip_prefix("Merge ") {
        Some(merge) => merge.split_once(": ").map_or("", |(_, title)| title),
        None => subject,
    }
}

pub fn subject_terms(subject: &str) -> TermSet {
    terms::of_subject(without_merge_prefix(subject))
}

/// Whether a title starts with `docs:` or the like.
pub fn is_about_documentation(subject: &str) -> bool {
    let kind = without_merge_prefix(subject).split([':', '(']).next().unwrap_or_default();
    ["doc", "docs"].iter().any(|word| kind.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asks(concern: &str) -> Asks {
        Asks::read(concern, std::iter::empty(), None)
    }

    #[test]
    fn names_come_from_spans_and_prose_but_not_from_quotes_or_links() {
        let concern = "> old_name\n\nCall `Queue::push_all(x)` or `drain` from retryLoop, as on GitHub: https://x.example/a_b_c";
        assert_eq!(asks(concern).names, ["push_all", "drain", "retryLoop"]);
    }

    #[test]
    fn each_expression_matches_its_example_and_not_its_near_miss() {
        for (expression, example, near_miss) in [
            (&REMOVAL, "Get rid of the flag.", "Use a dropdown."),
            (&KEEPING, "Please don't remove it.", "Please remove it."),
            (&RENAMING, "Call it `limit`.", "Use a namespace."),
            (&PARTLY_DONE, "Renamed the first.", "Rename the first."),
            (&ADDITION, "Extract a helper.", "Print the address."),
            (&UNFINISHED, "This doesn't fix the leak.", "This fixes the leak."),
            (&DOCUMENTATION, "Explain it in the README.", "Run it in Docker."),
            (&TODO, "Leave a FIXME.", "Ask on Mastodon."),
        ] {
            assert!(expression.get().is_match(example), "{example}");
            assert!(!expression.get().is_match(near_miss), "{near_miss}");
        }
    }

    #[test]
    fn an_empty_suggestion_asks_for_removal() {
        assert_eq!(
            asks("```suggestion\r\n  let  a = 1;\r\n```").suggestion.unwrap(),
            ["let a = 1;"]
        );
        assert!(asks("```suggestion\n```").wants_removal);
    }

    #[test]
    fn speaking_of_a_removal_is_not_asking_for_one() {
        assert!(asks("This helper is unused.").wants_removal);
        assert!(asks("Could we drop this flag?").wants_removal);
        assert!(!asks("Please don't remove this check.").wants_removal);
        assert!(!asks("The error is dropped here.").wants_removal);
    }

    #[test]
    fn a_reference_can_be_to_work_that_is_not_done() {
        let is_unfinished =
            |text: &str| text.find('@').is_some_and(|at| calls_unfinished(text, at..at + 1));
        for text in [
            "Not fixed yet, see @",
            "Still to do:\n\n- a\n- @",
            "- [ ] @",
            "This doesn't address @",
            "@ is left for later.",
        ] {
            assert!(is_unfinished(text), "{text}");
        }
        for text in [
            "Addresses @",
            "More remains. As promised in @. The rest comes later.",
            "Follow-ups:\n- [x] @",
        ] {
            assert!(!is_unfinished(text), "{text}");
        }
    }
}
