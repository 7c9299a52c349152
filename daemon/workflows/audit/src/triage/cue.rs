//! What a sentence does in a conversation: puts work off, promises, agrees, refuses.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::text::words::{PAUSE, START, Word};
use super::wording::{self, Hit, Lexicon, embed};

static LEXICON: LazyLock<Lexicon<Cue>> = LazyLock::new(|| {
    wording::signs(&[
        embed!("cues/places.toml"),
        embed!("cues/times.toml"),
        embed!("cues/look_alikes.toml"),
        embed!("cues/stances.toml"),
    ])
});

/// Those that put work off come first, the most telling on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub enum Cue {
    FollowUp,
    OtherPull,
    Tracked,
    FileTicket,
    /// Sends the work to a pull request or ticket that is newer than this one, in any words.
    Ahead,
    /// "Deferred", as a reply's verdict.
    Labelled,
    NotThisPull,
    OutOfScope,
    AfterMerge,
    NextRelease,
    OtherEffort,
    Todo,
    Separately,
    FutureWork,
    Postpone,
    Revisit,
    Later,
    OpenPull,
    NonBlocking,
    PreExisting,
    Someday,
    Once,
    NextTouch,
    IfNeeded,
    /// As often within this pull request as after it.
    Soon,
    ForNow,
    /// A reply that is only a link to a pull request or an issue.
    Link,
    /// A word that often goes with another place for the work, in no known phrase.
    LoosePlace,
    /// The same, for another time.
    LooseTime,
    /// Words of deferral that mean something else here. They hide the cues that they overlap.
    OtherSense,
    Promise,
    Leave,
    Wish,
    /// Somebody in the review is to act, rather than the program.
    Personal,
    /// A verb for what people do to code, and programs do not.
    Mend,
    /// Speaks of the future as a reason for the code of today.
    Purpose,
    Condition,
    /// A condition that is only politeness.
    Offer,
    Hedge,
    /// Leaves it open whether the work happens now, later or at all.
    Either,
    /// Settles for the code as it is.
    Keep,
    /// About how to split or order pull requests.
    Logistics,
    /// Tells what the code does.
    Description,
    Past,
    /// Within hours or days, so most likely before the merge.
    Imminent,
    /// Grants the point.
    Agreement,
    /// A yes or thanks, which may answer anything.
    Assent,
    Done,
    Refusal,
    Withdrawal,
    DoItNow,
}

impl Cue {
    /// The name under which a report counts this way of putting work off.
    pub fn phrase(self) -> Option<&'static str> {
        Some(match self {
            Self::FollowUp => "follow-up",
            Self::OtherPull => "separate PR",
            Self::Tracked => "tracked in",
            Self::FileTicket => "open an issue",
            Self::Ahead => "in another PR or ticket",
            Self::Labelled => "deferred",
            Self::NotThisPull => "not in this PR",
            Self::OutOfScope => "out of scope",
            Self::AfterMerge => "after the merge or release",
            Self::NextRelease => "next release",
            Self::OtherEffort => "next iteration",
            Self::Todo => "TODO",
            Self::Separately => "separately",
            Self::FutureWork => "future work",
            Self::Postpone => "postponed",
            Self::Revisit => "revisit",
            Self::Soon => "soon",
            Self::Link => "linked",
            Self::Later => "later",
            Self::OpenPull => "open a PR",
            Self::NonBlocking => "not blocking",
            Self::PreExisting => "pre-existing",
            Self::Someday => "in the future",
            Self::Once => "once something else lands",
            Self::NextTouch => "next time",
            Self::IfNeeded => "if it becomes a problem",
            Self::ForNow => "for now",
            Self::LoosePlace => "elsewhere",
            Self::LooseTime => "another time",
            _ => return None,
        })
    }

    pub fn puts_off(self) -> bool {
        self.phrase().is_some()
    }

    pub fn is_loose(self) -> bool {
        matches!(self, Self::LoosePlace | Self::LooseTime)
    }

    /// Says where the work will happen, rather than only that it will not happen now.
    fn names_a_place(self) -> bool {
        matches!(
            self,
            Self::FollowUp | Self::OtherPull | Self::Tracked | Self::FileTicket | Self::Ahead
        )
    }

    /// What a "not" before it makes of it. Other cues hold their own "not", or survive one.
    fn negated(self) -> Option<Self> {
        match self {
            Self::Agreement => Some(Self::Refusal),
            Self::Postpone | Self::Revisit | Self::DoItNow => Some(Self::OtherSense),
            Self::Todo | Self::OpenPull | Self::OutOfScope => Some(Self::DoItNow),
            _ => self.names_a_place().then_some(Self::DoItNow),
        }
    }
}

/// The cues of one sentence.
#[derive(Clone, Debug, Default)]
pub struct Cues(Vec<Hit<Cue>>);

impl Cues {
    pub fn of(words: &[Word]) -> Self {
        let mut hits: Vec<_> = LEXICON.find(words).collect();
        let mut has_other_sense = vec![false; words.len()];
        for hit in hits.iter().filter(|hit| hit.value == Cue::OtherSense) {
            has_other_sense[hit.words.clone()].fill(true);
        }
        hits.retain_mut(|hit| {
            let mut covered = hit.words.clone().filter(|&at| !words[at].is_boundary());
            let may_mislead = hit.value.puts_off() || hit.value == Cue::Condition;
            if may_mislead && covered.any(|at| has_other_sense[at]) {
                return false;
            }
            match hit.value.negated() {
                Some(opposite) if is_negated(words, &hit.words) => hit.value = opposite,
                _ => {}
            }
            hit.value != Cue::OtherSense
        });
        // A loose word says nothing beside a phrase, nor where nobody proposes anything.
        let has = |test: fn(Cue) -> bool| hits.iter().any(|hit| test(hit.value));
        let proposes =
            has(|cue| matches!(cue, Cue::Promise | Cue::Leave | Cue::Wish | Cue::Keep | Cue::Mend));
        if !proposes
            || has(|cue| cue.puts_off() && !cue.is_loose())
            || has(|cue| cue == Cue::DoItNow)
        {
            hits.retain(|hit| !hit.value.is_loose());
        }
        Self(hits)
    }

    /// Notes that the reference at `at` is to something newer than this pull request.
    pub fn point_ahead(&mut self, words: &[Word], at: usize) {
        let is_idle = |word: &&Word| word.is_any(&[PAUSE, "pr", "issue", "ticket", "the", "here"]);
        let mut before = words[..at].iter().rev().filter(|word| !is_idle(word)).map(|it| &*it.text);
        let is_goal = match (before.next(), before.next()) {
            (
                Some("to"),
                Some("followup" | "related" | "similar" | "due" | "compared" | "according"),
            )
            | (None, _) => false,
            (Some("in" | "with" | "by"), Some("as" | "like")) => false,
            // A bare "see #812" only cites it.
            (Some("see"), _) => {
                self.has(Cue::Done) || self.deferral().is_some_and(|it| !it.is_loose())
            }
            (Some(word), _) => [
                START, "in", "into", "by", "via", "with", "to", "under", "as", "out", "off",
                "upstack",
            ]
            .contains(&word),
        };
        if is_goal && !self.has(Cue::DoItNow) && !is_negated(words, &(at..at + 1)) {
            self.0.retain(|hit| !hit.value.is_loose());
            self.0.push(Hit { value: Cue::Ahead, words: at..at + 1 });
        }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.iter().any(|found| found == cue)
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        self.iter().any(|found| cues.contains(&found))
    }

    pub fn iter(&self) -> impl Iterator<Item = Cue> {
        self.0.iter().map(|hit| hit.value)
    }

    /// The most telling cue that puts work off.
    pub fn deferral(&self) -> Option<Cue> {
        self.iter().filter(|cue| cue.puts_off()).min()
    }

    pub fn name_a_place(&self) -> bool {
        self.deferral().is_some_and(Cue::names_a_place)
    }

    /// Says that work belongs outside this pull request, whoever speaks and whatever follows.
    pub fn sends_away(&self) -> bool {
        let is_plain =
            self.deferral().is_some_and(|cue| cue <= Cue::Later && cue != Cue::OutOfScope);
        is_plain && !self.end_in_doing_it() && !self.has_any(&[Cue::Logistics, Cue::Done])
    }

    /// "It could wait for a follow-up, but I did it here."
    pub fn end_in_doing_it(&self) -> bool {
        let last = |test: fn(Cue) -> bool| self.0.iter().rposition(|hit| test(hit.value));
        last(|cue| matches!(cue, Cue::Done | Cue::DoItNow)) > last(Cue::puts_off)
    }

    /// Each cue, and whether it is in the same part of the sentence as the most telling deferral.
    ///
    /// In "I renamed it, but the rest can wait", the past tense says nothing about the rest.
    pub fn with_nearness(&self, words: &[Word]) -> impl Iterator<Item = (Cue, bool)> {
        let is_turn = |&at: &usize| {
            words[at].is_any(&["but", "however", "whereas", "because", "since"])
                || (words[at].text == "so" && words[at + 1].is_any(&["i", "we", "let"]))
        };
        let deferrals = self.0.iter().filter(|hit| hit.value.puts_off());
        let focus = deferrals.min_by_key(|hit| hit.value).map_or(0..0, |hit| hit.words.clone());
        let start = (0..=focus.start).rfind(is_turn).unwrap_or(0);
        let end = (focus.end..words.len()).find(is_turn).unwrap_or(words.len());
        self.0.iter().map(move |hit| (hit.value, hit.words.end > start && hit.words.start < end))
    }

    /// The position of the first word of `cue`.
    pub fn position(&self, cue: Cue) -> Option<usize> {
        self.0.iter().find(|hit| hit.value == cue).map(|hit| hit.words.start)
    }
}

/// "Not in a separate PR", "no need to file an issue", "rather than in a follow-up".
fn is_negated(words: &[Word], hit: &Range<usize>) -> bool {
    const REACH: usize = 5;
    if words[hit.start].is_boundary() {
        return false;
    }
    let clause = words[..hit.start].iter().enumerate().rev().take(REACH);
    let mut clause = clause.take_while(|(_, word)| {
        !word.is_boundary()
            && !word.is_any(&[
                "but", "so", "and", "now", "here", "mind", "opposed", "will", "can", "let",
            ])
    });
    clause.any(|(at, word)| {
        let follows = |choices| words[at - 1].is_any(choices);
        match &*word.text {
            "not" => !follows(&["why", "if", "or"]),
            "than" | "of" => follows(&["rather", "instead"]),
            "no" => !words[at + 1].is_any(&["problem", "objection", "worries"]),
            "never" | "without" | "avoid" => true,
            _ => false,
        }
    })
}
