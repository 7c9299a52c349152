//! Long made-up histories.

use std::io::{BufWriter, Write};
use std::process::Stdio;

use super::{DEFERRAL, Pull, Run, World, days_ago};

const FILES: usize = 400;
const LINES: usize = 60;
const COMMITS_A_DAY: usize = 72;

impl World {
    /// The file that the commit with this place in a made-up history changes.
    fn file_of(step: usize) -> String {
        format!("lib/part{}/unit{}.rs", step % 20, step % FILES)
    }

    /// How many days old a commit of a made-up history is, with that many after it.
    fn age_before(commits: usize) -> i64 {
        (4 + commits / COMMITS_A_DAY) as i64
    }

    /// Has pull request `number`, merged as that step of a made-up history, put off work on its line.
    pub fn defer_at_step(&self, number: u64, commits: &[String], step: usize) {
        let (commit, path) = (&commits[step], Self::file_of(step));
        let code = format!("    {}\n", self.git(&["show", &format!("{commit}:{path}")]));
        let pull = Pull::merged(number, commit).aged(Self::age_before(commits.len() - step));
        self.github.put(pull.thread(&path, &code, &format!("total{step} "), DEFERRAL));
    }

    /// Makes main that many commits, of which each rewrites one line, and gives their ids, oldest first.
    pub fn long_history(&self, commits: usize) -> Vec<String> {
        let mut import = self.command("git", &["fast-import", "--force", "--quiet"]);
        let mut import = import.stdin(Stdio::piped()).spawn().unwrap();
        let mut stream = BufWriter::new(import.stdin.take().unwrap());
        let line = |step: usize| format!("    let total{step} = measure_{}(input);\n", step % 977);
        let mut texts = vec![Vec::from_iter((commits..commits + LINES).map(line)); FILES];
        for step in 0..commits {
            let text = &mut texts[step % FILES];
            text[step / FILES * 7 % LINES] = line(step);
            let (text, message) = (text.concat(), format!("Measure part {step} anew"));
            let path = Self::file_of(step);
            let time = days_ago(Self::age_before(commits - step)).as_second();
            let sizes = (message.len(), text.len());
            write!(
                stream,
                "commit refs/heads/main\ncommitter author <author@widgets.example> {time} +0000\n\
                 data {}\n{message}\nM 100644 inline {path}\ndata {}\n{text}\n",
                sizes.0, sizes.1
            )
            .unwrap();
        }
        drop(stream);
        Run::of(import).ok();
        self.git(&["reset", "--quiet", "--hard"]);
        self.git(&["rev-list", "--reverse", "main"]).lines().map(String::from).collect()
    }
}
