//! docket's own regular expressions. Each gathers scratch space as it searches, up to megabytes
//! for every thread, so they are made here, where an idle daemon can take that space back.

use std::sync::{Arc, Mutex, PoisonError, RwLock};

use regex::{Regex, bytes};

type Reset = Box<dyn Fn() + Send>;

static RESETS: Mutex<Vec<Reset>> = Mutex::new(Vec::new());

/// It stays compiled until the process ends, so keep it in a static.
pub struct BuiltInRegex<R = Regex>(Arc<RwLock<Arc<R>>>);

pub fn regex(pattern: &str) -> BuiltInRegex {
    BuiltInRegex::of(Regex::new(pattern).expect("the pattern is valid"))
}

pub fn byte_regex(pattern: &str) -> BuiltInRegex<bytes::Regex> {
    BuiltInRegex::of(bytes::Regex::new(pattern).expect("the pattern is valid"))
}

/// Searches under way keep theirs until they end.
pub fn free_regex_scratch_space() {
    RESETS.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(|reset| reset());
}

impl<R: Clone + Send + Sync + 'static> BuiltInRegex<R> {
    fn of(regex: R) -> Self {
        let slot = Arc::new(RwLock::new(Arc::new(regex)));
        let shared = Arc::clone(&slot);
        let reset = move || {
            let mut current = shared.write().unwrap_or_else(PoisonError::into_inner);
            // A clone shares the compiled program, and starts without scratch space.
            *current = Arc::new(R::clone(&current));
        };
        RESETS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(reset));
        Self(slot)
    }

    pub fn get(&self) -> Arc<R> {
        Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freeing_lets_go_of_the_used_regex_and_disturbs_no_search() {
        let numbers = regex("[0-9]+");
        let in_use = numbers.get();
        let mut found = in_use.find_iter("1 22").map(|it| it.as_str());
        assert_eq!(found.next(), Some("1"));

        free_regex_scratch_space();
        assert_eq!(found.next(), Some("22"));
        assert!(!Arc::ptr_eq(&in_use, &numbers.get()));
        assert!(numbers.get().is_match("333"));
    }
}
