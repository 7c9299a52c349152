//! Answers that are given away from the point: in a round's summary, or as "item 2 later".

use std::sync::LazyLock;

use docket_proto::Confidence;
use docket_reviews::pull::Pull;
use docket_text::{BuiltInRegex, regex};

use super::body::Body;
use super::conversation::{Statement, Turn, Verdict};
use super::cue::Cue;
use super::layout::{Item, Label, Place};
use super::model::Model;
use super::points::{Point, Points, Target};
use super::remarks::Passage;
use super::text::words;
use super::{Triage, features, unheeded};
use crate::candidate::{Origin, Spot};

/// "Items 1, 3 and 4", "#2", "(2)", "C1", "the second point", or numbers that a verb follows.
static NUMBERS: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let list = r"\#?[0-9]{1,2}(?:\ ?(?:,\ and|,|and|&|\+|/|-|–)\ ?\#?[0-9]{1,2})*(?-u:\b)";
    let noun =
        "(?i-u:item|point|finding|issue|comment|suggestion|number|nit|bug|bullet|one|no\\.)s?";
    regex(&format!(
        r"(?x)(?<elsewhere>(?-u:\b)(?i-u:in|to|see|as|by|under|opened|filed|created)\ (?:issue\ |PR\ )?\#[0-9]+)
        | (?:(?-u:\b){noun}\ |\()(?<named>{list})
        | (?:^|\ )(?<bare>{list})(?:[.:)]?(?:\ ?$|\ [-–—→]|\ (?:is|are|was|were|will|can|for|in|to|as|later|now|next|needs?|goes|moves|waits|stays|[a-z]+ed|done)(?-u:\b))|[:)])
        | (?<hashed>\#{list})
        | (?-u:\b)(?<coded>[A-OQ-Z][A-Z]?[0-9]*-?[0-9]{{1,3}})(?-u:\b)
        | (?:(?-u:\b)[Tt]he\ |^)(?<ordinal>(?i-u:first|second|third|fourth|fifth))(?:\ {noun}|:|\ is|\ can|\ will|\ in|\ for|$)"
    ))
});
/// Where one sentence turns from some items to others.
static TURN: LazyLock<BuiltInRegex> =
    LazyLock::new(|| regex(r";|,? (?:but|while|whereas) |, (?:and )?|(?: and )"));

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

pub struct Answer<'a> {
    pub target: Target,
    /// Where the target is, if it is an item.
    pub answered: Option<Spot>,
    pub origin: Origin,
    /// Its verdict is set.
    pub turn: Turn<'a>,
    /// No earlier answer comes from the same line.
    is_first: bool,
}

impl Answer<'_> {
    /// A deferring answer was a finding of its own once, and its id must keep working.
    pub fn alias(&self) -> Option<Origin> {
        (self.is_first && self.turn.verdict == Some(Verdict::Deferred)).then(|| self.origin.clone())
    }
}

pub fn last<'s, 'a>(answers: &'s [Answer<'a>], target: Target) -> Option<&'s Answer<'a>> {
    answers.iter().filter(|it| it.target == target).max_by_key(|it| it.turn.comment.created_at)
}

/// An item or a passage that may answer something.
struct Saying<'s, 'a> {
    line: u32,
    /// With the quote that it follows.
    text: &'s str,
    turn: Turn<'a>,
    item: Option<&'s Item>,
}

pub fn find<'a>(
    triage: &'a Triage,
    pull: &Pull,
    bodies: &[Body<'a>],
    points: &Points,
) -> Vec<Answer<'a>> {
    let mut answers = Vec::new();
    for body in bodies.iter().filter(|_| !points.all.is_empty()) {
        let items = body
            .layout
            .items
            .iter()
            .filter(|it| it.tags.fate.is_some() || (!body.whole.is_bot && !it.is_folded()));
        let items: Vec<_> = items
            .map(|item| {
                let turn = triage.reader.passage(pull, body.whole.comment, &item.said);
                Saying { line: *item.lines.start(), text: &item.said, turn, item: Some(item) }
            })
            .collect();
        let is_in_item = |line: u32| {
            let above = items[..items.partition_point(|it| it.line <= line)].last();
            above.and_then(|it| it.item).is_some_and(|it| it.lines.contains(&line))
        };
        let is_prose = |passage: &Passage| {
            !body.whole.is_bot
                && passage.turn.statements.iter().any(|it| !is_in_item(it.sentence.line))
        };
        let prose: Vec<_> = body
            .passages
            .iter()
            .filter(|it| is_prose(it))
            .map(|it| Saying {
                line: *it.lines.start(),
                text: &it.text,
                turn: it.turn.clone(),
                item: None,
            })
            .collect();
        for saying in items.into_iter().chain(prose) {
            let mut is_first = true;
            let answered = answered(triage, pull, body, &saying, points).into_iter();
            for (point, turn) in answered.filter(|(point, turn)| {
                turn.verdict == Some(Verdict::Deferred)
                    || may_close(pull, body, &saying, point, turn)
            }) {
                let answered = match point.target {
                    Target::Item(position, at) => Some(
                        bodies[position]
                            .spot
                            .on_line(*bodies[position].layout.items[at].lines.start()),
                    ),
                    Target::Thread(_) => None,
                };
                let (origin, is_deferral) =
                    (body.origin(saying.line), turn.verdict == Some(Verdict::Deferred));
                answers.push(Answer { target: point.target, answered, origin, turn, is_first });
                is_first &= !is_deferral;
            }
        }
    }
    answers
}

/// To close a point wrongly hides debt, so it takes plain words from somebody who would know.
fn may_close(pull: &Pull, body: &Body, saying: &Saying, point: &Point, said: &Turn) -> bool {
    const UNFINISHED: [&str; 11] = [
        "not", "never", "except", "need", "needs", "still", "will", "yet", "remain", "remains",
        "should",
    ];
    let speaker = &body.whole;
    let would_know = speaker.comment.is_by_the_team()
        || speaker.is_author
        || speaker.is_bot
        || speaker.is_by(point.comment.author.as_deref());
    let is_labelled = saying.item.is_some_and(|item| item.tags.fate.is_some());
    let is_open = |it: &Statement| match said.verdict {
        _ if it.sentence.is_question() => true,
        Some(Verdict::Done) => it.mentions(&UNFINISHED),
        _ => it.sentence.words.windows(2).any(|pair| {
            pair[0].text == "not" && pair[1].is_any(&["think", "believe", "agree", "sure"])
        }),
    };
    // A description tells what the change does, which may be just what a finding disputes.
    let is_account =
        body.is_description() && (!is_labelled || unheeded::is_after_merge(pull, point.comment));
    would_know && !is_account && (is_labelled || !said.statements.iter().any(is_open))
}

/// The points that `saying` answers, each with what it says of that one.
fn answered<'p, 'a>(
    triage: &'a Triage,
    pull: &Pull,
    body: &Body<'a>,
    saying: &Saying<'_, 'a>,
    points: &'p Points,
) -> Vec<(&'p Point<'p>, Turn<'a>)> {
    let is_earlier = |point: &Point| body.may_answer(point.comment);
    let numbered = |number: &str| {
        let alike = points.all.iter().filter(|it| {
            let is_it = it.number.map_or_else(
                || {
                    number.parse() == Ok(it.count)
                        && !body.whole.is_by(it.comment.author.as_deref())
                },
                |own| own == number,
            );
            is_it && is_earlier(it) && !body.is_description() && !it.is_put_off
        });
        alike.min_by_key(|it| (it.number.is_none(), std::cmp::Reverse(it.comment.created_at)))
    };
    let label = saying.item.and_then(|item| item.tags.fate);
    let mut found = Vec::new();
    if points.all.iter().any(|point| point.count > 0) {
        let clauses: Vec<_> =
            saying.turn.statements.iter().flat_map(|it| by_number(&it.sentence.text)).collect();
        let is_sole = clauses.len() == 1;
        for (numbers, clause) in clauses {
            let turn = triage.reader.passage(pull, body.whole.comment, clause);
            let verdict = loosely(&turn)
                .or(label.and_then(verdict_of_label))
                .or_else(|| verdict(saying).filter(|_| is_sole));
            let turn = Turn { verdict, ..turn };
            found.extend(
                numbers
                    .iter()
                    .filter(|_| verdict.is_some())
                    .filter_map(|it| Some((numbered(it)?, turn.clone()))),
            );
        }
    }
    let Some(verdict) = verdict(saying).filter(|_| found.is_empty()) else { return found };

    let is_open = |point: &Point| match point.target {
        Target::Thread(index) => {
            let replies = &pull.threads[index].comments[1..];
            // A thread's own replies know better than a guess at which thread is meant.
            replies.is_empty() || (verdict == Verdict::Deferred && label.is_some())
        }
        Target::Item(..) => !point.is_put_off || (!body.is_description() && saying.item.is_some()),
    };
    let place =
        saying.item.map_or_else(|| Place::named_in(saying.text), |it| it.tags.place.clone());
    // People's prose touches on many threads in passing.
    // A reviewer's own list of ideas answers nobody.
    let is_summary = label.is_some() && (body.whole.is_author || body.whole.is_bot);
    let is_pointed = is_summary
        || (place.is_some() && (body.whole.is_author || label.is_some()))
        || saying.text.starts_with('>');
    let may_be = |point: &Point| {
        is_earlier(point) && is_open(point) && (is_pointed || triage.reader.is_bot(point.comment))
    };
    let mut meant: Vec<_> = points.linked_in(saying.text).filter(|it| is_earlier(it)).collect();
    let is_linked = !meant.is_empty();
    if !is_linked {
        meant = points.described_by(saying.text, place.as_ref(), may_be);
    }
    // "2. Will do later" repeats the number alone.
    let is_terse =
        saying.item.is_some_and(|it| crate::terms::of_subject(&it.concern.text).iter().len() <= 4);
    if meant.is_empty() && is_terse {
        meant.extend(saying.item.and_then(|item| numbered(item.number.as_ref()?)));
    }
    // A line or a number alone does not show that "Fixed the typo" is about it.
    if let Some(item) = saying.item.filter(|_| verdict == Verdict::Done && !is_linked) {
        meant.retain(|point| !points.is_unrelated(point, &item.concern.text));
    }
    meant
        .into_iter()
        .map(|point| (point, Turn { verdict: Some(verdict), ..saying.turn.clone() }))
        .collect()
}

/// The clauses of `sentence` that name items by number. Numbers alone go with the clause after them.
fn by_number(sentence: &str) -> Vec<(Vec<String>, &str)> {
    let named: Vec<_> = NUMBERS
        .get()
        .captures_iter(sentence)
        .filter(|it| it.name("elsewhere").is_none())
        .filter_map(|found| {
            let group = found.iter().skip(1).flatten().next()?;
            let numbers = match (
                found.name("coded"),
                ORDINALS.iter().position(|it| it.eq_ignore_ascii_case(group.as_str())),
            ) {
                (Some(code), _) => vec![code.as_str().to_owned()],
                (_, Some(at)) => vec![(at + 1).to_string()],
                _ => spelled_out(group.as_str()),
            };
            Some((group.range(), numbers))
        })
        .collect();
    let mut start = 0;
    let clauses = named.iter().enumerate().map(|(at, (span, numbers))| {
        let gap = named.get(at + 1).map(|(next, _)| span.end..next.start);
        let turn = gap.map(|gap| {
            TURN.get()
                .find_iter(&sentence[gap.clone()])
                .last()
                .map_or(gap.end, |it| gap.start + it.start())
        });
        let end = turn.unwrap_or(sentence.len());
        (
            numbers.clone(),
            sentence[std::mem::replace(&mut start, end)..end].trim_start_matches([',', ';', ' ']),
        )
    });
    let mut joined: Vec<(Vec<String>, &str)> = Vec::new();
    for (mut numbers, clause) in clauses {
        let alone = joined.pop_if(|(_, clause)| docket_text::words(clause).count() <= 1);
        numbers.extend(alone.into_iter().flat_map(|(numbers, _)| numbers));
        joined.push((numbers, clause));
    }
    joined
}

/// "1, 3-5" as 1, 3, 4 and 5.
fn spelled_out(list: &str) -> Vec<String> {
    let runs =
        list.split(|c: char| !c.is_ascii_digit() && !matches!(c, '-' | '–')).filter_map(|run| {
            let mut ends = run.split(['-', '–']).flat_map(str::parse::<u32>);
            let first = ends.next()?;
            Some(first..=ends.next().unwrap_or(first))
        });
    runs.flatten().map(|number| number.to_string()).collect()
}

fn verdict_of_label(label: Label) -> Option<Verdict> {
    match label {
        Label::Deferred => Some(Verdict::Deferred),
        Label::Declined => Some(Verdict::Refused),
        Label::Done => Some(Verdict::Done),
        _ => None,
    }
}

/// A clause that names an item is about its fate, so any word of fate in it counts.
fn loosely(turn: &Turn) -> Option<Verdict> {
    let label =
        Label::among(&words::split(&turn.text())).and_then(|(label, _)| verdict_of_label(label));
    let is_later = turn.statements.iter().any(|it| it.cues.sends_away());
    opening_verdict(turn).or(in_words(turn)).or(is_later.then_some(Verdict::Deferred)).or(label)
}

/// "Not an issue: the gateway checks it." What follows such a verdict only explains it.
fn opening_verdict(turn: &Turn) -> Option<Verdict> {
    let opening = turn.statements.first()?.sentence.text.split(':').next()?;
    Label::of(opening, |_| false)
        .filter(|&label| label == Label::Declined)
        .and_then(verdict_of_label)
}

fn verdict(saying: &Saying) -> Option<Verdict> {
    match saying.item {
        Some(item) => of_item(item, &saying.turn),
        None => in_words(&saying.turn).or_else(|| opening_verdict(&saying.turn)),
    }
}

/// What became of `item`, whose words are `turn`.
pub fn of_item(item: &Item, turn: &Turn) -> Option<Verdict> {
    let labelled = item.tags.fate.and_then(verdict_of_label);
    match labelled {
        Some(Verdict::Deferred) if !item.has_own_fate && turn.refuses() => in_words(turn),
        Some(_) => labelled,
        None => in_words(turn),
    }
}

fn in_words(turn: &Turn) -> Option<Verdict> {
    let leads = features::leads(std::slice::from_ref(turn));
    let is_sure = Model::embedded().best(&leads).is_some_and(|(_, it)| it != Confidence::Low);
    let is_declined = turn.has(Cue::Refusal) || turn.has(Cue::Withdrawal);
    [
        (is_sure, Verdict::Deferred),
        (is_declined, Verdict::Refused),
        (turn.says_done(), Verdict::Done),
    ]
    .into_iter()
    .find_map(|(holds, verdict)| holds.then_some(verdict))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_cut_where_it_turns_to_other_items() {
        let cut = |sentence| {
            let clauses = by_number(sentence).into_iter();
            clauses.map(|(numbers, clause)| (numbers.join(" "), clause)).collect::<Vec<_>>()
        };
        assert_eq!(
            cut("Fixed items 1 and 3-4, but 2 moves to #7."),
            [("1 3 4".into(), "Fixed items 1 and 3-4"), ("2".into(), "but 2 moves to #7.")]
        );
        assert_eq!(cut("I added 2 tests, tracked in #3."), []);
    }
}
