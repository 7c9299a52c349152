//! git's processes. Each ends when its request is cancelled.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Output, Stdio};
use std::sync::{Arc, Mutex};

use docket_base::MutexExt;
use docket_proto::{Error, ErrorCode, Result};
use tokio::task::JoinHandle;

use super::{Checkout, cannot_run};
use crate::parallel;

/// `diff-tree --stdin` repeats a line that names no commit. No path or line of a diff starts so.
const END_OF_ANSWER: &str = "/\n";
/// So few fit into any pipe, and git never waits to be read while we wait to write.
pub(super) const QUESTIONS_AT_ONCE: usize = 24;

struct Process {
    child: Arc<Mutex<Child>>,
    watcher: Option<JoinHandle<()>>,
}

/// A process that answers one question after another. Starting git costs more than most answers.
pub(super) struct Batch {
    arguments: String,
    pub questions: ChildStdin,
    pub answers: BufReader<ChildStdout>,
    _process: Process,
}

/// Those of one request that nobody is using.
#[derive(Clone, Default)]
pub(super) struct IdleBatches(Arc<Mutex<Vec<Batch>>>);

impl Drop for Process {
    fn drop(&mut self) {
        self.watcher.iter().for_each(JoinHandle::abort);
        let mut child = self.child.locked();
        // Either fails only if git has gone already.
        let _ = child.kill();
        let _ = child.wait();
    }
}

impl Checkout<'_> {
    fn watch(&self, child: Child) -> Process {
        let child = Arc::new(Mutex::new(child));
        let watcher = self.cancelled.clone().map(|(token, runtime)| {
            let child = child.clone();
            runtime.spawn(async move {
                token.cancelled().await;
                let _ = child.locked().kill();
            })
        });
        Process { child, watcher }
    }

    pub(super) fn output(&self, command: &mut Command) -> Result<Output> {
        self.check_wanted()?;
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.map_err(cannot_run)?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let process = self.watch(child);
        let (stderr, stdout) = parallel::both(|| drained(stderr), || drained(stdout));
        let status = process.child.locked().wait().map_err(cannot_run)?;
        self.check_wanted()?;
        Ok(Output {
            status,
            stdout: stdout.map_err(cannot_run)?,
            stderr: stderr.unwrap_or_default(),
        })
    }

    /// An idle process with these arguments, or else a new one.
    pub(super) fn batch(&self, args: &[&str]) -> Result<Batch> {
        let arguments = args.join(" ");
        let idle = self.idle.0.locked().extract_if(.., |it| it.arguments == arguments).next();
        if let Some(batch) = idle {
            return Ok(batch);
        }
        let mut command = self.command();
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(cannot_run)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let _process = self.watch(child);
        let (questions, answers) =
            pipes.ok_or_else(|| cannot_run(io::ErrorKind::BrokenPipe.into()))?;
        Ok(Batch { arguments, questions, answers: BufReader::new(answers), _process })
    }

    pub(super) fn put_back(&self, batch: Batch) {
        self.idle.0.locked().push(batch);
    }

    /// What `diff-tree --stdin` prints for each commit and its base. `args` start it.
    pub(super) fn compare<'c>(
        &self,
        args: &[&str],
        pairs: impl Iterator<Item = (&'c String, Option<&'c String>)>,
    ) -> Result<String> {
        let line = |(commit, base)| match base {
            Some(base) => format!("{commit} {base}\n"),
            None => format!("{commit}\n"),
        };
        let lines: Vec<_> = pairs.map(line).collect();
        let end = [if args.contains(&"-z") { "\0" } else { "\n" }, END_OF_ANSWER].concat();
        let mut listing = String::new();
        for lines in lines.chunks(QUESTIONS_AT_ONCE) {
            let mut batch = self.batch(args)?;
            let answer = batch.ask(&lines.concat(), &end);
            self.check_wanted()?;
            let answer = answer.map_err(|_| {
                let message =
                    format!("git cannot read a commit's files in {}", self.root.display());
                Error::new(ErrorCode::Git, message, "Check the clone with `git fsck`.")
            })?;
            listing += &String::from_utf8_lossy(&answer);
            self.put_back(batch);
        }
        Ok(listing)
    }
}

impl Batch {
    fn ask(&mut self, lines: &str, end: &str) -> io::Result<Vec<u8>> {
        self.questions.write_all([lines, END_OF_ANSWER].concat().as_bytes())?;
        let mut answer = Vec::new();
        while !answer.ends_with(end.as_bytes()) && answer != END_OF_ANSWER.as_bytes() {
            if self.answers.read_until(b'\n', &mut answer)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        answer.truncate(answer.len() - END_OF_ANSWER.len());
        Ok(answer)
    }
}

fn drained(pipe: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.map(|mut pipe| pipe.read_to_end(&mut bytes)).transpose()?;
    Ok(bytes)
}
