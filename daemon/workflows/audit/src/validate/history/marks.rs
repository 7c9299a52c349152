//! What a commit can be looked up by.

use std::hash::{DefaultHasher, Hash, Hasher};

use docket_core::git::history::Commit;
use docket_reviews::pull::closing::{self, Closed};
use docket_reviews::pull::references;

use super::landing::merged_number;
use super::reverts::{reverted_ids, reverted_title, without_number, without_reverted_parts};

pub const SHORT_ID: usize = 7;

#[derive(Clone, Copy, Hash)]
pub enum Mark<'a> {
    /// The first digits of its id.
    Is(&'a str),
    /// Its subject, without the number of a squash.
    Titled(&'a str),
    Merges(u64),
    Cites(u64),
    NamesTicket(&'a str),
    /// `Fixes ID`, and the same with a link into that pull request.
    Closes(&'a str),
    ClosesIn(u64),
    RevertsId(&'a str),
    RevertsTitle(&'a str),
}

impl Mark<'_> {
    /// It may differ between builds, as derived tables do not outlast one.
    pub fn hash(self) -> u64 {
        let mut hasher = DefaultHasher::new();
        Hash::hash(&self, &mut hasher);
        hasher.finish()
    }
}

pub fn closed_by(commit: &Commit) -> Vec<Closed> {
    closing::find(&without_reverted_parts(&commit.message))
}

pub fn of(commit: &Commit) -> Vec<u64> {
    let (message, merged, closed) = (&commit.message, merged_number(commit), closed_by(commit));
    let mut marks = vec![Mark::Titled(without_number(commit.subject()))];
    marks.extend(commit.oid.get(..SHORT_ID).map(Mark::Is));
    marks.extend(merged.map(Mark::Merges));
    let cited = references::find(message, None).into_iter().map(|it| it.number);
    marks.extend(cited.filter(|&number| merged != Some(number)).map(Mark::Cites));
    let may_hold_a_key = message
        .as_bytes()
        .array_windows()
        .any(|&[dash, digit]| dash == b'-' && digit.is_ascii_digit());
    marks.extend(
        may_hold_a_key
            .then(|| references::tracker_keys(message))
            .into_iter()
            .flatten()
            .map(Mark::NamesTicket),
    );
    marks.extend(closed.iter().map(|it| match it {
        Closed::Id(id) => Mark::Closes(id),
        Closed::Link { pull, .. } => Mark::ClosesIn(*pull),
    }));
    marks.extend(reverted_ids(commit).filter_map(|oid| oid.get(..SHORT_ID)).map(Mark::RevertsId));
    marks.extend(reverted_title(commit.subject()).map(without_number).map(Mark::RevertsTitle));
    marks.into_iter().map(Mark::hash).collect()
}
