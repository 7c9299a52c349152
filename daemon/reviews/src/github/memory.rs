//! What later syncs need from earlier ones. It is never written to disk.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use docket_base::MutexExt;
use docket_core::memo::Memo;
use docket_core::stamp::Stamp;

use super::access::{Endpoint, Token};

/// A twentieth of a user's hourly budget, for all repositories together.
const BACKGROUND_POINTS_AN_HOUR: u64 = 250;

#[derive(Default)]
pub struct Memory {
    tokens: Mutex<HashMap<Endpoint, Token>>,
    /// What each alias stands for, with the stamp of the SSH configuration that said so.
    pub(super) ssh_hosts: Memo<String, (Stamp, String)>,
    spending: Mutex<Vec<(Instant, u64)>>,
}

impl Memory {
    pub(super) fn remember(&self, endpoint: &Endpoint, token: &Token) {
        self.tokens.locked().insert(endpoint.clone(), token.clone());
    }

    pub(super) fn last_token(&self, endpoint: &Endpoint) -> Option<Token> {
        self.tokens.locked().get(endpoint).cloned()
    }

    pub(super) fn spend(&self, points: u64, now: Instant) {
        self.spending.locked().push((now, points));
    }

    pub(super) fn has_background_points(&self, now: Instant) -> bool {
        let mut spending = self.spending.locked();
        spending.retain(|&(then, _)| now.duration_since(then) < Duration::from_secs(60 * 60));
        spending.iter().map(|(_, points)| points).sum::<u64>() < BACKGROUND_POINTS_AN_HOUR
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_returns_an_hour_after_it_was_spent() {
        let (memory, start) = (Memory::default(), Instant::now());
        memory.spend(BACKGROUND_POINTS_AN_HOUR - 1, start);
        assert!(memory.has_background_points(start));
        memory.spend(1, start);
        assert!(!memory.has_background_points(start + Duration::from_secs(3599)));
        assert!(memory.has_background_points(start + Duration::from_secs(3600)));
    }
}
