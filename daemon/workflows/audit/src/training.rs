//! What the `train` example needs of validation.

use docket_core::git::Checkout;
use docket_core::index::Index;
use docket_proto::{Classification, Result};
use docket_reviews::collection::Name;
use docket_reviews::pull::Pull;

use crate::finding::PullContext;
use crate::triage::{Settings, Triage};
use crate::validate;
use crate::weights::Signs;

pub struct Weighed {
    pub id: String,
    pub pull: u64,
    pub signs: Signs,
    /// A clue, and not the model, calls it done or stale.
    pub is_closed_by_rules: bool,
}

/// Every candidate of `pulls`, which are stored in `index` for this.
pub fn weigh(index: &Index, checkout: &Checkout<'_>, pulls: Vec<Pull>) -> Result<Vec<Weighed>> {
    let collection = index.write(|writer| {
        let mut collection = Name::ImportedInto(&checkout.root).find_or_create(writer)?;
        pulls.iter().try_for_each(|pull| collection.put_pull(writer, pull)).map(|()| collection)
    })?;
    let (stored, triage, mut contexts) =
        (index.read()?, Triage::new(&Settings::default()), Vec::new());
    for pull in pulls {
        let mut candidates = triage.read(&pull, &[]).candidates;
        // A possible deferral with a label is as good an example as a sure one.
        candidates.iter_mut().for_each(|candidate| candidate.chance = 1.0);
        let related = collection.related(&stored, &pull)?;
        contexts.push(PullContext::without_tickets(pull, related, candidates));
    }
    let cases: Vec<_> = contexts.iter().flat_map(PullContext::cases).collect();
    let verdicts = validate::validate(index, checkout, None, &cases, |_, _, _| Ok(()))?;
    let weighed = cases.iter().zip(verdicts).map(|(case, verdict)| Weighed {
        id: case.tellings[0].line_ids.first().map_or(case.id(), String::as_str).into(),
        pull: case.pull.number,
        signs: verdict.signs,
        is_closed_by_rules: verdict.classification != Classification::Valid
            && verdict.likely_fix.is_none(),
    });
    Ok(weighed.collect())
}
