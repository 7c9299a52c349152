//! The points that a pull request's review raised, and which of them a text speaks of.

use std::cell::OnceCell;

use docket_core::lines::NEAR;
use docket_reviews::pull::{Comment, Pull};
use docket_text::{Share, TermSet, first_chars};

use super::body::Body;
use super::concern::Concern;
use super::layout::{Item, Label, Place};
use super::marker::Markers;
use crate::terms;

/// How many points a text is compared with, from the last. The bound keeps time linear.
const COMPARED: usize = 200;
/// In characters.
const TEXT_READ: usize = 500;
/// What a text scores for naming a point's line or only its file, on the scale of shared terms.
const LINE_WORTH: usize = 3;
const FILE_WORTH: usize = 1;
const LEAST_SCORE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Thread(usize),
    /// By its body and its place there.
    Item(usize, usize),
}

pub struct Point<'a> {
    pub target: Target,
    pub comment: &'a Comment,
    pub number: Option<&'a str>,
    /// Its place among the points of its comment, from 1. 0 for a thread.
    pub count: usize,
    /// It is itself an answer that leaves work undone, which a later round may do.
    pub is_put_off: bool,
    place: Option<Place>,
    /// Known already for an item.
    concern: Option<&'a Concern>,
    /// Those of its headline, and of its whole text.
    terms: OnceCell<[TermSet; 2]>,
}

pub struct Points<'a> {
    pub all: Vec<Point<'a>>,
    markers: &'a Markers,
}

impl<'a> Points<'a> {
    pub fn of(pull: &'a Pull, bodies: &'a [Body<'a>], markers: &'a Markers) -> Self {
        let threads = pull.threads.iter().enumerate().filter_map(|(index, thread)| {
            let (target, comment) = (Target::Thread(index), thread.comments.first()?);
            let place = Some(Place::from(&thread.anchor));
            Some(Point {
                target,
                comment,
                number: None,
                count: 0,
                is_put_off: false,
                place,
                concern: None,
                terms: OnceCell::new(),
            })
        });
        let bodies = bodies.iter().enumerate();
        let items = bodies.flat_map(|(position, body)| {
            let items = body.layout.items.iter().enumerate();
            // An item that says what became of a point is an answer, and a change's summary no review.
            let raised = items.filter(move |(_, item)| {
                let is_review = item.is_folded() || !body.whole.is_author;
                let is_aside = item.tags.group == Some(Label::Aside)
                    && item.tags.place.as_ref().is_none_or(|it| it.lines.is_none());
                (is_review && item.tags.fate.is_none() && !is_aside)
                    || (item.tags.is_left() && !body.is_description())
            });
            raised.zip(1..).map(move |((at, item), count)| Point {
                is_put_off: item.tags.is_left(),
                count,
                target: Target::Item(position, at),
                comment: body.whole.comment,
                number: item.number.as_deref(),
                place: item.tags.place.clone(),
                concern: Some(&item.concern),
                terms: OnceCell::new(),
            })
        });
        Self { all: threads.chain(items).collect(), markers }
    }

    /// The thread whose first comment `text` names by its id, as a link does.
    pub fn linked_in(&self, text: &str) -> impl Iterator<Item = &Point<'a>> {
        let ids: Vec<u64> = text
            .split(|c: char| !c.is_ascii_digit())
            .filter(|it| it.len() > 5)
            .flat_map(str::parse)
            .collect();
        let threads = self.all.iter().take(if ids.is_empty() { 0 } else { usize::MAX });
        threads.filter(move |it| {
            matches!(it.target, Target::Thread(_))
                && it.comment.id.is_some_and(|id| ids.contains(&id))
        })
    }

    /// The points, of those that `may_be`, that `text` best describes. Several tell of one defect.
    pub fn described_by(
        &self,
        text: &str,
        place: Option<&Place>,
        may_be: impl Fn(&Point) -> bool,
    ) -> Vec<&Point<'a>> {
        let said = std::cell::LazyCell::new(|| terms::of_subject(first_chars(text, TEXT_READ)));
        let scored = self.all.iter().rev().take(COMPARED).filter(|it| may_be(it));
        let scored: Vec<_> = scored.map(|point| (self.score(point, &said, place), point)).collect();
        let best = scored.iter().map(|(score, _)| *score).max().filter(|&it| it >= LEAST_SCORE);
        scored.into_iter().filter(|(score, _)| Some(*score) == best).map(|(_, it)| it).collect()
    }

    /// The point, of those that `may_be`, that `item` only tells again.
    pub fn repeated_by(&self, item: &Item, may_be: impl Fn(&Point) -> bool) -> Option<&Point<'a>> {
        let said = terms::of_subject(first_chars(&item.concern.text, TEXT_READ));
        let alike = self.described_by(&item.concern.text, item.tags.place.as_ref(), may_be);
        // Two defects may share a line.
        alike.into_iter().find(|point| self.score(point, &said, None) >= LEAST_SCORE)
    }

    /// Whether `text` names things, and none of those that `point` does.
    pub fn is_unrelated(&self, point: &Point, text: &str) -> bool {
        let said = terms::of_subject(first_chars(text, TEXT_READ));
        said.iter().len() > 0 && self.score(point, &said, None) == 0
    }

    fn score(&self, point: &Point, said: &TermSet, place: Option<&Place>) -> usize {
        let [headline, whole] = point.terms.get_or_init(|| {
            let read = || Concern::of_comment(&point.comment.body, self.markers);
            let Concern { text, headline, .. } = point.concern.cloned().unwrap_or_else(read);
            [headline.unwrap_or_default(), text]
                .map(|it| terms::of_subject(first_chars(&it, TEXT_READ)))
        });
        let for_place = match place.zip(point.place.as_ref()) {
            Some((named, own)) if !named.path.is_empty() && !named.is_in(&own.path) => return 0,
            Some((Place { lines: Some(named), .. }, Place { lines: Some(own), .. })) => {
                let apart =
                    named.0.saturating_sub(own.1).max(own.0.saturating_sub(named.1)) as usize;
                if apart == 0 { LINE_WORTH } else { FILE_WORTH * usize::from(apart <= NEAR) }
            }
            Some(_) => FILE_WORTH,
            None => 0,
        };
        let (in_headline, in_whole) = (headline.overlap(said), whole.overlap(said));
        // Two long texts share a few words by chance.
        let is_telling =
            in_whole.of_smaller() >= Share::new(1, 3) || in_headline.of_ours() >= Share::new(1, 2);
        let bonus = usize::from(
            in_headline.of_ours() >= Share::new(1, 2) || in_whole.of_smaller() >= Share::new(2, 3),
        );
        for_place
            + if is_telling {
                in_whole.shared + bonus
            } else {
                in_whole.shared.min(1 + for_place.min(1))
            }
    }
}
