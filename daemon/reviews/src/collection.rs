//! A collection is the pull requests and issues of one repository, or of one import.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use docket_core::index::{Index, Read, Table, Writer, fingerprint};
use docket_proto::{Coverage, Error, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::pull::{Issue, LateEdit, Past, Pull, Related, State};
use crate::upkeep::Upkeep;

const COLLECTIONS: Table<u64, Collection> = Table::new("collections");
const NAMES: Table<&str, u64> = Table::new("names");
/// The sequence up to which syncs asked who edited descriptions. Release 0.1 does not ask.
const EDITS_CHECKED: Table<u64, u64> = Table::new("edits_checked");
const UPKEEP: Table<u64, Upkeep> = Table::new("upkeep");
// The keys below start with the collection's id.
const PULLS: Table<(u64, u64), Pull> = Table::new("pulls");
const LATE_EDITS: Table<(u64, u64), LateEdit> = Table::new("late_edits");
const PASTS: Table<(u64, u64), Past> = Table::new("pasts");
const OUTLINES: Table<(u64, u64), Outline> = Table::new("outlines");
const ISSUES: Table<(u64, u64), Issue> = Table::new("issues");
/// By the number that is named, then the pull request or issue that names it.
const LINKS: Table<(u64, u64, u64), Link> = Table::new("links");
/// Where each collection was last audited or synced.
const CLONES: Table<u64, PathBuf> = Table::new("clones");
/// Each number under the sequence of its latest change, so readers catch up on what they missed.
const CHANGES: Table<(u64, u64), u64> = Table::new("changes");
const LATEST_CHANGE: Table<(u64, u64), u64> = Table::new("latest_change");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Collection {
    pub id: u64,
    pub host: Option<String>,
    /// `OWNER/NAME`, as GitHub last spelled it.
    pub name: Option<String>,
    /// GitHub's id for the repository, which outlives renames.
    pub node_id: Option<String>,
    /// The repository that it is a fork of.
    pub fork_of: Option<String>,
    /// The last sync's token could not read issues.
    pub lacks_issues: bool,
    /// The folder that an import was read from.
    pub snapshots: Option<PathBuf>,
    pub watermarks: Watermarks,
    pub merged_indexed: u64,
    /// How many merged pull requests there are at the source.
    pub merged_total: u64,
    /// Counts changes.
    pub sequence: u64,
    /// Stored in a table of its own, so that the released record stays as it is.
    #[serde(skip)]
    pub upkeep: Upkeep,
}

/// How far sync has got. It is always committed with the data that it vouches for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Watermarks {
    /// The start of the widest period asked for, which a sync with no period keeps to.
    pub asked_since: Option<Timestamp>,
    pub pulls: Span,
    /// Open pull requests are wanted whatever their age, so they have a walk of their own.
    pub open_pulls: Span,
    pub issues: Span,
    /// Pull requests read so soon after a change that another could share its timestamp.
    pub unsettled: Vec<u64>,
    /// When a sync last finished, by the caller's clock.
    pub synced_at: Option<Timestamp>,
}

/// The part of a list, ordered by last update, that is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// Everything updated from this time up to `until` is stored. 1970 means the whole list.
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// Where to go on for older entries.
    pub cursor: Option<String>,
}

/// The few facts about a pull request that are needed without its text.
#[derive(Debug, Serialize, Deserialize)]
pub struct Outline {
    pub state: State,
    pub updated_at: Timestamp,
    pub threads: usize,
    fingerprint: u64,
    links: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Link {
    in_description: bool,
}

/// The threads that an answer rests on.
pub struct Collected {
    /// None if nothing was ever read.
    pub collection: Option<Collection>,
    pub complete: bool,
    pub warnings: Vec<String>,
}

pub struct Change {
    pub sequence: u64,
    pub number: u64,
}

/// A way to find a collection.
pub enum Name<'a> {
    /// `host/owner/name` in lower case, as a remote or `--repo` spells it.
    Address(&'a str),
    Node {
        host: &'a str,
        id: &'a str,
    },
    /// What was last imported into the clone with this git folder.
    ImportedInto(&'a Path),
    /// What `--repo` last chose for the clone with this git folder.
    ChosenFor(&'a Path),
}

impl Name<'_> {
    fn key(&self) -> String {
        match self {
            Self::Address(address) => format!("address {address}"),
            Self::Node { host, id } => format!("node {host} {id}"),
            Self::ImportedInto(folder) => format!("imported {}", folder.display()),
            Self::ChosenFor(folder) => format!("chosen {}", folder.display()),
        }
    }

    pub fn find(&self, index: &impl Read) -> Result<Option<Collection>> {
        index.get(NAMES, &self.key())?.map(|id| Collection::load(index, id)).transpose()
    }

    pub fn find_or_create(&self, writer: &Writer) -> Result<Collection> {
        if let Some(found) = self.find(writer)? {
            return Ok(found);
        }
        let created = Collection { id: writer.new_id()?, ..Collection::default() };
        created.save(writer)?;
        self.bind(writer, Some(created.id))?;
        Ok(created)
    }

    pub fn bind(&self, writer: &Writer, collection: Option<u64>) -> Result<()> {
        match collection {
            Some(id) => writer.put(NAMES, &self.key(), &id),
            None => writer.remove(NAMES, &self.key()),
        }
    }
}

impl Collection {
    pub fn load(index: &impl Read, id: u64) -> Result<Self> {
        let stored = index.get(COLLECTIONS, id)?;
        let stored = stored.ok_or_else(|| Error::internal(format!("no collection {id}")))?;
        Ok(Self { upkeep: index.get(UPKEEP, id)?.unwrap_or_default(), ..stored })
    }

    pub fn all(index: &impl Read) -> Result<Vec<Self>> {
        let ids = index.scan(COLLECTIONS, 0..=u64::MAX, |id, _| id)?;
        ids.into_iter().map(|id| Self::load(index, id)).collect()
    }

    /// `HOST/OWNER/NAME`, if it comes from GitHub.
    pub fn address(&self) -> Option<String> {
        Some(format!("{}/{}", self.host.as_ref()?, self.name.as_ref()?))
    }

    pub fn last_clone(&self, index: &impl Read) -> Result<Option<PathBuf>> {
        index.get(CLONES, self.id)
    }

    pub fn note_clone(&self, index: &Index, root: &Path) -> Result<()> {
        if self.last_clone(&index.read()?)?.as_deref() == Some(root) {
            return Ok(());
        }
        index.write(|writer| writer.put(CLONES, self.id, &root.to_owned()))
    }

    pub(crate) fn forget_clone(&self, writer: &Writer) -> Result<()> {
        writer.remove(CLONES, self.id)
    }

    /// The issues whose tag names a pull request.
    pub fn issues_about(&self, index: &impl Read, pull: u64) -> Result<Vec<Issue>> {
        let sources = self.links_to(index, pull)?.into_iter();
        sources.filter_map(|(number, _)| index.get(ISSUES, (self.id, number)).transpose()).collect()
    }

    /// Whether every pull request that is open, or was active since `start`, has been read.
    pub fn covers(&self, start: Timestamp) -> bool {
        let Watermarks { pulls, open_pulls, synced_at, .. } = &self.watermarks;
        let is_whole = |span: &Span| span.since == Some(Timestamp::UNIX_EPOCH);
        synced_at.is_some_and(|synced| synced >= start)
            && pulls.since.is_some_and(|since| since <= start)
            && (is_whole(pulls) || is_whole(open_pulls))
            && self.upkeep.unread.is_empty()
    }

    pub fn coverage(&self) -> Coverage {
        let since = self.watermarks.pulls.since;
        let unread = self.merged_total.saturating_sub(self.merged_indexed);
        let refused = self.upkeep.unread.len() as u64;
        Coverage::builder()
            .maybe_fully_read_at(self.watermarks.synced_at.and(self.upkeep.fully_read_at))
            .maybe_repository(self.name.clone())
            .maybe_snapshots(self.snapshots.clone())
            .maybe_synced_at(self.watermarks.synced_at)
            .maybe_since(since)
            .merged_pulls(self.merged_indexed)
            // GitHub's total counts pull requests that it hides, such as those of banned users.
            .unread_pulls(if since == Some(Timestamp::UNIX_EPOCH) {
                unread.min(refused)
            } else {
                unread
            })
            .build()
    }

    pub fn pull(&self, index: &impl Read, number: u64) -> Result<Option<Pull>> {
        let Some(pull) = index.get(PULLS, (self.id, number))? else { return Ok(None) };
        let past = index.get(PASTS, (self.id, number))?.unwrap_or_default();
        Ok(Some(Pull { late_edit: index.get(LATE_EDITS, (self.id, number))?, past, ..pull }))
    }

    /// The pull requests that close findings, and may have been stored without their late edit.
    pub(crate) fn with_unchecked_edits(&self, index: &impl Read) -> Result<Vec<u64>> {
        let checked = index.get(EDITS_CHECKED, self.id)?.unwrap_or_default();
        let mut numbers = Vec::new();
        for Change { number, .. } in self.changes_since(index, checked)? {
            if self.pull(index, number)?.is_some_and(|pull| pull.closes_findings()) {
                numbers.push(number);
            }
        }
        Ok(numbers)
    }

    pub(crate) fn note_edits_checked(&self, writer: &Writer) -> Result<()> {
        writer.put(EDITS_CHECKED, self.id, &self.sequence)
    }

    pub fn outline(&self, index: &impl Read, number: u64) -> Result<Option<Outline>> {
        index.get(OUTLINES, (self.id, number))
    }

    pub fn pull_numbers(&self, index: &impl Read) -> Result<Vec<u64>> {
        index.scan(OUTLINES, (self.id, 0)..=(self.id, u64::MAX), |(_, number), _| number)
    }

    /// The pull requests that changed, or whose [`related`](Self::related) did, after `sequence`.
    pub fn changes_since(&self, index: &impl Read, sequence: u64) -> Result<Vec<Change>> {
        let later = (self.id, sequence + 1)..=(self.id, u64::MAX);
        index.scan(CHANGES, later, |(_, sequence), number| Change { sequence, number })
    }

    /// What `pull`'s conversation names, the merged pull requests that cite it, and the issues
    /// filed for its findings.
    pub fn related(&self, index: &impl Read, pull: &Pull) -> Result<Vec<Related>> {
        let mut related: BTreeMap<_, _> =
            pull.related.iter().map(|known| (known.number, known.clone())).collect();
        for number in pull.mentions() {
            if let Some(other) = self.pull(index, number)? {
                related.insert(number, Related::from(other));
            } else if let Some(issue) = index.get(ISSUES, (self.id, number))? {
                related.insert(number, Related::from(issue));
            }
        }
        for (number, link) in self.links_to(index, pull.number)? {
            if link.in_description
                && let Some(mut other) = self.pull(index, number)?
                && other.state == State::Merged
            {
                let citing_text = format!("{}\n\n{}", other.title, std::mem::take(&mut other.body));
                related.insert(number, Related { citing_text, ..Related::from(other) });
            } else if let Some(issue) = index.get(ISSUES, (self.id, number))? {
                related.insert(number, Related::from(issue));
            }
        }
        Ok(related.into_values().collect())
    }

    fn links_to(&self, index: &impl Read, number: u64) -> Result<Vec<(u64, Link)>> {
        let range = (self.id, number, 0)..=(self.id, number, u64::MAX);
        index.scan(LINKS, range, |(_, _, source), link| (source, link))
    }

    /// Stores the counters and watermarks. Call it in the transaction that changed them.
    pub fn save(&self, writer: &Writer) -> Result<()> {
        writer.put(UPKEEP, self.id, &self.upkeep)?;
        writer.put(COLLECTIONS, self.id, self)
    }

    pub fn put_pull(&mut self, writer: &Writer, pull: &Pull) -> Result<()> {
        let key = (self.id, pull.number);
        // Without a late edit it is the released fingerprint, so an older index sees no change.
        let fingerprint = match &pull.late_edit {
            Some(edit) => fingerprint(&(pull, edit))?,
            None => fingerprint(pull)?,
        };
        if self.outline(writer, pull.number)?.is_some_and(|old| old.fingerprint == fingerprint) {
            return Ok(());
        }
        let past = self.pull(writer, pull.number)?.map(|old| Past::after(old, pull));
        self.remove_pull(writer, pull.number)?;
        if let Some(past) = past.filter(|past| *past != Past::default()) {
            writer.put(PASTS, key, &past)?;
        }

        let cited = pull.cites();
        let links = [&cited[..], &pull.mentions()].concat();
        for &target in &links {
            let link = Link { in_description: cited.contains(&target) };
            writer.put(LINKS, (self.id, target, pull.number), &link)?;
        }
        let (state, updated_at, threads) = (pull.state, pull.updated_at, pull.threads.len());
        writer.put(OUTLINES, key, &Outline { state, updated_at, threads, fingerprint, links })?;
        writer.put(PULLS, key, pull)?;
        if let Some(edit) = &pull.late_edit {
            writer.put(LATE_EDITS, key, edit)?;
        }
        self.merged_indexed += u64::from(state == State::Merged);
        self.record_changes(writer, pull.number, &cited)
    }

    pub fn remove_pull(&mut self, writer: &Writer, number: u64) -> Result<()> {
        let Some(old) = self.outline(writer, number)? else { return Ok(()) };
        for &target in &old.links {
            writer.remove(LINKS, (self.id, target, number))?;
        }
        writer.remove(OUTLINES, (self.id, number))?;
        writer.remove(PULLS, (self.id, number))?;
        writer.remove(LATE_EDITS, (self.id, number))?;
        writer.remove(PASTS, (self.id, number))?;
        self.merged_indexed -= u64::from(old.state == State::Merged);
        self.record_change(writer, number)?;
        self.record_changes(writer, number, &old.links)
    }

    pub fn put_issue(&mut self, writer: &Writer, issue: &Issue) -> Result<()> {
        let old = writer.get(ISSUES, (self.id, issue.number))?;
        if old.as_ref() == Some(issue) {
            return Ok(());
        }
        writer.put(ISSUES, (self.id, issue.number), issue)?;
        let [before, now] = [old.as_ref(), Some(issue)].map(|it| Some(it?.filing.as_ref()?.pull));
        if let Some(pull) = before {
            writer.remove(LINKS, (self.id, pull, issue.number))?;
        }
        if let Some(pull) = now {
            writer.put(LINKS, (self.id, pull, issue.number), &Link { in_description: true })?;
        }
        self.record_changes(writer, issue.number, &Vec::from_iter(before.into_iter().chain(now)))
    }

    pub(crate) fn issue_numbers_above(&self, index: &impl Read, number: u64) -> Result<Vec<u64>> {
        index.scan(ISSUES, (self.id, number + 1)..=(self.id, u64::MAX), |(_, number), _| number)
    }

    /// The issues that may be a finding's ticket: they have its tag, or a pull request names them.
    pub(crate) fn tickets(&self, index: &impl Read) -> Result<Vec<Issue>> {
        let mut tickets = Vec::new();
        for issue in index.values(ISSUES, (self.id, 0)..=(self.id, u64::MAX))? {
            if issue.filing.is_some() || !self.links_to(index, issue.number)?.is_empty() {
                tickets.push(issue);
            }
        }
        Ok(tickets)
    }

    /// Logs the stored pull requests among `number`, those that name it, and `targets`.
    fn record_changes(&mut self, writer: &Writer, number: u64, targets: &[u64]) -> Result<()> {
        let sources = self.links_to(writer, number)?.into_iter().map(|(source, _)| source);
        for affected in sources.chain(targets.iter().copied()).chain([number]) {
            if self.outline(writer, affected)?.is_some() {
                self.record_change(writer, affected)?;
            }
        }
        Ok(())
    }

    fn record_change(&mut self, writer: &Writer, number: u64) -> Result<()> {
        if let Some(previous) = writer.get(LATEST_CHANGE, (self.id, number))? {
            writer.remove(CHANGES, (self.id, previous))?;
        }
        self.sequence += 1;
        writer.put(CHANGES, (self.id, self.sequence), &number)?;
        writer.put(LATEST_CHANGE, (self.id, number), &self.sequence)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pull::filing::Filing;
    use crate::pull::{Anchor, Comment, Review, Thread};

    /// If this fails, a stored record has changed: raise the schema version and migrate.
    #[test]
    fn stored_records_keep_their_encoding() {
        let (text, time) = (|| Some("text".to_owned()), Timestamp::from_second(7).unwrap());
        let comment = Comment {
            id: Some(1),
            author: text(),
            by_viewer: true,
            created_at: time,
            ..Comment::default()
        };
        let anchor = Anchor { line: Some(2), original_commit: text(), ..Anchor::default() };
        let pull = Pull {
            number: 3,
            state: State::Merged,
            merged_at: Some(time),
            threads: vec![Thread {
                anchor,
                comments: vec![comment.clone()],
                is_resolved: Some(true),
                ..Thread::default()
            }],
            reviews: vec![Review { state: "APPROVED".into(), comment }],
            related: vec![Related { number: 4, is_issue: true, ..Related::default() }],
            ..Pull::default()
        };
        let issue = Issue {
            filing: Some(Filing { pull: 3, findings: vec!["r1".into()], outsider: text() }),
            state: State::Closed,
            ..Issue::default()
        };
        let outline = Outline {
            state: State::Open,
            updated_at: time,
            threads: 5,
            fingerprint: 6,
            links: vec![7],
        };
        let collection =
            Collection { id: 8, name: text(), merged_total: 9, ..Collection::default() };
        let records = (pull, issue, outline, collection, Link { in_description: true });
        assert_eq!(fingerprint(&records).unwrap(), 17_824_040_845_032_536_055);

        let edit = LateEdit { editor: text(), is_by_the_team: true };
        assert_eq!(fingerprint(&edit).unwrap(), fingerprint(&(text(), true)).unwrap());
    }

    #[test]
    fn a_late_edit_alone_is_a_change_and_is_read_back() {
        let folder = tempfile::tempdir().unwrap();
        let index = Index::open(&folder.path().join("index.redb"), 1).unwrap();
        let edit = |is_by_the_team| Some(LateEdit { editor: None, is_by_the_team });

        let check = |writer: &Writer| {
            let mut pulls = Name::Address("host/a/b").find_or_create(writer)?;
            for (late_edit, changes) in
                [(None, 1), (edit(false), 1), (edit(false), 0), (edit(true), 1), (None, 1)]
            {
                let (pull, seen) = (Pull { late_edit, ..Pull::default() }, pulls.sequence);
                pulls.put_pull(writer, &pull)?;
                assert_eq!(pulls.changes_since(writer, seen)?.len(), changes);
                assert_eq!(pulls.pull(writer, pull.number)?, Some(pull));
            }
            Ok(())
        };
        index.write(check).unwrap();
    }

    #[test]
    fn closing_descriptions_that_an_older_release_stored_are_checked_once() {
        let folder = tempfile::tempdir().unwrap();
        let index = Index::open(&folder.path().join("index.redb"), 1).unwrap();
        let merged = |number, body: &str| Pull {
            number,
            body: body.into(),
            state: State::Merged,
            ..Pull::default()
        };

        let check = |writer: &Writer| {
            let mut pulls = Name::Address("host/a/b").find_or_create(writer)?;
            pulls.put_pull(writer, &merged(1, "Fixes #9"))?;
            pulls.put_pull(writer, &merged(2, "Fixes r101"))?;
            assert_eq!(pulls.with_unchecked_edits(writer)?, [2]);
            pulls.note_edits_checked(writer)?;
            pulls.put_pull(writer, &merged(3, "Fixes r102"))?;
            assert_eq!(pulls.with_unchecked_edits(writer)?, [3]);
            Ok(())
        };
        index.write(check).unwrap();
    }

    #[test]
    fn a_change_reaches_the_pull_requests_that_it_bears_on() {
        let folder = tempfile::tempdir().unwrap();
        let index = Index::open(&folder.path().join("index.redb"), 1).unwrap();
        let merged = |number| Pull { number, state: State::Merged, ..Pull::default() };
        let comments = vec![Comment { body: "Tracked in #9.".into(), ..Comment::default() }];
        let first = Pull { comments, ..merged(1) };

        let check = |writer: &Writer| {
            let changed = |pulls: &Collection, seen| -> Result<Vec<u64>> {
                Ok(pulls.changes_since(writer, seen)?.iter().map(|change| change.number).collect())
            };
            let mut pulls = Name::Address("host/a/b").find_or_create(writer)?;
            pulls.put_pull(writer, &first)?;
            pulls.put_pull(writer, &merged(2))?;

            let seen = pulls.sequence;
            pulls.put_pull(writer, &first)?;
            assert_eq!(changed(&pulls, seen)?, [0; 0]);
            pulls.put_issue(writer, &Issue { number: 9, ..Issue::default() })?;
            assert_eq!(changed(&pulls, seen)?, [1]);

            let seen = pulls.sequence;
            pulls.put_pull(writer, &Pull { body: "Follows #1.".into(), ..merged(3) })?;
            assert_eq!(changed(&pulls, seen)?, [1, 3]);
            let related = pulls.related(writer, &first)?;
            assert_eq!(related.iter().map(|other| other.number).collect::<Vec<_>>(), [3, 9]);

            pulls.put_pull(writer, &merged(3))?;
            assert_eq!(pulls.related(writer, &first)?.len(), 1);
            assert_eq!(pulls.merged_indexed, 3);
            Ok(())
        };
        index.write(check).unwrap();
    }
}
