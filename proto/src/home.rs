//! Where the daemon keeps its files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use docket_base::PathExt;

use crate::codec::stable_hash;
use crate::{Error, ErrorCode, Result, platform};

/// The state folder. The socket's name follows from it alone, so every process agrees on it.
#[derive(Clone, Debug)]
pub struct Home {
    root: PathBuf,
    socket: PathBuf,
}

impl Home {
    pub const VARIABLE: &str = "DOCKET_HOME";

    /// `$DOCKET_HOME`, or the platform's folder for such things.
    pub fn from_environment() -> Result<Self> {
        let named = std::env::var_os(Self::VARIABLE).filter(|path| !path.is_empty());
        let root = named.map(PathBuf::from).or_else(platform::default_home).ok_or_else(|| {
            let hint = "Set DOCKET_HOME to a folder for docket's index.";
            Error::new(ErrorCode::Config, "cannot find your home folder", hint)
        })?;
        Self::open(&root)
    }

    /// Creates the folders if need be, and checks that nobody else can enter them.
    pub fn open(root: &Path) -> Result<Self> {
        let unusable = |path: &Path, cause| {
            Error::io("use", path, &cause).with_hint("Set DOCKET_HOME to a folder that you own.")
        };
        let real_root = fs::create_dir_all(root).and_then(|()| root.real_path());
        let root = real_root.map_err(|cause| unusable(root, cause))?;
        for folder in ["run", "index", "logs"].map(|name| root.join(name)) {
            platform::make_private_folder(&folder).map_err(|cause| unusable(&folder, cause))?;
        }
        let run = root.join("run");
        let hash = stable_hash(&[root.as_os_str().as_encoded_bytes()]);
        let socket = platform::socket_path(&run, hash).map_err(|cause| unusable(&run, cause))?;
        Ok(Self { root, socket })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn socket(&self) -> &Path {
        &self.socket
    }

    pub fn index(&self) -> PathBuf {
        self.root.join("index").join("index.redb")
    }

    /// The user's own settings, which alone may name an endpoint or a command.
    pub fn config(&self) -> PathBuf {
        self.root.join("config.toml")
    }

    pub fn logs(&self) -> PathBuf {
        self.root.join("logs")
    }

    /// The file that the daemon locks for as long as it lives.
    pub fn daemon_lock(&self) -> PathBuf {
        self.root.join("run").join("daemon.lock")
    }

    /// The file that a client locks while it starts a daemon.
    pub fn startup_lock(&self) -> PathBuf {
        self.root.join("run").join("startup.lock")
    }
}

/// Opens one of the lock files, without locking it.
pub fn open_lock_file(path: &Path) -> Result<File> {
    docket_base::lock::open(path).map_err(|cause| Error::io("open", path, &cause))
}
