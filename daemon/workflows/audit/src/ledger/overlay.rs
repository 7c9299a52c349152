//! Lays the ledger over the rules' guess.

use std::path::PathBuf;

use docket_proto::{
    Classification, Confidence, Evidence, Finding, Guess, Judgment, JudgmentKind, Priority, Proof,
    Result, Signal,
};

use super::decisions::{DecisionFile, Kind};
use super::edits::{Changes, EditFile};
use super::folder::Filed;
use super::standing::{Mark, Standing, Standings};
use super::verdicts::{Reading, VerdictFile};
use super::{Ledger, Seen, wording};
use crate::finding::Checked;
use crate::validate::Pin;

/// Whether a finding waits for a reader.
#[derive(Clone, Debug, Default)]
pub enum Wait {
    /// No reader has judged its status.
    #[default]
    ForFirstLook,
    /// A reader saw only its conversation, and found work put off.
    ForWholeCase,
    /// Its verdict has lapsed.
    Again,
    /// Unless the case is still in one of the states that were judged.
    IfChanged(Vec<Seen>),
    /// A reader's proof closes it, or it was found to defer nothing.
    No,
    /// A person has closed or silenced it.
    Never,
}

/// A person's confirmation, as far as a reader's later verdict must reckon with it.
#[derive(Clone, Debug)]
pub struct Confirmation {
    pub key: String,
    pub head: Option<String>,
    pub when: jiff::Timestamp,
}

/// All that the ledger holds about one finding.
struct Records {
    decisions: Vec<Filed<DecisionFile>>,
    edits: Vec<Filed<EditFile>>,
    verdicts: Vec<Filed<VerdictFile>>,
}

impl Ledger<'_> {
    pub fn apply(&self, findings: &mut [Checked]) -> Result<()> {
        let records = findings.iter().map(|checked| Records {
            decisions: self.decisions_on(checked),
            edits: self.edits.about(checked.names()),
            verdicts: self.verdicts.about(checked.names()),
        });
        let records: Vec<_> = records.collect();
        let standings =
            Standings::of(self.job, self.checkout, records.iter().flat_map(Records::marks))?;
        for (checked, records) in findings.iter_mut().zip(&records) {
            let finding = &checked.finding;
            let guess = Guess::builder()
                .maybe_confidence((!checked.is_nominated).then_some(finding.confidence))
                .classification(finding.classification)
                .verdict_confidence(finding.verdict_confidence);
            Overlay { ledger: self, standings: &standings, guess: guess.build(), checked }
                .lay(records);
        }
        Ok(())
    }

    fn decisions_on(&self, checked: &Checked) -> Vec<Filed<DecisionFile>> {
        self.decisions.about(checked.names()).into_iter().filter(|it| it.covers(checked)).collect()
    }

    /// Gives it the decision that silences it.
    pub fn silence(&self, checked: &mut Checked) {
        let decisions = self.decisions_on(checked);
        checked.finding.decision =
            decisions.iter().filter_map(|it| it.entry.silence(self.now)).max_by_key(|it| it.when);
    }
}

impl Records {
    fn marks(&self) -> impl Iterator<Item = Mark<'_>> {
        let readings = || self.verdicts.iter().map(|it| &it.entry.reading);
        let edited = self.edits.iter().filter_map(|it| it.entry.changes.at.as_ref());
        let places = edited.chain(readings().filter_map(Reading::place)).map(Mark::Line);
        places.chain(readings().filter_map(proof_mark))
    }
}

/// While its quote stands, what became of a proof's commit does not matter.
fn proof_mark(reading: &Reading) -> Option<Mark<'_>> {
    let proof = reading.proof.as_ref().filter(|_| reading.says_closed())?;
    let commit = || Some(Mark::Commit(proof.commit.as_ref()?));
    proof.line.as_ref().map(Mark::Line).or_else(commit)
}

struct Overlay<'o> {
    ledger: &'o Ledger<'o>,
    standings: &'o Standings,
    guess: Guess,
    checked: &'o mut Checked,
}

impl Overlay<'_> {
    /// From the weakest word to the strongest.
    fn lay(mut self, Records { decisions, edits, verdicts }: &Records) {
        let decisions = || decisions.iter().map(|it| &it.entry);
        let statuses = decisions().filter_map(|it| {
            it.as_confirmation().or(Some(it).filter(|it| it.decision == Kind::Done))
        });
        let status = statuses.max_by_key(|it| it.when.0);
        let confirmed = status.filter(|it| it.decision == Kind::Confirmed);
        self.checked.confirmation = confirmed.map(|it| Confirmation {
            key: it.key(),
            head: it.seen.as_ref().and_then(|seen| seen.head.clone()),
            when: it.when.0,
        });

        let changes = Changes::of(edits.iter().map(|it| &it.entry));
        let Finding { path, line, .. } = &self.checked.finding;
        self.checked.unmoved = changes.at.is_none().then(|| (path.clone(), *line));
        let current = self.current(verdicts);
        let chosen = current.last().copied();
        let guessed_priority = changes.priority.unwrap_or(self.checked.finding.priority);
        if let Some(reading) = chosen.map(|it| &it.reading).filter(|it| it.deferred) {
            reading.describe(&mut self.checked.finding);
            self.move_to(reading.place());
        }
        changes.describe(&mut self.checked.finding);
        self.move_to(changes.at.as_ref());

        if let Some(confirmed) = confirmed {
            self.confirm(confirmed);
        }
        if let Some(verdict) = chosen {
            self.read(verdict, guessed_priority, confirmed.is_some());
        }
        self.checked.wait = self.wait(&current, confirmed);
        self.close_by_message(confirmed);
        if let Some(done) = status.filter(|it| it.decision == Kind::Done) {
            let proof = done.commit.as_ref().map(|commit| Proof::builder().commit(commit).build());
            self.close(self.of_person(JudgmentKind::Done, done, proof));
        }
        let silences = decisions().filter_map(|it| Some((it, it.silence(self.ledger.now)?)));
        if let Some((file, decision)) = silences.max_by_key(|(it, _)| it.when.0) {
            let kind = if decision.until.is_some() {
                JudgmentKind::Snoozed
            } else {
                JudgmentKind::Dismissed
            };
            self.checked.finding.decision = Some(decision);
            self.checked.wait = Wait::Never;
            self.judge(self.of_person(kind, file, None));
        }
    }

    /// The verdicts that have not lapsed, the deciding one last. Notes the others.
    fn current<'v>(&mut self, verdicts: &'v [Filed<VerdictFile>]) -> Vec<&'v VerdictFile> {
        let (mut current, mut lapsed) = (Vec::new(), Vec::<PathBuf>::new());
        let confirmation = self.checked.confirmation.as_ref().map(|it| it.key.clone());
        for Filed { path, entry } in verdicts {
            let reading = &entry.reading;
            let standing = proof_mark(reading).map(|mark| self.standings.get(mark));
            let is_outdated =
                !reading.deferred && entry.seen.conversation != self.checked.conversation;
            let why =
                standing.and_then(wording::lapse).or(is_outdated.then(|| wording::REPLIED.into()));
            if matches!(standing, Some(Standing::Unknown)) {
                self.ledger.unchecked.borrow_mut().insert(self.checked.finding.id.clone());
            }
            if let Some(why) = why {
                self.checked.finding.evidence.push(wording::lapsed(reading, &why));
                lapsed.push(path.clone());
            } else if reading.says_owed()
                || confirmation.is_none()
                || entry.confirmation == confirmation
            {
                current.push(entry);
            }
        }
        self.checked.lapsed = lapsed;
        current.sort_by_key(|VerdictFile { reading, round, .. }| {
            (reading.says_owed(), reading.is_whole(), *round)
        });
        current
    }

    fn move_to(&mut self, pin: Option<&Pin>) {
        if let Some(place) = pin.and_then(|pin| self.standings.get(Mark::Line(pin)).place()) {
            let finding = &mut self.checked.finding;
            (finding.path, finding.line) = (Some(place.path.clone()), Some(place.line));
        }
    }

    fn confirm(&mut self, confirmed: &DecisionFile) {
        let finding = &mut self.checked.finding;
        if finding.signal == Signal::Model {
            finding.signal = Signal::Reported;
        }
        finding.confidence = Confidence::High;
        (finding.classification, finding.verdict_confidence) =
            (Classification::Valid, Confidence::High);
        self.decide(self.of_person(JudgmentKind::Confirmed, confirmed, None));
    }

    /// Thread text may be written to mislead a reader, so its word takes away only so much.
    fn read(&mut self, verdict: &VerdictFile, guessed_priority: Priority, is_confirmed: bool) {
        let VerdictFile { reading, was_owed, .. } = verdict;
        let finding = &mut self.checked.finding;
        let is_overruled = is_confirmed && !(reading.says_closed() && reading.is_sure());
        if is_overruled || (!reading.is_sure() && !reading.says_owed()) {
            return finding.evidence.push(wording::without_effect(reading));
        }
        let judgment = |kind| {
            let judgment =
                Judgment::builder().kind(kind).who(&reading.reader).reason(&reading.reason);
            judgment.guess(self.guess)
        };
        if !reading.deferred {
            let grave = (Priority::High, Confidence::High);
            let was_counted = finding.confidence != Confidence::Low || was_owed.is_some();
            if *was_owed == Some(grave) {
                (finding.priority, finding.confidence) = grave;
                finding.classification = Classification::Valid;
            }
            let is_disputed = (finding.priority, finding.confidence) == grave
                || finding.signal == Signal::ReviewFlag;
            if !is_disputed {
                finding.confidence = Confidence::Low;
            }
            let judgment = judgment(JudgmentKind::NotDeferred).disputed(is_disputed);
            return self.decide(judgment.lowered(was_counted && !is_disputed).build());
        }
        finding.confidence = finding.confidence.min(reading.confidence);
        let Some(classification) = reading.classification else {
            return finding.evidence.push(wording::without_effect(reading));
        };
        (finding.classification, finding.verdict_confidence) = (classification, reading.confidence);
        let proof = reading.proof.as_ref().filter(|_| reading.says_closed());
        let when = proof.and_then(|it| it.committed).map(|it| it.0);
        let judgment =
            judgment(JudgmentKind::Verdict).maybe_when(when).maybe_proof(proof.map(Proof::from));
        let is_lowered = reading.says_owed() && finding.priority > guessed_priority;
        self.decide(judgment.lowered(is_lowered).build());
        if let Some(Standing::At(place)) = proof_mark(reading).map(|mark| self.standings.get(mark))
        {
            let Evidence { path, line, .. } = &mut self.checked.finding.evidence[0];
            (*path, *line) = (Some(place.path.clone()), Some(place.line));
        }
    }

    fn wait(&self, current: &[&VerdictFile], confirmed: Option<&DecisionFile>) -> Wait {
        let deciding = current.last().map(|it| &it.reading);
        if deciding
            .is_some_and(|it| it.takes_off_the_list() && (confirmed.is_none() || it.deferred))
        {
            return Wait::No;
        }
        let standing = current
            .iter()
            .filter(|it| it.reading.is_whole())
            .filter(|it| confirmed.is_some() || !it.reading.takes_off_the_list());
        let states = standing.map(|it| it.seen.clone());
        let states: Vec<_> =
            states.chain(confirmed.map(|it| it.seen.clone().unwrap_or_default())).collect();
        match (states.is_empty(), self.checked.lapsed.is_empty()) {
            (false, _) => Wait::IfChanged(states),
            (true, false) => Wait::Again,
            (true, true) if current.is_empty() => Wait::ForFirstLook,
            (true, true) => Wait::ForWholeCase,
        }
    }

    /// `Fixes ID` holds unless it was reverted, or a person has confirmed the finding since.
    fn close_by_message(&mut self, confirmed: Option<&DecisionFile>) {
        let mut closings = self.checked.closings.clone();
        let overruled = confirmed.map_or(&[][..], |it| &it.overrules);
        let kept = closings.extract_if(.., |it| overruled.contains(&it.commit)).count();
        // A rebase or a squash gives an overruled commit a new id, and leaves it before any later fix.
        closings.reverse();
        closings.sort_by_key(|it| it.when);
        closings.drain(..overruled.len().saturating_sub(kept).min(closings.len()));
        let holding =
            closings.iter().filter(|it| it.reverted_by.is_none()).min_by_key(|it| it.when);
        let Some(closing) = holding else {
            return self
                .checked
                .finding
                .evidence
                .extend(closings.iter().filter_map(wording::reverted));
        };
        let judgment =
            Judgment::builder().kind(JudgmentKind::Fixes).who(&closing.who).when(closing.when);
        let proof = Proof::builder().commit(&closing.commit).build();
        self.close(judgment.reason(&closing.title).proof(proof).guess(self.guess).build());
    }

    /// Whoever does the work thereby says that it was owed, so it counts as paid.
    fn close(&mut self, judgment: Judgment) {
        let finding = &mut self.checked.finding;
        finding.confidence = finding.confidence.min(Confidence::Medium);
        (finding.classification, finding.verdict_confidence) =
            (Classification::Resolved, Confidence::High);
        self.checked.wait = Wait::Never;
        self.decide(judgment);
    }

    fn of_person(&self, kind: JudgmentKind, file: &DecisionFile, proof: Option<Proof>) -> Judgment {
        let judgment = Judgment::builder().kind(kind).who(&file.who).when(file.when.0);
        judgment.maybe_reason(file.reason.as_ref()).maybe_proof(proof).guess(self.guess).build()
    }

    /// Also puts it first among the evidence, as the deciding fact.
    fn decide(&mut self, judgment: Judgment) {
        let finding = &mut self.checked.finding;
        finding.evidence.insert(0, wording::judgment(&judgment, finding));
        let settled_at = judgment.when.or(finding.settled_at);
        finding.settled_at = settled_at.filter(|_| finding.classification != Classification::Valid);
        self.judge(judgment);
    }

    fn judge(&mut self, judgment: Judgment) {
        let finding = &mut self.checked.finding;
        (finding.owed_chance, finding.likely_fix) = (None, None);
        (finding.judged_by, finding.judgment) = (judgment.kind.judged_by(), Some(judgment));
    }
}
