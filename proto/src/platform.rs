//! Where docket's folders and socket are on each operating system.

use std::io;
use std::path::{Path, PathBuf};

use docket_base::platform;
pub use docket_base::platform::{
    detach, file_identity, is_executable, is_same_file, is_same_user, make_executable,
    make_private_folder, prefer_a_small_heap, prepare_daemon, release_free_memory, remove_socket,
    restrict_to_owner, socket_exists,
};

const PROGRAM: &str = "docket";

pub fn default_home() -> Option<PathBuf> {
    Some(platform::state_folder()?.join(PROGRAM))
}

/// The socket in `folder`, or if that is too long a name, one named by `hash`.
pub fn socket_path(folder: &Path, hash: u64) -> io::Result<PathBuf> {
    platform::socket_path(PROGRAM, folder, hash)
}

/// A private folder that all of this user's processes agree on, whatever their state folder.
pub fn machine_wide_folder() -> io::Result<PathBuf> {
    platform::machine_wide_folder(PROGRAM)
}
