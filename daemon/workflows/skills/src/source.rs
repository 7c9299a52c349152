//! One text file of a skill, with its secrets masked.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use docket_base::read;

use super::secrets::{self, Secret};
use super::{paths, walk};

pub const SIZE_LIMIT: usize = 5 << 20;
const ARCHIVES: [&str; 12] =
    ["zip", "tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar", "jar", "whl", "skill"];
const SCRIPTS: [&str; 8] = ["sh", "bash", "py", "js", "mjs", "ts", "rb", "ps1"];

pub struct Source {
    pub path: String,
    /// Without a byte order mark.
    pub text: String,
    pub secrets: Vec<Secret>,
    /// The text with its secrets, if it has any. Masking moves nothing.
    unmasked: Option<String>,
    line_starts: OnceLock<Vec<usize>>,
}

/// Why a file was not read, in words that follow "it is".
pub type Unread = String;

impl Source {
    pub fn new(path: &str, mut text: String) -> Self {
        if text.starts_with('\u{FEFF}') {
            text.remove(0);
        }
        text = docket_base::read::with_line_feeds(text);
        let secrets = secrets::find(&text);
        let masked = (!secrets.is_empty()).then(|| secrets::mask(&text, &secrets));
        let unmasked = masked.map(|masked| std::mem::replace(&mut text, masked));
        Self { path: path.into(), text, secrets, unmasked, line_starts: OnceLock::new() }
    }

    /// A main file, which agents load only as UTF-8.
    pub fn read_main(root: &Path, path: &str) -> Result<Self, Unread> {
        Self::of_main(path, read(root, path)?)
    }

    pub fn of_main(path: &str, bytes: Vec<u8>) -> Result<Self, Unread> {
        if bytes.len() > SIZE_LIMIT {
            return Err(too_large());
        }
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        Ok(Self::new(path, text.ok_or("not UTF-8 text")?))
    }

    /// Any other file. A stray byte does not keep a script from being checked.
    pub fn read(root: &Path, path: &str) -> Result<Self, Unread> {
        if paths::has_extension(path, &ARCHIVES) {
            return Err("an archive".into());
        }
        let text = match String::from_utf8(read(root, path)?) {
            Ok(text) if !text.contains('\0') => text,
            Err(error) if is_mostly_text(error.as_bytes()) => {
                String::from_utf8_lossy(error.as_bytes()).into_owned()
            }
            _ => return Err("a binary file".into()),
        };
        Ok(Self::new(path, text))
    }

    pub fn is_markdown(&self) -> bool {
        paths::has_extension(&self.path, &["md", "markdown"])
    }

    pub fn is_script(&self) -> bool {
        paths::has_extension(&self.path, &SCRIPTS) || self.text.starts_with("#!")
    }

    fn line_starts(&self) -> &[usize] {
        let later = || memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(later()).collect())
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().partition_point(|&start| start < self.text.len())
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// Empty past the last line.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = |line: usize| *self.line_starts().get(line - 1).unwrap_or(&self.text.len());
        start(line)..start(line + 1)
    }

    pub fn line(&self, line: usize) -> &str {
        self.text[self.line_range(line)].trim_end_matches(['\r', '\n'])
    }

    /// For hashing alone, so that a new secret does not pass for a known one.
    pub fn unmasked_line(&self, line: usize) -> &[u8] {
        self.unmasked.as_ref().unwrap_or(&self.text)[self.line_range(line)].trim().as_bytes()
    }
}

fn read(root: &Path, path: &str) -> Result<Vec<u8>, Unread> {
    let mut file = root.join(path);
    if file.is_symlink() {
        file = walk::follow(root, &file).ok_or("a link that dangles or leaves the root")?;
    }
    read::bytes(&file, SIZE_LIMIT as u64).map_err(|cause| match cause.kind() {
        ErrorKind::InvalidInput => "not a regular file".into(),
        ErrorKind::FileTooLarge => too_large(),
        kind => format!("unreadable ({kind})"),
    })
}

fn too_large() -> Unread {
    format!("larger than {} MiB", SIZE_LIMIT >> 20)
}

fn is_mostly_text(bytes: &[u8]) -> bool {
    let invalid = || bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum::<usize>();
    !bytes.iter().any(|&byte| byte < b'\t') && invalid() * 10 < bytes.len()
}
