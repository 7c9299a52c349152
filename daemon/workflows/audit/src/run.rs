//! One audit: collect, bring the findings up to date, and keep those that the period calls for.

use docket_core::git::Checkout;
use docket_core::git::objects::Objects;
use docket_core::job::Job;
use docket_proto::{
    Audit, AuditParams, Counts, Coverage, Error, ErrorCode, Finding, Publish, Result, Window,
    start_of_day,
};
use docket_reviews::collection::Collected;
use docket_reviews::repository;

use super::finding::Checked;
use super::scope::{self, Scope};
use super::second_pass::{self, AuditContext};
use super::view::View;
use super::{collect, detail, export, output, publish, unanswered, warnings};
use crate::config::Config;
use crate::indexed::Indexed;
use crate::validate::Dossier;
use crate::verify::short;

pub fn run(job: &Job, params: &AuditParams) -> Result<Audit> {
    let checkout = job.checkout(&params.root)?;
    let config = Config::load(job, &checkout.root)?;
    let output_folder = output::folder(job, &checkout, &params.root)?;
    let now = job.now()?;
    let since = params.period.start(now);
    let Collected { collection, complete, warnings } =
        collect::for_audit(job, &checkout, params, start_of_day(since))?;

    let mut audit = Audit::builder()
        .complete(complete)
        .warnings([job.index.take_notices(), warnings].concat())
        .counts(Counts::default())
        .window(Window::builder().period(params.period).since(since).until(now).build())
        .coverage(Coverage::default())
        .maybe_commit(checkout.head.clone())
        .output_folder(output_folder)
        .findings(Vec::new())
        .build();
    if let Some(collection) = collection {
        collection.note_clone(&job.index, &checkout.root)?;
        let open = || Indexed::open_one(job, &checkout, &config, collection.id);
        if let Some(options) = params.publish.as_ref().filter(|_| complete) {
            let address = repository::address(job, &checkout, params.repo.as_deref())?;
            let failure = publish::reread(job, &address, &open()?.under(None)?, options)?;
            audit.complete = failure.is_none();
            audit.warnings.extend(failure.map(|failure| format!("The sync failed: {failure}.")));
        }
        let indexed = open()?;
        describe_source(job, &indexed.views[0], &mut audit)?;
        add_findings(&indexed, params, &mut audit)?;
    }
    audit.warnings.extend(
        params.publish.as_ref().and_then(|it| withheld(it, &audit, &checkout)).map(String::from),
    );
    Ok(audit)
}

fn withheld(options: &Publish, audit: &Audit, checkout: &Checkout<'_>) -> Option<&'static str> {
    if !audit.complete {
        return Some(publish::UNREAD);
    }
    let would_settle = options.markers && audit.counts.resolved + audit.counts.stale > 0;
    (would_settle && !checkout.is_on_main_branch()).then_some(publish::OFF_MAIN)
}

/// Says what the threads cover, and exports those that came from GitHub.
fn describe_source(job: &Job, view: &View<'_>, audit: &mut Audit) -> Result<()> {
    audit.coverage = view.collection.coverage();
    audit.warnings.extend(docket_reviews::warnings::of_collection(&view.collection));
    audit.window.last_audit = view.triaged.last_audit(&view.derived)?;
    audit.window.since = audit.window.since.max(audit.window.last_audit.unwrap_or_default());
    if view.collection.snapshots.is_some() {
        return Ok(());
    }
    match export::export(job, view, &audit.output_folder.join("raw")) {
        Err(Error { code: ErrorCode::Io, message, .. }) => {
            audit.warnings.push(format!("Snapshots were not exported: {message}."));
            Ok(())
        }
        outcome => outcome,
    }
}

fn add_findings(indexed: &Indexed<'_>, params: &AuditParams, audit: &mut Audit) -> Result<()> {
    let (job, checkout, view) = (indexed.job, indexed.checkout, &indexed.views[0]);
    let scope = Scope::new(&audit.window, params.new_only);
    let tallies = view.triaged.tallies_since(&view.derived, scope.period_since)?;

    let mut findings: Vec<_> =
        indexed.under(None)?.into_iter().filter_map(|it| scope.admit(it)).collect();
    if let Some(request) = &params.model {
        let context = AuditContext { indexed, view, tallies: &tallies, scope: &scope };
        findings = second_pass::review(&context, request, findings, &mut audit.warnings)?;
    }
    audit.silenced = plain(findings.extract_if(.., |it| it.finding.decision.is_some()));

    if let Some(options) = params.publish.as_ref().filter(|_| audit.complete) {
        let address = repository::address(job, checkout, params.repo.as_deref())?;
        // An audit leaves open pull requests alone.
        let pending: Vec<_> = findings.extract_if(.., |it| it.finding.pending).collect();
        audit.writes = publish::publish(indexed, &address, options, &mut findings)?;
        findings.extend(pending);
        findings.sort_by_cached_key(|it| it.finding.rank());
    }
    if params.with_details {
        add_details(indexed, &findings, audit)?;
    }
    if params.include_unanswered {
        audit.unanswered = unanswered::find(job, checkout, view, &tallies)?;
    }
    audit.warnings.extend(indexed.ledger.warnings());
    audit.warnings.extend(warnings::of_gaps(&findings));
    audit.warnings.extend(warnings::of_closed_tickets(&findings));
    audit.warnings.extend(warnings::of_untrusted_markers(&tallies));
    audit
        .warnings
        .extend(warnings::of_foreign_threads(&short::unread(indexed, scope.period_since)?));
    audit.warnings.extend(warnings::of_unread_findings(&tallies));
    audit.findings = plain(findings);
    audit.counts = scope::count(&tallies, &audit.findings);
    Ok(())
}

/// Possible deferrals are too many to compile a dossier for each.
fn add_details(indexed: &Indexed<'_>, findings: &[Checked], audit: &mut Audit) -> Result<()> {
    let counted: Vec<_> = findings.iter().filter(|it| it.finding.is_counted()).collect();
    let (mut dossiers, mut objects) =
        (indexed.dossiers(&counted)?.into_iter(), Objects::new(indexed.checkout));
    for checked in findings {
        let dossier: Dossier =
            checked.finding.is_counted().then(|| dossiers.next()).flatten().unwrap_or_default();
        audit.details.push(detail::details(indexed, &mut objects, checked, &dossier)?);
        audit.leads.push(dossier.leads);
    }
    Ok(())
}

fn plain(checked: impl IntoIterator<Item = Checked>) -> Vec<Finding> {
    checked.into_iter().map(|checked| checked.finding).collect()
}
