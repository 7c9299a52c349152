//! Tells what was written to GitHub, or would be.

use docket_proto::{Target, Write, WriteStatus};

use crate::terminal::table::{self, Fit};
use crate::terminal::{self, BOLD, DIM, PLAIN, Screen};

pub fn has_failure(writes: &[Write]) -> bool {
    writes.iter().any(|write| write.status == WriteStatus::Failed)
}

/// A line for a write that was made or failed, and for an issue that was not needed.
pub fn log(write: &Write) {
    let (subject, reason) = (subject(write), write.reason.as_deref().unwrap_or_default());
    let verb = if write.replaces.is_some() { "Edited" } else { "Posted" };
    match (write.status, &write.target) {
        (WriteStatus::Written, Target::Marker { .. }) => {
            terminal::note(&format!("[AUDIT] {verb} {subject}: {}", write.body))
        }
        (WriteStatus::Written, Target::Issue { title }) => {
            let (number, ids) = (write.issue.unwrap_or_default(), ids(write).join(", "));
            terminal::note(&format!("[AUDIT] Filed issue #{number} for {ids}: {title}"));
            terminal::warn(write.reason.as_slice());
        }
        (WriteStatus::Written, _) => terminal::note(&format!("{verb} the {subject}.")),
        (WriteStatus::Skipped, Target::Issue { .. }) => {
            terminal::note(&format!("Skipped the {subject}. {reason}"))
        }
        (WriteStatus::Failed, _) => {
            terminal::warn(&[format!("Did not write the {subject}. {reason}")])
        }
        _ => {}
    }
}

pub fn summarise(writes: &[Write]) {
    let count = |status| writes.iter().filter(|write| write.status == status).count();
    let (sent, planned) = (count(WriteStatus::Written), count(WriteStatus::Planned));
    let first =
        if planned > 0 { format!("{planned} would be sent") } else { format!("{sent} sent") };
    let (skipped, failed) = (count(WriteStatus::Skipped), count(WriteStatus::Failed));
    terminal::note(&format!(
        "Writes to GitHub: {first}, {skipped} there already, {failed} failed."
    ));
}

pub fn planned(writes: &[Write]) -> impl Iterator<Item = &Write> {
    writes.iter().filter(|write| write.status == WriteStatus::Planned)
}

/// Exactly what a dry run would have sent.
pub fn show_planned(screen: &mut Screen, writes: &[Write]) {
    for write in planned(writes) {
        let subject = subject(write);
        screen.line(
            BOLD,
            match &write.target {
                Target::Issue { title } => format!("Would file an {subject}: {title}"),
                _ if write.replaces.is_some() => format!("Would edit the {subject}:"),
                _ => format!("Would post a {subject}:"),
            },
        );
        extras(write).iter().for_each(|extras| _ = screen.line(DIM, format!("  {extras}")));
        for line in write.body.lines() {
            screen.add(DIM, "  │ ").line(PLAIN, line);
        }
    }
}

/// The same on a line each.
pub fn outline_planned(screen: &mut Screen, writes: &[Write], width: Option<usize>) {
    let rows = planned(writes).map(|write| {
        let (kind, text) = match &write.target {
            Target::Issue { title } => ("issue", title),
            _ if write.replaces.is_some() => ("edit", &write.body),
            _ => ("reply", &write.body),
        };
        let more =
            if write.also.is_empty() { String::new() } else { format!(" +{}", write.also.len()) };
        let pull = match write.target {
            Target::Marker { pr, .. } => Some(format!("on #{pr}")),
            _ => None,
        };
        let with = extras(write).or(pull).unwrap_or_default();
        vec![
            (BOLD, kind.into()),
            (DIM, format!("{}{more}", write.finding)),
            (PLAIN, text.clone()),
            (DIM, with),
        ]
    });
    let columns =
        [("WRITE", Fit::Whole), ("FOR", Fit::Whole), ("TEXT", Fit::Cut(30)), ("", Fit::Cut(25))];
    table::add(screen, &columns, &rows.collect::<Vec<_>>(), width);
}

pub fn ids(write: &Write) -> Vec<String> {
    [&write.finding].into_iter().chain(&write.also).cloned().collect()
}

fn extras(write: &Write) -> Option<String> {
    let labels = write.labels.iter().map(|label| format!("[{label}]"));
    let all: Vec<_> =
        labels.chain(write.assignee.iter().map(|login| format!("for {login}"))).collect();
    (!all.is_empty()).then(|| all.join(" "))
}

fn subject(write: &Write) -> String {
    match write.target {
        Target::Marker { pr, comment_id } => format!("marker on PR #{pr} thread {comment_id}"),
        Target::Comment { pr } => format!("comment on PR #{pr}"),
        _ => format!("issue for {}", ids(write).join(", ")),
    }
}
