//! Gives memory back after heavy work. Left alone, glibc keeps the peak for good.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use docket_proto::platform;

/// Quicker work cannot have taken much.
const HEAVY: Duration = Duration::from_millis(10);

static IS_DUE: AtomicBool = AtomicBool::new(false);

pub fn note_work(took: Duration) {
    IS_DUE.fetch_or(took > HEAVY, Ordering::Relaxed);
}

pub fn trim_if_due() {
    if IS_DUE.swap(false, Ordering::Relaxed) {
        platform::release_free_memory();
    }
}
