//! Wakes those who follow a project when its files, or the index, may have changed.
//!
//! It says only "look again". What changed, if anything, is for the follower to work out.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use docket_base::MutexExt;
use notify::event::ModifyKind;
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use tokio::sync::Notify;

/// A file, or a folder with the files directly in it. It need not exist yet.
#[derive(Clone)]
pub struct Target {
    /// The outermost folder that is watched, so that those below may come, go or be replaced.
    pub base: PathBuf,
    pub path: PathBuf,
}

impl Target {
    pub fn under(base: &Path, path: impl AsRef<Path>) -> Self {
        Self { base: base.into(), path: base.join(path) }
    }
}

#[derive(Default)]
pub struct Watcher {
    /// Calls into it wait for its thread, so that thread must never want this lock.
    system: Mutex<Option<System>>,
    interests: Arc<Mutex<Interests>>,
    last_id: AtomicU64,
}

struct System {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
}

#[derive(Default)]
struct Interests {
    by_id: HashMap<u64, Interest>,
    /// Folders that were made, moved or deleted, whose watches may be on the old ones.
    replaced: BTreeSet<PathBuf>,
}

struct Interest {
    targets: Vec<Target>,
    follows_index: bool,
    waker: Arc<Notify>,
}

impl Watcher {
    /// The id for [`watch`](Self::watch) and [`forget`](Self::forget).
    pub fn new_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed)
    }

    /// Notifies `waker` of a change to any target. Call it again after each notice, before looking.
    pub fn watch(
        &self,
        id: u64,
        targets: Vec<Target>,
        follows_index: bool,
        waker: &Arc<Notify>,
    ) -> notify::Result<()> {
        let interest = Interest { targets, follows_index, waker: waker.clone() };
        self.interests.locked().by_id.insert(id, interest);
        self.arm(id)
    }

    pub fn forget(&self, id: u64) {
        self.interests.locked().by_id.remove(&id);
        // With no folder of its own to add, this cannot fail.
        let _ = self.arm(id);
    }

    pub fn index_changed(&self) {
        let interests = self.interests.locked();
        let followers = interests.by_id.values().filter(|interest| interest.follows_index);
        followers.for_each(|interest| interest.waker.notify_one());
    }

    /// Drops the watches that are stale or unwanted, and adds those that `id` lacks.
    fn arm(&self, id: u64) -> notify::Result<()> {
        let mut system = self.system.locked();
        let (wanted, own, replaced) = {
            let mut interests = self.interests.locked();
            let wanted: BTreeSet<_> =
                interests.by_id.values().flat_map(Interest::folders).collect();
            let own: BTreeSet<_> =
                interests.by_id.get(&id).into_iter().flat_map(Interest::folders).collect();
            (wanted, own, std::mem::take(&mut interests.replaced))
        };
        if wanted.is_empty() {
            *system = None;
            return Ok(());
        }
        let System { watcher, folders } = match &mut *system {
            Some(system) => system,
            None if own.is_empty() => return Ok(()),
            none => none.insert(self.start()?),
        };
        let is_stale = |folder: &PathBuf| {
            !wanted.contains(folder) || folder.ancestors().any(|it| replaced.contains(it))
        };
        for folder in folders.extract_if(.., is_stale) {
            // The system has dropped the watch of a deleted folder by itself.
            let _ = watcher.unwatch(&folder);
        }
        // Outer folders sort first, so an inner one that appears meanwhile is seen by one or the other.
        for folder in own {
            if !folders.contains(&folder) && folder.is_dir() {
                match watcher.watch(&folder, RecursiveMode::NonRecursive) {
                    Ok(()) => drop(folders.insert(folder)),
                    Err(_) if !folder.is_dir() => {}
                    Err(cause) => return Err(cause),
                }
            }
        }
        Ok(())
    }

    fn start(&self) -> notify::Result<System> {
        let interests = self.interests.clone();
        let on_event = move |event: notify::Result<Event>| interests.locked().note(event.ok());
        // Reads raise events too, and looking again is reading.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Ok(System { watcher: RecommendedWatcher::new(on_event, config)?, folders: BTreeSet::new() })
    }
}

impl Interests {
    /// None stands for events that were lost.
    fn note(&mut self, event: Option<Event>) {
        let Some(event) = event.filter(|event| !event.need_rescan()) else {
            for interest in self.by_id.values() {
                self.replaced.extend(interest.folders());
                interest.waker.notify_one();
            }
            return;
        };
        let is_structural = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        for (interest, path) in
            self.by_id.values().flat_map(|it| event.paths.iter().map(move |path| (it, path)))
        {
            let leads_to_target = interest.targets.iter().any(|it| it.path.starts_with(path));
            if leads_to_target && is_structural {
                self.replaced.insert(path.clone());
            }
            if leads_to_target || interest.targets.iter().any(|it| Some(&*it.path) == path.parent())
            {
                interest.waker.notify_one();
            }
        }
    }
}

impl Interest {
    fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.targets.iter().flat_map(|Target { base, path }| {
            path.ancestors().take_while(move |folder| folder.starts_with(base)).map(Path::to_owned)
        })
    }
}
