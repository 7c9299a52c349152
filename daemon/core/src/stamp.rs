//! Tells whether a file has changed, without reading it.

use std::path::Path;
use std::time::{Duration, SystemTime};

use docket_proto::platform;
use serde::{Deserialize, Serialize};

/// A few ticks of the kernel's clock for files.
const FINE_GRAIN: Duration = Duration::from_millis(25);
/// Some file systems keep only every other second.
const COARSE_GRAIN: Duration = Duration::from_millis(2100);

/// Take it before reading the file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// Length, number and time of the last change. None if there is no such file.
    state: Option<(u64, u64, Option<SystemTime>)>,
    /// False for a file so new that another write could leave its time as it is.
    is_settled: bool,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self::after(path, SystemTime::now())
    }

    /// For a file that was read already, no earlier than `read_at`.
    pub fn after(path: &Path, read_at: SystemTime) -> Self {
        let Ok(file) = path.metadata() else { return Self { state: None, is_settled: true } };
        let (number, changed) = platform::file_identity(&file);
        let is_settled = changed.is_some_and(|changed| {
            let since_1970 = changed.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let grain = if since_1970.subsec_nanos() == 0 { COARSE_GRAIN } else { FINE_GRAIN };
            read_at.duration_since(changed).is_ok_and(|age| age > grain)
        });
        Self { state: Some((file.len(), number, changed)), is_settled }
    }

    /// Whether what was read after this stamp is sure to be what is there at the `later` one.
    pub fn vouches_for(&self, later: &Self) -> bool {
        self.is_settled && self.state == later.state
    }
}
