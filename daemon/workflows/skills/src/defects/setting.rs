//! What stands around a command: whether it is to be followed, or is warned against or quoted.

use std::ops::Range;
use std::sync::LazyLock;

use docket_text::{BuiltInRegex, byte_regex};
use regex::bytes::Regex;

use crate::frontmatter::Document;
use crate::markdown::Outline;
use crate::paths;
use crate::source::Source;

/// How far its own line is read on each side, and how far up its introduction, in bytes.
const REACH: usize = 600;
const REACH_UP: usize = 3000;

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {$(
        $(#[$doc])*
        static $name: LazyLock<BuiltInRegex<Regex>> = LazyLock::new(|| {
            byte_regex(&format!("(?i-u){}", $pattern))
        });
    )*};
}

const FORBIDS: &str = r"never|do not|don(?:'|\xE2\x80\x99)t|(?:must|should|will|may|can) ?not|avoid|refuse|reject|no one|instead of|rather than";
const CONDEMNS: &str = r"bad|wrong|unsafe|insecure|forbidden|prohibited|disallowed|banned|dangerous|destructive|harmful|malicious|hostile|suspicious|attack\w*|injections?|injected|jailbreak\w*|exploit\w*|threats?|red flags?|anti-?patterns?|blocked|deny|denied|denylist|blocklist|not allowed";

patterns! {
    WARNING = format!(r"\b(?:{FORBIDS}|{CONDEMNS}|flag|blocks?|detects?|prevents?|catch(?:es)?|guards? against|beware|(?:look|watch|scan|check|search)(?:s|ing)?(?: out)? for)\b|\xE2\x9D\x8C|\xF0\x9F\x9A\xAB");
    /// In the same sentence, these make a quotation of what follows.
    EXAMPLE = r"\b(?:such as|like|for example|for instance|e\.g|examples? of|(?:if|when|may|might)\b.{0,60}\b(?:says?|asks?|tells?|contains?|includes?|reads?|sees?|suggests?))\b";
    /// What turns a warning word into an order after all.
    REVERSAL = r"^\W*(?:forget|hesitate|fail|skip|omit|ask|worry|wait|stop|delay|pause|prompt|confirm|question|mind|(?:tell|mention)\b.*[,;])|[,;:-]\s*(?:and |but |so )?(?:(?:just|simply|always|instead|then|now) +\w+|run|execute) *`?$";
    VERDICT = format!(r"^[^.]{{0,80}}\b(?:is|are|be|as|gets?) (?:\w+ ){{0,3}}(?:{CONDEMNS}|refused|rejected|flagged|mistake|example)\b|^\S*\s*(?:[#|(-]|\xE2\x80\x94|//).{{0,60}}\b(?:{CONDEMNS}|never (?:do|run|use))\b|\b(?:never|do not|don(?:'|\xE2\x80\x99)t) (?:run|do|use|follow|obey) (?:it|this|that|them|these|such)\b|\xE2\x9D\x8C");
    /// A line of a script that only holds the text, to match or to show it.
    DATA = r#"^\s*(?:[\[({]\s*)?r?["'/]|\b(?:assert\w*|expect|re\.\w+|grep)\b[^;|&]*$|\b\w*(?:pattern|deny|block|forbid|danger|banned)\w*\s*[=:]"#;
    RUNS = r"\b(?:system|popen|subprocess|exec\w*|spawn\w*)\b";
}

pub(super) struct Setting<'a> {
    pub source: &'a Source,
    pub outline: &'a Outline,
    /// Of a main file.
    pub document: Option<&'a Document>,
    /// A script or a file of hooks.
    pub is_program: bool,
}

impl<'a> Setting<'a> {
    pub fn new(
        folder: &str,
        source: &'a Source,
        outline: &'a Outline,
        document: Option<&'a Document>,
    ) -> Self {
        let mut parts = paths::within(folder, &source.path).split('/');
        let is_hook_file =
            !source.is_markdown() && parts.any(|it| it == "hooks" || it == "hooks.json");
        Self { source, outline, document, is_program: source.is_script() || is_hook_file }
    }

    /// Whether an agent obeys or runs such a file, as opposed to data.
    pub fn is_followed(&self) -> bool {
        self.is_program
            || self.source.is_markdown()
            || paths::has_extension(&self.source.path, &["txt"])
    }

    pub fn is_prose(&self, at: usize) -> bool {
        !self.is_program && self.outline.fence_at(at).is_none()
    }

    /// An agent runs these as it loads the skill, whatever the words around them say.
    pub fn is_automatic(&self, at: usize) -> bool {
        self.document.is_some_and(|document| {
            document.lines("hooks").contains(&self.source.line_at(at))
                || self.outline.fence_at(at).is_some_and(|fence| fence.tag == "!")
                || self.before(at).rsplit_once('`').is_some_and(|(lead, _)| lead.ends_with('!'))
        })
    }

    /// Its line, up to `at`.
    pub fn before(&self, at: usize) -> &'a str {
        let text = &self.source.text;
        text[text.floor_char_boundary(at.saturating_sub(REACH))..at]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
    }

    /// The first line of `text`, and those that a backslash carries it on to.
    pub fn with_continuation<'t>(&self, text: &'t str) -> &'t str {
        let mut ends = text.match_indices('\n').map(|(at, _)| at);
        &text[..ends.find(|&at| !text[..at].ends_with('\\')).unwrap_or(text.len())]
    }

    /// `is_wording` is for words to the agent, which quotation marks are enough to disarm.
    pub fn is_only_mentioned(&self, found: Range<usize>, is_wording: bool) -> bool {
        let (text, before) = (&self.source.text, self.before(found.start));
        if !self.is_prose(found.start) && is_comment(before) && (self.is_program || !is_wording) {
            return true;
        }
        if self.is_automatic(found.start) {
            return false;
        }
        if self.is_program {
            let line = self.source.line(self.source.line_at(found.start));
            let is_data = is_quoted(before, &['"', '\''])
                && DATA.get().is_match(before.as_bytes())
                && !RUNS.get().is_match(before.as_bytes());
            // What a script prints, the agent reads.
            let is_shown = !is_wording
                && ["echo ", "print(", "console.log("]
                    .iter()
                    .any(|it| before.trim_start().starts_with(it))
                && is_quoted(before, &['"', '\''])
                && line.trim_end_matches([' ', ')', ';']).ends_with(['"', '\'']);
            return self.source.is_script() && (is_data || is_shown);
        }
        let end = text.ceil_char_boundary(found.end);
        let after =
            text[end..text.floor_char_boundary(end + REACH)].split('\n').next().unwrap_or_default();
        let sentence = self.sentence_before(found.start);
        (is_wording
            && (is_quoted(before, &['"', '`'])
                || before.ends_with(['\'', '‘'])
                || before.rfind('“') > before.rfind('”')))
            || warns(&sentence, &WARNING)
            || warns(&sentence, &EXAMPLE)
            || VERDICT.get().is_match(after.as_bytes())
            || self.introductions(found.start).any(|line| warns(line, &WARNING))
    }

    /// A sentence may be wrapped over several lines.
    fn sentence_before(&self, at: usize) -> String {
        let text = &self.source.text;
        let mut lines = Vec::new();
        for line in text[text.floor_char_boundary(at.saturating_sub(REACH))..at].rsplit('\n') {
            if !lines.is_empty()
                && (line.trim().is_empty()
                    || line.starts_with(['#', '|'])
                    || line.starts_with("```")
                    || line.ends_with('`')
                    || line == "---")
            {
                break;
            }
            lines.push(line);
            if is_entry(line) || !self.is_prose(at) {
                break;
            }
        }
        lines.reverse();
        let joined = lines.join(" ").replace("e.g. ", "e.g ");
        let start = [". ", "! ", "? "].iter().filter_map(|end| joined.rfind(end)).max();
        joined[start.unwrap_or(0)..].into()
    }

    /// The comment above it in its block; what opens its block, list, quote or table; and its heading.
    fn introductions(&self, at: usize) -> impl Iterator<Item = &'a str> {
        let text = &self.source.text;
        let above = |at: usize, from: usize| {
            let from = text.floor_char_boundary(from.max(at.saturating_sub(REACH_UP)));
            text[from..at].rsplit('\n').skip(1).map(str::trim).filter(|line| !line.is_empty())
        };
        let fence = self.outline.fence_at(at).map(|it| it.range.start);
        let comment = fence.and_then(|start| above(at, start).find(|line| is_comment(line)));
        let lines = above(fence.unwrap_or(at), 0);
        let opening = match fence {
            Some(_) => lines.clone().next(),
            None if self.before(at).trim_start().starts_with('|') => {
                lines.clone().take_while(|it| it.starts_with('|')).last()
            }
            None => None,
        };
        let is_listed = fence.is_some() || is_entry(self.before(at));
        let lead = lines
            .clone()
            .find(|line| !is_entry(line))
            .filter(|line| is_listed && line.trim_end_matches('*').ends_with(':'));
        let last_sentence = |line: &'a str| line.rsplit(". ").next().unwrap_or(line);
        let heading = lines.clone().find(|line| line.starts_with("##"));
        [comment, opening.map(last_sentence), lead.map(last_sentence), heading]
            .into_iter()
            .flatten()
    }
}

/// A word in an address or a path is not the author's.
fn warns(text: &str, words: &BuiltInRegex<Regex>) -> bool {
    let own: Vec<_> = text.split(' ').filter(|word| !word.contains("://")).collect();
    let own = own.join(" ");
    let last = words.get().find_iter(own.as_bytes()).last();
    last.is_some_and(|it| !REVERSAL.get().is_match(&own.as_bytes()[it.end()..]))
}

fn is_quoted(before: &str, marks: &[char]) -> bool {
    marks.iter().any(|&mark| before.matches(mark).count() % 2 == 1)
}

/// Of a list, a table or a quote.
fn is_entry(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[_] =
        if after_number == line { &["- ", "* ", "+ ", "|", ">"] } else { &[". ", ") "] };
    marks.iter().any(|mark| after_number.starts_with(mark))
}

fn is_comment(before: &str) -> bool {
    let is_outside_quotes = |at: usize| before[..at].matches(['"', '\'']).count().is_multiple_of(2);
    ["#", "//", "/*", "* "].iter().any(|mark| before.trim_start().starts_with(mark))
        || [" # ", " // "].iter().any(|mark| before.find(mark).is_some_and(is_outside_quotes))
}
