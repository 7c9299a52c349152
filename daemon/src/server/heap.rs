//! Gives memory back after heavy work. Left alone, glibc keeps the peak for good.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use docket_base::MutexExt;
use docket_proto::platform;

/// Quicker work cannot have taken much.
const HEAVY: Duration = Duration::from_millis(10);
/// Requests come in bursts, and the next one would only build its scratch space again.
const QUIET: Duration = Duration::from_secs(2);

enum Heap {
    Tidy,
    Used,
    TrimmedAt(Instant),
}

static HEAP: Mutex<Heap> = Mutex::new(Heap::Tidy);

pub fn note_work(took: Duration) {
    if took > HEAVY {
        *HEAP.locked() = Heap::Used;
    }
}

pub fn trim_if_due() {
    let mut heap = HEAP.locked();
    *heap = match *heap {
        Heap::Used => Heap::TrimmedAt(Instant::now()),
        Heap::TrimmedAt(then) if then.elapsed() > QUIET => {
            docket_text::free_regex_scratch_space();
            Heap::Tidy
        }
        _ => return,
    };
    drop(heap);
    platform::release_free_memory();
}
