//! One point of a laid-out comment, gathered from its parts.

use std::ops::RangeInclusive;

use docket_text::outline::{Kind, Part};
use docket_text::outside_code;

use super::{BOLD, Head, Label, Place};
use crate::triage::concern::{self, Concern};
use crate::triage::marker::{Markers, Marks};

/// Columns whose "High" or "Low" is no severity.
const OTHER_SCALES: [&str; 6] = ["confidence", "effort", "score", "complexity", "size", "risk"];
/// Columns that explain, and so do not name the item.
const REMARKS: [&str; 12] = [
    "reason",
    "why",
    "note",
    "response",
    "resolution",
    "action",
    "status",
    "disposition",
    "source",
    "reviewer",
    "category",
    "type",
];

/// What an item's sections, or its own line, say of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags {
    /// One that [`Label::is_fate`].
    pub fate: Option<Label>,
    /// Any other.
    pub group: Option<Label>,
    pub marks: Marks,
    pub place: Option<Place>,
}

impl Tags {
    /// These, with what `head` says taking the lead.
    pub(super) fn within(self, head: &Head) -> Self {
        let (fate, group) =
            (head.label.filter(|it| it.is_fate()), head.label.filter(|it| !it.is_fate()));
        let is_rated = head.has_badge || (head.is_tags() && head.marks.severity.is_some());
        let outer = self.group.filter(|&it| it != Label::Aside || !(is_rated || fate.is_some()));
        // "Issues" under "Suppressed" are still suppressed.
        let group =
            group.filter(|&it| it != Label::Findings || outer.is_none_or(|it| it == Label::Aside));
        let place = match (head.place.clone(), &self.place) {
            (Some(own), Some(outer)) => Some(own.completed_by(outer)),
            (own, _) => own.or(self.place),
        };
        let fate = fate.or(self.fate.filter(|_| group != Some(Label::Aside)));
        Self { fate, group: group.or(outer), marks: head.marks.or(self.marks), place }
    }

    pub(super) fn expects_items(&self) -> bool {
        self.group != Some(Label::Aside)
            && (self.group.is_some() || self.fate.is_some() || self.marks.severity.is_some())
    }

    pub fn is_left(&self) -> bool {
        matches!(self.fate, Some(Label::Deferred | Label::Left))
    }
}

#[derive(Clone, Debug)]
pub struct Item {
    pub lines: RangeInclusive<u32>,
    /// The line of the sentence that announces its list, if it is the first entry.
    pub announcer: Option<u32>,
    /// By which answers name it.
    pub number: Option<String>,
    pub concern: Concern,
    /// Its first line or its cells, with the tags that say what became of it.
    pub said: String,
    pub tags: Tags,
    /// Its own line gave its fate, and not only its section.
    pub has_own_fate: bool,
    pub opens_with_lines: bool,
    pub is_row: bool,
}

pub(super) struct Draft {
    pub depth: usize,
    /// That of its heading or line, or 0 for a fold, an entry or a row.
    rank: u8,
    /// Parts of its own depth may still belong to it.
    pub goes_on: bool,
    head: Head,
    outer: Tags,
    announcer: Option<u32>,
    first_line: u32,
    last_line: u32,
    has_title: bool,
    is_row: bool,
    body: Vec<Part>,
}

impl Draft {
    pub fn new(part: &Part, rank: u8, mut head: Head, outer: Tags, announcer: Option<u32>) -> Self {
        if let Kind::Entry(Some(number)) = part.kind {
            head.number = Some(number.to_string());
        }
        let is_headline = head.is_bold || matches!(part.kind, Kind::Heading(_) | Kind::Fold);
        let is_paragraph = rank == BOLD && !is_headline && head.place.is_none();
        Self {
            depth: part.depth,
            rank: if is_paragraph { 0 } else { rank },
            goes_on: !is_paragraph
                && !matches!(part.kind, Kind::Fold | Kind::Row | Kind::Entry(None)),
            has_title: is_headline && !head.is_tags(),
            is_row: part.kind == Kind::Row,
            head,
            outer,
            announcer,
            first_line: part.line,
            last_line: part.line,
            body: Vec::new(),
        }
    }

    pub fn of_row(part: &Part, columns: &[String], outer: Tags, markers: &Markers) -> Self {
        let bars = outside_code(&part.text).filter(|&(_, c)| c == '|').map(|(at, _)| at);
        let mut start = 0;
        let cells = bars
            .chain([part.text.len()])
            .map(|end| part.text[std::mem::replace(&mut start, end + 1)..end].trim());
        let (mut row, mut texts) = (
            Head { text: part.text.replace('|', "·"), opens_with_label: true, ..Head::default() },
            Vec::new(),
        );
        for (at, cell) in cells.enumerate() {
            let is_about = |words: &[&str]| {
                columns.get(at).is_some_and(|name| words.iter().any(|it| name.contains(it)))
            };
            let head = Head::read(cell, markers);
            row.marks = if is_about(&OTHER_SCALES) { row.marks } else { row.marks.or(head.marks) };
            row.label = row.label.or(head.label.filter(|it| it.is_fate()));
            row.number = row.number.or(head.number.filter(|_| at == 0));
            row.is_struck |= head.is_struck;
            row.place = match (row.place, head.place) {
                (Some(known), Some(more)) => Some(known.completed_by(&more)),
                (known, more) => known.or(more),
            };
            texts.extend((!head.words.is_empty()).then(|| (is_about(&REMARKS), head.words)));
        }
        texts.sort_by_key(|(is_remark, text)| (*is_remark, !text.contains(' ')));
        row.title = texts.first().map(|(_, text)| text.replace("**", "")).unwrap_or_default();
        row.words = texts.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n\n");
        Self { has_title: true, ..Self::new(part, 0, row, outer, None) }
    }

    pub fn lines(&self) -> RangeInclusive<u32> {
        self.first_line..=self.last_line
    }

    pub fn is_rated_or_placed(&self) -> bool {
        self.head.marks.severity.is_some()
            || self.head.opens_with_place
            || self.outer.marks.severity.is_some()
    }

    /// Whether lists and folds after its first line are its own.
    pub fn holds_lists(&self) -> bool {
        self.rank > 0
    }

    /// Whether a line or heading of `rank` goes on with this item, rather than starts something else.
    pub fn takes(&self, line: &Head, rank: u8, is_headline: bool) -> bool {
        let has_place = self.head.place.as_ref().is_some_and(|it| it.lines.is_some());
        if line.opens_with_place && rank == BOLD {
            return !has_place
                && line.is_tags()
                && !self.head.opens_with_place
                && line.place.as_ref().is_some_and(|it| it.lines.is_some());
        }
        let is_under_heading = (1..BOLD).contains(&self.rank) && rank > self.rank;
        if !self.goes_on || (rank < BOLD && !is_under_heading && (self.has_title || self.rank == 0))
        {
            return false;
        }
        if self.rank == BOLD && self.head.number.is_some() && line.number.is_some() {
            return false;
        }
        if line.is_tags() {
            // "Severity: high" belongs to it, and a bare "Minor" after its text heads the next ones.
            let is_keyed =
                line.text.trim_end_matches(['*', '_']).contains(": ") || line.text.contains(":** ");
            let is_section = line.label.is_some() || line.marks.severity.is_some();
            let is_first_mark =
                self.body.is_empty() && line.label.is_none() && self.head.marks.severity.is_none();
            return !is_section
                || (is_keyed && line.count.is_none())
                || is_first_mark
                || (is_under_heading && self.is_rated_or_placed());
        }
        let is_tagged = line.number.is_some()
            || line.has_badge
            || (line.is_bold && line.marks.severity.is_some());
        match is_headline || line.has_badge {
            true if !self.has_title && self.head.is_tags() && self.body.is_empty() => true,
            true if is_under_heading => !is_tagged || self.is_rated_or_placed(),
            true => !is_tagged && self.head.opens_with_place,
            false => {
                !line.label.is_some_and(Label::is_fate)
                    || self.rank > 0 && self.head.label.is_none()
            }
        }
    }

    pub fn add_all(&mut self, parts: &[Part], markers: &Markers) {
        let mut aside = None;
        for part in parts {
            aside = aside.filter(|&depth| part.depth > depth);
            aside = aside
                .or((part.kind == Kind::Fold && crate::triage::bots::is_aside(&part.text))
                    .then_some(part.depth));
            match aside {
                Some(_) => self.push(part.clone()),
                None => self.add(part, markers),
            }
        }
    }

    /// Tags, and a title that comes late or again, go to the head. The rest is its text.
    pub fn add(&mut self, part: &Part, markers: &Markers) {
        if !matches!(part.kind, Kind::Line | Kind::Entry(_) | Kind::Heading(_)) {
            return self.push(part.clone());
        }
        let (line, head) = (Head::read(&part.text, markers), &mut self.head);
        let is_opening = self.body.is_empty()
            && (head.is_tags()
                || line.title.trim_end_matches('.') == head.title.trim_end_matches('.'));
        let tells_fate = line.is_label_worded && line.label.is_some_and(Label::is_fate);
        if line.is_tags() || is_opening || tells_fate {
            let is_weak = line.text.to_lowercase().contains("issue") && !is_opening;
            head.marks = if is_weak { head.marks } else { head.marks.or(line.marks) };
            head.label = head.label.or(line.label.filter(|it| it.is_fate()));
            head.is_struck |= line.is_struck && is_opening;
            head.has_badge |= line.has_badge;
            head.place = match (head.place.take(), &line.place) {
                (Some(known), Some(more)) => Some(known.completed_by(more)),
                (known, more) => known.or(more.clone()),
            };
        }
        self.last_line = part.line;
        if is_opening && !line.is_tags() {
            self.has_title |= line.is_bold || matches!(part.kind, Kind::Heading(_));
            (head.title, head.words, head.is_bold) = (line.title, line.words, line.is_bold);
        } else if !line.is_tags() {
            self.push(part.clone());
        }
    }

    fn push(&mut self, part: Part) {
        self.last_line = part.line + part.text.matches('\n').count() as u32;
        self.body.push(part);
    }

    /// None if it says nothing, as "None." and a template's checkboxes do.
    pub fn finish(self, markers: &Markers) -> Option<Item> {
        let Self { head, outer, .. } = &self;
        let body = concern::written(&self.body, markers);
        let gap = if self.body.first().is_some_and(|it| it.follows_gap || self.has_title) {
            "\n\n"
        } else {
            "\n"
        };
        let text = format!("{}{gap}{body}", head.words).trim().to_owned();
        let is_none = head.label == Some(Label::Aside) && outer.is_left();
        let is_chore =
            head.is_ticked.is_some() && !outer.expects_items() && head.marks.severity.is_none();
        let has_fate = head.label.is_some_and(Label::is_fate);
        let is_bare_answer = has_fate
            && (head.number.is_some() || head.place.is_some() || head.text.contains("://"));
        if (text.is_empty() && !is_bare_answer) || is_none || is_chore {
            return None;
        }
        let is_done = head.is_struck || head.is_ticked == Some(true);
        // "Escape the name (deferred in round 1)", under "Fixed".
        let may_overrule = head.opens_with_label || outer.fate != Some(Label::Done);
        let own_fate =
            head.label.filter(|it| it.is_fate() && may_overrule).or(is_done.then_some(Label::Done));
        let mut tags =
            outer.clone().within(&Head { label: own_fate, words: text.clone(), ..head.clone() });
        if let Some(named) = Place::named_in(&head.text).or_else(|| Place::named_in(&text)) {
            tags.place = Some(tags.place.map_or(named.clone(), |it| it.completed_by(&named)));
        }
        let marks = markers.of_opening(&text).or(tags.marks);
        let marks = if head.marks.severity.is_some() { tags.marks.or(marks) } else { marks };
        let headline = self.has_title.then(|| head.title.clone());
        Some(Item {
            lines: self.lines(),
            announcer: self.announcer,
            number: head.number.clone(),
            said: format!("{}\n\n{body}", head.text).trim().to_owned(),
            concern: Concern { text, headline, marks },
            tags,
            has_own_fate: own_fate.is_some(),
            is_row: self.is_row,
            opens_with_lines: head.opens_with_place
                && head.place.as_ref().is_some_and(|it| it.path.is_empty()),
        })
    }
}
