//! `conventions.status`

use std::collections::{BTreeMap, HashSet};

use docket_core::job::Job;
use docket_proto::Result;
use docket_proto::conventions::{
    AntiPattern, AntiPatternCount, Candidate, CandidateCounts, Convention, ConventionCounts,
    Pipeline, PipelineParams,
};

use super::instructions;
use super::mirror::IndexedStore;
use super::rules::entry::{ACTIVE, DECAYED, Key, OBSERVATION};
use super::rules::view;
use super::store::{self, FOLDER, journal};

const RECENT_CHANGES: usize = 5;

pub fn status(job: &Job, params: &PipelineParams) -> Result<Pipeline> {
    let store = IndexedStore::of(job, &params.root)?;
    let mut warnings = store.warnings();
    let figures = [&store.session_count, &store.token_budget].map(|it| it.as_ref().err());
    let unread = figures.into_iter().chain([store.rewards.as_ref().err()]).flatten();
    warnings.extend(unread.map(store::warning));
    warnings.extend(lost_approvals(&store));
    warnings.extend(store.contradictions());
    if store.root.join(FOLDER).join(journal::RECORD).exists() {
        warnings.push("A decision is under way, or was interrupted. `docket conventions review` completes it.".into());
    }
    if store.initialized {
        warnings.extend(instructions::problems(job, &store.root).iter().map(store::warning));
    }

    let recent = store.changelog.map(|mut changelog| {
        changelog.changes.split_off(changelog.changes.len().saturating_sub(RECENT_CHANGES))
    });
    Ok(Pipeline::builder()
        .initialized(store.initialized)
        .maybe_session_count(store.session_count.ok())
        .maybe_token_budget(store.token_budget.ok())
        .maybe_conventions(store.conventions.as_deref().ok().map(count_conventions))
        .maybe_candidates(store.candidates.ok().map(count_candidates))
        .maybe_anti_patterns(store.anti_patterns.ok().map(count_anti_patterns))
        .maybe_rewards(store.rewards.ok())
        .maybe_recent_activity(recent.ok())
        .warnings(warnings)
        .build())
}

/// A writer that takes no lock can undo an approval. So can the user, so it is not put back.
fn lost_approvals(store: &IndexedStore) -> Vec<String> {
    let (Ok(conventions), Ok(anti_patterns), Ok(changelog)) =
        (&store.conventions, &store.anti_patterns, &store.changelog)
    else {
        return Vec::new();
    };
    let texts =
        conventions.iter().map(|it| &it.text).chain(anti_patterns.iter().map(|it| &it.text));
    let present: HashSet<_> = texts.map(|text| Key::of(text)).collect();
    let lost = changelog.latest_approvals().filter(|it| !present.contains(&Key::of(&it.text)));
    lost.map(|change| {
        format!(
            "\"{}\" was approved at {}, but is no longer in the store. Unless you deleted it, \
             another program overwrote it: `docket conventions add` puts it back.",
            change.text, change.ts
        )
    })
    .collect()
}

fn count_conventions(conventions: &[Convention]) -> ConventionCounts {
    let at = |stage| conventions.iter().filter(|convention| convention.stage == stage).count();
    ConventionCounts::builder().active(at(ACTIVE)).decayed(at(DECAYED)).build()
}

fn count_candidates(candidates: Vec<Candidate>) -> CandidateCounts {
    let sessions: HashSet<_> = candidates.iter().filter_map(|it| it.session_id.as_ref()).collect();
    let observations = candidates.iter().filter_map(|candidate| candidate.observations);
    CandidateCounts::builder()
        .total(candidates.len())
        .observation(candidates.iter().filter(|it| it.stage == OBSERVATION).count())
        .total_observations(observations.fold(0, u64::saturating_add))
        .sessions_with_extractions(sessions.len())
        .ready_for_review(view::queue(candidates).len())
        .build()
}

fn count_anti_patterns(anti_patterns: Vec<AntiPattern>) -> Vec<AntiPatternCount> {
    let mut counts = BTreeMap::new();
    for AntiPattern { source, stage, .. } in anti_patterns {
        *counts.entry((source, stage)).or_default() += 1;
    }
    let row = |((source, stage), count)| {
        AntiPatternCount::builder().source(source).stage(stage).count(count).build()
    };
    counts.into_iter().map(row).collect()
}
