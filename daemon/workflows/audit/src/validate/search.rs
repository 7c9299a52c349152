//! Looks for many names and lines in one pass over the files at HEAD.

use std::collections::{BTreeSet, HashMap};

use aho_corasick::AhoCorasick;
use docket_core::git::objects::Entry;
use docket_proto::{Error, Result};

use super::code::Code;
use super::source::{is_in_remark, is_name_char, stands_alone};

/// A needle in more files than this is common, and where exactly no longer matters.
pub const MOST_FILES: usize = 12;

/// The first place in a file where a needle stands.
#[derive(Clone, Debug)]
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
}

/// Matches whole words, in any letter case.
pub fn in_tree<'a>(
    code: &mut Code<'_>,
    needles: impl Iterator<Item = &'a str>,
) -> Result<SearchResults> {
    let needles: Vec<_> =
        needles.filter(|needle| !needle.is_empty()).collect::<BTreeSet<_>>().into_iter().collect();
    if needles.is_empty() {
        return Ok(SearchResults::default());
    }
    let automaton = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(&needles)
        .map_err(Error::internal)?;
    let mut hits = vec![Vec::<Hit>::new(); needles.len()];
    let mut is_partial = false;
    for file in code.head_files()?.iter() {
        let Some(text) = code.text(&file.blob)? else {
            is_partial = true;
            continue;
        };
        for found in automaton.find_overlapping_iter(&text) {
            let known = &mut hits[found.pattern().as_usize()];
            let is_in_new_file =
                known.len() < MOST_FILES && known.last().is_none_or(|hit| hit.file != *file);
            // A lost line may well be a comment, but a name must be in use.
            let is_name = needles[found.pattern().as_usize()].chars().all(is_name_char);
            if is_in_new_file
                && stands_alone(&text, found.range())
                && !(is_name && is_in_remark(&text, found.start()))
            {
                known.push(Hit {
                    file: file.clone(),
                    line: text[..found.start()].matches('\n').count(),
                });
            }
        }
    }
    Ok(SearchResults {
        hits: needles.into_iter().map(String::from).zip(hits).collect(),
        is_partial,
    })
}
