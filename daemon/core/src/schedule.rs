//! Decides when the clones in use are refreshed in the background: after a hook, and on a timer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use docket_base::MutexExt;
use docket_proto::Environment;

/// A rebase runs a hook for each commit; work starts once they have been quiet this long.
const QUIET: Duration = Duration::from_secs(1);
const DEFAULT_INTERVAL: Duration = Duration::from_secs(10 * 60);
/// A clone that nobody has asked about for this long is no longer in use.
const IN_USE_FOR: Duration = Duration::from_secs(60 * 60);

#[derive(Default)]
pub struct Schedule(Mutex<HashMap<PathBuf, Entry>>);

struct Entry {
    /// The last caller's, held in memory only.
    environment: Environment,
    used_at: Instant,
    hook_due: Option<Instant>,
    timer_started: Instant,
    timer_rounds: usize,
}

pub struct DueRefresh {
    pub root: PathBuf,
    pub environment: Environment,
    /// Counts the timer's refreshes of this clone. None for one after a hook.
    pub timer_round: Option<usize>,
}

impl Schedule {
    /// Without an environment, the clone is refreshed only if an earlier caller left one.
    pub fn note_use(&self, root: &Path, environment: Option<&Environment>, now: Instant) {
        match environment {
            Some(environment) => self.update(root, environment, now, |_| {}),
            None => self.entries().get_mut(root).into_iter().for_each(|entry| entry.used_at = now),
        }
    }

    pub fn environment_of(&self, root: &Path) -> Option<Environment> {
        Some(self.entries().get(root)?.environment.clone())
    }

    pub fn note_hook(&self, root: &Path, environment: &Environment, now: Instant) {
        self.update(root, environment, now, |entry| entry.hook_due = Some(now + QUIET));
    }

    pub fn take_due(&self, now: Instant) -> Option<DueRefresh> {
        let mut entries = self.entries();
        entries.retain(|_, entry| now.duration_since(entry.used_at) < IN_USE_FOR);
        entries.iter_mut().find_map(|(root, entry)| {
            let has_rung = interval(&entry.environment)
                .is_some_and(|it| now.duration_since(entry.timer_started) >= it);
            let timer_round = match entry.hook_due {
                Some(due) if now < due => return None,
                _ if has_rung => {
                    (entry.timer_started, entry.timer_rounds) = (now, entry.timer_rounds + 1);
                    Some(entry.timer_rounds - 1)
                }
                Some(_) => None,
                None => return None,
            };
            entry.hook_due = None;
            Some(DueRefresh {
                root: root.clone(),
                environment: entry.environment.clone(),
                timer_round,
            })
        })
    }

    fn update(
        &self,
        root: &Path,
        environment: &Environment,
        now: Instant,
        change: impl FnOnce(&mut Entry),
    ) {
        let mut entries = self.entries();
        let entry = entries.entry(root.into()).or_insert_with(|| Entry {
            environment: Environment::default(),
            used_at: now,
            hook_due: None,
            timer_started: now,
            timer_rounds: 0,
        });
        (entry.environment, entry.used_at) = (environment.clone(), now);
        change(entry);
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<PathBuf, Entry>> {
        self.0.locked()
    }
}

/// None if the caller turned the timer off.
fn interval(environment: &Environment) -> Option<Duration> {
    let seconds = environment.get("DOCKET_REFRESH_SECONDS").and_then(|text| text.parse().ok());
    Some(seconds.map_or(DEFAULT_INTERVAL, Duration::from_secs)).filter(|it| !it.is_zero())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is due at each of these seconds after hooks at the given ones.
    fn due(
        hooks: &[f32],
        checks: &[f32],
        variables: &[(&str, &str)],
    ) -> Vec<Option<Option<usize>>> {
        let (schedule, start) = (Schedule::default(), Instant::now());
        let at = |&second| start + Duration::from_secs_f32(second);
        let environment = variables.iter().copied().collect();
        hooks
            .iter()
            .for_each(|hook| schedule.note_hook(Path::new("clone"), &environment, at(hook)));
        checks
            .iter()
            .map(|check| schedule.take_due(at(check)).map(|refresh| refresh.timer_round))
            .collect()
    }

    #[test]
    fn a_burst_of_hooks_is_one_refresh() {
        assert_eq!(due(&[0.0, 0.5, 1.0], &[1.5, 2.5, 3.5], &[]), [None, Some(None), None]);
    }

    #[test]
    fn the_timer_runs_while_a_clone_is_in_use() {
        let expected = [Some(None), Some(Some(0)), None, Some(Some(1)), None];
        assert_eq!(due(&[0.0], &[2.0, 601.0, 700.0, 1300.0, 4000.0], &[]), expected);
        assert_eq!(
            due(&[0.0], &[2.0, 601.0], &[("DOCKET_REFRESH_SECONDS", "0")]),
            [Some(None), None]
        );
    }
}
