//! The open findings on the lines that a push changes.

use docket_core::findings::{Project, Selection};
use docket_core::git::patch::Hunks;
use docket_core::job::Job;
use docket_core::lines::{is_near, map_line};
use docket_proto::{Finding, FindingList, PushParams, Result};
use imara_diff::Hunk;

use super::Findings;

impl Findings {
    pub fn pushed(&self, job: &Job, params: &PushParams) -> Result<FindingList> {
        let project = Project::around(job, &params.root, None)?;
        let checkout = project.checkout()?;
        let mut answer = FindingList::default();
        for (local, remote) in &params.updates {
            let pushed = checkout.pushed_hunks(local, remote)?;
            let list = self.owed_in(
                &project,
                &pushed.keys().cloned().collect::<Vec<_>>(),
                params.no_wait,
            )?;

            // What is pushed need not be HEAD, where the findings have their lines.
            let since_head = match &checkout.head {
                Some(head) if head != local && !list.findings.is_empty() => {
                    checkout.hunks(head, local)?
                }
                _ => Hunks::new(),
            };
            for finding in list.findings {
                let path = finding.path.as_deref().unwrap_or_default();
                let moves = since_head.get(path).map_or(&[][..], Vec::as_slice);
                if pushed.get(path).is_some_and(|hunks| touches(hunks, moves, finding.line))
                    && !answer.findings.contains(&finding)
                {
                    answer.findings.push(finding);
                }
            }
            answer.coverage = list.coverage;
        }
        answer.findings.sort_by_cached_key(Finding::rank);
        (answer.commit, answer.root) = (checkout.head.clone(), Some(checkout.root.clone()));
        Ok(answer)
    }

    /// git runs its hooks at the root, so this asks each project that holds one of `files`.
    fn owed_in(
        &self,
        project: &Project<'_>,
        files: &[String],
        no_wait: bool,
    ) -> Result<FindingList> {
        // A pending finding's line is one of its own pull request, not of HEAD.
        let selection = Selection { paths: Some(files), wanted: &Finding::is_owed, no_wait };
        let others = project.others_holding(files.iter().map(String::as_str));
        let here = self.usable_in(project).map(|source| (project, source));
        let nested = others.iter().flat_map(|other| self.per_project().map(move |it| (other, it)));

        let mut all = FindingList::default();
        for (project, source) in here.chain(nested) {
            let own = source.list(project, &selection)?;
            all.findings.extend(own.findings);
            all.coverage.extend(own.coverage);
        }
        Ok(all)
    }
}

fn touches(pushed: &[Hunk], since_head: &[Hunk], line: Option<u32>) -> bool {
    let Some(line) = line else { return true };
    let line = map_line(since_head, line.saturating_sub(1) as usize)
        .unwrap_or_else(|hunk| hunk.after.start as usize);
    is_near(pushed.iter().map(|hunk| hunk.after.clone()), line)
}
