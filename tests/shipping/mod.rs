//! What an installed docket has beside its workflows: manuals, the service and the doctor.

mod doctor;
mod reference;
mod service;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::support::*;

/// Copies both programs into `folder`, as a build later than any before. Gives the client.
fn install_in(world: &World, folder: &str) -> PathBuf {
    let folder = world.path(folder);
    let daemon = folder.join("docketd");
    let earlier = daemon.metadata().map_or(SystemTime::now(), |it| it.modified().unwrap());
    let script = r#"mkdir -p "$0" && rm -f "$0"/docket "$0"/docketd && cp "$@" "$0""#;
    let programs = [env!("CARGO_BIN_EXE_docket"), env!("CARGO_BIN_EXE_docketd")];
    run(world, "sh", &[&["-c", script, folder.to_str().unwrap()], &programs[..]].concat()).ok();
    File::open(daemon).unwrap().set_modified(earlier + Duration::from_secs(60)).unwrap();
    folder.join("docket")
}

fn run(world: &World, program: impl AsRef<Path>, args: &[&str]) -> Run {
    Run::of(world.command(program, args).spawn().unwrap())
}

/// Leaves the world's own programs on PATH, and of the machine's only these.
pub fn keep_only(world: &World, programs: &[&str]) {
    let script = r#"for name; do ln -s "$(command -v "$name")" ../bin; done"#;
    run(world, "sh", &[&["-c", script, "sh"], programs].concat()).ok();
    world.set("PATH", world.path("bin"));
}
