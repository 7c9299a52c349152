//! Turns a judged piece of review into a candidate that a person can act on.

use docket_proto::{Dimension, Finding, Severity};
use docket_reviews::pull::{Anchor, Pull};
use docket_text::{abridged, first_chars};

use super::concern::Concern;
use super::conversation::Turn;
use super::cue::Cue;
use super::marker::{self, Markers, Marks};
use super::subject::Subject;
use super::text::prose::{self, Sentence};
use super::thread::Judgement;
use super::topic::Topic;
use super::{point, ticket_and_claims, title};
use crate::candidate::{Candidate, LONGEST_TITLE, Origin, Rating, Said};

/// In characters.
const LONGEST_REASON: usize = 300;
/// How many comments are searched for the source of a quote. The bound keeps time linear.
const COMMENTS_SEARCHED: usize = 300;

/// A concern, and the conversation about it.
pub struct Case<'a> {
    pub origin: Origin,
    pub anchor: Option<Anchor>,
    pub concern: Concern,
    /// The first raised the concern.
    pub turns: &'a [Turn<'a>],
    pub judgement: Judgement<'a>,
    /// The text that gave the signal.
    pub quoted: &'a str,
}

impl Case<'_> {
    pub fn into_candidate(self, pull: &Pull, markers: &Markers) -> Candidate {
        let Self { turns, judgement, .. } = self;
        let deferring = &turns[judgement.turn];
        let Concern { text: concern, headline, marks: marked } = self.concern;
        let sentences = prose::sentences(&concern);
        let anchor = self.anchor.filter(|anchor| !anchor.path.is_empty());
        let path = anchor.as_ref().map_or("", |anchor| &anchor.path);
        let subject = Subject::new(pull, anchor.as_ref(), &concern, &sentences);
        let point =
            point::find(&sentences, turns, &judgement, subject.file, |it| was_said(pull, it));
        let headline = headline.as_deref().and_then(title::headline);
        let gist = headline.as_ref().or(point.as_ref().map(|point| &point.phrasing.text));
        // A thread's first comment makes one point. Elsewhere the next sentence may make another.
        let own_words = match &point {
            Some(point)
                if headline.is_none() && (point.is_from_later_talk || subject.file.is_none()) =>
            {
                std::slice::from_ref(&point.sentence)
            }
            _ => &sentences,
        };
        let rated = Topic::of(&Sentence::new(gist.map_or("", |it| it), 1), own_words, path);
        let topic = rated.map(|(topic, _)| topic);
        let title = headline.clone().unwrap_or_else(|| match &point {
            Some(point) => title::of_point(point, &subject),
            None => title::quoting(
                &sentences,
                &point::said_around(
                    deferring,
                    judgement
                        .statement
                        .or((judgement.turn > 0 && !deferring.statements.is_empty()).then_some(0)),
                )
                .0,
                &subject,
            ),
        });
        let explaining = sentences.get(usize::from(headline.is_some() && sentences.len() > 1)..);
        let why =
            title::reason(explaining.unwrap_or_default(), point.as_ref().map(|it| &it.sentence));

        let marks = marks(deferring, marked, markers);
        let topic = match marks.dimension {
            Some(marked) if topic.is_none_or(|topic| topic.dimension() != marked) => {
                Topic::typical_of(marked).or(topic)
            }
            _ => topic,
        };
        let severity = marks.severity;
        // Whoever calls a point a nit is not reporting a defect, whatever words they use.
        let is_nit = severity == Some(Severity::Info) && marks.dimension.is_none();
        let topic = topic.filter(|topic| !(is_nit && topic.is_defect()));
        let inferred =
            topic.map(|topic| rated.filter(|it| it.0 == topic).map_or(topic.severity(), |it| it.1));

        let said =
            |turn: &Turn, text: &String| Said { comment: turn.comment.id, sentence: text.clone() };
        let request = match &point {
            Some(point) if point.is_in_reply => Some(said(deferring, &point.sentence.text)),
            Some(point) => Some(said(&turns[0], &point.sentence.text)),
            None => sentences.first().map(|first| said(&turns[0], &first.text)),
        };
        // A tag or a plain "agreed" gives the signal with the whole reply.
        let statement = judgement.statement.or((judgement.turn > 0).then_some(0));
        let statement = statement.and_then(|at| deferring.statements.get(at));

        Candidate {
            request,
            deferral: statement.map(|it| said(deferring, &it.sentence.text)),
            origin: self.origin,
            duplicates: Vec::new(),
            signal: judgement.signal,
            confidence: judgement.confidence,
            phrase: judgement.phrase.map(str::to_owned),
            quote: first_chars(self.quoted, Finding::QUOTE_CHARS).to_owned(),
            deferred_at: deferring.comment.created_at,
            author: turns[0].comment.author.clone(),
            title: abridged(&title, LONGEST_TITLE),
            why: why.map(|it| abridged(&it, LONGEST_REASON)).unwrap_or_default(),
            chance: judgement.chance,
            is_promised: statement.is_some_and(|it| it.cues.has(Cue::Promise)),
            severity: rating(severity, inferred, Severity::Unknown),
            dimension: rating(marks.dimension, topic.map(Topic::dimension), Dimension::Unknown),
            ticket: ticket_and_claims::ticket(pull, turns, judgement.turn),
            claims: ticket_and_claims::claims(pull, turns, judgement.turn),
            concern,
            anchor,
        }
    }
}

/// Whether a quoted line repeats the review, and not a manual, a log or another discussion.
fn was_said(pull: &Pull, line: &str) -> bool {
    let comments = pull.all_comments().take(COMMENTS_SEARCHED).filter(|it| it.body.contains(line));
    comments.flat_map(|it| it.body.lines()).any(|own| !own.starts_with('>') && own.contains(line))
}

/// A tag's values come before a marker's.
fn marks(deferring: &Turn, marked: Marks, markers: &Markers) -> Marks {
    let Some(flag) = deferring.flag else { return marked };
    Marks {
        severity: markers.severity(flag.severity).or(marked.severity).or(Some(Severity::Unknown)),
        dimension: marker::dimension_named(flag.dimension)
            .or(marked.dimension)
            .or(Some(Dimension::Unknown)),
    }
}

fn rating<T: Copy + PartialEq>(marked: Option<T>, inferred: Option<T>, unknown: T) -> Rating<T> {
    let value = marked.or(inferred).unwrap_or(unknown);
    Rating { value, inferred: marked.is_none() && value != unknown }
}
