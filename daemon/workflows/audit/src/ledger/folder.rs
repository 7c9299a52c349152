//! A folder of the ledger: small JSON files, each about one finding, shared through git.
//!
//! Unlike the index, these cannot be rebuilt. So a file is read afresh for every answer that it
//! bears on, and one that cannot be read is never removed.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use docket_base::{read, write};
use docket_core::files;
use docket_core::job::Job;
use docket_core::memo::Memo;
use docket_core::stamp::Stamp;
use docket_proto::{Error, ErrorCode, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::nominations::{Nominee, Nominees};
use crate::validate::Pin;

const SIZE_LIMIT: u64 = 1 << 20;

/// What the files of one folder hold. A file's name is its finding's id, up to the first dot.
pub trait Entry: Serialize + DeserializeOwned {
    const FOLDER: &str;
    const NOUN: &str;
    const NEWEST_FORMAT: u32;
    /// What it means for the finding that its file cannot be read.
    const IF_IGNORED: &str = "its finding stays open";

    /// Why a file of the right form makes no sense.
    fn flaw(&self) -> Option<&'static str> {
        None
    }

    /// The further findings that it is about.
    fn aliases(&self) -> &[String] {
        &[]
    }

    /// Set if it keeps its finding on the list, whatever triage makes of the comment.
    fn nominee(&self, _id: &str) -> Option<Nominee> {
        None
    }

    fn place(&self) -> Option<&Pin> {
        None
    }
}

/// What must be known of a folder before any finding comes up.
#[derive(Default)]
struct Listing {
    /// By id and by alias.
    files: BTreeMap<String, Vec<PathBuf>>,
    nominees: Arc<Nominees>,
    places: Vec<(String, Pin)>,
}

type Listings = Memo<PathBuf, (Stamp, Arc<Listing>)>;

pub struct Filed<E> {
    pub path: PathBuf,
    pub entry: E,
}

pub struct Folder<E> {
    root: PathBuf,
    listing: Arc<Listing>,
    /// Each with the cause.
    unreadable: RefCell<BTreeMap<PathBuf, String>>,
    entries: PhantomData<E>,
}

impl<E: Entry> Folder<E> {
    pub fn load(job: &Job, root: &Path) -> Result<Self> {
        let (folder, known) = (root.join(E::FOLDER), job.memory::<Listings>());
        let (stamp, mut unreadable) = (Stamp::of(&folder), BTreeMap::new());
        let listing = match known.get(&folder).filter(|(then, _)| then.vouches_for(&stamp)) {
            Some((_, listing)) => listing,
            None => {
                let paths =
                    json_files(&folder).map_err(|cause| Error::io("read", &folder, &cause))?;
                let listing = Arc::new(Listing::of::<E>(paths, &mut unreadable)?);
                // Mending a file in place does not change its folder's stamp.
                if unreadable.is_empty() {
                    known.put(folder, (stamp, listing.clone()));
                }
                listing
            }
        };
        Ok(Self { root: root.into(), listing, unreadable: unreadable.into(), entries: PhantomData })
    }

    pub fn nominees(&self) -> Arc<Nominees> {
        self.listing.nominees.clone()
    }

    /// The findings that an entry moves to another place, by id.
    pub fn places(&self) -> &[(String, Pin)] {
        &self.listing.places
    }

    /// The readable files about any of `ids`.
    pub fn about<'i>(&self, ids: impl IntoIterator<Item = &'i str>) -> Vec<Filed<E>> {
        let readable = self.paths(ids).into_iter().filter_map(|path| match parse(path) {
            Ok(entry) => Some(Filed { path: path.clone(), entry: entry? }),
            Err(cause) => {
                self.unreadable.borrow_mut().insert(path.clone(), cause);
                None
            }
        });
        readable.collect()
    }

    /// Like [`about`](Self::about), for one who is going to replace them.
    pub fn all_about<'i>(&self, ids: impl IntoIterator<Item = &'i str>) -> Result<Vec<Filed<E>>> {
        let read = self.paths(ids).into_iter().map(|path| {
            let entry = parse(path).map_err(|cause| {
                let message =
                    format!("cannot read the earlier {} {}: {cause}", E::NOUN, path.display());
                Error::new(ErrorCode::Config, message, "Mend or delete that file, then try again.")
            })?;
            Ok(entry.map(|entry| Filed { path: path.clone(), entry }))
        });
        read.filter_map(Result::transpose).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |(path, cause): (&PathBuf, &String)| {
            format!("Ignored the {} {}, so {}: {cause}.", E::NOUN, path.display(), E::IF_IGNORED)
        };
        self.unreadable.borrow().iter().map(warning).collect()
    }

    /// Writes an entry under its name, then removes `outdated`. Gives the files that this changed.
    pub fn replace(&self, new: Option<(&str, &E)>, outdated: &[&Path]) -> Result<Vec<PathBuf>> {
        let folder = self.root.join(E::FOLDER);
        files::refuse_links(&self.root, &folder)?;
        let mut changed = Vec::new();
        if let Some((name, entry)) = new {
            let name = format!("{name}.json");
            // On some file systems, a name in another letter case is the same file.
            let own = outdated
                .iter()
                .find(|it| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case(&name)));
            let path = own.map_or_else(|| folder.join(name), |path| path.into());
            write::create_parent(&path).map_err(|cause| Error::io("write", &path, &cause))?;
            files::replace_synced(&path, to_json(entry)?.as_bytes())?;
            changed.push(path);
        }
        for &path in outdated {
            if changed.iter().all(|written| written != path) {
                match std::fs::remove_file(path) {
                    Ok(()) => changed.push(path.into()),
                    Err(cause) if cause.kind() == ErrorKind::NotFound => {}
                    Err(cause) => return Err(Error::io("remove", path, &cause)),
                }
            }
        }
        Ok(changed)
    }

    fn paths<'i>(&self, ids: impl IntoIterator<Item = &'i str>) -> BTreeSet<&PathBuf> {
        ids.into_iter().filter_map(|id| self.listing.files.get(id)).flatten().collect()
    }
}

impl Listing {
    fn of<E: Entry>(
        paths: Vec<PathBuf>,
        unreadable: &mut BTreeMap<PathBuf, String>,
    ) -> Result<Self> {
        let (mut listing, mut nominees) = (Self::default(), BTreeSet::new());
        for path in paths {
            let id = &*id_of(&path);
            let entry = parse::<E>(&path).unwrap_or_else(|cause| {
                unreadable.insert(path.clone(), cause);
                None
            });
            let aliases = entry.iter().flat_map(Entry::aliases).map(String::as_str);
            for id in aliases.chain([id]) {
                listing.files.entry(id.into()).or_default().push(path.clone());
            }
            let Some(entry) = entry else { continue };
            let all_ids = entry.aliases().iter().map(String::as_str).chain([id]);
            nominees.extend(all_ids.filter_map(|id| entry.nominee(id)));
            listing.places.extend(entry.place().map(|pin| (id.into(), pin.clone())));
        }
        Ok(Self { nominees: Arc::new(Nominees::new(nominees)?), ..listing })
    }
}

impl<E: Entry> Filed<E> {
    pub fn is_about(&self, id: &str) -> bool {
        id_of(&self.path) == id || self.entry.aliases().iter().any(|alias| alias == id)
    }
}

fn id_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split('.').next().unwrap_or_default().into()
}

/// With sorted keys, so that equal entries make equal files.
pub fn to_json(entry: &impl Serialize) -> Result<String> {
    let mut value = serde_json::to_value(entry).map_err(Error::internal)?;
    value.sort_all_objects();
    Ok(format!("{value:#}\n"))
}

fn json_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = match folder.read_dir() {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
    paths.sort();
    Ok(paths)
}

/// None if the file has gone since its folder was listed.
fn parse<E: Entry>(path: &Path) -> Result<Option<E>, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }

    let json = match read::text(path, SIZE_LIMIT) {
        Err(cause) if cause.kind() == ErrorKind::NotFound && !path.is_symlink() => return Ok(None),
        json => json.map_err(|cause| cause.to_string())?,
    };
    if json.lines().any(|line| line.starts_with("<<<<<<<")) {
        return Err("it holds an unresolved merge conflict".into());
    }
    let Versioned { format_version } =
        serde_json::from_str(&json).map_err(|cause| cause.to_string())?;
    if format_version > E::NEWEST_FORMAT {
        return Err(format!("a newer docket wrote it (format {format_version})"));
    }
    let entry: E = serde_json::from_str(&json).map_err(|cause| cause.to_string())?;
    entry.flaw().map_or(Ok(Some(entry)), |flaw| Err(flaw.into()))
}
