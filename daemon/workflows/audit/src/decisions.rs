//! `.docket/decisions/ID.json`: people's decisions about findings, shared through git.
//!
//! Unlike the index, these cannot be rebuilt. So they are read afresh for every answer, and a file
//! that cannot be read is never replaced or removed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use docket_base::{read, write};
use docket_core::files;
use docket_core::job::Job;
use docket_core::memo::Memo;
use docket_core::stamp::Stamp;
use docket_proto::{Decision, Error, ErrorCode, Finding, Result};
use docket_reviews::pull::shape::Time;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Record {
    format_version: u32,
    decision: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Time>,
    reason: Option<String>,
    who: String,
    when: Time,
    /// For whoever reviews the file; docket goes by its name.
    url: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Dismissed,
    Snoozed,
}

pub const FOLDER: &str = ".docket/decisions";

/// The files in a folder of decisions, by finding id.
type Listing = Arc<BTreeMap<String, PathBuf>>;
type Listings = Memo<PathBuf, (Stamp, Listing)>;

/// Reads a file only when its finding comes up, so a short answer stays cheap.
pub struct Decisions {
    root: PathBuf,
    files: Listing,
    /// The files that came up and could not be read, each with the cause.
    unreadable: RefCell<BTreeMap<PathBuf, String>>,
}

impl Decisions {
    pub fn load(job: &Job, root: &Path) -> Result<Self> {
        let (folder, known) = (root.join(FOLDER), job.memory::<Listings>());
        let stamp = Stamp::of(&folder);
        let files = match known.get(&folder).filter(|(then, _)| then.vouches_for(&stamp)) {
            Some((_, files)) => files,
            None => {
                let files = list(&folder).map_err(|cause| Error::io("read", &folder, &cause))?;
                known.put(folder, (stamp, files.clone()));
                files
            }
        };
        Ok(Self { root: root.into(), files, unreadable: RefCell::default() })
    }

    /// Gives `finding` the decision that silences it at `now`, under its id or an alias.
    pub fn apply(&self, finding: &mut Finding, now: Timestamp) {
        let readable = finding.ids().filter_map(|id| self.files.get(id)).filter_map(|path| {
            read(path)
                .map_err(|cause| self.unreadable.borrow_mut().insert(path.clone(), cause))
                .ok()
        });
        let holding = readable.filter(|decision| decision.until.is_none_or(|until| now < until));
        finding.decision = holding.max_by_key(|decision| decision.when);
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |(path, cause): (&PathBuf, &String)| {
            format!("Ignored the decision {}, so its finding stays open: {cause}.", path.display())
        };
        self.unreadable.borrow().iter().map(warning).collect()
    }

    /// Makes `decision` the only one about `finding`. Gives the files that this changed.
    pub fn replace(&self, finding: &Finding, decision: Option<&Decision>) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for path in finding.ids().filter_map(|id| self.files.get(id)) {
            if let Err(cause) = read(path) {
                let message =
                    format!("cannot read the earlier decision {}: {cause}", path.display());
                return Err(Error::new(
                    ErrorCode::Config,
                    message,
                    "Mend or delete that file, then try again.",
                ));
            }
            changed.push(path.clone());
        }
        let folder = self.root.join(FOLDER);
        files::refuse_links(&self.root, &folder)?;
        let own = self.files.get(&finding.id).cloned();
        let written = decision.map(|decision| {
            let path = own.unwrap_or_else(|| folder.join(format!("{}.json", finding.id)));
            write(&path, finding, decision).map_err(|cause| Error::io("write", &path, &cause))?;
            Ok(path)
        });
        let written = written.transpose()?;
        changed.retain(|path| Some(path) != written.as_ref());
        for path in &changed {
            std::fs::remove_file(path).map_err(|cause| Error::io("remove", path, &cause))?;
        }
        Ok(written.into_iter().chain(changed).collect())
    }
}

fn list(folder: &Path) -> std::io::Result<Listing> {
    let entries = match folder.read_dir() {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Listing::default());
        }
        entries => entries?,
    };
    let mut files = BTreeMap::new();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        files.extend(name.strip_suffix(".json").map(|id| (id.into(), entry.path())));
    }
    Ok(files.into())
}

fn read(path: &Path) -> Result<Decision, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }

    let json = read::text(path, SIZE_LIMIT).map_err(|cause| cause.to_string())?;
    if json.lines().any(|line| line.starts_with("<<<<<<<")) {
        return Err("it holds an unresolved merge conflict".into());
    }
    let Versioned { format_version } =
        serde_json::from_str(&json).map_err(|cause| cause.to_string())?;
    if format_version > FORMAT_VERSION {
        return Err(format!("a newer docket wrote it (format {format_version})"));
    }
    let Record { decision, until, reason, who, when, .. } =
        serde_json::from_str(&json).map_err(|cause| cause.to_string())?;
    let until = match decision {
        Kind::Dismissed => None,
        Kind::Snoozed => Some(until.ok_or("a snooze needs `until`")?.0),
    };
    Ok(Decision::builder().maybe_until(until).maybe_reason(reason).who(who).when(when.0).build())
}

fn write(path: &Path, finding: &Finding, decision: &Decision) -> std::io::Result<()> {
    let record = Record {
        format_version: FORMAT_VERSION,
        decision: if decision.until.is_some() { Kind::Snoozed } else { Kind::Dismissed },
        until: decision.until.map(Time),
        reason: decision.reason.clone(),
        who: decision.who.clone(),
        when: Time(decision.when),
        url: finding.url.clone(),
    };
    write::create_parent(path)?;
    write::replace_synced(path, (serde_json::to_string_pretty(&record)? + "\n").as_bytes())
}
