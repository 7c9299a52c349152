//! Turns a judged piece of review into a candidate that a person can act on.

use docket_proto::{Dimension, Finding, Severity};
use docket_reviews::pull::{Anchor, Pull};
use docket_text::first_chars;

use super::conversation::Turn;
use super::marker::{self, Markers, Marks};
use super::text::prose::{self, Sentence};
use super::thread::Judgement;
use super::topic::Topic;
use super::{concern, fallback_title, impact, point, ticket_and_claims, title};
use crate::candidate::{Candidate, Origin, Rating, Said};

/// A concern, and the conversation about it.
pub struct Case<'a> {
    pub origin: Origin,
    pub anchor: Option<Anchor>,
    /// The concern as it was written, with its badges.
    pub raised: &'a str,
    /// The first raised the concern.
    pub turns: &'a [Turn<'a>],
    pub judgement: Judgement<'a>,
    /// The text that gave the signal.
    pub quoted: &'a str,
    /// The severity that the concern's place implies, if it has no marker of its own.
    pub implied: Option<Severity>,
}

impl Case<'_> {
    pub fn into_candidate(self, pull: &Pull, markers: &Markers) -> Candidate {
        let Self { turns, judgement, .. } = self;
        let deferring = &turns[judgement.turn];
        let concern = concern::without_boilerplate(self.raised);
        let sentences = prose::sentences(&concern);
        let anchor = self.anchor.filter(|anchor| !anchor.path.is_empty());
        let path = anchor.as_ref().map_or("", |anchor| &anchor.path);
        let file = path.rsplit('/').next().filter(|name| !name.is_empty());
        let point = point::find(&sentences, turns, &judgement, file);
        let headline = title::headline(&concern, file);
        let context = match &point {
            Some(point) if headline.is_none() && (point.is_from_later_talk || file.is_none()) => {
                &point.context
            }
            _ => &sentences,
        };
        let title = headline.or_else(|| point.as_ref().map(|point| point.title.clone()));
        let topic = Topic::of(&Sentence::new(title.as_deref().unwrap_or(""), 1), context, path);
        let hunk = anchor.as_ref().map_or("", |anchor| &anchor.diff_hunk);
        let title =
            title.or_else(|| fallback_title::title(&sentences, file?, title::commented_name(hunk)));
        let title = title.unwrap_or_else(|| title::generic(&concern, &sentences, file, hunk));

        let marks = marks(deferring, self.raised, markers);
        let topic = match marks.dimension {
            Some(marked) if topic.is_none_or(|topic| topic.dimension() != marked) => {
                Topic::typical_of(marked).or(topic)
            }
            _ => topic,
        };
        let severity = marks.severity.or(self.implied);
        // Whoever calls a point a nit is not reporting a defect, whatever words they use.
        let is_nit = severity == Some(Severity::Info) && marks.dimension.is_none();
        let topic = topic.filter(|topic| !(is_nit && topic.is_defect() && !turns[0].is_bot));

        let said =
            |turn: &Turn, text: &String| Said { comment: turn.comment.id, sentence: text.clone() };
        let request = match &point {
            Some(point) if point.is_in_reply => Some(said(deferring, &point.sentence)),
            Some(point) => Some(said(&turns[0], &point.sentence)),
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
            title,
            impact: impact::impact(&sentences, topic, file),
            severity: rating(severity, topic.map(Topic::severity), Severity::Unknown),
            dimension: rating(marks.dimension, topic.map(Topic::dimension), Dimension::Unknown),
            ticket: ticket_and_claims::ticket(pull, turns, judgement.turn),
            claims: ticket_and_claims::claims(pull, turns, judgement.turn),
            concern,
            anchor,
        }
    }
}

/// A tag's values come before a marker's.
fn marks(deferring: &Turn, raised: &str, markers: &Markers) -> Marks {
    let marked = markers.read(raised);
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
