//! A run's id, and the files that it names.

use std::collections::BTreeSet;
use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use docket_proto::gates::Reason;
use docket_text::abridged;

use super::{FOLDER, OLD_FOLDER};
use crate::refusal::Refusal;

/// Where a run may be, as folder and extension. The first that exists is read; the first is written.
const PLACES: [(&str, &str); 3] = [(FOLDER, ".yaml"), (FOLDER, ".yml"), (OLD_FOLDER, ".yaml")];
/// In bytes. The id becomes part of file names, which must stay under 255.
const LONGEST_ID: usize = 128;
/// In characters, of an id that a refusal repeats.
const LONGEST_QUOTE: usize = 60;

/// Safe as a file name: it cannot lead out of its folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId(String);

impl RunId {
    pub fn new(id: &str) -> Result<Self, Refusal> {
        if id.trim().is_empty() {
            let message = "There is no `run_id`, and docket never guesses one. `docket gate list` shows the runs.";
            return Err(Refusal::new(Reason::MissingRunId, message));
        }
        let is_valid = id.len() <= LONGEST_ID
            && id.starts_with(|c: char| c.is_ascii_alphanumeric())
            && id.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-'));
        is_valid.then(|| Self(id.into())).ok_or_else(|| {
            let message = format!(
                "`{}` cannot be a run id. Use up to {LONGEST_ID} ASCII letters, digits, `.`, `_` and `-`, starting with a letter or digit.",
                abridged(id, LONGEST_QUOTE)
            );
            Refusal::new(Reason::InvalidRunId, message)
        })
    }

    /// The run whose [`path`](Self::path) this is.
    pub fn of_path(path: &str) -> Option<Self> {
        Self::new(path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".yaml")?).ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Where the run is written, relative to the project's root.
    pub fn path(&self) -> String {
        format!("{FOLDER}/{self}.yaml")
    }

    /// Where the run is now. A place that cannot be looked at counts, so that it is reported.
    pub fn locate(&self, root: &Path) -> Option<String> {
        let mut paths =
            PLACES.iter().map(|(folder, extension)| format!("{folder}/{self}{extension}"));
        paths.find(|path| {
            root.join(path).symlink_metadata().err().is_none_or(|it| !is_absence(it.kind()))
        })
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn is_absence(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Each run with its file, in the order of their ids, and warnings for what was passed over.
pub fn run_files(root: &Path) -> (Vec<(RunId, String)>, Vec<String>) {
    let (mut ids, mut warnings) = (BTreeSet::new(), BTreeSet::new());
    for (folder, extension) in PLACES {
        let names = root.join(folder).read_dir().and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>, _>>()
        });
        let names = names.unwrap_or_else(|cause| {
            warnings.extend(
                (!is_absence(cause.kind())).then(|| format!("Cannot read {folder}: {cause}.")),
            );
            Vec::new()
        });
        for name in
            names.iter().map(|name| name.to_string_lossy()).filter(|it| !it.starts_with('.'))
        {
            match name.strip_suffix(extension).map(RunId::new) {
                Some(Ok(id)) => drop(ids.insert(id)),
                Some(Err(refusal)) => drop(
                    warnings.insert(format!("{folder}/{name} is left out: {}", refusal.message)),
                ),
                None => {}
            }
        }
    }
    let located = ids.into_iter().filter_map(|id| id.locate(root).map(|path| (id, path)));
    (located.collect(), warnings.into_iter().collect())
}
