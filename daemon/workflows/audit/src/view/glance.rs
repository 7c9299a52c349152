//! An answer at once, for hooks and editors: earlier verdicts, marked where they may no longer hold.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use docket_core::git::objects::{Content, Objects};
use docket_core::job::Job;
use docket_core::lines::Edit;
use docket_proto::Result;

use super::store::Entry;
use super::{Inputs, Need, View, is_under};
use crate::config::Config;
use crate::indexed::Indexed;
use crate::validate::Doubt;

/// Carrying the findings over more commits than this may take a while.
const FEW_COMMITS: usize = 5;

#[derive(Default)]
struct IsSettling(AtomicBool);

impl<'a> View<'a> {
    /// Nothing of it is stored. The work that it leaves out goes on in the background.
    pub(super) fn glance(mut self, inputs: &Inputs<'a>, need: Need<'_>) -> Result<Self> {
        let everywhere = [String::new()];
        let paths = need.only.map_or(&everywhere[..], |(paths, _)| paths);
        let is_elsewhere = self.header.basis != inputs.basis(self.triaged)?;
        if self.header.basis.head != self.checkout.head && !self.carry(Some(FEW_COMMITS))? {
            self.leap(paths)?;
        }
        let is_likely = |doubt: &Doubt| match doubt {
            Doubt::Place(likely) => likely.iter().find(|it| is_under(it, paths)).cloned(),
            _ => None,
        };
        let is_asked_for = |it: &&Entry| {
            it.places.iter().any(|(path, doubt)| {
                *doubt != Doubt::None && (is_under(path, paths) || is_likely(doubt).is_some())
            })
        };
        for entry in Arc::clone(&self.contents).entries.iter().filter(is_asked_for) {
            let mut own = self.of_pull(entry.number)?;
            for checked in own.iter_mut().filter(|it| it.doubt != Doubt::None) {
                let finding = &mut checked.finding;
                finding.rechecking = true;
                if let Some(path) =
                    is_likely(&checked.doubt).filter(|_| !is_under(finding.listed_under(), paths))
                {
                    (finding.path, finding.line) = (Some(path), None);
                }
            }
            self.replace(entry.number, entry.context, own)?;
        }
        if is_elsewhere || self.has_doubts() {
            settle_later(inputs, self.collection.id);
        }
        Ok(self)
    }

    /// Doubts all that is or may be in `paths`, and moves its lines by one diff of each file.
    fn leap(&mut self, paths: &[String]) -> Result<()> {
        let heads = self.header.basis.head.as_ref().zip(self.checkout.head.as_ref());
        let changes = heads
            .and_then(|(old, new)| self.checkout.difference(old, new).ok())
            .unwrap_or_default();
        let added = changes.iter().filter(|it| it.before.is_none() && is_under(&it.path, paths));
        let added: Vec<_> = added.map(|it| it.path.clone()).collect();
        let changes: HashMap<_, _> = changes.iter().map(|it| (&*it.path, it)).collect();
        let is_gone = |path: &str| {
            !added.is_empty() && changes.get(path).is_some_and(|it| it.after.is_none())
        };

        let contents = Arc::clone(&self.contents);
        let entries = contents
            .entries
            .iter()
            .filter(|it| it.places.iter().any(|(path, _)| is_under(path, paths) || is_gone(path)));
        let mut rows =
            entries.map(|it| Ok((it, self.of_pull(it.number)?))).collect::<Result<Vec<_>>>()?;
        let mut lines = HashMap::<_, Vec<_>>::new();
        for checked in rows.iter_mut().flat_map(|it| &mut it.1).filter(|it| !it.finding.pending) {
            let path = checked.finding.listed_under().to_owned();
            checked.doubt =
                if is_gone(&path) { Doubt::Place(added.clone()) } else { Doubt::Verdict };
            lines.entry(path).or_default().extend(checked.finding.line.as_mut());
        }
        let mut objects = Objects::new(self.checkout);
        for (path, lines) in
            lines.into_iter().filter(|(path, lines)| !lines.is_empty() && is_under(path, paths))
        {
            let Some((before, after)) =
                changes.get(&*path).and_then(|it| it.before.as_ref().zip(it.after.as_ref()))
            else {
                continue;
            };
            if let (Content::Text(before), Content::Text(after)) =
                (objects.read(before)?, objects.read(after)?)
            {
                let edit = Edit::new(&before, &after);
                lines.into_iter().for_each(|line| {
                    *line = edit.follow(line.saturating_sub(1) as usize) as u32 + 1
                });
            }
        }
        rows.into_iter().try_for_each(|(entry, own)| self.replace(entry.number, entry.context, own))
    }
}

fn settle_later(inputs: &Inputs<'_>, collection: u64) {
    let (job, root) = (inputs.job, inputs.checkout.root.clone());
    let is_settling = job.memory::<IsSettling>();
    if is_settling.0.swap(true, Ordering::Relaxed) {
        return;
    }
    let settle = move |job: &Job| {
        let (checkout, config) = (job.checkout(&root)?, Config::load(job, &root)?);
        Indexed::open_one(job, &checkout, &config, collection).map(drop)
    };
    job.afterwards(move |job| {
        // The next question that waits meets the same failure, and reports it.
        let _ = settle(job);
        is_settling.0.store(false, Ordering::Relaxed);
    });
}
