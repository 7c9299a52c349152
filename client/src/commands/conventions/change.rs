//! `docket conventions add`, `merge`, `retire`, `unreject`, `deliver` and `reset`

use docket_proto::conventions::{
    AddRuleParams, DeliverParams, MergeParams, ResetParams, RetireParams, Revised, UnrejectParams,
};
use docket_proto::{Error, ErrorCode, Result, counted, project_root};

use super::{Context, show, warn_of_contradictions};
use crate::terminal::{self, PLAIN, Screen};
use crate::{Status, connection};

pub fn add(context: &Context, text: String, anti_pattern: bool) -> Result<Status> {
    let params = AddRuleParams::builder().root(context.folder.clone()).text(text);
    let rule = connection::call(params.anti_pattern(anti_pattern).build())?;
    warn_of_contradictions(context);
    show(context, &rule, |screen| {
        let word = if rule.is_new { "Added" } else { "Already known, and now active" };
        screen.line(PLAIN, format!("{word}: {}", rule.text));
        screen.line(
            PLAIN,
            "It reaches agents at the next session start, or with `docket conventions deliver`.",
        );
    })
}

pub fn retire(context: &Context, text: String) -> Result<Status> {
    let revised =
        connection::call(RetireParams::builder().root(context.folder.clone()).text(text).build())?;
    terminal::warn(&revised.warnings);
    show(context, &revised, |screen| {
        revised
            .changes
            .iter()
            .for_each(|it| _ = screen.line(PLAIN, format!("Retired: {}", it.text)));
        screen.line(PLAIN, "Agents no longer get it. `docket conventions add` brings it back.");
    })
}

pub fn merge(context: &Context, text: String, others: Vec<String>) -> Result<Status> {
    let revised = connection::call(
        MergeParams::builder().root(context.folder.clone()).text(text).others(others).build(),
    )?;
    show(context, &revised, |screen| describe_merge(screen, &revised))
}

pub fn describe_merge(screen: &mut Screen, Revised { changes, .. }: &Revised) {
    let (merged, promoted): (Vec<_>, Vec<_>) = changes.iter().partition(|it| it.action == "merged");
    if let Some(first) = merged.first() {
        screen.line(
            PLAIN,
            format!("Merged {} into: {}", counted(merged.len(), "candidate"), first.text),
        );
    }
    if !promoted.is_empty() {
        screen.line(PLAIN, "It is now ready for review.");
    }
}

pub fn unreject(context: &Context, text: String) -> Result<Status> {
    let params = UnrejectParams::builder().root(context.folder.clone()).text(text);
    let change = connection::call(params.build())?;
    show(context, &change, |screen| {
        screen.line(PLAIN, format!("No longer rejected: {}", change.text));
    })
}

pub fn deliver(context: &Context) -> Result<Status> {
    let delivery = connection::call(DeliverParams::builder().root(context.folder.clone()).build())?;
    terminal::warn(&delivery.warnings);
    warn_of_contradictions(context);
    show(context, &delivery, |screen| {
        let (in_block, scoped) = (counted(delivery.in_block, "convention"), delivery.path_scoped);
        let counts = format!(
            "{in_block} in the block, {scoped} path-scoped, {} overflow",
            delivery.overflow
        );
        match &delivery.changed[..] {
            [] => screen.line(PLAIN, format!("{counts}. No file changed.")),
            files => screen.line(PLAIN, format!("{counts}. Changed {}.", files.join(", "))),
        };
    })?;
    Ok(if delivery.warnings.is_empty() { Status::Done } else { Status::CouldNotRun })
}

pub fn reset(context: &Context, yes: bool) -> Result<Status> {
    let root = project_root(&context.folder)?;
    if !yes {
        terminal::note(&format!(
            "This deletes .auto-context in {}, with every convention, candidate and decision, \
             and what was written from them.",
            root.display()
        ));
        let answer = terminal::ask(if terminal::can_ask() { "Go on? [y/N] " } else { "" });
        if !answer.is_some_and(|it| ["y", "yes"].contains(&&*it.to_lowercase())) {
            let hint = "To go on, answer yes or give --yes.";
            return Err(Error::new(ErrorCode::Usage, "nothing was deleted", hint));
        }
    }
    let reset = connection::call(ResetParams::builder().root(root).build())?;
    terminal::warn(&reset.warnings);
    show(context, &reset, |screen| {
        reset.removed.iter().for_each(|path| _ = screen.line(PLAIN, format!("Deleted {path}")));
        for path in &reset.edited {
            screen.line(PLAIN, format!("Removed the block from {path}"));
        }
        if reset.removed.is_empty() && reset.edited.is_empty() {
            screen.line(PLAIN, "There was nothing to delete.");
        }
    })
}
