//! The dossiers of findings, compiled when they are first asked for and kept for that commit.

use std::collections::BTreeMap;

use docket_core::index::{LAST, Read, Table, Writer, fingerprint};
use docket_proto::{Result, Stage};

use crate::finding::Checked;
use crate::indexed::Indexed;
use crate::validate::{self, Dossier};

/// By the commit and the finding's id, with a fingerprint of what it was made from.
const DOSSIERS: Table<(&str, &str), (u64, Dossier)> = Table::new("derived/dossiers");

pub fn forget(writer: &Writer, head: &str) -> Result<()> {
    writer.clear(DOSSIERS, (head, "")..=(head, LAST))
}

impl Indexed<'_> {
    /// One for each of `findings`.
    pub fn dossiers(&self, findings: &[&Checked]) -> Result<Vec<Dossier>> {
        let Self { job, checkout, .. } = *self;
        let mut ids: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
        for checked in findings {
            ids.entry(checked.pull()).or_default().push(&checked.finding.id);
        }
        let mut contexts = Vec::new();
        for (&number, ids) in &ids {
            contexts.extend(self.view_of(number)?.context(number, ids)?);
        }

        let (head, stored) = (checkout.head.as_deref().unwrap_or_default(), job.index.read()?);
        let lacking = (!checkout.is_whole).then(|| checkout.fetch_stamp());
        let (mut known, mut missing, mut keys) = (BTreeMap::new(), Vec::new(), Vec::new());
        for context in &contexts {
            let state = fingerprint(&(lacking, context))?;
            for case in context.cases() {
                let id = case.id().to_owned();
                if !ids[&context.pull.number].contains(&id.as_str()) {
                    continue;
                }
                if let Some((_, dossier)) =
                    stored.get(DOSSIERS, (head, &id))?.filter(|it| it.0 == state)
                {
                    known.insert(id, dossier);
                } else {
                    missing.push(case);
                    keys.push((id, state));
                }
            }
        }
        if !missing.is_empty() {
            let advance = |done| job.advance(Stage::Validate, done, Some(missing.len()));
            let compiled = validate::compile(&job.index, checkout, &missing, advance)?;
            let rows: Vec<_> =
                keys.into_iter().zip(compiled).map(|((id, state), it)| (id, (state, it))).collect();
            job.index.keep(rows.len(), |writer| {
                rows.iter().try_for_each(|(id, row)| writer.put(DOSSIERS, (head, id), row))
            })?;
            known.extend(rows.into_iter().map(|(id, (_, dossier))| (id, dossier)));
        }
        Ok(findings
            .iter()
            .map(|it| known.get(&it.finding.id).cloned().unwrap_or_default())
            .collect())
    }
}
