//! `docket audit --all-repos`: the audits of all known repositories, as one.

use docket_proto::{Audit, Counts, Coverage, Error, ErrorCode, Home, Priority, Result};

use super::{Args, ask};
use crate::commands::{Context, repos};
use crate::report::{Format, Part, Report};
use crate::terminal::table::{self, Fit};
use crate::terminal::{self, ALARM, BOLD, PLAIN, Screen};

pub fn audit(context: &Context, args: &Args, format: Format) -> Result<Report> {
    if format == Format::Sarif {
        let hint = "Audit each in its own clone, or choose another format.";
        return Err(Error::new(ErrorCode::Usage, "a SARIF log is of one repository", hint));
    }
    let (mut audits, mut parts, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for (known, outcome) in
        repos::in_each(context, |there, known| ask(there, args, known.repo.clone(), format))?
    {
        let mut part =
            Part { name: known.name.clone(), root: known.root.clone(), ..Part::default() };
        match outcome {
            Ok(audit) => {
                warnings.extend(repos::labelled(&known, &audit.warnings));
                part.high = audit
                    .findings
                    .iter()
                    .filter(|it| it.is_owed() && it.priority == Priority::High)
                    .count();
                (part.complete, part.counts, part.commit) =
                    (audit.complete, audit.counts.clone(), audit.commit.clone());
                part.coverage = Some(audit.coverage.clone());
                audits.push(audit);
            }
            Err(error) => {
                warnings.push(repos::left_out(&known, &error));
                part.error = Some(error);
            }
        }
        parts.push(part);
    }
    let Some(mut all) = audits.into_iter().reduce(join) else {
        terminal::warn(&warnings);
        return Err(Error::new(
            ErrorCode::Unreachable,
            "no repository could be audited",
            "Mend what the warnings name.",
        ));
    };
    sort(&mut all);
    (all.complete, all.warnings) = (parts.iter().all(|it| it.complete), warnings);
    let mut coverage = Coverage::default();
    for own in parts.iter().filter_map(|it| it.coverage.as_ref()) {
        coverage.merged_pulls += own.merged_pulls;
        coverage.unread_pulls += own.unread_pulls;
    }
    (all.coverage, all.commit) = (coverage, None);
    all.output_folder = Home::from_environment()?.root().join("reports");
    Ok(Report { repositories: parts, ..Report::of(all) })
}

fn join(mut all: Audit, other: Audit) -> Audit {
    let (
        sum,
        Counts {
            prs_scanned,
            threads_examined,
            threads_skipped,
            valid,
            resolved,
            stale,
            guessed,
            ..
        },
    ) = (&mut all.counts, other.counts);
    sum.prs_scanned += prs_scanned;
    sum.threads_examined += threads_examined;
    sum.threads_skipped += threads_skipped;
    sum.valid += valid;
    sum.resolved += resolved;
    sum.stale += stale;
    sum.guessed += guessed;
    all.window.since = all.window.since.min(other.window.since);
    all.window.last_audit = all.window.last_audit.min(other.window.last_audit);
    all.findings.extend(other.findings);
    all.details.extend(other.details);
    all.leads.extend(other.leads);
    all.silenced.extend(other.silenced);
    all.unanswered.extend(other.unanswered);
    all
}

/// Into report order, each finding with its details and leads, if there are any.
fn sort(audit: &mut Audit) {
    fn by<T>(items: &mut Vec<T>, keys: &[impl Ord]) {
        let mut keyed: Vec<_> = keys.iter().zip(items.drain(..)).collect();
        keyed.sort_by_key(|it| it.0);
        items.extend(keyed.into_iter().map(|it| it.1));
    }
    let ranks: Vec<_> = audit.findings.iter().map(|it| it.rank()).collect();
    by(&mut audit.findings, &ranks);
    by(&mut audit.details, &ranks);
    by(&mut audit.leads, &ranks);
}

pub fn roll_up(screen: &mut Screen, parts: &[Part]) {
    if parts.is_empty() {
        return;
    }
    let rows = parts.iter().map(|part| {
        let figures = part.figures().map(|it| (PLAIN, it));
        [(BOLD, part.name.clone())]
            .into_iter()
            .chain(figures)
            .chain([(ALARM, part.flaw().into())])
            .collect()
    });
    let columns =
        ["REPOSITORY", "VALID", "HIGH", "RESOLVED", "STALE", ""].map(|name| (name, Fit::Whole));
    table::add(screen, &columns, &rows.collect::<Vec<_>>(), terminal::width());
    screen.end_line();
}
