//! The dossiers of findings, compiled when they are first asked for and kept until HEAD moves.

use std::collections::BTreeMap;

use docket_core::index::{Read, Table, fingerprint};
use docket_proto::{Result, Stage};

use crate::finding::Checked;
use crate::indexed::Indexed;
use crate::validate::{self, Dossier};

/// By the working tree's root and the finding's id, with a fingerprint of what it was made from.
const DOSSIERS: Table<(&str, &str), (u64, Dossier)> = Table::new("derived/dossiers");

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

        let (root, stored) = (checkout.root.to_string_lossy(), job.index.read()?);
        let (mut known, mut missing, mut keys) = (BTreeMap::new(), Vec::new(), Vec::new());
        for context in &contexts {
            let state = fingerprint(&(&checkout.head, checkout.fetch_stamp(), context))?;
            for case in context.cases() {
                let id = case.id().to_owned();
                if !ids[&context.pull.number].contains(&id.as_str()) {
                    continue;
                }
                if let Some((_, dossier)) =
                    stored.get(DOSSIERS, (&root, &id))?.filter(|it| it.0 == state)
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
            job.index.write(|writer| {
                rows.iter().try_for_each(|(id, row)| writer.put(DOSSIERS, (&root, id), row))
            })?;
            known.extend(rows.into_iter().map(|(id, (_, dossier))| (id, dossier)));
        }
        Ok(findings
            .iter()
            .map(|it| known.get(&it.finding.id).cloned().unwrap_or_default())
            .collect())
    }
}
