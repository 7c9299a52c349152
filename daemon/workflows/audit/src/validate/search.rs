//! Looks for many names and lines in one pass over the files at HEAD.
//!
//! Each needle's hits are kept. At another HEAD, only the files that differ are read again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use aho_corasick::AhoCorasick;
use docket_core::git::Checkout;
use docket_core::git::look_up::is_own_file;
use docket_core::git::objects::{Content, Entry, Objects};
use docket_core::index::{Index, Read, Table, fingerprint};
use docket_core::parallel;
use docket_proto::{Error, Result};
use serde::{Deserialize, Serialize};

use super::code::HeadFiles;
use super::source::{is_in_remark, is_name_char, stands_alone};

/// A needle in more files than this is common, and where exactly no longer matters.
pub const MOST_FILES: usize = 12;
/// Fewer are not worth another git process.
const FILES_A_THREAD: usize = 200;
/// With needles from more earlier HEADs than this, one pass over the whole tree is quicker.
const MOST_EARLIER_HEADS: usize = 12;

/// By a hash of the clone and the needle, with the commit that they are of.
const HITS: Table<u64, (String, Vec<Hit>)> = Table::new("derived/tree_hits");

/// The first place in a file where a needle stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hit {
    pub file: Entry,
    /// From 0.
    pub line: usize,
}

#[derive(Default)]
pub struct SearchResults {
    hits: HashMap<String, Vec<Hit>>,
    /// Some file could not be read, so finding nothing proves nothing.
    pub is_partial: bool,
}

impl SearchResults {
    pub fn hits(&self, needle: &str) -> &[Hit] {
        self.hits.get(needle).map_or(&[], Vec::as_slice)
    }

    /// Matches whole words, in any letter case.
    pub fn seek<'a>(
        &mut self,
        index: &Index,
        checkout: &Checkout<'_>,
        head_files: &HeadFiles,
        needles: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        let Some(head) = &checkout.head else { return Ok(()) };
        let needles: BTreeSet<_> =
            needles.filter(|it| !it.is_empty() && !self.hits.contains_key(*it)).collect();
        let key = |needle: &str| fingerprint(&(checkout.common_dir.to_string_lossy(), needle));
        let (stored, mut by_head, mut unknown) =
            (index.read()?, BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for &needle in &needles {
            match stored.get(HITS, key(needle)?)? {
                Some((then, hits)) => by_head.entry(then).or_default().push((needle, hits)),
                None => unknown.push(needle),
            }
        }
        let current = by_head.remove(head).unwrap_or_default();
        let reads_all = !unknown.is_empty() || by_head.len() > MOST_EARLIER_HEADS;
        let mut new = Vec::new();
        for (then, earlier) in by_head {
            // git fails if that commit was pruned.
            let changes = (!reads_all).then(|| checkout.difference(&then, head).ok()).flatten();
            let needles: Vec<_> = earlier.iter().map(|it| it.0).collect();
            let Some(changes) = changes else {
                unknown.extend(needles);
                continue;
            };
            let changed: HashSet<_> = changes.iter().map(|it| &it.path).collect();
            let files = changes.iter().filter(|it| !is_own_file(&it.path));
            let files = files
                .filter_map(|it| Some(Entry { path: it.path.clone(), blob: it.after.clone()? }));
            let mut files: Vec<_> = files.collect();
            files.sort_by(|a, b| a.path.cmp(&b.path));
            for ((needle, hits), in_changed) in
                earlier.into_iter().zip(self.scan(checkout, &files, &needles)?)
            {
                match renewed(hits, in_changed, &changed) {
                    Some(hits) => new.push((needle, hits)),
                    None => unknown.push(needle),
                }
            }
        }
        if !unknown.is_empty() {
            let hits = self.scan(checkout, head_files.of(checkout)?, &unknown)?;
            new.extend(unknown.into_iter().zip(hits));
        }
        if !new.is_empty() && !self.is_partial {
            index.keep(new.len(), |writer| {
                new.iter().try_for_each(|(needle, hits)| {
                    writer.put(HITS, key(needle)?, &(head.clone(), hits.clone()))
                })
            })?;
        }
        self.hits
            .extend(current.into_iter().chain(new).map(|(needle, hits)| (needle.into(), hits)));
        Ok(())
    }

    /// For each needle, its first hits in the order of `files`.
    fn scan(
        &mut self,
        checkout: &Checkout<'_>,
        files: &[Entry],
        needles: &[&str],
    ) -> Result<Vec<Vec<Hit>>> {
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(needles)
            .map_err(Error::internal)?;
        // A lost line may well be a comment, but a name must be in use.
        let is_name: Vec<_> = needles.iter().map(|it| it.chars().all(is_name_char)).collect();
        let shares: Vec<_> =
            files.chunks(files.len().div_ceil(parallel::cores()).max(FILES_A_THREAD)).collect();
        let scanned = parallel::map(&shares, |files| {
            let (mut hits, mut is_partial) = (vec![Vec::<Hit>::new(); needles.len()], false);
            let blobs: Vec<_> = files.iter().map(|it| &*it.blob).collect();
            Objects::new(checkout).read_each(&blobs, |at, content| {
                let file = &files[at];
                is_partial |= matches!(content, Content::Missing);
                let Content::Text(text) = content else { return };
                let (mut line, mut counted) = (0, 0);
                for found in automaton.find_overlapping_iter(&text) {
                    let known = &mut hits[found.pattern()];
                    if known.len() < MOST_FILES
                        && stands_alone(&text, found.range())
                        && known.last().is_none_or(|hit| hit.file.path != file.path)
                        && !(is_name[found.pattern()] && is_in_remark(&text, found.start()))
                    {
                        line += text[counted..found.end()].matches('\n').count();
                        counted = found.end();
                        known.push(Hit { file: file.clone(), line });
                    }
                }
            })?;
            Ok((hits, is_partial))
        })?;
        let mut all = vec![Vec::new(); needles.len()];
        for (hits, is_partial) in scanned {
            self.is_partial |= is_partial;
            all.iter_mut()
                .zip(hits)
                .for_each(|(all, own)| all.extend(own.into_iter().take(MOST_FILES - all.len())));
        }
        Ok(all)
    }
}

/// None if the list was cut short, and what follows the cut now matters.
fn renewed(
    mut hits: Vec<Hit>,
    in_changed: Vec<Hit>,
    changed: &HashSet<&String>,
) -> Option<Vec<Hit>> {
    let cut = hits.get(MOST_FILES - 1).map(|last| last.file.path.clone());
    hits.retain(|it| !changed.contains(&it.file.path));
    hits.extend(
        in_changed.into_iter().filter(|it| cut.as_ref().is_none_or(|cut| it.file.path <= *cut)),
    );
    hits.sort_by(|a, b| a.file.path.cmp(&b.file.path));
    hits.truncate(MOST_FILES);
    (cut.is_none() || hits.len() == MOST_FILES).then_some(hits)
}
