//! File contents, through one long-lived `git cat-file`.

use std::io::{self, BufRead, Read, Write};

use docket_proto::Result;

use super::Checkout;
use super::process::{Batch, QUESTIONS_AT_ONCE};

/// Larger files are generated or data, and are not read.
const LARGEST_TEXT: u64 = 8 << 20;
const LONGEST_PATH: usize = 4096;

/// A file in a commit.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Entry {
    pub path: String,
    pub blob: String,
}

pub enum Content {
    Text(String),
    /// Binary, too large, or no file.
    Opaque,
    /// Not in this clone.
    Missing,
}

pub struct Objects<'a> {
    checkout: &'a Checkout<'a>,
    batch: Option<Batch>,
}

impl<'a> Objects<'a> {
    pub fn new(checkout: &'a Checkout<'a>) -> Self {
        Self { checkout, batch: None }
    }

    pub fn read_file(&mut self, commit: &str, path: &str) -> Result<Content> {
        // A request ends at the line's end.
        if path.contains(['\n', '\r', '\0']) {
            return Ok(Content::Missing);
        }
        self.read(&format!("{commit}:{path}"))
    }

    pub fn read(&mut self, blob: &str) -> Result<Content> {
        let mut read = Content::Missing;
        self.read_each(&[blob], |_, content| read = content).and(Ok(read))
    }

    /// Hands each to `take`, with its place. git reads ahead meanwhile.
    pub fn read_each(
        &mut self,
        blobs: &[&str],
        mut take: impl FnMut(usize, Content),
    ) -> Result<()> {
        let (mut asked, start) = (0, || self.checkout.batch(&["cat-file", "--batch"]));
        for at in 0..blobs.len() {
            let mut batch = self.batch.take().map_or_else(start, Ok)?;
            let end = if at == asked { blobs.len().min(at + QUESTIONS_AT_ONCE) } else { asked };
            let content = batch.read(&blobs[asked..end]);
            // Before 2.45, git exits when a partial clone lacks the object. The next read restarts it.
            (asked, self.batch) = if content.is_ok() { (end, Some(batch)) } else { (at + 1, None) };
            self.checkout.check_wanted().inspect_err(|_| self.batch = None)?;
            take(at, content.unwrap_or(Content::Missing));
        }
        Ok(())
    }
}

impl Checkout<'_> {
    /// The files of `commit` at or under `paths`, or all of them, sorted by path.
    pub fn files(&self, commit: &str, paths: &[&str]) -> Result<Vec<Entry>> {
        // Paths come from comments, and git fails on one that it could never hold.
        let is_possible = |path: &&str| {
            path.len() <= LONGEST_PATH
                && !path.contains('\0')
                && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
        };
        let possible: Vec<_> = paths.iter().copied().filter(is_possible).collect();
        if possible.is_empty() && !paths.is_empty() {
            return Ok(Vec::new());
        }
        let listing = self.run([&["ls-tree", "-r", "-z", commit, "--"], &possible[..]].concat())?;
        let entries = listing.split('\0').filter_map(|row| {
            let (about, path) = row.split_once('\t')?;
            let (_, blob) = about.split_once(" blob ")?;
            Some(Entry { path: path.into(), blob: blob.into() })
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    pub fn file(&self, commit: &str, path: &str) -> Result<Option<Entry>> {
        Ok(self.files(commit, &[path])?.into_iter().find(|entry| entry.path == path))
    }
}

impl Batch {
    /// Asks for `more`, and reads the next answer.
    fn read(&mut self, more: &[&str]) -> io::Result<Content> {
        let questions: String = more.iter().flat_map(|blob| [blob, "\n"]).collect();
        self.questions.write_all(questions.as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = match header.split_whitespace().collect::<Vec<_>>()[..] {
            [.., "missing"] => return Ok(Content::Missing),
            [_, _, size] => size.parse::<u64>().map_err(io::Error::other)?,
            _ => return Err(io::ErrorKind::UnexpectedEof.into()),
        };
        // A line break follows the content.
        if size > LARGEST_TEXT || !header.contains(" blob ") {
            io::copy(&mut self.answers.by_ref().take(size + 1), &mut io::sink())?;
            return Ok(Content::Opaque);
        }
        let mut bytes = vec![0; size as usize + 1];
        self.answers.read_exact(&mut bytes)?;
        bytes.pop();
        if bytes[..bytes.len().min(8000)].contains(&0) {
            return Ok(Content::Opaque);
        }
        let lossy =
            |error: std::string::FromUtf8Error| String::from_utf8_lossy(error.as_bytes()).into();
        Ok(Content::Text(String::from_utf8(bytes).unwrap_or_else(lossy)))
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        self.batch.take().into_iter().for_each(|batch| self.checkout.put_back(batch));
    }
}
