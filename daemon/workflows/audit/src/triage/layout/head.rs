//! Takes one line apart into what tags it and what it says.
//!
//! Bots change their separators, icons and order from month to month. So a line is cut at any
//! separator, and each field is known by what it holds.

use std::ops::Range;
use std::sync::LazyLock;

use docket_text::{BuiltInRegex, outside_code, regex};
use regex::Captures;

use super::label::Label;
use super::place::Place;
use crate::triage::marker::{Markers, Marks};

static IMAGE: LazyLock<BuiltInRegex> =
    LazyLock::new(|| regex(r"(\[)?!\[(?<alt>[^\]]*)\]\((?<source>[^)]*)\)(?:\]\([^)]*\))? *"));
static LINK: LazyLock<BuiltInRegex> =
    LazyLock::new(|| regex(r"\[((?:[^\[\]]|\[[^\]]*\])*)\]\([^) ]*\)"));
/// `2.`, `#2`, `Issue 2` or `C1`, before a title or alone.
static NUMBER: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let named = r"(?:(?i-u:issue|item|finding|bug|comment|point) #?|#)";
    let number = r"(?<plain>[0-9]{1,2})|(?<coded>[A-OQ-Z][A-Z]?[0-9]*-?[0-9]{1,3})";
    regex(&format!(r"\A{named}?(?:{number})(?:\\?[.)]? *\z|\\?[.)] +)"))
});

/// In bytes. Further on, a line is the text of its item.
const REACH: usize = 600;
/// A category such as "Quick win" has no more words.
const LONGEST_TAG: usize = 3;
/// What may stand before a colon that a severity, a place or a fate follows.
const KEYS: [&str; 14] = [
    "severity",
    "priority",
    "impact",
    "importance",
    "file",
    "files",
    "location",
    "where",
    "status",
    "disposition",
    "decision",
    "resolution",
    "outcome",
    "action",
];

#[derive(Clone, Debug, Default)]
pub struct Head {
    /// The line without its images.
    pub text: String,
    /// What of `text` lies between the tags at its ends. Empty if it is only tags.
    pub words: String,
    /// The bold start of `words`, or all of them.
    pub title: String,
    pub is_bold: bool,
    pub is_struck: bool,
    /// Of a checkbox.
    pub is_ticked: Option<bool>,
    pub number: Option<String>,
    /// The "(3)" after a label.
    pub count: Option<usize>,
    pub marks: Marks,
    pub has_badge: bool,
    /// A badge or an emoji gave its severity.
    pub has_icon: bool,
    pub label: Option<Label>,
    /// A word gave its label, and not only an icon.
    pub is_label_worded: bool,
    pub opens_with_label: bool,
    /// A place that is a field of its own, and not a part of the words.
    pub place: Option<Place>,
    pub opens_with_place: bool,
}

impl Head {
    pub fn read(line: &str, markers: &Markers) -> Self {
        let mut head = Self::default();
        let text = IMAGE.get().replace_all(line, |image: &Captures<'_>| {
            let marks = markers.of_image(&image["alt"], &image["source"]);
            head.has_badge |= marks.severity.is_some();
            head.take_icon(marks);
            // A bracket that opened a link around more than the image stays.
            if image.get(1).is_some() && image[0].matches("](").count() < 2 { "[" } else { "" }
        });
        let boxes = [("[x] ", true), ("[X] ", true), ("[ ] ", false)];
        let ticked = boxes.iter().find_map(|&(sign, it)| Some((text.strip_prefix(sign)?, it)));
        head.is_ticked = ticked.map(|(_, is_ticked)| is_ticked);
        head.text = ticked.map_or(&*text, |(rest, _)| rest).replace("****", "").trim().to_owned();
        let shown = LINK.get().replace_all(&head.text, "$1").into_owned();
        head.read_fields(&shown, markers);
        if head.place.as_ref().is_some_and(|place| place.vagueness() != (false, false)) {
            let linked = Place::named_in(&head.text).unwrap_or_default();
            head.place = head.place.take().map(|place| place.completed_by(&linked));
        }
        head
    }

    fn read_fields(&mut self, text: &str, markers: &Markers) {
        let is_row = outside_code(text).any(|(_, c)| matches!(c, '|' | '·'));
        let (mut words, mut title): (Option<Range<usize>>, _) = (None, None);
        let (mut follows_words, mut follows_kind) = (false, false);
        for mut span in fields(text) {
            let is_emphasised = text[..span.start].ends_with(['*', '_']);
            if words.is_none() {
                span.start += self.take_signs(&text[span.clone()], markers);
            }
            let before = text[..span.start].trim_end_matches([' ', '*', '_']);
            let is_value = follows_words && before.ends_with(':');
            let field = &text[span.clone()];
            let is_chip =
                field.strip_prefix('`').is_some_and(|it| !it.starts_with(|c: char| c.is_ascii()));
            let is_category = is_chip
                || follows_kind
                || (is_row
                    && is_emphasised
                    && docket_text::words(field).count() <= LONGEST_TAG
                    && !field.ends_with('.'));
            let is_one_of = |keys: &[&str]| {
                text[span.end..].trim_start_matches(['*', '_']).starts_with(':')
                    && keys.iter().any(|key| bare(field).eq_ignore_ascii_case(key))
            };
            follows_kind = is_row && is_one_of(&["type", "category", "kind", "confidence"]);
            let is_key = follows_kind || is_one_of(&KEYS);
            // "In a follow-up, we could" opens a sentence, and "Deferred, as" a verdict.
            let is_clause = text[span.end..].trim_start().starts_with([',', '['])
                && !is_emphasised
                && field.starts_with(char::is_alphabetic)
                && (field.contains(' ') || !field.ends_with("ed"))
                && words.is_none()
                && Place::spelled(field).is_none()
                && markers.of_field(field).severity.is_none();
            // As in "slow, rejected, or lost".
            let is_enumerated = words.is_some()
                && (before.ends_with(',')
                    || (before.ends_with('(') && text[span.end..].starts_with(',')))
                && !field.contains(' ')
                && matches!(Label::of(field, |_| false), Some(Label::Done | Label::Declined));
            let is_tag = !field.contains(char::is_alphanumeric)
                || is_key
                || field == "link"
                || (!is_clause
                    && !is_enumerated
                    && self.take_tag(field, before, is_value, words.is_none(), markers))
                || is_category;
            // What a label has in brackets only glosses it.
            let is_gloss = words.is_none() && self.is_labelled() && before.ends_with('(');
            follows_words = !is_tag && !is_gloss;
            self.opens_with_label |= words.is_none() && self.label.is_some();
            if follows_words {
                let start = words.as_ref().map_or(span.start, |words| words.start);
                title = title.or_else(|| bold_run(text, start));
                words = Some(start..span.end);
            }
        }
        let Some(words) = words else { return };
        self.is_struck = text[..words.start].contains("~~");
        self.is_bold = title.is_some();
        let words = balanced(text, words);
        self.title =
            title.map_or_else(|| text[words.clone()].replace("**", ""), |it| text[it].into());
        let opening = if self.is_bold { "**" } else { "" };
        self.words = format!("{opening}{}", &text[words]);
        self.words.extend((self.words.matches("**").count() % 2 == 1).then_some("**"));
    }

    /// Reads the icons and the number before the first word, and gives their length.
    fn take_signs(&mut self, field: &str, markers: &Markers) -> usize {
        let mut rest =
            field.trim_start_matches(|c: char| c == ' ' || !(c.is_ascii() || c.is_alphanumeric()));
        for icon in field[..field.len() - rest.len()].chars() {
            self.take_icon(markers.of_field(&icon.to_string()));
            self.label = self.label.or((icon == '✅').then_some(Label::Done));
            self.label = self.label.or(matches!(icon, '⏭' | '⏳').then_some(Label::Deferred));
        }
        let may_be_number =
            self.number.is_none() && !self.is_labelled() && Place::spelled(rest).is_none();
        if let Some(found) = NUMBER.get().captures(rest).filter(|_| may_be_number) {
            self.number = found.name("plain").or(found.name("coded")).map(|it| it.as_str().into());
            rest = &rest[found[0].len()..];
        }
        field.len() - rest.len()
    }

    /// An icon is the most exact of a line's marks, and else the last word is.
    fn take_icon(&mut self, marks: Marks) {
        self.marks = if self.has_icon { self.marks.or(marks) } else { marks.or(self.marks) };
        self.has_icon |= marks.severity.is_some();
    }

    /// Whether `field` is a place, a count, a severity or a label, which is then noted.
    fn take_tag(
        &mut self,
        field: &str,
        before: &str,
        is_value: bool,
        leads: bool,
        markers: &Markers,
    ) -> bool {
        if let Some(place) =
            Place::spelled(field).filter(|it| leads || !it.path.is_empty() || field.contains("ine"))
        {
            self.opens_with_place |= leads && self.place.is_none() && !self.is_labelled();
            self.place =
                Some(self.place.take().map_or(place.clone(), |it| it.completed_by(&place)));
            return true;
        }
        let is_counted = before.ends_with('(') || (leads && before.ends_with(':'));
        if let Some(count) = field
            .split(' ')
            .next()
            .and_then(|it| it.parse().ok())
            .filter(|_| is_counted && field.len() < 12)
        {
            self.count = self.count.or(Some(count));
            return true;
        }
        let marks = if is_value { Marks::default() } else { markers.of_field(field) };
        let label = Label::of(field, |word| markers.severity(word).is_some());
        // "Critical issues" is a label with a severity in it.
        let in_label = || {
            field.split(' ').find_map(|word| {
                markers.severity(word).filter(|_| !word.eq_ignore_ascii_case("issue"))
            })
        };
        let severity = marks.severity.or(label.and_then(|_| in_label()));
        let marks = Marks { severity, ..marks };
        self.marks = if self.has_icon { self.marks.or(marks) } else { marks.or(self.marks) };
        let is_gloss = before.ends_with('(')
            && self.label.is_some_and(Label::is_fate)
            && label > Some(Label::Deferred);
        let label = label.filter(|label| leads || label.is_fate());
        if let Some(label) = label.filter(|_| !is_gloss) {
            // A word overrules an icon, and of two words the more telling counts.
            let earlier = self.label.filter(|_| before.contains(char::is_alphabetic));
            self.label = earlier.into_iter().chain([label]).min();
            self.is_label_worded = true;
        }
        label.is_some() || severity.is_some()
    }

    fn is_labelled(&self) -> bool {
        self.label.is_some() || self.marks.severity.is_some()
    }

    /// "Severity: high" or "High severity", which rates one item and heads no section.
    pub fn rates_one(&self) -> bool {
        let text = self.text.to_lowercase();
        self.is_tags()
            && self.marks.severity.is_some()
            && !text.trim_end_matches('*').ends_with(':')
            && ["severity", "priority:"].iter().any(|key| text.contains(key))
    }

    /// It says nothing but what its item or section is.
    pub fn is_tags(&self) -> bool {
        self.words.is_empty()
    }
}

fn bare(field: &str) -> &str {
    field.trim_matches(|c: char| !c.is_alphanumeric())
}

/// Where the fields of `text` are, trimmed.
fn fields(text: &str) -> impl Iterator<Item = Range<usize>> {
    let ends_field = |&(at, c): &(usize, char)| {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let ends_word = after.is_empty() || after.starts_with([' ', '*', '_']);
        let is_in_lines =
            after.trim_start_matches(['R', 'L']).starts_with(|c: char| c.is_ascii_digit());
        match c {
            '|' | '·' | '•' | '→' | '—' | '*' | '~' | '(' | ')' | ']' => true,
            '[' => !is_in_lines || before.is_empty() || before.ends_with('*'),
            ':' | ',' => ends_word,
            '.' => {
                ends_word
                    && !before.ends_with(|c: char| c.is_ascii_digit() || c == '\\')
                    && after.len() > 2
            }
            '-' | '–' => before.ends_with(' ') && ends_word,
            '_' => {
                !before.ends_with(char::is_alphanumeric)
                    || !after.starts_with(char::is_alphanumeric)
            }
            _ => false,
        }
    };
    let reach = outside_code(text).take_while(|(at, _)| *at < REACH);
    let mut cuts: Vec<_> = reach.filter(ends_field).map(|(at, c)| at..at + c.len_utf8()).collect();
    // A code span is a field of its own if it opens with an icon, or opens the line with a place.
    let chips = docket_text::code_spans(text).into_iter();
    let chips = chips.filter(|span| {
        let is_place = || Place::spelled(&text[span.clone()]).is_some_and(|it| it.lines.is_some());
        let goes_on = text[span.end..].trim_start().starts_with(char::is_lowercase);
        !text[span.start + 1..].starts_with(|c: char| c.is_ascii() || c.is_alphabetic())
            || (span.start == 0 && !goes_on && is_place())
    });
    cuts.extend(chips.flat_map(|span| [span.start..span.start, span.end..span.end]));
    cuts.sort_by_key(|cut| cut.start);
    let mut start = 0;
    cuts.into_iter().chain(Some(text.len()..text.len())).filter_map(move |cut| {
        let field = text.get(std::mem::replace(&mut start, cut.end)..cut.start)?;
        let first = cut.start - field.trim_start().len();
        Some(first..first + field.trim().len()).filter(|span| !span.is_empty())
    })
}

/// The rest of the bold text that `start` is in.
fn bold_run(text: &str, start: usize) -> Option<Range<usize>> {
    let length =
        text[start..].find("**").filter(|_| text[..start].matches("**").count() % 2 == 1)?;
    Some(start..start + length)
}

/// `words` with the signs that belong to their ends.
fn balanced(text: &str, mut words: Range<usize>) -> Range<usize> {
    for (open, close) in [('(', ')'), ('[', ']')] {
        let surplus = |words: &Range<usize>, a, b| {
            text[words.clone()].matches(a).count() > text[words.clone()].matches(b).count()
        };
        words.end +=
            usize::from(surplus(&words, open, close) && text[words.end..].starts_with(close));
        words.start -=
            usize::from(surplus(&words, close, open) && text[..words.start].ends_with(open));
    }
    words.end += usize::from(text[words.end..].starts_with(['.', ':']));
    words
}
