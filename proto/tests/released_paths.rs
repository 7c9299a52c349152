//! Compiles only while what lives in `docket-base` keeps its released path and type here.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use interprocess::local_socket::{ListenerOptions, PeerCreds};

use docket_proto::platform;

const _: fn() -> Option<PathBuf> = platform::default_home;
const _: fn(&Path) -> io::Result<()> = platform::make_private_folder;
const _: fn(&Path, u64) -> io::Result<PathBuf> = platform::socket_path;
const _: fn() -> io::Result<PathBuf> = platform::machine_wide_folder;
const _: fn(&Path) -> bool = platform::socket_exists;
const _: fn(&Path) -> io::Result<()> = platform::remove_socket;
const _: fn(ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> = platform::restrict_to_owner;
const _: fn(&PeerCreds) -> bool = platform::is_same_user;
const _: fn(&File, &Path) -> bool = platform::is_same_file;
const _: fn(&Metadata) -> (u64, Option<SystemTime>) = platform::file_identity;
const _: fn(&Path) -> bool = platform::is_executable;
const _: fn(&Path) -> io::Result<()> = platform::make_executable;
const _: fn(&mut Command) = platform::prepare_daemon;
const _: unsafe fn() = platform::detach;
const _: fn() = platform::prefer_a_small_heap;
const _: fn() = platform::release_free_memory;
const _: fn(&str) -> String = docket_proto::skills::reveal;
const _: fn(&Path) -> docket_proto::Result<File> = docket_proto::open_lock_file;
