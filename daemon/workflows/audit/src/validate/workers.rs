//! Spreads cases over the cores. Those about one file stay together, as they read the same versions.

use std::sync::Mutex;

use docket_base::MutexExt;
use docket_core::git::Checkout;
use docket_core::parallel;
use docket_proto::Result;

use super::Case;
use super::code::{Code, HeadFiles};
use super::dossier::Patches;
use super::history::History;

const CASES_AT_A_TIME: usize = 24;

/// What one thread has read so far.
pub struct Worker<'a> {
    pub code: Code<'a>,
    pub patches: Patches,
}

pub struct Workers<'a> {
    checkout: &'a Checkout<'a>,
    history: &'a History<'a>,
    head_files: &'a HeadFiles,
    idle: Mutex<Vec<Worker<'a>>>,
}

impl<'a> Workers<'a> {
    pub fn new(
        checkout: &'a Checkout<'a>,
        history: &'a History<'a>,
        head_files: &'a HeadFiles,
    ) -> Self {
        Self { checkout, history, head_files, idle: Mutex::default() }
    }

    /// `work` on each item, in the items' order. Each is for the case at its place.
    pub fn map<'t, T: Sync, U: Send>(
        &self,
        cases: &[Case<'_>],
        items: &'t [T],
        work: impl Fn(&mut Worker<'a>, &'t T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let mut order: Vec<_> = (0..items.len()).collect();
        order.sort_by_key(|&at| cases[at].anchor().map(|it| &it.path));
        let size = items.len().div_ceil(parallel::cores()).clamp(1, CASES_AT_A_TIME);
        let done = parallel::map(&order.chunks(size).collect::<Vec<_>>(), |share| {
            let idle = self.idle.locked().pop();
            let new = || Worker {
                code: Code::new(self.checkout, self.history, self.head_files),
                patches: Patches::default(),
            };
            let mut worker = idle.unwrap_or_else(new);
            let done = share
                .iter()
                .map(|&at| Ok((at, work(&mut worker, &items[at])?)))
                .collect::<Result<Vec<_>>>();
            self.idle.locked().push(worker);
            done
        })?;
        let mut done: Vec<_> = done.into_iter().flatten().collect();
        done.sort_unstable_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, it)| it).collect())
    }
}
