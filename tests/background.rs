//! What the daemon does unasked, and what it must not.

use crate::support::*;

fn refreshes(world: &World) -> usize {
    world.docket(&["daemon", "logs"]).ok().stdout.matches("refreshed").count()
}

#[test]
fn the_timer_notices_a_thread_that_was_resolved_silently() {
    let world = World::new();
    let agreed = [("reviewer", "Log the size too."), ("author", "Good catch.")];
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, "log_arrival", &agreed);
    let mut open = pull.clone();
    open.fields["reviewThreads"][0]["isOutdated"] = false.into();
    world.github.put(open);
    world.audit();
    assert_eq!(ids(&world.json(&["list"])), ["r101"]);

    world.github.put(pull.resolved());
    assert_eq!(ids(&world.audit()), ["r101"]);
    world.set("DOCKET_REFRESH_SECONDS", "1");
    eventually("the finding is gone", || ids(&world.json(&["list"])).is_empty());
    assert_eq!(world.github.state().write_times.len(), 0);
}

#[test]
fn a_burst_of_hooks_is_one_sync() {
    let world = World::with_debt();
    world.audit();
    world.github.requests();
    let burst: Vec<_> = (0..5).map(|_| world.spawn(&["hook", "post-commit"])).collect();
    burst.into_iter().for_each(|hook| drop(Run::of(hook).ok()));
    eventually("it has refreshed", || refreshes(&world) > 0);
    assert_eq!(world.github.requests().len(), 2);
}

#[test]
fn a_repository_that_nobody_synced_stays_unsynced() {
    let world = World::with_debt();
    world.docket(&["daemon", "start"]).ok();
    world.docket(&["hook", "post-merge"]).ok();
    eventually("it has refreshed", || refreshes(&world) > 0);
    assert_eq!(world.github.requests().len(), 0);
}

#[test]
fn a_background_sync_leaves_a_rate_limit_to_the_user() {
    let world = World::with_debt();
    world.audit();
    world.github.requests();
    world.github.fail([Fault::SlowDown]);
    world.docket(&["hook", "post-merge"]).ok();
    eventually("it has refreshed", || refreshes(&world) > 0);
    assert_eq!(world.github.requests().len(), 1);
}
