//! Checks what a reader says of the repository against git. A proof that holds is still only its word.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use docket_core::findings::Project;
use docket_core::git::Checkout;
use docket_core::git::history::Commit;
use docket_core::git::look_up::is_own_file;
use docket_core::git::objects::Objects;
use docket_proto::{Error, Proof};
use docket_reviews::pull::Pull;
use docket_reviews::pull::shape::Time;
use docket_text::abridged;

use crate::finding::Checked;
use crate::ledger::CheckedProof;
use crate::validate::{Dossier, Pin, Snippet, Source, find_quote};

/// In characters.
const LONGEST_QUOTE: usize = 2000;
const LONGEST_NAME: usize = 200;

/// Why an answer is not kept.
pub enum Flaw {
    /// The reader's: the cause, and what to do.
    Refused(String),
    Failed(Error),
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub fn refuse<T>(cause: impl Into<String>) -> Result<T, Flaw> {
    Err(Flaw::Refused(cause.into()))
}

pub struct Examiner<'e, 'o> {
    pub project: &'e Project<'e>,
    pub checkout: &'e Checkout<'e>,
    pub objects: &'e mut Objects<'o>,
    pub head: &'e str,
    pub pull: &'e Pull,
    pub checked: &'e Checked,
    pub dossier: &'e Dossier,
}

impl Examiner<'_, '_> {
    pub fn proof(&mut self, proof: Option<&Proof>) -> Result<CheckedProof, Flaw> {
        let Some(proof) = proof.filter(|it| it.commit.is_some() || it.quote.is_some()) else {
            return refuse(
                "RESOLVED and STALE need a `proof`: a `commit` that did it, or a `quote` from HEAD, with its `path`.",
            );
        };
        let path = match (&proof.path, self.checked.finding.listed_under()) {
            (Some(path), _) => self.path(path)?,
            (None, "") => return refuse("The proof needs a `path`."),
            (None, own) => own.into(),
        };
        let commit = proof
            .commit
            .as_deref()
            .map(|revision| self.commit(revision.trim(), &path))
            .transpose()?;
        let quoted = proof
            .quote
            .as_deref()
            .map(|quote| self.quote(quote, &path, commit.is_some()))
            .transpose()?;
        let (quote, line) = quoted.unzip();
        let (committed, commit) = commit.map(|it| (Time(it.time), it.oid)).unzip();
        Ok(CheckedProof { path, commit, committed, quote, line })
    }

    pub fn place(&mut self, at: &str) -> Result<Pin, Flaw> {
        let Some((path, index)) = Pin::parse(at) else {
            return refuse("Its `at` is not PATH:LINE.");
        };
        let path = self.path(path)?;
        match Source::at(self.objects, self.head, &path)? {
            Some(source) if index < source.len() => {
                Ok(Pin::new(self.checkout, &path, &source, index, &[])?)
            }
            Some(source) => refuse(format!(
                "Its `at` is past the end of {path}, which has {} lines at HEAD.",
                source.len()
            )),
            None => refuse(format!("Its `at` names {path}, and HEAD has no such text file.")),
        }
    }

    fn path(&self, path: &str) -> Result<String, Flaw> {
        match self.project.inside(&self.project.root, Path::new(path.trim())) {
            Ok(path) if is_own_file(&path) => {
                refuse(format!("{path} is one of docket's own files, and proves nothing."))
            }
            Ok(path) if !path.is_empty() => Ok(path),
            _ => refuse(format!(
                "{} is outside the repository. Name a file from its root.",
                abridged(path, LONGEST_NAME)
            )),
        }
    }

    fn commit(&self, revision: &str, path: &str) -> Result<Commit, Flaw> {
        let named = abridged(revision, LONGEST_NAME);
        let Some(commit) = self.checkout.commit(revision) else {
            return refuse(format!("This clone has no commit {named}."));
        };
        let is_behind = |tip: &str| self.checkout.is_behind(&commit.oid, tip);
        if is_behind(self.head) != Some(true) {
            return refuse(format!("The commit {named} is not in HEAD."));
        }
        // A commit that was written before the comment may have been merged after it.
        let is_later = commit.time >= self.checked.spot.raised_at(self.pull)
            || self.dossier.landing.as_deref().and_then(is_behind) == Some(false);
        let reviewed =
            self.checked.spot.anchor(self.pull).and_then(|it| it.original_commit.as_ref());
        if !is_later || reviewed == Some(&commit.oid) {
            return refuse(format!(
                "The commit {named} is older than the comment, and so cannot have answered it."
            ));
        }
        if let Some(confirmed) = &self.checked.confirmation
            && confirmed
                .head
                .as_deref()
                .and_then(is_behind)
                .unwrap_or(commit.time <= confirmed.when)
        {
            return refuse(format!(
                "A person confirmed the finding after {named}. Only a later fix closes it."
            ));
        }
        let changes = self.checkout.changes([(&commit, None)].into_iter())?.concat();
        if !changes.iter().any(|change| change.path == path) {
            let some: Vec<_> = changes.iter().take(3).map(|change| &*change.path).collect();
            return refuse(format!(
                "The commit {named} does not change {path}. It changes: {}.",
                some.join(", ")
            ));
        }
        Ok(commit)
    }

    /// The quote as it stands in the file, and its most telling line.
    fn quote(&mut self, quote: &str, path: &str, has_commit: bool) -> Result<(String, Pin), Flaw> {
        if !quote.contains(char::is_alphanumeric) {
            return refuse("The quote is only punctuation. Quote a line that shows the work.");
        }
        if quote.chars().nth(LONGEST_QUOTE).is_some() {
            return refuse(format!(
                "The quote has more than {LONGEST_QUOTE} characters. Quote the deciding lines only."
            ));
        }
        let Some(now) = Source::at(self.objects, self.head, path)? else {
            return refuse(format!(
                "HEAD has no text file {path}. For deleted code, give the `commit` and no quote."
            ));
        };
        // A reader copies from a listing or a diff, whose lines start with a mark.
        let unmarked =
            quote.lines().map(|line| line.trim_start().strip_prefix(['+', '>']).unwrap_or(line));
        let spellings = [quote.to_owned(), unmarked.collect::<Vec<_>>().join("\n")];
        let Some((quote, lines)) =
            spellings.into_iter().find_map(|it| find_quote(&now, &it).map(|lines| (it, lines)))
        else {
            return refuse(format!(
                "The quote does not stand in {path} at HEAD. Copy it exactly, or give only the `commit`."
            ));
        };
        let holds_it = |source: &Source| find_quote(source, &quote).is_some();

        let anchor = self.checked.spot.anchor(self.pull);
        let hunk =
            anchor.filter(|it| self.names_of(path).contains(&it.path)).and_then(Snippet::reviewed);
        let reviewed = self.versions(anchor.and_then(|it| it.original_commit.as_deref()), path)?;
        let mut base = self.versions(self.dossier.base.as_deref(), path)?;
        if base.is_empty() {
            base = self.former_homes(now.line(lines.start))?;
        }
        if hunk.is_some_and(|(it, _)| holds_it(&it.source))
            || reviewed.iter().chain(&base).any(holds_it)
        {
            return refuse(format!(
                "The quote was in {path} as reviewed, and so shows no work. Quote what is new, or give only the `commit`."
            ));
        }
        let merged = self.versions(self.dossier.landing.as_deref(), path)?;
        if reviewed.is_empty() && !has_commit && merged.iter().any(holds_it) {
            return refuse(
                "The quote came with the reviewed pull request, perhaps before the comment. Give the `commit` too.",
            );
        }
        let confirmed = self
            .versions(self.checked.confirmation.as_ref().and_then(|it| it.head.as_deref()), path)?;
        if confirmed.iter().any(holds_it) {
            return refuse(
                "The quote stood there when a person confirmed the finding. Only a later fix closes it.",
            );
        }
        let earlier: Vec<_> = [reviewed, base, merged, confirmed]
            .into_iter()
            .flatten()
            .filter(|it| !holds_it(it))
            .collect();
        let pin =
            Pin::new(self.checkout, path, &now, most_telling(&now, lines, &earlier), &earlier)?;
        Ok((quote.trim().into(), pin))
    }

    /// The file at `path` in `commit`, under each name that it has had.
    fn versions(&mut self, commit: Option<&str>, path: &str) -> Result<Vec<Source>, Error> {
        let Some(commit) = commit.filter(|it| it.bytes().all(|digit| digit.is_ascii_hexdigit()))
        else {
            return Ok(Vec::new());
        };
        let names = self.names_of(path);
        names.iter().filter_map(|name| Source::at(self.objects, commit, name).transpose()).collect()
    }

    fn names_of(&self, path: &str) -> Vec<String> {
        let Checked { finding, unmoved, .. } = self.checked;
        let guessed = unmoved.as_ref().and_then(|(path, _)| path.as_deref());
        let is_the_commented_file = [finding.path.as_deref(), guessed].contains(&Some(path));
        let original =
            finding.original_path.clone().filter(|it| is_the_commented_file && it != path);
        original.into_iter().chain([path.into()]).collect()
    }

    /// The files that held `line` before the review and are gone, as one may be the quoted file
    /// under its old name.
    fn former_homes(&mut self, line: &str) -> Result<Vec<Source>, Error> {
        let Some(base) = self.dossier.base.as_deref() else { return Ok(Vec::new()) };
        let paths: BTreeSet<_> =
            self.checkout.grep(base, &[line.trim()], None).into_iter().map(|it| it.path).collect();
        let mut homes = Vec::new();
        for path in paths {
            if Source::at(self.objects, self.head, &path)?.is_none() {
                homes.extend(Source::at(self.objects, base, &path)?);
            }
        }
        Ok(homes)
    }
}

/// The line to watch: a new one if there is one, and of those the one with most words.
fn most_telling(now: &Source, lines: Range<usize>, earlier: &[Source]) -> usize {
    let is_new = |index: usize| {
        earlier
            .iter()
            .all(|old| old.lines(0..old.len()).all(|line| line.trim() != now.line(index).trim()))
    };
    let first = lines.start;
    lines
        .rev()
        .max_by_key(|&index| (now.weight(index) > 0 && is_new(index), now.weight(index)))
        .unwrap_or(first)
}
