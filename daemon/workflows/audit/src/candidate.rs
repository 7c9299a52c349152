//! What triage hands to validation: a concern that may have been put off.

use std::borrow::Cow;

use docket_proto::{Confidence, Dimension, Severity, Signal};
use docket_reviews::pull::{Anchor, Comment, Pull, references};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::triage::model::usual_chance;

/// In characters. GitHub takes 256 for an issue.
pub const LONGEST_TITLE: usize = 240;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub origin: Origin,
    /// Other places in the pull request that raise the same concern.
    pub duplicates: Vec<Origin>,
    /// The code that it is about, if the review says.
    pub anchor: Option<Anchor>,
    pub signal: Signal,
    pub confidence: Confidence,
    /// How likely it is that work was put off, from 0 to 1.
    pub chance: f32,
    /// Somebody said that they would do it, rather than that it could be done.
    pub is_promised: bool,
    /// The words that gave the signal, in one spelling so that they can be counted.
    pub phrase: Option<String>,
    /// The first 200 characters of the comment that gave the signal.
    pub quote: String,
    /// The sentence that asks for the work, as plain text, and the comment that holds it.
    pub request: Option<Said>,
    /// Likewise, the sentence that puts it off.
    pub deferral: Option<Said>,
    /// When the comment that gave the signal was written.
    pub deferred_at: Timestamp,
    /// Who raised the concern.
    pub author: Option<String>,
    /// The whole concern as Markdown, verbatim but for badges and boilerplate.
    pub concern: String,
    pub title: String,
    /// The reviewer's own sentence on why it matters, or else on what it is.
    pub why: String,
    pub severity: Rating<Severity>,
    pub dimension: Rating<Dimension>,
    pub ticket: Option<Ticket>,
    /// What was said after the deferral about its fate, oldest first.
    pub claims: Vec<Claim>,
}

impl Candidate {
    /// Makes it no more than a possible deferral.
    pub fn lower(&mut self) {
        self.confidence = Confidence::Low;
        self.chance = self.chance.min(usual_chance(Confidence::Low));
    }

    /// Its title without the place, whose names nobody in the review need have used.
    pub fn gist(&self) -> &str {
        let placed = self.title.strip_suffix(')');
        let parted = |title| {
            [" (on `", " (after \"", " ("].iter().find_map(|it| str::rsplit_once(title, it))
        };
        placed.and_then(parted).map_or(&self.title, |(gist, _)| gist)
    }

    /// Its own place first.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        [&self.origin].into_iter().chain(&self.duplicates)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Said {
    /// GitHub's id, where the source gives one.
    pub comment: Option<u64>,
    pub sentence: String,
}

/// Where something was said.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub spot: Spot,
    pub url: Option<String>,
    /// The line further up on which its paragraph starts, or its list is announced.
    pub opens_at: Option<u32>,
}

/// `index` is a position in the triaged pull request's list of that kind, and `id` is GitHub's.
/// `line` is where the item starts in the body, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spot {
    Thread { index: usize, id: u64 },
    Review { index: usize, id: Option<u64>, line: u32 },
    Comment { index: usize, id: Option<u64>, line: u32 },
    Description { line: u32 },
}

impl Spot {
    /// That of its thread or text in pull request `pull`, with which a finding's id starts.
    pub fn name(self, pull: u64) -> String {
        let in_body = |kind, index: usize, id: Option<u64>| match id {
            Some(id) => format!("{kind}{id}"),
            // Older snapshots give reviews no id.
            None => format!("p{pull}{kind}{}", index + 1),
        };
        match self {
            Self::Thread { id, .. } => format!("r{id}"),
            Self::Review { index, id, .. } => in_body('v', index, id),
            Self::Comment { index, id, .. } => in_body('c', index, id),
            Self::Description { .. } => format!("p{pull}d"),
        }
    }

    /// The comments that a finding said here consists of.
    pub fn conversation(self, pull: &Pull) -> Cow<'_, [Comment]> {
        Cow::Borrowed(match self {
            Self::Thread { index, .. } => &pull.threads[index].comments,
            Self::Review { index, .. } => std::slice::from_ref(&pull.reviews[index].comment),
            Self::Comment { index, .. } => &pull.comments[index..=index],
            Self::Description { .. } => return Cow::Owned(vec![pull.description()]),
        })
    }

    /// When its first comment was written. A thread always has one.
    pub fn raised_at(self, pull: &Pull) -> Timestamp {
        match self {
            Self::Description { .. } => pull.merged_at.unwrap_or(pull.updated_at),
            _ => self.conversation(pull).first().map(|it| it.created_at).unwrap_or_default(),
        }
    }

    /// The code that a thread is about.
    pub fn anchor(self, pull: &Pull) -> Option<&Anchor> {
        match self {
            Self::Thread { index, .. } => Some(&pull.threads[index].anchor),
            _ => None,
        }
    }

    /// Each thread, and `line` of each review, each comment and the description.
    pub fn all(pull: &Pull, line: u32) -> impl Iterator<Item = Self> {
        let threads = pull.threads.iter().enumerate();
        let threads = threads.map(|(index, it)| Self::Thread { index, id: it.id() });
        let reviews = pull.reviews.iter().enumerate();
        let reviews =
            reviews.map(move |(index, it)| Self::Review { index, id: it.comment.id, line });
        let comments = pull.comments.iter().enumerate();
        let comments = comments.map(move |(index, it)| Self::Comment { index, id: it.id, line });
        threads.chain(reviews).chain(comments).chain([Self::Description { line }])
    }

    /// The line of a review or comment on which the finding starts.
    pub fn line(self) -> Option<u32> {
        match self {
            Self::Thread { .. } => None,
            Self::Review { line, .. } | Self::Comment { line, .. } | Self::Description { line } => {
                Some(line)
            }
        }
    }

    /// Another line of the same review, comment or description.
    pub fn on_line(mut self, other: u32) -> Self {
        if let Self::Review { line, .. } | Self::Comment { line, .. } | Self::Description { line } =
            &mut self
        {
            *line = other;
        }
        self
    }

    /// GitHub's id for the thread's first comment, the review or the comment.
    pub fn comment_id(self) -> Option<u64> {
        match self {
            Self::Thread { id, .. } => Some(id),
            Self::Review { id, .. } | Self::Comment { id, .. } => id,
            Self::Description { .. } => None,
        }
    }

    pub fn thread_id(self) -> Option<u64> {
        match self {
            Self::Thread { id, .. } => Some(id),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating<T> {
    pub value: T,
    /// Taken from what the concern is about, as nobody marked it.
    pub inferred: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ticket {
    /// An issue or pull request of this repository.
    Number(u64),
    /// A key or link of another tracker or repository.
    Elsewhere(String),
}

impl Ticket {
    /// `PAY-52`, whether it was given so or as a link.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Elsewhere(name) => references::tracker_keys(name).next(),
        }
    }
}

impl std::fmt::Display for Ticket {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => write!(f, "#{number}"),
            Self::Elsewhere(name) => f.write_str(name),
        }
    }
}

/// A statement about deferred work, for validation to check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub kind: ClaimKind,
    /// The sentence that says so.
    pub sentence: String,
    pub url: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClaimKind {
    /// "Done", with nothing to check it by.
    Done,
    /// "Done", from someone who would know, in a reply that ends the deferral.
    Settled,
    /// Done in a commit, whose hash may be shortened.
    DoneInCommit(String),
    /// Done, or to be done, in another pull request of this repository.
    DoneInPull(u64),
    /// Whoever raised the point took it back.
    Withdrawn,
    /// An answer elsewhere in the pull request turns it down.
    Declined,
}
