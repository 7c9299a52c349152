//! Gives memory back after heavy work. Left alone, glibc keeps the peak for good.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use docket_base::MutexExt;
use docket_proto::platform;

/// Quicker work cannot have taken much.
const HEAVY: Duration = Duration::from_millis(10);
/// Requests come in bursts, and the next one would only take the memory again.
const QUIET: Duration = Duration::from_secs(2);

/// None once its memory has been given back.
static END_OF_HEAVY_WORK: Mutex<Option<Instant>> = Mutex::new(None);

pub fn note_work(took: Duration) {
    if took > HEAVY {
        *END_OF_HEAVY_WORK.locked() = Some(Instant::now());
    }
}

pub fn trim_if_due() {
    let due = END_OF_HEAVY_WORK.locked().take_if(|end| end.elapsed() > QUIET);
    if due.is_some() {
        docket_text::free_regex_scratch_space();
        platform::release_free_memory();
    }
}
