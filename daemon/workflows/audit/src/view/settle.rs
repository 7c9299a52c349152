//! Checks again the findings that are in doubt, as far as a question needs them.

use std::collections::BTreeMap;
use std::sync::Arc;

use docket_proto::Result;

use super::store::Contents;
use super::{Need, View, is_under};
use crate::finding;
use crate::validate::{Depth, Doubt};

const PULLS_AT_ONCE: usize = 2000;

impl View<'_> {
    /// It takes no turn, so a question about one file never waits for an audit of all.
    pub(super) fn settle(&mut self, need: Need<'_>) -> Result<()> {
        let before = Arc::clone(&self.contents);
        // A finding that was only placed may turn up in a file that is asked for.
        while let doubted @ [_, ..] = &self.doubted(need)[..] {
            let mut contexts = Vec::new();
            for (number, _) in doubted {
                let context = self.context(*number, &[])?;
                contexts.push(context.ok_or_else(|| {
                    docket_proto::Error::internal(format!("#{number} has lost its candidates"))
                })?);
            }
            let depth = |pull: usize, at| doubted[pull].1.get(&at).copied();
            let history = self.opened_history.take();
            let checked = finding::check_some(
                self.store.job,
                self.checkout,
                history,
                &contexts,
                depth,
                |_, _| {},
            )?;
            for ((number, places), new) in doubted.iter().zip(checked) {
                let mut own = self.of_pull(*number)?;
                places.keys().zip(new).for_each(|(&at, new)| own[at] = new);
                self.replace(
                    *number,
                    self.contents.of_pull(*number).map_or(0, |it| it.context),
                    own,
                )?;
            }
        }
        if Arc::ptr_eq(&before, &self.contents) { Ok(()) } else { self.save_settled(&before) }
    }

    /// Some pull requests, each with the places of its findings that `need` cannot do without.
    fn doubted(&self, need: Need<'_>) -> Vec<(u64, BTreeMap<usize, Depth>)> {
        if !self.has_doubts() {
            return Vec::new();
        }
        let paths = need.only.map(|(paths, ids)| {
            let around =
                ids.iter().filter_map(|id| self.contents.named(id)).flat_map(|it| &it.places);
            paths.iter().chain(around.map(|(path, _)| path)).cloned().collect::<Vec<_>>()
        });
        let depth = |(path, doubt): &(String, Doubt)| match doubt {
            Doubt::None => None,
            _ if paths.as_ref().is_none_or(|paths| is_under(path, paths)) => Some(Depth::Whole),
            Doubt::Verdict => None,
            Doubt::Place(_) => Some(Depth::Place),
        };
        let own = self.contents.entries.iter().map(|it| {
            let places = it.places.iter().enumerate();
            let needed = places.filter_map(|(at, place)| Some((at, depth(place)?)));
            (it.number, needed.collect::<BTreeMap<_, _>>())
        });
        own.filter(|(_, places)| !places.is_empty()).take(PULLS_AT_ONCE).collect()
    }

    /// Another request may have changed the stored view meanwhile, and what it wrote stands.
    fn save_settled(&self, before: &Contents) -> Result<()> {
        let store = self.store;
        store.job.check_wanted()?;
        store.job.index.keep(self.new_rows.len(), |writer| {
            let Some(header) = store.header(writer, &self.header.basis)? else { return Ok(()) };
            let mut stored = Arc::unwrap_or_clone(store.contents(writer, &header)?);
            for entry in
                self.contents.entries.iter().filter(|it| self.new_rows.contains_key(&it.row))
            {
                let state = |contents: &Contents| {
                    contents.of_pull(entry.number).map(|it| (it.row, it.context))
                };
                if state(&stored) == state(before) {
                    stored.set(entry.number, Some(entry.clone()));
                }
            }
            store.put(writer, &header, &stored, &self.new_rows)
        })
    }
}
