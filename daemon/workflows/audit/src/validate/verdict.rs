//! Weighs the clues about one case.

use docket_proto::{Classification, Confidence, Evidence, EvidenceKind};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::closing::{self, Closing};
use super::facts::Facts;
use super::search::SearchResults;
use super::verdict_inputs::VerdictInputs;
use super::{clues, signs};
use crate::weights::Signs;

/// The chance from which a lead is shown as the probable fix, and from which it settles a finding.
const LIKELY: f32 = 0.5;
const SETTLING: f32 = 0.6;
/// By how much, as a logarithm, a lead must stand out from the others to be named.
const LEAST_MARGIN: f32 = 0.5;

/// Why the clone cannot show everything that happened since a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gap {
    Shallow,
    MergeMissing,
    ObjectsMissing,
}

/// What a clue suggests. Earlier variants overrule later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lean {
    Withdrawn,
    Done(Confidence),
    /// The code is gone. With a gap in history, that may only be how it looks.
    Gone(Confidence),
    Owed(Confidence),
    /// Worth showing, but no reason either way.
    Neither,
}

#[derive(Debug)]
pub struct Clue {
    pub lean: Lean,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub classification: Classification,
    pub confidence: Confidence,
    /// How likely it is that the work was done or no longer applies, from 0 to 1.
    pub done_chance: f32,
    /// What that rests on.
    pub signs: Signs,
    /// The commit that probably did it, by no plainer evidence.
    pub likely_fix: Option<String>,
    /// The time of the commit in the deciding fact, unless the work is owed.
    pub settled_at: Option<Timestamp>,
    pub path: Option<String>,
    pub line: Option<u32>,
    pub evidence: Vec<Evidence>,
    pub gap: Option<Gap>,
    /// Its ticket was closed, and yet the work seems owed.
    pub outlived_ticket: bool,
    pub is_abandoned: bool,
    pub closings: Vec<Closing>,
    pub verdict_inputs: VerdictInputs,
}

impl Verdict {
    /// For one that was made without history, which then seemed to lack the merge.
    pub(super) fn blame_missing_objects(&mut self) {
        self.gap = self.gap.map(|_| Gap::ObjectsMissing);
        for gap in self.evidence.iter_mut().filter(|it| it.kind == EvidenceKind::Gap) {
            gap.text = clues::OBJECTS_MISSING.into();
        }
    }

    pub(super) fn weigh(facts: &Facts<'_>, mut clues: Vec<Clue>, found: &SearchResults) -> Self {
        let signs = signs::of(facts, &clues);
        let done_chance = signs::chance_of_done(&signs);
        let likely_fix = add_lead(facts, &mut clues, done_chance);
        let (classification, confidence) = decide(&mut clues, facts.gap.is_some());
        let place = facts.pointer.as_ref().map(|(_, place)| place).or(facts.now.as_ref());
        let (path, line) = match (place, facts.case.anchor()) {
            (Some(place), _) => (
                Some(place.file.path.clone()),
                place.line_number().filter(|_| !facts.is_place_a_guess()),
            ),
            // Not in HEAD yet, so the place is that in the pull request.
            (None, Some(anchor)) if facts.case.is_pending() => {
                (Some(anchor.path.clone()), anchor.line.or(anchor.original_line))
            }
            (None, _) => (None, None),
        };
        let is_closed_ticket = |clue: &Clue| {
            (clue.evidence.kind, clue.lean)
                == (EvidenceKind::Ticket, Lean::Owed(Confidence::Medium))
        };
        let outlived_ticket =
            classification == Classification::Valid && clues.iter().any(is_closed_ticket);
        let evidence: Vec<_> = clues.into_iter().map(|clue| clue.evidence).collect();
        let deciding = evidence.first().filter(|_| classification != Classification::Valid);
        let settled_at =
            deciding.and_then(|it| facts.history.find(it.commit.as_ref()?)).map(|it| it.time);
        let closings = closing::all(facts);
        let verdict_inputs = VerdictInputs::of(facts, &evidence, &closings, found);
        Self {
            classification,
            confidence,
            done_chance,
            signs,
            likely_fix,
            settled_at,
            path,
            line,
            evidence,
            gap: facts.gap,
            outlived_ticket,
            is_abandoned: facts.is_abandoned(),
            closings,
            verdict_inputs,
        }
    }
}

/// Where no clue decides, lets the model speak up for a strong lead. Gives that lead's commit.
fn add_lead(facts: &Facts<'_>, clues: &mut Vec<Clue>, done_chance: f32) -> Option<String> {
    let is_closing = |clue: &Clue| clue.lean < Lean::Owed(Confidence::High);
    let is_left_open = |clue: &Clue| {
        matches!(clue.lean, Lean::Owed(Confidence::High | Confidence::Medium))
            && clue.evidence.kind != EvidenceKind::Code
    };
    if clues.iter().any(is_closing) || clues.iter().any(is_left_open) || facts.gap.is_some() {
        return None;
    }
    let lead =
        facts.leads.first().filter(|it| it.is_telling() && signs::lead(facts).1 >= LEAST_MARGIN)?;
    let is_placed = facts.now.as_ref().is_some_and(|place| place.lines.is_some());
    // That the lines were edited is no proof: renames and reformatting edit half of those owed.
    let may_settle = is_placed && !facts.is_as_reviewed() && lead.speaks_of_it();
    let lean = match done_chance {
        ..LIKELY => return None,
        SETTLING.. if may_settle => Lean::Done(Confidence::Low),
        _ => Lean::Neither,
    };
    let clue = clues::probably_done(facts, lead, lean)?;
    clues.insert(0, clue);
    Some(lead.commit.oid.clone())
}

/// Sorts the deciding clue to the front. With no reason to think otherwise, the work is owed.
fn decide(clues: &mut [Clue], has_gap: bool) -> (Classification, Confidence) {
    for clue in clues.iter_mut().filter(|clue| has_gap && matches!(clue.lean, Lean::Gone(_))) {
        clue.lean = Lean::Neither;
    }
    // Hiding debt is the worst mistake, so a sure sign of it beats an unsure sign of a fix.
    let is_surely_owed = clues.iter().any(|clue| clue.lean == Lean::Owed(Confidence::High));
    for clue in
        clues.iter_mut().filter(|clue| is_surely_owed && clue.lean == Lean::Done(Confidence::Low))
    {
        clue.lean = Lean::Neither;
    }
    clues.sort_by_key(|clue| clue.lean);
    let (classification, confidence) = match clues.first().map(|clue| clue.lean) {
        Some(Lean::Withdrawn) => return (Classification::Stale, Confidence::High),
        Some(Lean::Done(confidence)) => (Classification::Resolved, confidence),
        Some(Lean::Gone(confidence)) => (Classification::Stale, confidence),
        Some(Lean::Owed(confidence)) => (Classification::Valid, confidence),
        Some(Lean::Neither) | None => (Classification::Valid, Confidence::Low),
    };
    (classification, if has_gap { Confidence::Low } else { confidence })
}

#[cfg(test)]
mod tests {
    use docket_proto::Classification::{Resolved, Stale, Valid};
    use docket_proto::Confidence::{High, Low, Medium};

    use super::*;

    fn outcome(leans: &[Lean], has_gap: bool) -> (Classification, Confidence) {
        let evidence = Evidence::builder().kind(EvidenceKind::Code).text("").build();
        let mut clues: Vec<_> =
            leans.iter().map(|&lean| Clue { lean, evidence: evidence.clone() }).collect();
        decide(&mut clues, has_gap)
    }

    #[test]
    fn without_evidence_the_work_is_owed() {
        assert_eq!(outcome(&[], false), (Valid, Low));
        assert_eq!(outcome(&[Lean::Neither, Lean::Owed(Medium)], false), (Valid, Medium));
    }

    #[test]
    fn a_fix_beats_a_deletion_but_an_unsure_one_loses_to_sure_debt() {
        assert_eq!(outcome(&[Lean::Gone(High), Lean::Done(Medium)], false), (Resolved, Medium));
        assert_eq!(outcome(&[Lean::Done(Low), Lean::Owed(High)], false), (Valid, High));
    }

    #[test]
    fn a_gap_lowers_confidence_and_rules_out_stale_code() {
        assert_eq!(outcome(&[Lean::Gone(High)], false), (Stale, High));
        assert_eq!(outcome(&[Lean::Gone(High)], true), (Valid, Low));
        assert_eq!(outcome(&[Lean::Done(High)], true), (Resolved, Low));
    }
}
