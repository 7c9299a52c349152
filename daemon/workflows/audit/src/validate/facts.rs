//! Gathers from git all that the clues about one case need.

use docket_core::git::history::Commit;
use docket_core::lines::NEAR;
use docket_proto::{Confidence, Result};
use docket_reviews::pull::State;

use super::asks::Asks;
use super::code::Code;
use super::dossier::Ranked;
use super::history::{History, Landing, merged_number};
use super::line_history::{Effect, Event, LineHistory};
use super::locate::CodeLocation;
use super::names::NameHistory;
use super::search::SearchResults;
use super::snippet::Snippet;
use super::source::{is_prose, is_remark};
use super::verdict::Gap;
use super::{Case, unmerged};

/// Below this fit, lines have nothing in common but chance words.
const FAINT_FIT: f32 = 0.2;
const LEAST_CHANCE_FOR_LEADS: f32 = 0.2;

pub struct Facts<'a> {
    pub case: Case<'a>,
    pub asks: Asks,
    pub history: &'a History<'a>,
    /// The commit that brought the reviewed code in.
    pub landing: Option<&'a Commit>,
    pub gap: Option<Gap>,
    /// The commented lines as the reviewer saw them.
    pub reviewed: Option<Snippet>,
    /// The same place in `landing`.
    pub merged: Option<CodeLocation>,
    pub line_history: Option<LineHistory>,
    /// The same place at HEAD.
    pub now: Option<CodeLocation>,
    /// Where a name points, for a concern with no line. It locates, but is no evidence.
    pub pointer: Option<(String, CodeLocation)>,
    /// The last sight of code that its line history lost, to look for across the tree.
    pub lost: Option<Snippet>,
    pub names: Vec<NameHistory<'a>>,
    /// The later commits most likely to have done the work, best first.
    pub leads: Vec<Ranked<'a>>,
}

impl<'a> Facts<'a> {
    /// Finds the commented code in the merge, and follows it towards HEAD.
    pub fn follow(code: &mut Code<'a>, case: Case<'a>, asks: Asks) -> Result<Self> {
        let mut facts = Self {
            case,
            asks,
            history: code.history,
            landing: None,
            gap: None,
            reviewed: case.anchor().and_then(Snippet::reviewed).map(|(snippet, _)| snippet),
            merged: None,
            line_history: None,
            now: None,
            pointer: None,
            lost: None,
            names: Vec::new(),
            leads: Vec::new(),
        };
        facts.asks.wants_documentation |=
            case.anchor().is_some_and(|anchor| is_prose(&anchor.path))
                || facts.reviewed.as_ref().is_some_and(|lines| {
                    !lines.focus_text().is_empty() && is_remark(lines.focus_text())
                });
        if case.is_pending() {
            return Ok(facts);
        }
        let landing = match case.pull.state {
            State::Closed => match unmerged::landing(code, case.pull)? {
                Some(commit) => Landing::Known(commit),
                None => return Ok(facts),
            },
            _ => code.history.landing(case.pull),
        };
        facts.gap = match landing {
            _ if code.checkout.is_shallow => Some(Gap::Shallow),
            Landing::Missing => Some(Gap::MergeMissing),
            Landing::Known(_) | Landing::Unrecorded => None,
        };
        if let Landing::Known(commit) = landing {
            facts.landing = Some(commit);
        }
        if let Some(anchor) = case.anchor() {
            facts.locate(code, anchor)?;
        }
        Ok(facts)
    }

    /// Leads take time, and most possible deferrals are none.
    pub fn is_worth_leads(&self) -> bool {
        let candidate = self.case.candidate;
        let is_likely =
            candidate.confidence != Confidence::Low || candidate.chance >= LEAST_CHANCE_FOR_LEADS;
        is_likely && !self.is_abandoned()
    }

    pub fn is_abandoned(&self) -> bool {
        let merged = self.merged.as_ref().and_then(|place| place.lines.as_ref());
        // A second attempt keeps most of the first, and may leave out just these lines.
        let is_rewritten = || {
            let is_kept = |then: &Snippet| merged.is_some_and(|it| then.reads_like(it));
            self.landing.and_then(merged_number) != Some(self.case.pull.number)
                && !self.reviewed.as_ref().is_none_or(is_kept)
        };
        self.case.pull.state == State::Closed && (self.landing.is_none() || is_rewritten())
    }

    /// Whether the commented lines read at HEAD as they did in the review.
    pub fn is_as_reviewed(&self) -> bool {
        let now = self.now.as_ref().and_then(|place| place.lines.as_ref());
        self.reviewed.as_ref().zip(now).is_some_and(|(then, now)| then.reads_like(now))
    }

    /// Whether nothing but its number ties the line to the comment.
    pub fn is_place_a_guess(&self) -> bool {
        let merged = self.merged.as_ref().filter(|place| !place.is_recognised);
        let is_found = self.now.as_ref().is_none_or(|place| place.is_recognised);
        let lines = merged.and_then(|place| place.lines.as_ref()).zip(self.reviewed.as_ref());
        !is_found
            && lines.is_some_and(|(merged, reviewed)| {
                let fit = reviewed.on_telling_line().best_fit(
                    &merged.source,
                    merged.around(NEAR),
                    merged.focus,
                );
                fit.is_none_or(|fit| fit.score < FAINT_FIT)
            })
    }

    pub fn events(&self) -> &[Event] {
        self.line_history.as_ref().map_or(&[], |line_history| &line_history.events)
    }

    /// How many lines from the commented ones a commit changed their file, if it did.
    pub fn distance_of(&self, commit: &Commit) -> Option<usize> {
        let own = self.events().iter().filter(|event| event.step == commit.step);
        own.map(|event| self.distance(event.effect)).min()
    }

    pub fn distance(&self, effect: Effect) -> usize {
        match effect {
            Effect::Nearby(lines) => lines,
            // Moving code does not mend it, and nor does a remark that nobody asked for.
            Effect::Annotated if !self.asks.wants_documentation => usize::MAX,
            Effect::Moved => usize::MAX,
            Effect::Annotated
            | Effect::Edited
            | Effect::Rewritten
            | Effect::Removed
            | Effect::Gone => 0,
        }
    }

    /// What to look for across the tree before [`complete`](Self::complete).
    pub fn needles(&self) -> impl Iterator<Item = &str> {
        let names = self.asks.names.iter().map(String::as_str).filter(|_| !self.case.is_pending());
        names.chain(self.lost.as_ref().map(Snippet::focus_text))
    }

    pub fn complete(&mut self, code: &mut Code<'a>, found: &SearchResults) -> Result<()> {
        if self.case.is_pending() || self.is_abandoned() {
            return Ok(());
        }
        if found.is_partial && self.needles().next().is_some() {
            self.gap.get_or_insert(Gap::ObjectsMissing);
        }
        self.look_for_lost_code(code, found)?;
        self.trace_names(code, found)
    }
}
