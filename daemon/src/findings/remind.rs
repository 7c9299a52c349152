//! Tells an agent's session of each owed finding once, when it comes to the file.

use std::collections::BTreeSet;

use docket_core::index::{LAST, Read, Table};
use docket_core::job::Job;
use docket_proto::{FindingList, ListParams, RemindParams, Result};

use super::Findings;

/// By session: the second at which it was last told something, and the ids.
const TOLD: Table<&str, (i64, BTreeSet<String>)> = Table::new("derived/told");
const SECONDS_REMEMBERED: i64 = 30 * 24 * 60 * 60;

impl Findings {
    pub fn remind(&self, job: &Job, params: &RemindParams) -> Result<FindingList> {
        let session = &*params.session_id;
        let (_, told) = job.index.read()?.get(TOLD, session)?.unwrap_or_default();
        let untold = |working_lines| {
            let question =
                ListParams::builder().root(params.root.clone()).paths(vec![params.path.clone()]);
            let question = question.working_lines(working_lines).no_wait(true).build();
            let mut list = self.list_by_checkout(job, &question)?;
            list.findings.retain(|it| !it.pending && !told.contains(&it.id));
            Result::<_>::Ok(list)
        };
        // Working lines cost a git process, and most edits bring nothing new.
        let mut list = match untold(false)? {
            list if list.findings.is_empty() => return Ok(list),
            _ => untold(true)?,
        };
        let now = job.now()?.as_second();
        job.index.cache(|writer| {
            // An agent may run several tools at once.
            let (_, mut told) = writer.get(TOLD, session)?.unwrap_or_default();
            list.findings.retain(|it| told.insert(it.id.clone()));
            for (old, then) in
                writer.scan(TOLD, ""..=LAST, |id, (then, _)| (id.to_owned(), then))?
            {
                if now - then > SECONDS_REMEMBERED {
                    writer.remove(TOLD, &old)?;
                }
            }
            writer.put(TOLD, session, &(now, told))
        })?;
        Ok(list)
    }
}
