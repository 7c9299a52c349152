//! Times things side by side, and collects each as a row.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::World;
use crate::table::{Amount, Row};

/// One run of a group, on one build.
pub struct Bench {
    docket_path: PathBuf,
    pub rows: Vec<Row>,
    /// What was not run, and why.
    pub skipped: Vec<(String, String)>,
}

impl Bench {
    pub fn new(docket_path: PathBuf) -> Self {
        Self { docket_path, rows: Vec::new(), skipped: Vec::new() }
    }

    pub fn world(&self) -> World {
        World::running(self.docket_path.clone())
    }

    /// Notes how `measured` compares with `against`, which it should exceed at most `limit` times.
    pub fn ratio(&mut self, work: &str, measured: Duration, against: (&str, Duration), limit: f64) {
        self.row(work, Amount::Time(measured), (against.0, Amount::Time(against.1)), limit);
    }

    pub fn row(&mut self, work: &str, measured: Amount, against: (&str, Amount), limit: f64) {
        let (baseline, against) = (against.0.into(), against.1);
        self.rows.push(Row { work: work.into(), measured, baseline, against, limit });
    }

    /// Compares the whole `docket` process, given `input`, with the start of `true`.
    pub fn against_true(
        &mut self,
        work: &str,
        world: &World,
        args: &[&str],
        input: &str,
        limit: f64,
    ) {
        let [docket, baseline] =
            medians(200, [&mut || run(&mut docket(world, args), input), &mut || run_true(world)]);
        self.ratio(work, docket, ("`true`", baseline), limit);
    }

    pub fn memory(&mut self, work: &str, megabytes: Option<f64>, limit: f64) {
        match megabytes {
            Some(used) => self.row(
                work,
                Amount::Megabytes(used),
                ("the limit", Amount::Megabytes(limit)),
                1.0,
            ),
            None => self.skip(work, "needs Linux"),
        }
    }

    pub fn skip(&mut self, work: &str, why: &str) {
        self.skipped.push((work.into(), why.into()));
    }
}

/// The folder that a variable names, as a path that holds from any other folder.
pub fn folder_in(variable: &str) -> Option<PathBuf> {
    let named = PathBuf::from(std::env::var_os(variable)?);
    let folder = named.canonicalize().ok().filter(|path| path.is_dir());
    Some(folder.unwrap_or_else(|| refuse(&format!("{variable} must name a folder, not {named:?}"))))
}

/// The `docket` in the folder that a variable names.
pub fn build_in(variable: &str) -> Option<PathBuf> {
    let folder = folder_in(variable)?;
    if !["docket", "docketd"].iter().all(|program| folder.join(program).is_file()) {
        refuse(&format!("{variable} must name a folder with docket and docketd, not {folder:?}"));
    }
    Some(folder.join("docket"))
}

/// Moves the world to a clone of the code that the scorer kept, and names the snapshots beside it.
pub fn clone_kept(world: &mut World, kept: &Path) -> String {
    let clone = world.path("kept");
    world.git(&[
        "clone",
        "--quiet",
        &kept.join("code").to_string_lossy(),
        &clone.to_string_lossy(),
    ]);
    world.clone = clone;
    world.git(&["remote", "remove", "origin"]);
    kept.join("raw").display().to_string()
}

pub fn number_in(variable: &str) -> Option<u32> {
    let text = std::env::var(variable).ok()?;
    let number = text.parse().ok().filter(|&number| number > 0);
    Some(number.unwrap_or_else(|| refuse(&format!("{variable} must be 1 or more, not {text:?}"))))
}

pub fn refuse(cause: &str) -> ! {
    eprintln!("error: {cause}\nhint: see \"Inputs\" in docs/performance.md");
    std::process::exit(2)
}

/// The first of these programs that is not on PATH.
pub fn lacking<'a>(programs: &[&'a str]) -> Option<&'a str> {
    programs.iter().copied().find(|name| Command::new(name).arg("--version").output().is_err())
}

/// The median of the times that each piece of work reports. They take turns, so that noise hits
/// all alike, and the first round only warms up.
pub fn medians<const N: usize>(
    rounds: usize,
    mut works: [&mut dyn FnMut() -> Duration; N],
) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for round in 0..=rounds {
        for (work, times) in works.iter_mut().zip(&mut times) {
            times.extend(Some(work()).filter(|_| round > 0));
        }
    }
    times.map(|times| percentile(times, 50))
}

pub fn percentile(mut times: Vec<Duration>, percent: usize) -> Duration {
    times.sort();
    times[times.len() * percent / 100]
}

pub fn docket(world: &World, args: &[&str]) -> Command {
    world.command(&world.docket_path, args)
}

/// By its path, as docket is, so that neither pays for a search.
pub fn run_true(world: &World) -> Duration {
    run(&mut world.command("/usr/bin/true", &[]), "")
}

/// By its path too.
pub fn run_git(world: &World, args: &[&str]) -> Duration {
    let git = world.command("sh", &["-c", "command -v git"]).output().unwrap().stdout;
    run(&mut world.command(String::from_utf8(git).unwrap().trim(), args), "")
}

/// From the start of a process to its end. It must be able to run: status 0 or 1.
pub fn run(command: &mut Command, input: &str) -> Duration {
    let started = Instant::now();
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let elapsed = started.elapsed();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{command:?}: {complaint}");
    elapsed
}

/// A figure of the daemon's memory in megabytes: `VmRSS` for now, or `VmHWM` for its peak.
pub fn daemon_memory(world: &World, figure: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", world.daemon_pid()?)).ok()?;
    let line = status.lines().find(|line| line.starts_with(figure))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// All that the daemon and the processes that it has ended have used. Only Linux tells.
pub fn daemon_cpu_time(world: &World) -> Duration {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", world.daemon_pid().unwrap()));
    // utime, stime, cutime and cstime, in hundredths of a second.
    let fields = stat.unwrap().rsplit_once(") ").unwrap().1.to_owned();
    let ticks = fields.split(' ').skip(11).take(4).map(|it| it.parse::<u64>().unwrap());
    Duration::from_millis(10 * ticks.sum::<u64>())
}
