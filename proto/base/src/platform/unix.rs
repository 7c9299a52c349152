//! Linux and macOS: a socket file in a folder that only its owner can enter.

use std::convert::Infallible;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, SystemTime};

use interprocess::local_socket::{ListenerOptions, PeerCreds};
use rustix::process::{Pid, Signal, kill_process_group};

use super::folder_in;

/// macOS has room for 104 bytes and Linux for 108, the final zero included.
const LONGEST_SOCKET_PATH: usize = 103;

/// Whether a file can be removed while others have it open or are opening it.
pub const CAN_REMOVE_OPEN_FILES: bool = true;

pub const HOME_VARIABLE: &str = "HOME";
/// What a shell adds to a program's name to find its file.
pub const PROGRAM_ENDINGS: &[&str] = &[""];

/// Where programs keep what they remember for this user.
pub fn state_folder() -> Option<PathBuf> {
    if cfg!(target_os = "macos") {
        Some(std::env::home_dir()?.join("Library/Application Support"))
    } else {
        folder_in("XDG_STATE_HOME").or_else(|| Some(std::env::home_dir()?.join(".local/state")))
    }
}

fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn make_private_folder(path: &Path) -> io::Result<()> {
    match DirBuilder::new().mode(0o700).create(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    if is_private_folder(path)? {
        return Ok(());
    }
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

/// Whether only this user can enter. Fails for what [`make_private_folder`] could not mend.
pub fn is_private_folder(path: &Path) -> io::Result<bool> {
    let found = fs::symlink_metadata(path)?;
    if !found.is_dir() {
        Err(io::Error::other("it is a file or a link, not a folder"))
    } else if found.uid() != user_id() {
        Err(io::Error::other("it belongs to another user"))
    } else {
        Ok(found.mode() & 0o077 == 0)
    }
}

/// The socket in `folder`, or if that is too long a name, one named by `hash`.
pub fn socket_path(program: &str, folder: &Path, hash: u64) -> io::Result<PathBuf> {
    let usual = folder.join(format!("{program}.sock"));
    if usual.as_os_str().len() <= LONGEST_SOCKET_PATH {
        return Ok(usual);
    }
    Ok(machine_wide_folder(program)?.join(format!("{hash:016x}.sock")))
}

/// A private folder that all of this user's processes agree on, whatever their state folder.
pub fn machine_wide_folder(program: &str) -> io::Result<PathBuf> {
    // Not $TMPDIR, which differs between a shell, a hook and an editor.
    let folder = PathBuf::from(format!("/tmp/{program}-{}", user_id()));
    make_private_folder(&folder)
        .map_err(|cause| io::Error::other(format!("{}: {cause}", folder.display())))?;
    Ok(folder)
}

/// Whether clients can still find a socket that was bound.
pub fn socket_exists(socket: &Path) -> bool {
    socket.exists()
}

/// Only the holder of the daemon's lock may call this.
pub fn remove_socket(socket: &Path) -> io::Result<()> {
    match fs::remove_file(socket) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

/// Nothing to add: the folder keeps others out, and macOS cannot set a socket's mode.
pub fn restrict_to_owner(options: ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> {
    Ok(options)
}

pub fn is_same_user(peer: &PeerCreds) -> bool {
    peer.euid() == Some(user_id())
}

/// Whether `path` still names the open `file`.
pub fn is_same_file(file: &File, path: &Path) -> bool {
    let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    let named = fs::metadata(path).map(identity);
    file.metadata().map(identity).is_ok_and(|open| named.is_ok_and(|named| named == open))
}

/// A file's number, and when it was last changed in a way that no program can backdate.
pub fn file_identity(file: &fs::Metadata) -> (u64, Option<SystemTime>) {
    let changed = Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32);
    (file.ino(), SystemTime::UNIX_EPOCH.checked_add(changed))
}

/// Whether `path` stands for a file that is already open, as `/dev/stdout` comes to.
pub fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc")
}

/// Gives the file `original` the second name `link`.
pub fn link_file(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.mode() & 0o100 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Runs `command` in place of this process.
pub fn hand_over(command: &mut Command) -> io::Result<Infallible> {
    Err(command.exec())
}

/// Starts `command` so that [`kill_group`] can end it with all that it starts.
pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

pub fn kill_group(leader: &mut Child) -> io::Result<()> {
    kill_process_group(Pid::from_child(leader), Signal::KILL).or_else(|_| leader.kill())
}

/// Gives the daemon an empty environment. It leaves the terminal itself, in [`detach`].
pub fn prepare_daemon(command: &mut Command) {
    command.env_clear().current_dir("/");
}

/// Leaves the parent's session and closes inherited descriptors, which could hold a build's pipe
/// or lock for ever.
///
/// # Safety
/// Nothing in the process may own a descriptor above standard error yet.
#[allow(unsafe_code)]
pub unsafe fn detach() {
    // This fails only for a group leader, which is detached enough.
    let _ = rustix::process::setsid();
    let Ok(entries) = fs::read_dir("/dev/fd") else { return };
    let listed: Vec<RawFd> =
        entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    // The listing's own descriptor is in the list, but is closed by now.
    let is_open = |fd: RawFd| fs::symlink_metadata(format!("/dev/fd/{fd}")).is_ok();
    for fd in listed.into_iter().filter(|&fd| fd > 2 && is_open(fd)) {
        // SAFETY: it is open, and the caller vouches that it has no other owner.
        drop(unsafe { OwnedFd::from_raw_fd(fd) });
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
mod glibc {
    use std::ffi::c_int;

    pub const TRIM_THRESHOLD: c_int = -1;
    pub const MMAP_THRESHOLD: c_int = -3;
    pub const ARENA_MAX: c_int = -8;

    // SAFETY: these are their signatures, and no argument can make them misbehave.
    unsafe extern "C" {
        pub safe fn mallopt(setting: c_int, value: c_int) -> c_int;
        pub safe fn malloc_trim(keep: usize) -> c_int;
    }
}

/// Call it before starting a thread. Other allocators need no telling.
pub fn prefer_a_small_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in
        [(glibc::ARENA_MAX, 2), (glibc::TRIM_THRESHOLD, 2 << 20), (glibc::MMAP_THRESHOLD, 1 << 20)]
    {
        glibc::mallopt(setting, value);
    }
}

pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::malloc_trim(0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_folder_is_closed_and_a_link_is_refused() {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, link) = (scratch.path().join("run"), scratch.path().join("link"));
        DirBuilder::new().mode(0o755).create(&folder).unwrap();
        make_private_folder(&folder).unwrap();
        assert_eq!(fs::metadata(&folder).unwrap().mode() & 0o777, 0o700);

        std::os::unix::fs::symlink(&folder, &link).unwrap();
        assert!(make_private_folder(&link).is_err());
    }
}
