//! One finding, by its id.

use docket_core::findings::{FindingSource, Project};
use docket_core::job::Job;
use docket_proto::{Error, ErrorCode, FindingDetail, Result, ShowParams};

use super::Findings;

/// How many of the findings that share a name an error lists.
const NAMESAKES_SHOWN: usize = 5;

type Found<'a> = (&'a dyn FindingSource, FindingDetail);

impl Findings {
    pub fn show(&self, job: &Job, params: &ShowParams) -> Result<FindingDetail> {
        let project = self.project(job, &params.root, params.repo.as_deref())?;
        let (_, mut detail) = self.find(&project, &params.id)?;
        detail.warnings.splice(..0, job.index.take_notices());
        Ok(detail)
    }

    /// By id, which reads only the source that gives such ids; failing that, by what a finding is
    /// called in its own file, if no other is called that.
    pub(super) fn find(&self, project: &Project<'_>, spelling: &str) -> Result<Found<'_>> {
        let (owners, others): (Vec<_>, Vec<_>) =
            self.usable_in(project).partition(|source| source.is_id(spelling));
        let mut found = match ask(&owners, project, spelling) {
            Ok(found) if found.is_empty() => ask(&others, project, spelling)?,
            // A label such as `C1` may only look like an id of the source that failed.
            Err(error) if !error.ends_the_request() => {
                Some(ask(&others, project, spelling)?).filter(|it| !it.is_empty()).ok_or(error)?
            }
            outcome => outcome?,
        };
        if found.is_empty() {
            found = in_nested_projects(owners, project, spelling)?;
        }
        match found.len() {
            0 => Err(self.unknown(project, spelling)?),
            1 => Ok(found.remove(0)),
            several => {
                let ids: Vec<_> =
                    found.iter().take(NAMESAKES_SHOWN).map(|(_, it)| &*it.finding.id).collect();
                let hint = match &ids[..] {
                    [first, second, ..] if first == second => {
                        "They are in different projects: name one with `-C DIR`.".into()
                    }
                    _ => format!("Give a whole id: {}", ids.join(", ")),
                };
                let message = format!("{several} findings are called {spelling}");
                Err(Error::new(ErrorCode::UnknownFinding, message, hint))
            }
        }
    }

    fn unknown(&self, project: &Project<'_>, spelling: &str) -> Result<Error> {
        let mut hints = self.usable_in(project).map(|source| source.hint_for_unknown_id(project));
        let hint = hints.find_map(Result::transpose).transpose()?;
        let message = format!("no finding has the id {spelling}");
        let hint = hint.unwrap_or("`docket list --all` shows the ids.");
        Ok(Error::new(ErrorCode::UnknownFinding, message, hint))
    }
}

fn ask<'a>(
    sources: &[&'a dyn FindingSource],
    project: &Project<'_>,
    spelling: &str,
) -> Result<Vec<Found<'a>>> {
    let mut found = Vec::new();
    for &source in sources {
        found.extend(source.find(project, spelling)?.into_iter().map(|detail| (source, detail)));
    }
    Ok(found)
}

/// The pre-push hook names findings of the clone's other projects, so their ids must answer too.
fn in_nested_projects<'a>(
    mut sources: Vec<&'a dyn FindingSource>,
    project: &Project<'_>,
    id: &str,
) -> Result<Vec<Found<'a>>> {
    sources.retain(|source| !source.needs_clone());
    let Some(checkout) = project.checkout().ok().filter(|_| !sources.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    for other in project.others_holding(checkout.tracked_files()?.iter().map(String::as_str)) {
        found.extend(ask(&sources, &other, id)?);
    }
    Ok(found)
}
