//! A hermetic world for each test: its own state folder, clone, GitHub and environment.

pub mod chromium;
mod github;
mod graphql;
mod history;
pub mod http;
mod plugin;
mod pulls;
mod rest;
mod run;
mod simulator;
mod terminal;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use tempfile::TempDir;

pub use self::github::{Fault, GitHub, REPOSITORY};
pub use self::http::SilentPort;
pub use self::plugin::Plugin;
pub use self::pulls::{DEFERRAL, Pull};
pub use self::run::Run;
pub use self::simulator::Simulator;
pub use self::terminal::Terminal;

pub const TOKEN: &str = "test-token-7f3a";
pub const QUEUE_PATH: &str = "src/queue.rs";
/// The line of [`QUEUE`] that most tests' reviews are about.
pub const PUSH: &str = "self.waiting.push_back(upload);";
pub const QUEUE: &str = "\
use std::collections::VecDeque;

pub struct Queue {
    waiting: VecDeque<Upload>,
}

impl Queue {
    pub fn push(&mut self, upload: Upload) {
        log_arrival(&upload.name);
        self.waiting.push_back(upload);
        self.wake_one_worker();
    }

    pub fn pop(&mut self) -> Option<Upload> {
        self.waiting.pop_front()
    }
}
";

pub fn days_ago(days: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap()
        - SignedDuration::from_hours(24 * days)
}

/// Waits for something that another process does.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn signal(name: &str, pid: u64) {
    let sent = Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap();
    assert!(sent.success());
}

pub struct World {
    folder: TempDir,
    pub github: GitHub,
    pub clone: PathBuf,
    pub docket_path: PathBuf,
    variables: RefCell<BTreeMap<String, String>>,
    commits: Cell<i64>,
}

impl World {
    /// A clone of `acme/widgets` with no commits, and a GitHub with no pull requests.
    pub fn new() -> Self {
        Self::running(env!("CARGO_BIN_EXE_docket").into())
    }

    /// The same, with another build of docket.
    pub fn running(docket_path: PathBuf) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (github, inside) = (GitHub::start(), |name| root.join(name).display().to_string());
        let variables = [
            ("PATH", format!("{}:{}", inside("bin"), std::env::var("PATH").unwrap())),
            ("HOME", inside("user")),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("GIT_CEILING_DIRECTORIES", inside("")),
            ("DOCKET_HOME", inside("state")),
            // Should a test die before it stops its daemon.
            ("DOCKET_IDLE_SECONDS", "120".into()),
            ("GITHUB_API_URL", github.url.clone()),
            ("GH_TOKEN", TOKEN.into()),
        ];
        let variables =
            RefCell::new(variables.map(|(name, value)| (name.to_owned(), value)).into());
        let world = Self {
            folder,
            github,
            clone: root.join("clone"),
            docket_path,
            variables,
            commits: Cell::new(0),
        };
        world.program("gh", "exit 1");
        world.program("ssh", "exit 1");
        fs::create_dir(&world.clone).unwrap();
        world.git(&["init", "--quiet", "--initial-branch=main"]);
        world.git(&["remote", "add", "origin", &format!("https://github.com/{REPOSITORY}.git")]);
        world
    }

    /// With pull request 1 merged, and its one thread deferring work on [`PUSH`]: finding `r101`.
    pub fn with_debt() -> Self {
        let world = Self::new();
        world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
        world
    }

    /// Audited, with `r101`, `r201` and so on, each in its own file: `1.rs`, `2.rs` and so on.
    pub fn with_debts(self, count: u64) -> Self {
        let paths: Vec<_> = (1..=count).map(|number| format!("{number}.rs")).collect();
        let merge = self.commit("Add", &paths.iter().map(|it| (&**it, QUEUE)).collect::<Vec<_>>());
        for (path, number) in paths.iter().zip(1..) {
            self.github.put(Pull::merged(number, &merge).thread(path, QUEUE, PUSH, DEFERRAL));
        }
        self.audit();
        self
    }

    /// Commits [`QUEUE`] as the merge of a pull request, which the caller gives its threads.
    pub fn merge_queue(&self, number: u64) -> Pull {
        Pull::merged(number, &self.commit("Add the queue", &[(QUEUE_PATH, QUEUE)]))
    }

    /// A path outside the clone.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn set(&self, name: &str, value: impl AsRef<Path>) {
        self.variables.borrow_mut().insert(name.into(), value.as_ref().display().to_string());
    }

    pub fn variables(&self) -> BTreeMap<String, String> {
        self.variables.borrow().clone()
    }

    pub fn unset(&self, name: &str) {
        self.variables.borrow_mut().remove(name);
    }

    /// Puts a shell script on PATH, ahead of any real program of that name.
    pub fn program(&self, name: &str, script: &str) {
        let path = self.path("bin").join(name);
        self.write(&path, &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.clone.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).env_clear().envs(&*self.variables.borrow()).current_dir(&self.clone);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn git(&self, args: &[&str]) -> String {
        // Each commit is an hour after the last, and all are within the last days.
        let date = format!("{} +0000", days_ago(3).as_second() + 3600 * self.commits.get());
        let identity = ["-c", "user.name=author", "-c", "user.email=author@widgets.example"];
        let mut command = self.command("git", &[&identity, args].concat());
        command.env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date);
        Run::from(command.output().unwrap()).ok().stdout.trim().into()
    }

    /// Commits these files, where an empty text deletes one, and gives the commit's id.
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        for &(path, text) in files {
            match text {
                "" => fs::remove_file(self.clone.join(path)).unwrap(),
                text => self.write(path, text),
            }
        }
        self.commits.set(self.commits.get() + 1);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Another clone of the same GitHub repository, made with these options of `git clone`.
    pub fn other_clone(&self, options: &[&str]) -> String {
        let (from, to) =
            (format!("file://{}", self.clone.display()), self.path("other").display().to_string());
        self.git(&[&["clone", "--quiet"], options, &[&from, &to]].concat());
        self.git(&[
            "-C",
            &to,
            "remote",
            "set-url",
            "origin",
            &format!("git@github.com:{REPOSITORY}"),
        ]);
        to
    }

    pub fn spawn(&self, args: &[&str]) -> Child {
        self.command(&self.docket_path, args).spawn().unwrap()
    }

    /// Runs docket with `input` on its standard input.
    pub fn typing(&self, input: &str, args: &[&str]) -> Run {
        let mut command = self.command(&self.docket_path, args);
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Run::of(child)
    }

    pub fn docket(&self, args: &[&str]) -> Run {
        Run::of(self.spawn(args))
    }

    /// The document that a successful command prints with `--json`.
    pub fn json(&self, args: &[&str]) -> Value {
        self.docket(&[args, &["--json"]].concat()).ok().json()
    }

    /// Syncs, as an audit would not do twice in a minute, and audits everything.
    pub fn audit(&self) -> Value {
        self.docket(&["sync", "all"]).ok();
        self.json(&["audit", "all"])
    }

    /// The only finding of [`audit`](Self::audit).
    pub fn finding(&self) -> Value {
        let audit = self.audit();
        assert_eq!(ids(&audit).len(), 1, "{audit:#}");
        audit["findings"][0].clone()
    }

    /// The findings that a daemon with an empty index arrives at.
    pub fn findings_from_scratch(&self) -> Value {
        self.with_empty_index(|| self.json(&["audit", "all"])["findings"].take())
    }

    pub fn with_empty_index(&self, ask: impl FnOnce() -> Value) -> Value {
        let state = self.variables.borrow()["DOCKET_HOME"].clone();
        self.set("DOCKET_HOME", self.path("scratch"));
        let answer = ask();
        self.docket(&["daemon", "stop"]).ok();
        fs::remove_dir_all(self.path("scratch")).unwrap();
        self.set("DOCKET_HOME", state);
        answer
    }

    pub fn daemon_pid(&self) -> Option<u64> {
        self.json(&["daemon", "status"])["pid"].as_u64()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        let _ = self.command(&self.docket_path, &["daemon", "stop"]).output();
    }
}

/// The ids of a document's findings, in order.
pub fn ids(document: &Value) -> Vec<&str> {
    document["findings"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect()
}

/// The same, but an item of a longer text goes by its line, as in `c201-3`.
pub fn line_ids(document: &Value) -> Vec<&str> {
    let each = document["findings"].as_array().unwrap().iter().map(|it| {
        let id = it["id"].as_str().unwrap();
        it["aliases"][0].as_str().filter(|_| id.contains("-k")).unwrap_or(id)
    });
    each.collect()
}

/// A finding as `CLASSIFICATION path:line`, with `-` for what it lacks.
pub fn verdict(finding: &Value) -> String {
    let text = |key: &str| finding[key].as_str().unwrap_or("-");
    let line = finding["line"].as_u64().map_or("-".into(), |line| line.to_string());
    format!("{} {}:{line}", text("classification"), text("path"))
}

#[track_caller]
pub fn assert_has(text: impl std::fmt::Display, part: &str) {
    assert!(text.to_string().contains(part), "{part:?} is not in:\n{text}");
}

/// Checks a generated file of the project. With `DOCKET_UPDATE_DOCS` set, writes it instead.
#[track_caller]
pub fn assert_current(path: &str, generated: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("DOCKET_UPDATE_DOCS").is_some() {
        fs::write(&file, generated).unwrap();
    }
    let is_current = fs::read_to_string(file).is_ok_and(|kept| kept == generated);
    assert!(is_current, "{path} is out of date: run the tests with DOCKET_UPDATE_DOCS=1");
}
