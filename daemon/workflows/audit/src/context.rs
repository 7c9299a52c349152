//! Gathers all that validation reads of one pull request.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use docket_proto::Result;
use docket_reviews::pull::{Pull, State};

use crate::candidate::{Candidate, Spot};
use crate::finding::PullContext;
use crate::marker;
use crate::naming::{Naming, Telling};
use crate::triage::Triage;
use crate::triaged::unsettled_pull;
use crate::validate::Closer;
use crate::view::View;

impl View<'_> {
    /// With its settled threads last, so that the others keep the places that triage saw.
    pub fn whole_pull(&self, number: u64) -> Result<Option<Pull>> {
        let found = unsettled_pull(&self.source, &self.collection, number, self.config)?;
        Ok(found.map(|(mut pull, markers)| {
            pull.threads.extend(markers.settled);
            pull
        }))
    }

    /// With triage's candidates, the ledger's nominees and the ids in `picked`. None without any.
    pub fn context(&self, number: u64, picked: &[&str]) -> Result<Option<PullContext>> {
        let mut candidates = self.triaged.candidates(&self.derived, number)?;
        let triaged = candidates.len();
        let nominated = self.nominations.of_pull(number).map(|it| (&*it.id, it.even_if_settled));
        let mut further: BTreeSet<_> =
            nominated.chain(picked.iter().map(|&id| (id, true))).collect();
        if candidates.is_empty() && further.is_empty() {
            return Ok(None);
        }
        let Some((mut pull, mut markers)) =
            unsettled_pull(&self.source, &self.collection, number, self.config)?
        else {
            return Ok(None);
        };
        if !further.is_empty() {
            let known = ids(&pull, &candidates);
            further.retain(|(id, _)| !known.contains(*id));
        }
        if markers.settled.iter().any(|it| further.contains(&(&*format!("r{}", it.id()), true))) {
            pull.threads.append(&mut markers.settled);
        }

        let reading =
            LazyCell::new(|| (Triage::new(&self.config.triage), marker::without_markers(&pull)));
        let is_settled = |spot: &Spot| match *spot {
            Spot::Thread { index, .. } => {
                marker::settling(&pull.threads[index], self.config).is_some()
            }
            _ => false,
        };
        let naming = Naming::of(&pull);
        for &(id, even_if_settled) in &further {
            let spot = naming.spot(id).filter(|spot| even_if_settled || !is_settled(spot));
            if let Some(spot) =
                spot.filter(|&spot| candidates.iter().all(|it| it.origin.spot != spot))
            {
                let mut candidate = reading.0.passed_over(&reading.1, spot);
                markers.add_ticket(&mut candidate);
                candidates.push(candidate);
            }
        }
        drop(reading);
        if candidates.is_empty() {
            return Ok(None);
        }

        let closers = self.closers(&pull, &candidates)?;
        let related = self.collection.related(&self.source, &pull)?;
        let mut context = PullContext::new(pull, related, candidates, self.config);
        (context.triaged, context.closers) = (triaged, closers);
        Ok(Some(context))
    }

    fn closers(&self, own: &Pull, candidates: &[Candidate]) -> Result<Vec<Closer>> {
        let mut closers = Vec::new();
        let keys = candidates.iter().filter_map(|it| it.ticket.as_ref()?.key()).map(String::from);
        for other in self.triaged.closers(
            &self.derived,
            own.number,
            ids(own, candidates).into_iter().chain(keys),
        )? {
            let pull = self.collection.pull(&self.source, other)?.filter(|pull| {
                pull.state == State::Merged
                    && pull.has_trusted_description(&self.config.audit.trusted)
            });
            closers.extend(pull.map(Closer::from));
        }
        Ok(closers)
    }
}

fn ids(pull: &Pull, candidates: &[Candidate]) -> BTreeSet<String> {
    let naming = Naming::of(pull);
    let tellings: Vec<_> = candidates.iter().flat_map(|it| naming.tellings(it)).collect();
    tellings.iter().flat_map(Telling::names).map(String::from).collect()
}
