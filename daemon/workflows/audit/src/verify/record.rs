//! Keeps a reader's sound answers in the ledger, and refuses the others one by one.

use std::path::{Path, PathBuf};

use docket_core::git::objects::Objects;
use docket_proto::verify::{Answer, Recorded, Refusal};
use docket_proto::{Error, ErrorCode, Result};

use super::proof::{Examiner, Flaw, refuse};
use super::short::{self, Thread};
use super::{Site, answer, case};
use crate::finding::Checked;
use crate::indexed::Indexed;
use crate::ledger::{Entry, Ledger, Reading, Seen, VerdictFile, Wait};
use crate::spelling::as_id;
use crate::validate::Dossier;

const OUTDATED: &str = "Its token is outdated or mistyped: the case is not the one that was handed out. Ask for it again.";
const UNKNOWN: &str = "No case has this id.";

struct Recorder<'r> {
    site: &'r Site<'r>,
    indexed: &'r Indexed<'r>,
    objects: Objects<'r>,
    reader: String,
    empty_threads: Vec<Thread>,
    outcome: Recorded,
}

pub fn record(
    site: &Site<'_>,
    reader: &str,
    answers: Vec<Result<Answer, Refusal>>,
) -> Result<Recorded> {
    let Some(reader) = answer::name(reader) else {
        return Err(Error::new(
            ErrorCode::Usage,
            "the answers name no `reader`",
            "Give the name of the model or agent.",
        ));
    };
    let (job, checkout) = (site.project.job, site.project.checkout()?);
    let _turn = job.take_turn(Ledger::writing(checkout)?)?;
    let indexed = site.open()?;
    let mut findings = Vec::new();
    for answer in &answers {
        findings.push(
            answer.as_ref().ok().map(|it| indexed.listed(&as_id(&it.id))).transpose()?.flatten(),
        );
    }
    let mut dossiers = indexed.dossiers(&Vec::from_iter(findings.iter().flatten()))?.into_iter();

    let objects = Objects::new(checkout);
    let mut recorder = Recorder {
        site,
        indexed: &indexed,
        objects,
        reader,
        empty_threads: Vec::new(),
        outcome: Recorded::default(),
    };
    for (answer, finding) in answers.into_iter().zip(&findings) {
        job.check_wanted()?;
        let finding =
            finding.as_ref().map(|checked| (checked, dossiers.next().unwrap_or_default()));
        match answer {
            Ok(answer) => recorder.take(&answer, finding)?,
            Err(refusal) => recorder.outcome.refused.push(refusal),
        }
    }
    let Recorder { empty_threads, mut outcome, .. } = recorder;
    short::note_nothing_in(&indexed, &empty_threads)?;
    outcome.warnings.extend(indexed.ledger.warnings());
    outcome.warnings.extend(outcome.files.first().and_then(|file| indexed.ledger.if_ignored(file)));
    Ok(outcome)
}

impl Recorder<'_> {
    fn take(&mut self, answer: &Answer, finding: Option<(&Checked, Dossier)>) -> Result<()> {
        let id = answer::name(&answer.id).unwrap_or_default();
        let written = match (Thread::pull_of(answer.token.trim()), finding) {
            (Some(pull), finding) => {
                self.short_case(answer, pull, finding.map(|(checked, _)| checked))
            }
            (None, Some((checked, dossier))) => self.case(answer, checked, &dossier),
            (None, None) => refuse(UNKNOWN),
        };
        match written {
            Ok(files) => {
                self.outcome.recorded.push(id);
                let new: Vec<_> =
                    files.into_iter().filter(|file| !self.outcome.files.contains(file)).collect();
                self.outcome.files.extend(new);
            }
            Err(Flaw::Refused(cause)) => {
                self.outcome.refused.push(Refusal::builder().id(id).cause(cause).build())
            }
            Err(Flaw::Failed(error)) => return Err(error),
        }
        Ok(())
    }

    /// A thread that puts work off becomes a finding, and comes again as a whole case.
    fn short_case(
        &mut self,
        answer: &Answer,
        pull: u64,
        listed: Option<&Checked>,
    ) -> Result<Vec<PathBuf>, Flaw> {
        let Some(thread) = Thread::find(self.indexed, pull, &as_id(&answer.id))? else {
            return refuse(UNKNOWN);
        };
        if thread.token() != answer.token.trim() {
            return refuse(OUTDATED);
        }
        // Another reader was quicker, and the whole case will decide.
        if listed.is_some() {
            return Ok(Vec::new());
        }
        if !answer.deferred {
            self.empty_threads.push(thread);
            return Ok(Vec::new());
        }
        let file = VerdictFile {
            format_version: VerdictFile::NEWEST_FORMAT,
            pr: pull,
            url: thread.url.clone(),
            aliases: Vec::new(),
            round: 1,
            seen: Seen { conversation: thread.conversation.clone(), ..Seen::default() },
            confirmation: None,
            was_owed: None,
            reading: answer::reading(&self.reader, answer),
        };
        Ok(self
            .indexed
            .ledger
            .verdicts
            .replace(Some((&file.name(&thread.finding_id())?, &file)), &[])?)
    }

    fn case(
        &mut self,
        answer: &Answer,
        checked: &Checked,
        dossier: &Dossier,
    ) -> Result<Vec<PathBuf>, Flaw> {
        let (checkout, finding) = (self.indexed.checkout, &checked.finding);
        if matches!(checked.wait, Wait::Never) {
            return refuse("A person has closed or silenced it, and that overrules a reader.");
        }
        let pull = self
            .indexed
            .view_of(checked.pull())?
            .whole_pull(checked.pull())?
            .filter(|_| !finding.pending);
        let Some((pull, head)) = pull.zip(checkout.head.as_deref()) else {
            return refuse("Its pull request is not merged, so there is no code to judge it by.");
        };
        let now = Seen::now(checked, checked.place(), Some(head), &mut self.objects)?;
        if case::token(checked, &now, dossier)? != answer.token.trim() {
            return refuse(OUTDATED);
        }

        let mut reading = answer::reading(&self.reader, answer);
        if answer.deferred {
            if answer.classification.is_none() {
                return refuse("It has no `classification`: VALID, RESOLVED or STALE.");
            }
            let (project, objects) = (&self.site.project, &mut self.objects);
            let mut examiner =
                Examiner { project, checkout, objects, head, pull: &pull, checked, dossier };
            reading.classification = answer.classification;
            reading.proof =
                reading.says_closed().then(|| examiner.proof(answer.proof.as_ref())).transpose()?;
            reading.at = answer.at.as_deref().map(|at| examiner.place(at)).transpose()?;
        }
        let place = checked.place_after(reading.place());
        let seen = Seen::now(checked, place, Some(head), &mut self.objects)?.with_leads(dossier);
        Ok(self.keep(checked, reading, seen, |then| {
            then.is_like(&now) && then.knew_the_leads(dossier)
        })?)
    }

    /// Writes the verdict unless it is there already, and then removes those that it outdates.
    fn keep(
        &mut self,
        checked: &Checked,
        reading: Reading,
        seen: Seen,
        is_current: impl Fn(&Seen) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let (finding, verdicts) = (&checked.finding, &self.indexed.ledger.verdicts);
        let earlier = verdicts.about(checked.names());
        let confirmation = checked.confirmation.as_ref().map(|it| it.key.clone());
        let is_owed_by_a_reader =
            finding.is_owed() && earlier.iter().any(|it| it.entry.reading.says_owed());
        let was_owed = is_owed_by_a_reader.then_some((finding.priority, finding.confidence));
        let was_owed = was_owed.or_else(|| earlier.iter().find_map(|it| it.entry.was_owed));
        let is_outdated = |path: &PathBuf, old: &VerdictFile| {
            checked.lapsed.contains(path)
                || !old.reading.is_whole()
                || (!old.reading.takes_off_the_list() && !is_current(&old.seen))
                || (old.reading.says_owed() && self.is_fixed_since(&reading, &old.seen))
        };
        let (outdated, standing): (Vec<_>, Vec<_>) =
            earlier.iter().partition(|it| is_outdated(&it.path, &it.entry));
        let is_there = standing
            .iter()
            .any(|it| it.entry.reading == reading && it.entry.confirmation == confirmation);
        if let Some(owed) =
            standing.iter().find(|it| it.entry.reading.says_owed() && reading.takes_off_the_list())
        {
            let (id, reader) = (&finding.id, &owed.entry.reading.reader);
            self.outcome.warnings.push(format!(
                "{id} stays open, as {reader} says VALID. `docket done {id}` overrules that."
            ));
        }
        let file = VerdictFile {
            format_version: VerdictFile::NEWEST_FORMAT,
            pr: checked.pull(),
            url: finding.url.clone(),
            // The case did not show the repeats in other pull requests, and one may put the work off.
            aliases: if reading.deferred {
                checked.lasting_aliases()
            } else {
                checked.tellings[0].later_ids.clone()
            },
            round: earlier.iter().map(|it| it.entry.round).max().unwrap_or(0).saturating_add(1),
            seen,
            confirmation,
            was_owed: was_owed.filter(|_| !reading.deferred),
            reading,
        };
        let (name, outdated) =
            (file.name(&finding.id)?, outdated.iter().map(|it| &*it.path).collect::<Vec<&Path>>());
        verdicts.replace((!is_there).then_some((&name, &file)), &outdated)
    }

    /// Whether the proof came after the state in which another verdict found the work owed.
    fn is_fixed_since(&self, reading: &Reading, then: &Seen) -> bool {
        let checkout = self.indexed.checkout;
        let proof = reading.proof.as_ref().filter(|_| reading.is_sure());
        let Some((proof, then)) = proof.zip(then.head.as_deref()) else { return false };
        let is_known =
            then.bytes().all(|digit| digit.is_ascii_hexdigit()) && checkout.commit(then).is_some();
        is_known
            && match (&proof.commit, &proof.line) {
                (Some(commit), _) => checkout.is_behind(commit, then) == Some(false),
                (None, line) => line.as_ref().is_some_and(|line| {
                    checkout.grep(then, &[&line.text], Some(&line.path)).is_empty()
                }),
            }
    }
}
