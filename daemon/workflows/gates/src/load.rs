//! `gate.load`

use docket_core::job::LocalJob;
use docket_proto::gates::{GateStatus, GateWarning, LoadParams, Loaded};
use docket_proto::{Filter, FindingList, ListParams, Result, Source, project_root};

use super::refusal::explain;
use super::run::Tracked;
use super::store::{self, RunId};
use super::summary;

/// The list that [`load`] needs, if it is to show the review debt on some files.
pub fn debt_question(params: &LoadParams) -> Option<ListParams> {
    let question = ListParams::builder()
        .root(params.root.clone())
        .paths(params.with_debt.clone())
        .filter(Filter::builder().source(Source::Review).build());
    (!params.with_debt.is_empty()).then(|| question.build())
}

/// `debt` is the answer to [`debt_question`].
pub fn load(
    job: &LocalJob,
    params: &LoadParams,
    debt: Option<Result<FindingList>>,
) -> Result<Loaded> {
    let root = project_root(&params.root)?;
    let mut answer = Loaded::default();
    let run = RunId::new(&params.run_id).and_then(|id| {
        (answer.run_id, answer.context_file_path) = (Some(id.to_string()), Some(id.path()));
        store::load(&root, &id)
    });
    let run = match run {
        Ok(run) => run,
        Err(refusal) => {
            answer.status = Some(GateStatus::Blocked);
            (answer.reasons, answer.explanations) =
                (vec![refusal.reason], vec![refusal.explanation()]);
            return Ok(answer);
        }
    };
    answer.review_context_loaded = true;
    (answer.warnings, answer.explanations) = run.reading_warnings().into_iter().unzip();
    answer.unresolved_findings = run.ids_where(Tracked::is_unresolved);
    answer.blocking = run.ids_where(Tracked::blocks);
    answer.findings = run.records();

    let mut summary = summary::of_run(&run);
    if let Some(debt) = debt {
        let found = known_debt(debt)?;
        summary += &summary::of_debt(&params.with_debt, &found, job.now()?);
        if let Err(cause) = &found {
            let warning = GateWarning::DebtNotChecked;
            answer.warnings.push(warning);
            answer
                .explanations
                .push(explain(warning.label(), format!("Review debt was not checked: {cause}")));
        }
        answer.debt = found.ok();
    }
    answer.summary = Some(summary);
    Ok(answer)
}

/// The inner error says why the debt is unknown. The review can go on without it.
fn known_debt(answer: Result<FindingList>) -> Result<Result<FindingList, String>> {
    Ok(match answer {
        Ok(list) if list.coverage.is_empty() => {
            Err("no pull requests are indexed here. `docket audit all` reads them.".into())
        }
        Ok(list) => Ok(list),
        Err(error) if error.ends_the_request() => {
            return Err(error);
        }
        Err(error) => Err(format!("{}. {}", error.message.trim_end_matches('.'), error.hint)),
    })
}
