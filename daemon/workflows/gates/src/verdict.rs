//! Whether a review counts, and whether the work passes.

use docket_proto::gates::{Explanation, Reason};

use super::refusal::{Refusal, explain, some_of};
use super::run::Run;
use super::submission::Submission;
use super::update::Update;
use super::vocabulary::{CODE_GATE, PLAN_GATE, Stance, short_name};
use super::yaml::Map;

pub const ROUND_LIMIT: u32 = 2;

/// Every reason why the review does not count, in the order in which results list them.
pub fn obstacles(
    is_aborted: bool,
    submission: &Submission,
    update: &Update,
    round: u32,
) -> Vec<Refusal> {
    let Submission { runtime_seconds, max_runtime_seconds, .. } = *submission;
    let when = |holds: bool, message: &str| holds.then(|| message.to_owned());
    let about = |names: Option<String>, problem: &str, step: &str| {
        names.map(|names| format!("{problem}: {names}. {step}"))
    };
    let ask_a_person = "A person must decide how to go on, with `docket gate decide`.";
    let mut absent = missing_reviewers(submission);
    for name in with_stance(submission, Stance::NotRun) {
        if !absent.iter().any(|other| short_name(other) == short_name(name)) {
            absent.push(name.into());
        }
    }

    let all = [
        (Reason::RunAborted, when(is_aborted, "The run was aborted. Start one with another id.")),
        (
            Reason::ReconciliationLimit,
            when(
                submission.reconciliation_attempts.is_some_and(|attempts| attempts > 1.0),
                &format!("The reviewers were reconciled more than once. {ask_a_person}"),
            ),
        ),
        (
            Reason::RoundLimit,
            when(
                round > ROUND_LIMIT,
                &format!("The gate has had its {ROUND_LIMIT} rounds. {ask_a_person}"),
            ),
        ),
        (
            Reason::RuntimeLimit,
            when(
                runtime_seconds.zip(max_runtime_seconds).is_some_and(|(taken, most)| taken > most),
                &format!(
                    "The review took longer than `max_review_runtime_seconds`. {ask_a_person}"
                ),
            ),
        ),
        (
            Reason::ReviewerNotRun,
            about(some_of(absent), "Did not run", "Run each, and submit again."),
        ),
        (
            Reason::ReviewerBlocked,
            about(
                some_of(
                    with_stance(submission, Stance::Blocked)
                        .chain(names(&submission.checks.blocked)),
                ),
                "Could not review",
                "Clear the way, and submit again.",
            ),
        ),
        (
            Reason::MissingInvocationEvidence,
            about(
                some_of(without_evidence(submission)),
                "No complete item in `invocation_evidence`",
                "Give each `skill`, `invoked_at`, `artifact_ref` and `output_digest`.",
            ),
        ),
        (
            Reason::InvalidDispatchMode,
            about(
                some_of(badly_dispatched(submission)),
                "`dispatch_mode` is not `fresh_context`",
                "Run each in a fresh context, and say so.",
            ),
        ),
        (
            Reason::IncompleteReview,
            when(
                !submission.is_complete,
                "`completeness_check` is absent, empty or not all true. Finish the review, and say so there.",
            ),
        ),
        (
            Reason::UnknownFinding,
            about(
                some_of(&update.unknown),
                "The run has no such finding",
                "`docket gate load` shows the ids.",
            ),
        ),
        (
            Reason::IdentityConflict,
            about(
                some_of(&update.misnamed),
                "Named by a report with another artifact and no word in common",
                "Correct or drop that `finding_id`.",
            ),
        ),
        (
            Reason::IdentityConflict,
            about(some_of(&update.listed_twice), "Given two statuses", "Give each one."),
        ),
        (
            Reason::IdentityConflict,
            about(
                some_of(&update.folded_in_a_circle),
                "`same_as` names a finding that is itself folded",
                "Name the one that is to stay.",
            ),
        ),
        (
            Reason::MissingDisposition,
            about(
                some_of(&update.unmentioned),
                "Blocking, and not mentioned",
                "List each in `prior_findings` as resolved or open.",
            ),
        ),
    ];
    all.into_iter().filter_map(|(reason, message)| Some(Refusal::new(reason, message?))).collect()
}

/// Why a review that counts does not pass the work. `run` is as the review leaves it.
pub fn objections(run: &Run, submission: &Submission) -> Vec<Explanation> {
    let mode = submission.execution_mode.as_deref().or(run.setting("execution_mode"));
    let is_lite = mode.is_some_and(|mode| mode.eq_ignore_ascii_case("lite"));
    let checks = &submission.checks;
    let failed = names(&checks.failed).chain(names(&checks.skipped).filter(|_| !is_lite));
    let all = [
        ("blocking_findings", "Blocking and unresolved", some_of(run.ids_where(|it| it.blocks()))),
        (
            "changes_requested",
            "Changes were requested by",
            some_of(
                with_stance(submission, Stance::RequestChanges).chain(names(&checks.objecting)),
            ),
        ),
        ("check_failed", "Failed checks", some_of(failed)),
    ];
    let explained = |(code, what, names): (_, _, Option<_>)| {
        Some(explain(code, format!("{what}: {}.", names?)))
    };
    all.into_iter().filter_map(explained).collect()
}

/// The required reviewers that did not run.
pub fn missing_reviewers(submission: &Submission) -> Vec<String> {
    let ran = || submission.reviewers.iter().filter(|it| it.stance != Stance::NotRun);
    let is_missing = |name: &&String| !ran().any(|it| short_name(&it.name) == short_name(name));
    submission.required_reviewers.iter().filter(is_missing).cloned().collect()
}

fn with_stance(submission: &Submission, stance: Stance) -> impl Iterator<Item = &str> {
    submission.reviewers.iter().filter(move |it| it.stance == stance).map(|it| &*it.name)
}

fn without_evidence(submission: &Submission) -> impl Iterator<Item = &str> {
    let vouches = |item: &Map, name: &str| {
        item.text("skill").map(short_name) == Some(short_name(name))
            && ["invoked_at", "artifact_ref", "output_digest"].iter().all(|key| item.is_stated(key))
    };
    let names = submission.reviewers.iter().map(|it| &*it.name);
    names.filter(move |name| !submission.evidence.iter().any(|item| vouches(item, name)))
}

fn names(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().map(String::as_str)
}

fn badly_dispatched(submission: &Submission) -> impl Iterator<Item = &str> {
    let must_say = [PLAN_GATE, CODE_GATE].contains(&&*submission.gate);
    let is_bad = move |item: &&Map| {
        item.get("dispatch_mode").map_or(must_say, |mode| mode.text() != Some("fresh_context"))
    };
    submission.evidence.iter().filter(is_bad).map(|item| item.text("skill").unwrap_or("(no name)"))
}
