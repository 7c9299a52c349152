//! The lock that makes a daemon the only one for its state folder, and with it the socket.

use std::fs::File;

use docket_base::lock;
use docket_proto::{Error, Home, Result, open_lock_file, platform};
use interprocess::local_socket::tokio::Listener;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, ToFsName};

pub struct Instance {
    home: Home,
    /// The system frees it when the process ends, however that happens.
    lock: File,
}

impl Instance {
    /// None if another daemon is running.
    pub fn claim(home: &Home) -> Result<Option<Self>> {
        let path = home.daemon_lock();
        let lock = open_lock_file(&path)?;
        let is_ours = lock::try_take(&lock).map_err(|cause| Error::io("lock", &path, &cause))?;
        Ok(is_ours.then(|| Self { home: home.clone(), lock }))
    }

    /// False once the lock file was deleted, as another daemon may then hold a new one.
    pub fn is_current(&self) -> bool {
        platform::is_same_file(&self.lock, &self.home.daemon_lock())
    }

    /// Binds the socket. Whatever has its name is stale, since this process holds the lock.
    pub fn listen(&self) -> Result<Listener> {
        let socket = self.home.socket();
        let bind = || {
            platform::remove_socket(socket)?;
            let name = socket.to_fs_name::<GenericFilePath>()?;
            platform::restrict_to_owner(ListenerOptions::new().name(name).reclaim_name(false))?
                .create_tokio()
        };
        bind().map_err(|cause| Error::io("listen on", socket, &cause))
    }

    pub fn stop_listening(&self) {
        if self.is_current()
            && let Err(cause) = platform::remove_socket(self.home.socket())
        {
            tracing::warn!(%cause, "removing the socket");
        }
    }
}
