//! Reads the items of a comment that is laid out in sections, lists, tables and folds.
//!
//! It knows no bot's layout. A part that only has tags, such as a label, a severity or a file,
//! heads a section. A part that has words as well is an item, and inherits its sections' tags.

mod head;
mod item;
mod label;
mod place;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use docket_text::outline::{self, Kind, Part};
use docket_text::{BuiltInRegex, regex};

pub use self::head::Head;
use self::item::Draft;
pub use self::item::{Item, Tags};
pub use self::label::Label;
pub use self::place::Place;
use super::bots;
use super::cue::{Cue, Cues};
use super::marker::Markers;
use super::text::prose;

/// How bots say how many findings a review has, in the comment and in threads together.
static TOTAL: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let noun = r"(?:[a-z]+ ){0,2}(?:issue|bug|finding|problem|comment)s?\b";
    regex(&format!(
        r"(?i-u)(?:\b(?:found|generated|left|identified) ([0-9]+) {noun}|\b([0-9]+) {noun} found|\b(?:posted|findings|generated):[* ]*([0-9]+)|\bbugs \(([0-9]+)\))"
    ))
});

/// Bold lines rank below every heading, and sentences that announce a list below those.
const BOLD: u8 = 7;
const SENTENCE: u8 = 8;

#[derive(Default)]
pub struct Layout {
    pub items: Vec<Item>,
    /// The lines that only label, or belong to a checklist: no prose.
    pub furniture: Vec<RangeInclusive<u32>>,
    /// How many more items its sections announce than they were found to hold.
    pub missing: usize,
    pub announced_total: usize,
}

struct Section {
    /// The depth of what it holds.
    depth: usize,
    /// 0 for a fold or an entry.
    rank: u8,
    tags: Tags,
    /// How many items it announces, and how many came before it.
    count: Option<(usize, usize)>,
    /// The line of the sentence that announces its list, until the first item takes it.
    announcer: Option<u32>,
}

struct Scan<'a> {
    markers: &'a Markers,
    layout: Layout,
    sections: Vec<Section>,
    draft: Option<Draft>,
    /// The cells of the last table's header.
    columns: Vec<String>,
}

impl Layout {
    pub fn of(body: &str, markers: &Markers) -> Self {
        let parts = outline::parts(body);
        let mut scan = Scan {
            markers,
            layout: Self::default(),
            sections: Vec::new(),
            draft: None,
            columns: Vec::new(),
        };
        let mut at = 0;
        while at < parts.len() {
            at += scan.read(&parts[at..]);
        }
        scan.finish_item();
        scan.close_sections(|_| true);
        scan.layout
    }
}

impl Scan<'_> {
    /// Reads the first of `parts`, and says how many it has dealt with.
    fn read(&mut self, parts: &[Part]) -> usize {
        let part = &parts[0];
        let inside =
            || &parts[1..=parts[1..].iter().take_while(|it| it.depth > part.depth).count()];
        if self.draft.as_ref().is_some_and(|draft| part.depth < draft.depth) {
            self.finish_item();
        }
        let is_listed = matches!(part.kind, Kind::Entry(_) | Kind::Row | Kind::Header | Kind::Code);
        self.close_sections(|it| {
            it.depth > part.depth || (it.rank == SENTENCE && it.depth == part.depth && !is_listed)
        });
        if part.kind == Kind::Line && self.draft.is_none() {
            let totals = TOTAL
                .get()
                .captures(&part.text)
                .and_then(|it| it.iter().skip(1).flatten().next()?.as_str().parse().ok());
            self.layout.announced_total = self.layout.announced_total.max(totals.unwrap_or(0));
        }
        match part.kind {
            Kind::Quote => {}
            Kind::Rule => self.finish_item(),
            Kind::Code => self
                .draft
                .iter_mut()
                .filter(|it| it.goes_on)
                .for_each(|it| it.add(part, self.markers)),
            Kind::Header => {
                self.finish_item();
                self.layout.furniture.push(part.line..=part.line + 1);
                self.columns = part.text.to_lowercase().split('|').map(String::from).collect();
            }
            Kind::Row => {
                self.finish_item();
                self.draft = Some(Draft::of_row(part, &self.columns, self.tags(), self.markers));
            }
            Kind::Cells => {
                let cells = inside()
                    .iter()
                    .filter(|it| it.depth == part.depth + 1 && it.kind == Kind::Line);
                let mut tags =
                    cells.map(|it| Head::read(&it.text, self.markers)).filter(Head::is_tags);
                let head = tags.rfind(|it| it.marks.severity.is_some()).unwrap_or_default();
                self.open_section(part, 0, &head);
            }
            Kind::Fold if bots::is_aside(&part.text) => {
                let whole = &parts[..=inside().len()];
                self.draft
                    .iter_mut()
                    .filter(|it| it.goes_on)
                    .for_each(|it| it.add_all(whole, self.markers));
                return whole.len();
            }
            Kind::Fold | Kind::Entry(_) => return 1 + self.read_container(part, inside()),
            Kind::Heading(_) | Kind::Line => self.read_line(part, &parts[1..]),
        }
        1
    }

    /// Says how many of the parts `inside` it has dealt with.
    fn read_container(&mut self, part: &Part, inside: &[Part]) -> usize {
        let head = Head::read(&part.text, self.markers);
        let is_fold = part.kind == Kind::Fold;
        let is_section = head.is_tags()
            && !inside.is_empty()
            && !head.place.as_ref().is_some_and(|it| it.lines.is_some() && head.count.is_none());
        let is_within = self.draft.as_ref().is_some_and(|draft| {
            let opens_section = || {
                inside.first().is_some_and(|it| {
                    matches!(it.kind, Kind::Heading(_))
                        && Head::read(&it.text, self.markers).count.is_some()
                })
            };
            let is_rival = (is_fold && ((is_section && head.label.is_some()) || opens_section()))
                || (head.marks.severity.is_some()
                    && !head.is_tags()
                    && !draft.is_rated_or_placed());
            draft.holds_lists() && !is_rival
        });
        if let Some(draft) = self.draft.as_mut().filter(|_| is_within) {
            draft.add(part, self.markers);
            draft.add_all(inside, self.markers);
            return inside.len();
        }
        let is_tag = |it: Head| {
            it.rates_one()
                || (it.is_tags()
                    && it.place.is_some_and(|it| it.lines.is_some())
                    && head.count.is_none())
        };
        let is_finding = is_tagged(&head)
            || self.tags().is_left()
            || self.tags().marks.severity.is_some()
            || self.next_heads(inside).any(is_tag);
        if is_section || (is_fold && !is_finding) {
            self.open_section(part, 0, &if is_section { head } else { Head::default() });
            return 0;
        }
        self.open_item(part, 0, head);
        self.draft.iter_mut().for_each(|draft| draft.add_all(inside, self.markers));
        inside.len()
    }

    fn read_line(&mut self, part: &Part, following: &[Part]) {
        let mut head = Head::read(&part.text, self.markers);
        let rank = if let Kind::Heading(level) = part.kind { level } else { BOLD };
        let opens_list =
            following.first().is_some_and(|it| matches!(it.kind, Kind::Entry(_) | Kind::Header));
        // "**Previously missed (1)**, in code that has not changed"
        if head.opens_with_label && head.count.is_some() {
            head.words.clear();
        }
        let is_sentence =
            rank == BOLD && part.text.starts_with(char::is_alphabetic) && part.text.ends_with('.');
        let is_bare =
            head.place.is_none() && head.number.is_none() && head.label != Some(Label::Aside);
        // A line that was wrapped goes on with its sentence.
        let is_wrapped = rank == BOLD
            && part.line > 1
            && !part.follows_gap
            && part.text.starts_with(char::is_lowercase)
            && self.draft.is_none();
        if (is_sentence && head.is_tags() && is_bare && !opens_list) || (is_wrapped && is_bare) {
            head = Head { words: head.text.clone(), ..Head::default() };
        }
        let is_headline = rank < BOLD
            || (head.is_bold
                && (!head.title.ends_with(':')
                    || (self.draft.is_none() && !opens_list && self.tags().expects_items())));
        if let Some(draft) = self.draft.as_mut().filter(|it| it.takes(&head, rank, is_headline)) {
            return draft.add(part, self.markers);
        }
        self.finish_item();
        if rank < BOLD {
            self.close_sections(|it| it.depth == part.depth && it.rank >= rank);
        }
        let has_lines = head.place.as_ref().is_some_and(|place| place.lines.is_some());
        let announces = opens_list && head.text.trim_end_matches(['*', '_']).ends_with(':');
        if (announces || rank < BOLD) && !head.is_tags() && opens_list {
            head.label = head.label.or(puts_off_list(&head.words).then_some(Label::Deferred));
        }
        let tags = self.tags();
        let is_item = match head.is_tags() {
            true => has_lines || head.number.is_some(),
            false if is_headline && self.next_heads(following).any(|it| it.rates_one()) => true,
            false if opens_list && (announces || head.label.is_some()) => false,
            false if is_headline => {
                is_tagged(&head) || (tags.expects_items() && (!opens_list || rank == BOLD))
            }
            false => {
                let is_led = head.opens_with_place && has_lines;
                let is_labelled = head.opens_with_label && head.label.is_some_and(Label::is_fate);
                is_led
                    || is_labelled
                    || head.has_badge
                    || head.number.is_some()
                    || (tags.is_left() && !opens_list)
            }
        };
        if is_item {
            self.open_item(part, rank, head);
        } else if head.is_tags() || is_headline || announces {
            let is_sentence = rank == BOLD && !head.is_tags() && !is_headline && !head.is_bold;
            // A bot glosses its sections, and a file's name only divides one.
            if is_sentence && head.label.is_none() && head.marks.severity.is_none() {
                return;
            }
            let is_plain = rank == BOLD && announces && part.text.starts_with(char::is_alphabetic);
            let rank = if is_sentence || (is_plain && head.label.is_some_and(Label::is_fate)) {
                SENTENCE
            } else {
                rank
            };
            let is_file = head.place.is_some() && head.label.is_none();
            self.close_sections(|it| {
                it.depth == part.depth && it.rank >= rank && (!is_file || it.tags.place.is_some())
            });
            self.open_section(part, rank, &head);
        }
    }

    /// Where the tags of an item stand that has none in its own line.
    fn next_heads(&self, following: &[Part]) -> impl Iterator<Item = Head> {
        let lines = following
            .iter()
            .take(2)
            .take_while(|it| matches!(it.kind, Kind::Line | Kind::Entry(None)));
        lines.map(|it| Head::read(&it.text, self.markers))
    }

    fn tags(&self) -> Tags {
        self.sections.last().map(|section| section.tags.clone()).unwrap_or_default()
    }

    fn open_section(&mut self, part: &Part, rank: u8, head: &Head) {
        self.finish_item();
        if head.is_tags() || head.label == Some(Label::Deferred) {
            self.layout.furniture.push(part.line..=part.line);
        }
        let tags = self.tags().within(head);
        let is_counted =
            head.label.is_some_and(|it| (Label::Doubted..=Label::Findings).contains(&it))
                || head.marks.severity.is_some();
        let is_outermost = self.sections.iter().all(|section| section.count.is_none());
        let count = head
            .count
            .filter(|_| is_counted && is_outermost && head.is_tags() && !head.text.contains('`'));
        let count = count.map(|count| (count, self.layout.items.len()));
        let announces =
            part.kind == Kind::Line && head.text.trim_end_matches(['*', '_']).ends_with(':');
        let announcer = (announces && head.label == Some(Label::Deferred)).then_some(part.line);
        self.sections.push(Section {
            depth: part.depth + usize::from(rank == 0),
            rank,
            tags,
            count,
            announcer,
        });
    }

    fn close_sections(&mut self, is_over: impl Fn(&Section) -> bool) {
        while self.sections.last().is_some_and(&is_over) {
            self.finish_item();
            if let Some((announced, before)) = self.sections.pop().and_then(|it| it.count) {
                self.layout.missing += announced.saturating_sub(self.layout.items.len() - before);
            }
        }
    }

    fn open_item(&mut self, part: &Part, rank: u8, head: Head) {
        self.finish_item();
        let announcer = self.sections.last_mut().and_then(|section| section.announcer.take());
        self.draft = Some(Draft::new(part, rank, head, self.tags(), announcer));
    }

    fn finish_item(&mut self) {
        let Some(draft) = self.draft.take() else { return };
        let lines = draft.lines();
        // An id names a line, so a line holds one item at most.
        let is_own_line =
            self.layout.items.last().is_none_or(|it| it.lines.start() < lines.start());
        match draft.finish(self.markers) {
            Some(item) if is_own_line => self.layout.items.push(item),
            Some(item) => {
                let first = self.layout.items.last_mut().into_iter();
                first.for_each(|first| first.concern.text += &format!("\n\n{}", item.concern.text));
            }
            None => self.layout.furniture.push(lines),
        }
    }
}

/// "These can wait for a follow-up:"
fn puts_off_list(announcement: &str) -> bool {
    /// In words. A longer sentence may speak of later times for other reasons.
    const BRIEF: usize = 12;
    prose::sentences(announcement).last().is_some_and(|sentence| {
        let cues = Cues::of(&sentence.words);
        let is_account =
            sentence.text.to_lowercase().starts_with("this pr ") && !cues.has(Cue::NotThisPull);
        cues.sends_away() && !is_account && (cues.name_a_place() || sentence.word_count() <= BRIEF)
    })
}

/// Whether a line with words carries what marks it as one of a review's points.
fn is_tagged(head: &Head) -> bool {
    head.number.is_some() || head.marks.severity.is_some() || head.place.is_some()
}
