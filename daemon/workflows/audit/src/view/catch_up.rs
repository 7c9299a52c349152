//! Brings the nearest stored view to this HEAD, and to the threads as they are now.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use docket_core::index::fingerprint;
use docket_proto::{Classification, Confidence, Result};
use docket_reviews::collection::Collection;
use docket_reviews::pull::State;

use super::store::{Header, Store};
use super::{Inputs, View};
use crate::finding;
use crate::triaged::TriageSet;
use crate::validate::{Case, Depth, Doubt, HeadChange, History, Verdict};

/// Bounds memory, at the price of a search of the tree for each batch.
const PULLS_AT_ONCE: usize = 1000;
/// A first audit of more pull requests than this takes a while, and shows some findings meanwhile.
const PULLS_WORTH_A_PREVIEW: usize = 100;
const PREVIEWED: usize = 3;
const CHANCE_FOR_A_PREVIEW: f32 = 0.75;

impl<'a> View<'a> {
    /// The caller has its turn.
    pub(super) fn catch_up(inputs: &Inputs<'a>, collection: u64) -> Result<Self> {
        let Inputs { job, checkout, config, .. } = *inputs;
        let (source, store) = (job.index.read()?, Store { job, collection });
        let collection = Collection::load(&source, collection)?;
        let triaged = TriageSet::refresh(job, &source, &collection, config)?;
        let (basis, derived) = (inputs.basis(triaged)?, job.index.read()?);
        let old = store.nearest(&derived, &basis, &checkout.root)?;
        let mut view = Self::of(inputs, collection, triaged, [source, derived], old.clone())?;
        if old.as_ref().is_some_and(|old| old.basis == basis) && !view.lags {
            return Ok(view);
        }

        if old.as_ref().is_none_or(|old| old.basis.head != basis.head) {
            view.move_to_head()?;
        }
        let seen =
            old.filter(|old| old.basis.triage_set == triaged.id).map_or(0, |old| old.sequence);
        view.read_changes(seen)?;
        (view.header, view.lags) =
            (Header::new(basis, view.collection.sequence, view.header.steps), false);
        job.check_wanted()?;
        job.index.keep(if seen == 0 { usize::MAX } else { view.new_rows.len() }, |writer| {
            store.put(writer, &view.header, &view.contents, &view.new_rows)?;
            store.sweep_if_due(writer)
        })?;
        Ok(view)
    }

    fn move_to_head(&mut self) -> Result<()> {
        let (index, checkout) = (&self.store.job.index, self.checkout);
        let mut carry = || Ok(self.header.steps > 0 && self.carry(None)?);
        let (history, is_carried) = match checkout.is_shallow {
            // Its history is not stored, so it is too dear to open on the off chance.
            true if carry()? => return Ok(()),
            true => (History::open(index, checkout)?, false),
            false => History::open_beside(index, checkout, carry)?,
        };
        if !is_carried {
            self.doubt_everything()?;
            self.header.steps = history.step_count();
        }
        self.opened_history = Some(history);
        Ok(())
    }

    /// False if the way to HEAD is longer than `most` commits, or says too little.
    pub(super) fn carry(&mut self, most: Option<usize>) -> Result<bool> {
        let (index, checkout) = (&self.store.job.index, self.checkout);
        let history = History::empty(index, checkout)?;
        let old = self.header.basis.head.as_deref().map(|head| (head, self.header.steps));
        let Some(change) = old.and_then(|old| HeadChange::between(&history, checkout, old, most))
        else {
            return Ok(false);
        };
        self.header.steps = change.steps;
        self.revise(|all| {
            let mut all: Vec<_> = all
                .iter_mut()
                .map(|it| (&mut it.finding, &mut it.verdict_inputs, &mut it.doubt))
                .collect();
            change.carry(&history, checkout, &mut all)
        })?;
        history.save().and(Ok(true))
    }

    fn doubt_everything(&mut self) -> Result<()> {
        self.revise(|all| {
            all.iter_mut()
                .filter(|it| !matches!(it.doubt, Doubt::Place(_)))
                .for_each(|it| it.doubt = Doubt::Place(Vec::new()));
            Ok(())
        })
    }

    fn revise(&mut self, change: impl FnOnce(&mut [finding::Checked]) -> Result<()>) -> Result<()> {
        let (mut all, before) = (self.all()?, Arc::clone(&self.contents));
        change(&mut all)?;
        let mut all = all.into_iter();
        for entry in &before.entries {
            let own: Vec<_> = all.by_ref().take(entry.places.len()).collect();
            if fingerprint(&own)? != entry.row {
                self.replace(entry.number, entry.context, own)?;
            }
        }
        Ok(())
    }

    /// Checks each pull request whose findings may differ since the change numbered `seen`.
    fn read_changes(&mut self, seen: u64) -> Result<()> {
        let (job, is_first) = (self.store.job, self.contents.entries.is_empty());
        let changed = self.collection.changes_since(&self.source, seen)?;
        let mut numbers: BTreeSet<_> = changed.iter().map(|change| change.number).collect();
        if !numbers.is_empty() && !is_first {
            for closed in self.triaged.closed_by(&self.derived, &numbers)? {
                numbers.extend(
                    closed.parse().ok().or(self.contents.named(&closed).map(|it| it.number)),
                );
                numbers.extend(
                    self.contents
                        .entries
                        .iter()
                        .filter(|it| it.is_tracked_in(&closed))
                        .map(|it| it.number),
                );
            }
        }
        let nominees = self.nominations.all();
        if nominees != self.contents.nominees {
            numbers
                .extend(self.contents.nominees.symmetric_difference(&nominees).map(|it| it.pull));
            Arc::make_mut(&mut self.contents).nominees = nominees;
        }

        // With a ledger, a guess may have been overruled already.
        let has_preview =
            is_first && numbers.len() > PULLS_WORTH_A_PREVIEW && self.contents.nominees.is_empty();
        let shown = AtomicUsize::new(if has_preview { 0 } else { PREVIEWED });
        let preview = |case: Case<'_>, verdict: &Verdict| {
            if let Some(line) =
                preview(case, verdict).filter(|_| shown.fetch_add(1, Ordering::Relaxed) < PREVIEWED)
            {
                job.notify(line);
            }
        };
        let (mut contexts, mut prints) = (Vec::new(), Vec::new());
        let mut numbers = numbers.into_iter().peekable();
        while let Some(number) = numbers.next() {
            job.check_wanted()?;
            let stored = self.contents.of_pull(number).map(|it| it.context);
            if let Some(context) = self.context(number, &[])? {
                let print = fingerprint(&context)?;
                if stored != Some(print) {
                    contexts.push(context);
                    prints.push((number, print));
                }
            } else if stored.is_some() {
                Arc::make_mut(&mut self.contents).set(number, None);
            }
            if contexts.len() == PULLS_AT_ONCE || numbers.peek().is_none() {
                let checked = finding::check_some(
                    job,
                    self.checkout,
                    self.opened_history.take(),
                    &std::mem::take(&mut contexts),
                    |_, _| Some(Depth::Whole),
                    preview,
                )?;
                for ((number, print), own) in prints.drain(..).zip(checked) {
                    self.replace(number, print, own)?;
                }
                if numbers.peek().is_some() {
                    // Nothing sweeps them up while this job has its turn.
                    let rows = std::mem::take(&mut self.new_rows);
                    job.index.write(|writer| self.store.put_rows(writer, &self.contents, &rows))?;
                    self.derived = job.index.read()?;
                }
            }
        }
        Ok(())
    }
}

fn preview(case: Case<'_>, verdict: &Verdict) -> Option<String> {
    let is_owed = verdict.classification == Classification::Valid
        && case.pull.state == State::Merged
        && case.candidate.confidence != Confidence::Low
        && verdict.closings.is_empty()
        && case.candidate.chance * (1.0 - verdict.done_chance) >= CHANCE_FOR_A_PREVIEW;
    let path = verdict.path.as_ref().filter(|_| is_owed)?;
    Some(format!("Found so far: {} in {path}: {}", case.id(), case.candidate.title))
}
