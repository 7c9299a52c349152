//! Mutexes that outlive a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub trait MutexExt<T> {
    /// Locks it even if its last holder panicked, so that a panic costs one request and no more.
    fn locked(&self) -> MutexGuard<'_, T>;
}

impl<T> MutexExt<T> for Mutex<T> {
    fn locked(&self) -> MutexGuard<'_, T> {
        self.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_leaves_the_value_within_reach() {
        let mutex = Mutex::new(1);
        let outcome = std::panic::catch_unwind(|| {
            let _held = mutex.locked();
            panic!("while it is held");
        });
        assert!(outcome.is_err() && mutex.is_poisoned());
        assert_eq!(*mutex.locked(), 1);
    }
}
