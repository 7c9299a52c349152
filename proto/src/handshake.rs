//! The first bytes on a binary connection. Their layout never changes, so that any client can
//! identify and stop any daemon.
//!
//! The client sends [`MAGIC`] and an [`Intent`] byte; the daemon answers with a [`Greeting`].

use std::path::Path;
use std::time::UNIX_EPOCH;
use std::{fmt, fs};

use crate::codec::stable_hash;
use crate::{Error, ErrorCode};

/// No UTF-8 text starts with this first byte, which leaves the socket free for JSON as well.
pub const MAGIC: [u8; 4] = *b"\xFFdkt";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Intent {
    /// Frames follow the greeting.
    Talk = 0,
    /// The daemon exits, and tells its other clients that it was stopped.
    Stop = 1,
    /// The daemon exits for a newer one, and its other clients ask again.
    Replace = 2,
}

impl Intent {
    pub fn to_bytes(self) -> [u8; 5] {
        let [a, b, c, d] = MAGIC;
        [a, b, c, d, self as u8]
    }

    pub fn from_bytes(bytes: [u8; 5]) -> Option<Self> {
        [Self::Talk, Self::Stop, Self::Replace].into_iter().find(|it| it.to_bytes() == bytes)
    }
}

/// Which docket a daemon is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Build {
    pub version: [u16; 3],
    /// When the daemon's program file was written, which orders builds of one version.
    pub installed: u64,
    /// Equal exactly when two builds encode frames alike.
    pub wire: u64,
}

/// What a client does about the daemon that it finds.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meeting {
    Talk,
    /// The daemon is older.
    Replace,
    /// The daemon is newer and speaks differently. Replacing it would make two installs fight.
    Refuse,
}

impl Build {
    /// This build, whose daemon is the file `program`.
    pub fn of(program: &Path) -> Self {
        let written = fs::metadata(program).and_then(|file| file.modified()).ok();
        let installed = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let version = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        Self {
            version: version.map(|part| part.parse().unwrap_or_default()),
            installed: installed.unwrap_or_default().as_secs(),
            wire: WIRE_FORMAT_HASH,
        }
    }

    pub fn meet(self, daemon: Self) -> Meeting {
        if (daemon.version, daemon.installed) < (self.version, self.installed) {
            Meeting::Replace
        } else if daemon.wire == self.wire {
            Meeting::Talk
        } else {
            Meeting::Refuse
        }
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.version;
        write!(f, "{major}.{minor}.{patch}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Greeting {
    pub build: Build,
    pub pid: u32,
}

impl Greeting {
    pub const LENGTH: usize = 48;

    pub fn new(build: Build, pid: u32) -> Self {
        Self { build, pid }
    }

    /// Six little-endian 64-bit numbers: major, minor, patch, installed, wire and pid.
    pub fn to_bytes(self) -> Vec<u8> {
        let [major, minor, patch] = self.build.version.map(u64::from);
        let words = [major, minor, patch, self.build.installed, self.build.wire, self.pid.into()];
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    }

    pub fn from_bytes(bytes: [u8; Self::LENGTH]) -> Self {
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let version = [0, 1, 2].map(|index| word(index) as u16);
        Self { build: Build { version, installed: word(3), wire: word(4) }, pid: word(5) as u32 }
    }
}

/// The one line that a daemon prints to the client that started it.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Startup {
    Ready,
    /// Another daemon holds the lock. It may be starting or leaving.
    Taken,
    Failed(Error),
}

impl Startup {
    /// Tells the daemon to detach itself and to print this line.
    pub const FLAG: &str = "--background";
    /// Passed on to the daemon: how many seconds it stays when unused.
    pub const IDLE_VARIABLE: &str = "DOCKET_IDLE_SECONDS";

    pub fn to_line(&self) -> String {
        match self {
            Self::Ready => "ready".into(),
            Self::Taken => "taken".into(),
            Self::Failed(error) => format!("{}\t{}", error.message, error.hint).replace('\n', " "),
        }
    }

    pub fn from_line(line: &str) -> Option<Self> {
        match line.trim_end() {
            "ready" => Some(Self::Ready),
            "taken" => Some(Self::Taken),
            failure => {
                let (message, hint) = failure.rsplit_once('\t')?;
                Some(Self::Failed(Error::new(ErrorCode::Daemon, message, hint)))
            }
        }
    }
}

/// A hash of this crate's sources, so that nobody has to remember to bump a number.
const WIRE_FORMAT_HASH: u64 = stable_hash(&[env!("DOCKET_WIRE").as_bytes()]);

#[cfg(test)]
mod tests {
    use super::*;

    const BUILD: Build = Build { version: [1, 2, 3], installed: 4, wire: 5 };

    #[test]
    fn the_layout_is_frozen() {
        assert_eq!(Intent::Stop.to_bytes(), *b"\xFFdkt\x01");
        let bytes = Greeting::new(BUILD, 6).to_bytes();
        assert_eq!(bytes.iter().step_by(8).collect::<Vec<_>>(), [&1, &2, &3, &4, &5, &6]);
        assert_eq!(Greeting::from_bytes(bytes.try_into().unwrap()), Greeting::new(BUILD, 6));
    }

    #[test]
    fn only_an_older_daemon_is_replaced() {
        assert_eq!(BUILD.meet(BUILD), Meeting::Talk);
        assert_eq!(BUILD.meet(Build { installed: 3, ..BUILD }), Meeting::Replace);
        assert_eq!(
            BUILD.meet(Build { version: [1, 1, 9], installed: 9, wire: 0 }),
            Meeting::Replace
        );
        assert_eq!(BUILD.meet(Build { installed: 9, ..BUILD }), Meeting::Talk);
        assert_eq!(
            BUILD.meet(Build { version: [2, 0, 0], installed: 0, wire: 0 }),
            Meeting::Refuse
        );
    }
}
