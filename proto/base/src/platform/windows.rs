//! Windows: a named pipe that only its owner can open.

use std::convert::Infallible;
use std::fs::{self, File};
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use interprocess::local_socket::{ListenerOptions, PeerCreds};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

use super::folder_in;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A file that another process is deleting cannot be opened.
pub const CAN_REMOVE_OPEN_FILES: bool = false;

pub const HOME_VARIABLE: &str = "USERPROFILE";
/// The bare name comes last, as npm puts a script for `sh` under it.
pub const PROGRAM_ENDINGS: &[&str] = &[".exe", ".cmd", ""];

pub fn state_folder() -> Option<PathBuf> {
    folder_in("LOCALAPPDATA")
}

/// The folder inherits the access list of the user's profile.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn is_private_folder(_path: &Path) -> io::Result<bool> {
    Ok(true)
}

pub fn socket_path(program: &str, _folder: &Path, hash: u64) -> io::Result<PathBuf> {
    Ok(format!(r"\\.\pipe\{program}-{hash:016x}").into())
}

pub fn machine_wide_folder(program: &str) -> io::Result<PathBuf> {
    let folder = state_folder().ok_or(io::ErrorKind::NotFound)?.join(program).join("run");
    make_private_folder(&folder)?;
    Ok(folder)
}

/// A pipe lives exactly as long as its server.
pub fn socket_exists(_socket: &Path) -> bool {
    true
}

pub fn remove_socket(_socket: &Path) -> io::Result<()> {
    Ok(())
}

pub fn restrict_to_owner(options: ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> {
    let all_access_for_owner_only = widestring::u16cstr!("D:P(A;;GA;;;OW)");
    Ok(options.security_descriptor(SecurityDescriptor::deserialize(all_access_for_owner_only)?))
}

/// A pipe tells no user id; its access list has already turned other clients away.
pub fn is_same_user(_peer: &PeerCreds) -> bool {
    true
}

pub fn is_same_file(_file: &File, path: &Path) -> bool {
    path.exists()
}

pub fn is_descriptor(_path: &Path) -> bool {
    false
}

/// A process cannot be replaced, so this one waits, and ends as the other did.
pub fn hand_over(command: &mut Command) -> io::Result<Infallible> {
    let status = command.status()?;
    std::process::exit(status.code().ok_or_else(|| io::Error::other(status.to_string()))?)
}

pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// Ends the leader alone.
pub fn kill_group(leader: &mut Child) -> io::Result<()> {
    leader.kill()
}

pub fn prepare_daemon(command: &mut Command) {
    // Networking fails without SystemRoot.
    let system = folder_in("SystemRoot").unwrap_or_else(|| r"C:\Windows".into());
    command.env_clear().env("SystemRoot", &system).current_dir(&system);
    command.envs(folder_in("LOCALAPPDATA").map(|folder| ("LOCALAPPDATA", folder)));
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    // A child gets every inheritable handle, and the daemon would hold a caller's pipe open.
    for handle in
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()]
    {
        // SAFETY: this only clears a flag, and fails harmlessly if the handle is not valid.
        #[allow(unsafe_code)]
        unsafe {
            SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
        }
    }
}

/// The creation flags have detached the process already.
///
/// # Safety
/// Always safe here; the signature is the one that Unix needs.
#[allow(unsafe_code)]
pub unsafe fn detach() {}

pub fn file_identity(file: &fs::Metadata) -> (u64, Option<std::time::SystemTime>) {
    (0, file.modified().ok())
}

pub fn prefer_a_small_heap() {}

pub fn release_free_memory() {}

/// Git for Windows runs any hook that it finds.
/// A symbolic link would need a privilege.
pub fn link_file(original: &Path, link: &Path) -> io::Result<()> {
    fs::hard_link(original, link)
}

pub fn is_executable(_path: &Path) -> bool {
    true
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}
