//! Decides where each finding of a tier starts, and which lines are whose.

use docket_proto::synthesis::Tier;
use docket_text::lowercase_words;

use super::token::{self, Kind, Label, Token, after_separator, id_and_title, without_numbering};

/// A finding as it is written.
#[derive(Default)]
pub struct Draft<'a> {
    pub id: Option<&'a str>,
    pub line: u32,
    /// That of the heading above it.
    pub tier: Option<Tier>,
    pub title: &'a str,
    /// What belongs to no field.
    pub body: Vec<Piece<'a>>,
    fields: Vec<(Label, Vec<Piece<'a>>)>,
    /// What a table that sums it up says, if it has a status of its own too.
    pub second_status: Vec<Piece<'a>>,
    /// That of its own heading.
    level: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Prose(&'a str),
    Code(&'a str),
}

impl<'a> Draft<'a> {
    pub fn field(&self, label: Label) -> Option<&[Piece<'a>]> {
        self.fields.iter().find(|(it, _)| *it == label).map(|(_, value)| &value[..])
    }

    /// The last value of a label wins, and is last in `fields`.
    pub fn set(&mut self, label: Label, value: &'a str) {
        self.fields.retain(|(it, _)| *it != label);
        self.fields.push((label, vec![Piece::Prose(value)]));
    }

    /// Takes in the row of a table that sums this finding up.
    pub fn complete_from(&mut self, row: Self) {
        self.tier = self.tier.or(row.tier);
        for (label, value) in row.fields {
            match self.fields.iter_mut().find(|(own, _)| *own == label) {
                None if label != Label::Description || self.title.is_empty() => {
                    self.fields.push((label, value))
                }
                Some(_) if label == Label::Status => self.second_status = value,
                _ => {}
            }
        }
    }

    fn announces_list(&self) -> bool {
        let start = self.fields.last().and_then(|(_, value)| value.first());
        matches!(start, Some(Piece::Prose(text)) if text.is_empty() || text.ends_with(':'))
    }

    pub fn new(id: Option<&'a str>, title: &'a str, rest: &'a str) -> Self {
        let rest = after_separator(rest);
        let (title, rest) = if title.is_empty() { (rest, "") } else { (title, rest) };
        Self { id, title, body: vec![Piece::Prose(rest)], ..Self::default() }
    }
}

/// Where the next line of text goes.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Body,
    LastField,
    /// The finding goes on, but its value has ended.
    Nowhere,
    NoFinding,
}

pub fn find<'a>(part: &'a [Token<'a>], tier: Option<Tier>) -> Vec<Draft<'a>> {
    let tokens = ids_first(part);
    let has_marked_ids = tokens.iter().any(|token| with_id(token, false).is_some());
    let has_ids = has_marked_ids || tokens.iter().any(|token| with_id(token, true).is_some());

    let (mut drafts, mut target) = (Vec::<Draft>::new(), Target::NoFinding);
    for (at, &token) in tokens.iter().enumerate() {
        let level = match token.kind {
            Kind::Heading { level, .. } => Some(level),
            _ => None,
        };
        // Only a heading below the finding's own is part of it.
        if level
            .is_some_and(|level| drafts.last().and_then(|it| it.level).is_none_or(|it| level <= it))
        {
            target = Target::NoFinding;
        }
        let current = drafts.last().filter(|_| target != Target::NoFinding);
        let repeats_id = |new: &Draft| {
            matches!(token.kind, Kind::Field { .. }) && current.is_some_and(|it| it.id == new.id)
        };
        let started = match with_id(token, !has_marked_ids) {
            Some(draft) => Some(draft).filter(|draft| !repeats_id(draft)),
            None if tier.is_none() => None,
            None => without_id(token).filter(|_| {
                let is_usual = !has_ids && matches!(token.kind, Kind::Bold { .. });
                is_usual || has_own_fields(&tokens[at + 1..], current)
            }),
        };
        if let Some(draft) = started {
            drafts.push(Draft { line: token.line, tier, level, ..draft });
            target = Target::Body;
        } else if let Some(draft) = drafts.last_mut().filter(|_| target != Target::NoFinding) {
            target = extend(draft, token, target);
        }
    }
    drafts
}

fn extend<'a>(draft: &mut Draft<'a>, token: &Token<'a>, target: Target) -> Target {
    let piece = match token.kind {
        // As in `Fix: Either:` and, nested below it, `- **Option A:** …`.
        Kind::Field { label: Label::Other, .. }
            if token.text.starts_with([' ', '\t'])
                && target == Target::LastField
                && draft.announces_list() =>
        {
            Piece::Prose(token.text)
        }
        Kind::Field { label, value } => {
            draft.set(label, value);
            return Target::LastField;
        }
        Kind::Heading { .. } | Kind::Break => return Target::Nowhere,
        Kind::Code => Piece::Code(token.text),
        _ => Piece::Prose(token.text),
    };
    match (target, draft.fields.last_mut()) {
        // A paragraph after a short field describes the finding.
        (
            Target::LastField,
            Some((Label::Id | Label::Severity | Label::File | Label::Status, value)),
        ) if matches!(token.kind, Kind::Blank) && !matches!(value[..], [Piece::Prose("")]) => {
            return Target::Body;
        }
        (Target::LastField, Some((_, value))) => value.push(piece),
        (Target::Body, _) => draft.body.push(piece),
        _ => {}
    }
    target
}

/// A list item without bold counts only `in_plain_items`, as elsewhere it is a mention.
fn with_id<'a>(token: &Token<'a>, in_plain_items: bool) -> Option<Draft<'a>> {
    let (text, rest) = match token.kind {
        Kind::Heading { text, .. } | Kind::Field { label: Label::Id, value: text } => (text, ""),
        Kind::Bold { bold, rest } => (bold, rest),
        Kind::Item { text, .. } if in_plain_items => {
            let second_word = text.split_whitespace().nth(1).unwrap_or_default();
            let (id, _) = id_and_title(text)?;
            let is_titled =
                after_separator(second_word).is_empty() || text.contains(&format!("{id}:"));
            (is_titled.then_some(text)?, "")
        }
        _ => return None,
    };
    let (id, title) = id_and_title(text)?;
    Some(Draft::new(Some(id), title, rest))
}

/// The finding that this line would start, if it starts one.
fn without_id<'a>(token: &Token<'a>) -> Option<Draft<'a>> {
    let (title, rest) = match token.kind {
        Kind::Bold { bold, rest } => (bold, rest),
        Kind::Heading { text, .. } | Kind::Item { is_numbered: true, text } => (text, ""),
        _ => return None,
    };
    let is_none = matches!(
        lowercase_words(title).join(" ").as_str(),
        "none" | "none found" | "none identified" | "n a"
    );
    (!is_none).then(|| Draft::new(None, without_numbering(title), rest))
}

/// Whether the fields that follow would otherwise be lost, or overwrite those of `current`.
fn has_own_fields(following: &[&Token], current: Option<&Draft>) -> bool {
    let own = following.iter().take_while(|it| without_id(it).is_none());
    let mut labels =
        own.take_while(|it| with_id(it, false).is_none()).filter_map(|it| match it.kind {
            Kind::Field { label, .. } if label.is_read() => Some(label),
            _ => None,
        });
    labels.any(|label| {
        let can_overwrite = matches!(label, Label::File | Label::Description);
        current.is_none_or(|draft| can_overwrite && draft.field(label).is_some())
    })
}

/// Where findings are lists of fields that do not begin with `ID`, moves each `ID` to the top.
fn ids_first<'a>(part: &'a [Token<'a>]) -> Vec<&'a Token<'a>> {
    let is_field =
        |token: &Token| matches!(token.kind, Kind::Field { label, .. } if label.is_read());
    let is_id_field = |token: &Token| is_field(token) && with_id(token, false).is_some();
    let mut tokens: Vec<_> = part.iter().collect();
    let first = part.iter().find(|token| is_field(token) || with_id(token, false).is_some());
    if first.is_some_and(|first| with_id(first, false).is_none()) {
        for list in tokens
            .chunk_by_mut(|_, it| matches!(it.kind, Kind::Field { .. } | Kind::Text | Kind::Code))
        {
            let ids: Vec<_> = (0..list.len()).filter(|&at| is_id_field(list[at])).collect();
            if let ([id], Some(top)) = (&ids[..], list.iter().position(|token| is_field(token))) {
                list[top..=*id].rotate_right(1);
            }
        }
    }
    tokens
}

/// Whether a line begins by saying that there is nothing to report.
pub fn says_none(line: &str) -> bool {
    let words = lowercase_words(token::after_bullet(line).unwrap_or(line));
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["none" | "nothing", ..] | ["n", "a", ..] => true,
        ["no", ref rest @ ..] => rest.iter().take(2).any(|it| matches!(*it, "issues" | "findings")),
        _ => false,
    }
}
