//! The gate commands' answers, for people.

use std::collections::HashSet;

use anstyle::Style;
use docket_proto::gates::{
    Explanation, GateDecided, GateStatus, Loaded, Recorded, RunFinding, RunList, RunOverview,
    Verified,
};
use docket_proto::{Result, counted};

use crate::terminal::{self, ALARM, BOLD, CAUTION, DIM, GOOD, PLACE, PLAIN, Screen};
use crate::wording;

/// Standard output holds the summary or nothing, as it goes straight into a prompt.
pub fn loaded(answer: &Loaded) -> Result<()> {
    let Some(summary) = &answer.summary else {
        verdict(GateStatus::Blocked, "The run was not loaded.", &answer.explanations).print_aside();
        return Ok(());
    };
    let mut screen = Screen::default();
    for line in summary.lines() {
        screen.line(if line.starts_with('#') { BOLD } else { PLAIN }, line);
    }
    screen.print()?;
    warn(&answer.explanations);
    Ok(())
}

pub fn recorded(answer: &Recorded) -> Result<()> {
    let is_warning = |it: &Explanation| answer.warnings.iter().any(|code| code.label() == it.code);
    let (warnings, causes): (Vec<_>, Vec<_>) =
        answer.explanations.iter().cloned().partition(is_warning);
    let (Some(run), Some(gate), Some(round), Some(file)) =
        (&answer.run_id, &answer.gate, answer.round, &answer.context_file_path)
    else {
        return verdict(answer.status, "Nothing was recorded.", &causes).print();
    };
    let mut screen = verdict(answer.status, &format!("{run}, {gate}, round {round}"), &causes);
    let groups = [
        ("new", &answer.new_findings),
        ("reopened", &answer.reopened_findings),
        ("open", &answer.carry_forward_findings),
        ("resolved", &answer.resolved_findings),
    ];
    let reported: HashSet<_> = answer.report_ids.iter().collect();
    for (change, ids) in groups {
        let ids: HashSet<_> = ids.iter().collect();
        for finding in answer.findings.iter().filter(|it| ids.contains(&it.finding_id)) {
            add_finding(&mut screen, change, finding);
            if let Some(title) =
                rewording(finding).filter(|_| reported.contains(&finding.finding_id))
            {
                screen.line(DIM, format!("{:11}also reported as: {title}", ""));
            }
            if change != "resolved" && !finding.similar_to.is_empty() {
                screen.line(DIM, format!("{:11}similar to {}", "", finding.similar_to.join(", ")));
            }
        }
    }
    if answer.handoff_required {
        let advice = "approve_resume, change_scope or abort, with `docket gate decide`.";
        screen.add(CAUTION, "A person must decide: ").line(PLAIN, advice);
    }
    screen.line(DIM, kept_in(file, answer.review_context_updated)).print()?;
    warn(&warnings);
    Ok(())
}

pub fn verified(answer: &Verified) -> Result<()> {
    let heading = match &answer.context_file_path {
        Some(file) if answer.verified => format!("The result matches {file}."),
        _ => "The result cannot be trusted.".into(),
    };
    verdict(answer.status, &heading, &answer.explanations).print()
}

pub fn decided(answer: &GateDecided) -> Result<()> {
    let (None, Some(run), Some(gate), Some(decision), Some(file)) =
        (answer.status, &answer.run_id, &answer.gate, answer.decision, &answer.context_file_path)
    else {
        return verdict(GateStatus::Blocked, "Nothing was recorded.", &answer.explanations).print();
    };
    let effect = match answer.next_round {
        Some(round) => format!("Its next review is round {round}."),
        None => "The run is aborted, and takes no more reviews.".into(),
    };
    let mut screen = Screen::default();
    screen.add(BOLD, decision).line(PLAIN, format!("  {run}, {gate}. {effect}"));
    screen.line(DIM, kept_in(file, answer.review_context_updated)).print()?;
    if !answer.gate_known {
        terminal::warn(&[format!("{run} has no review at {gate}. Check the spelling of both.")]);
    }
    Ok(())
}

pub fn runs(list: &RunList) -> Result<()> {
    if list.runs.is_empty() && list.warnings.is_empty() {
        terminal::note("This project has no runs. `docket gate record` starts one.");
    }
    let gate = |run: &RunOverview| run.gate.clone().unwrap_or_else(|| "-".into());
    let widest = |cell: &dyn Fn(&RunOverview) -> usize| {
        list.runs.iter().map(cell).max().unwrap_or(0).min(128)
    };
    let (ids, gates) = (widest(&|run| run.run_id.len()), widest(&|run| gate(run).chars().count()));
    let mut screen = Screen::default();
    for run in &list.runs {
        let (style, standing) = match (run.status, run.decision) {
            _ if run.aborted => (DIM, "aborted"),
            (Some(status), _) => (style_of(status), status.label()),
            (None, decision) => (PLAIN, decision.map_or("-", |decision| decision.label())),
        };
        let RunOverview { unresolved, blocking, resolved, .. } = run;
        screen
            .add(BOLD, format!("{:ids$}  ", run.run_id))
            .add(PLAIN, format!("{:gates$}  ", gate(run)));
        screen.add(style, format!("{standing:15}  "));
        screen.add(
            PLAIN,
            format!("{unresolved} unresolved ({blocking} blocking), {resolved} resolved"),
        );
        let date = run.recorded_at.map(|time| format!("  {}", wording::date(time)));
        screen.line(DIM, date.unwrap_or_default());
    }
    screen.print()?;
    if !list.warnings.is_empty() {
        terminal::note(&format!("{} could be read.", counted(list.runs.len(), "run")));
    }
    Ok(())
}

fn verdict(status: GateStatus, heading: &str, causes: &[Explanation]) -> Screen {
    let mut screen = Screen::default();
    screen.add(style_of(status), status).line(PLAIN, format!("  {heading}"));
    for cause in causes {
        screen.add(BOLD, format!("{}: ", cause.code)).line(PLAIN, &cause.message);
    }
    screen
}

fn add_finding(screen: &mut Screen, change: &str, finding: &RunFinding) {
    let RunFinding { finding_id, severity, blocking, .. } = finding;
    let style = if *blocking && change != "resolved" { ALARM } else { PLAIN };
    screen
        .add(DIM, format!("  {change:9}"))
        .add(BOLD, finding_id)
        .add(style, format!(" [{severity}] "));
    if let Some(artifact) = &finding.artifact {
        let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
        screen.add(PLACE, format!("{artifact}{line} "));
    }
    screen.line(PLAIN, finding.title.as_deref().unwrap_or("(no title)"));
}

/// Shown so that two problems that were taken for one do not go unnoticed.
fn rewording(finding: &RunFinding) -> Option<&str> {
    let latest = finding.sightings.last()?.0["title"].as_str();
    latest.filter(|&title| Some(title) != finding.title.as_deref())
}

fn kept_in(file: &str, is_new: bool) -> String {
    format!("{} in {file}.", if is_new { "Recorded" } else { "Already recorded" })
}

fn style_of(status: GateStatus) -> Style {
    match status {
        GateStatus::Pass => GOOD,
        GateStatus::RequestChanges => CAUTION,
        _ => ALARM,
    }
}

fn warn(explanations: &[Explanation]) {
    terminal::warn(&explanations.iter().map(|it| it.message.clone()).collect::<Vec<_>>());
}
