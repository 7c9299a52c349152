//! A person's decisions and edits.

use std::iter::once;

use docket_core::findings::{Action, Project};
use docket_core::job::Job;
use docket_proto::{DecideParams, Decided, EditParams, Error, ErrorCode, Result};

use super::Findings;

impl Findings {
    /// One wrong id among several loses none of the others.
    pub fn decide(&self, job: &Job, params: &DecideParams) -> Result<Decided> {
        let project = self.project(job, &params.root, params.repo.as_deref())?;
        let (mut all, mut errors) = (None::<Decided>, Vec::new());
        for id in once(&params.id).chain(&params.ids) {
            match (self.act(&project, id, Action::Decide(params)), &mut all) {
                (Err(error), _) if error.ends_the_request() => {
                    return Err(error);
                }
                (Err(error), _) => errors.push(error),
                (Ok(decided), None) => all = Some(decided),
                (Ok(decided), Some(all))
                    if all.findings.iter().any(|it| it.id == decided.finding.id) => {}
                (Ok(decided), Some(all)) => {
                    all.findings.push(decided.finding);
                    all.files.extend(decided.files);
                    let new = decided.warnings.into_iter().filter(|it| !all.warnings.contains(it));
                    all.warnings.append(&mut new.collect());
                }
            }
        }
        let Some(mut all) = all else { return Err(errors.swap_remove(0)) };
        all.errors = errors;
        Ok(all)
    }

    pub fn edit(&self, job: &Job, params: &EditParams) -> Result<Decided> {
        let project = self.project(job, &params.root, params.repo.as_deref())?;
        self.act(&project, &params.id, Action::Edit(params))
    }

    fn act(&self, project: &Project<'_>, id: &str, action: Action<'_>) -> Result<Decided> {
        for source in self.usable_in(project).filter(|source| source.is_id(id)) {
            if let Some(mut decided) = source.act(project, id, action)? {
                decided.findings = vec![decided.finding.clone()];
                decided.warnings.splice(..0, project.job.index.take_notices());
                return Ok(decided);
            }
        }
        let (source, detail) = self.find(project, id)?;
        Err(match detail.finding.record {
            Some(record) => {
                let message = format!("the status of {id} is kept in {}", record.file);
                Error::new(ErrorCode::Usage, message, source.how_to_close())
            }
            None => {
                let hint = "`docket confirm` makes a finding of it again.";
                Error::new(ErrorCode::UnknownFinding, format!("{id} is no longer listed"), hint)
            }
        })
    }
}
