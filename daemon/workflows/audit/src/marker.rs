//! `[AUDIT]` markers: replies that record what an earlier audit made of a thread.

use docket_proto::Classification;
use docket_reviews::pull::{
    Comment, MARKER_PREFIX as PREFIX, Pull, State, Thread, is_one_of, references,
};
use jiff::Timestamp;

use super::candidate::{Candidate, Spot, Ticket};
use crate::config::Config;

pub const ACKNOWLEDGED: &str = "acknowledged, no action taken";
pub const RESOLVED: &str = "verified resolved in current codebase";
pub const STALE: &str = "no longer applicable";
const TRACKED: &str = "tracked in ";

/// A marker that says `statement`.
pub fn with(statement: &str) -> String {
    format!("{PREFIX} — {statement}")
}

pub fn tracked(ticket: &str) -> String {
    with(&format!("{TRACKED}{ticket}"))
}

/// Whether a thread with these comments has a marker that counts.
pub fn is_marked(comments: &[Comment], config: &Config) -> bool {
    comments.iter().any(|comment| is_marker(comment) && is_trusted(comment, config))
}

/// The thread's marker, if this user wrote it in docket's own words, and so may have it edited.
pub fn editable<'c>(comments: &'c [Comment], config: &Config) -> Option<&'c Comment> {
    let marker = comments.iter().rfind(|it| is_marker(it) && is_trusted(it, config))?;
    let number = ticket(marker).map(|number| tracked(&format!("#{number}")));
    let mut forms = [ACKNOWLEDGED, RESOLVED, STALE].map(with).into_iter().chain(number);
    (marker.by_viewer && forms.any(|form| form == marker.body.trim())).then_some(marker)
}

/// What the markers on one pull request come to.
#[derive(Debug, Default, PartialEq)]
pub struct Markers {
    pub settled: Vec<Thread>,
    /// The newest trusted marker, if the pull request is merged.
    pub newest: Option<Timestamp>,
    /// Anyone can type a marker, and these writers may not bury a thread with one.
    pub untrusted: u64,
    /// Threads that a marker ties to an issue.
    tickets: Vec<(u64, u64)>,
}

impl Markers {
    /// Reads the markers, and takes out of `pull` the threads that they settle.
    pub fn settle(pull: &mut Pull, config: &Config) -> Self {
        let mut markers = Self::default();
        let is_merged = pull.state == State::Merged;
        for thread in &pull.threads {
            let marked = || thread.comments.iter().filter(|comment| is_marker(comment));
            let trusted = || marked().filter(|comment| is_trusted(comment, config));
            markers.untrusted += (marked().count() - trusted().count()) as u64;
            markers.newest =
                markers.newest.max(trusted().map(|it| it.created_at).max().filter(|_| is_merged));
            markers
                .tickets
                .extend(trusted().rev().find_map(ticket).map(|issue| (thread.id(), issue)));
        }
        markers.settled =
            pull.threads.extract_if(.., |it| settling(it, config).is_some()).collect();
        markers
    }

    pub fn add_ticket(&self, candidate: &mut Candidate) {
        let Spot::Thread { id, .. } = candidate.origin.spot else { return };
        if let Some(&(_, issue)) = self.tickets.iter().find(|(thread, _)| *thread == id) {
            candidate.ticket = Some(Ticket::Number(issue));
        }
    }
}

/// `pull` as triage reads it. A first comment always stays, as the thread is named after it.
pub fn without_markers(pull: &Pull) -> Pull {
    let mut pull = pull.clone();
    for thread in &mut pull.threads {
        let first = thread.id();
        thread.comments.retain(|comment| comment.id == Some(first) || !is_marker(comment));
    }
    pull
}

pub fn is_marker(comment: &Comment) -> bool {
    comment.body.starts_with(PREFIX)
}

fn is_by_one_of(comment: &Comment, logins: &[String]) -> bool {
    comment.author.as_ref().is_some_and(|author| is_one_of(author, logins))
}

fn is_trusted(comment: &Comment, config: &Config) -> bool {
    comment.is_by_the_team() || is_by_one_of(comment, &config.audit.trusted)
}

/// The marker's words, whatever dash stands before them.
fn statement(marker: &Comment) -> &str {
    marker.body[PREFIX.len()..].trim_start_matches(|c: char| !c.is_alphanumeric())
}

fn ticket(marker: &Comment) -> Option<u64> {
    let named = statement(marker).strip_prefix(TRACKED)?;
    references::find(named, None).first().map(|reference| reference.number)
}

/// The marker that settles `thread`, and as what. A later reply by a person reopens it.
pub fn settling<'t>(thread: &'t Thread, config: &Config) -> Option<(Classification, &'t Comment)> {
    let counts = |comment: &&Comment| match is_marker(comment) {
        true => is_trusted(comment, config),
        false => {
            let is_bot = comment.author.as_ref().is_some_and(|login| login.ends_with("[bot]"));
            !is_bot && !is_by_one_of(comment, &config.triage.bots)
        }
    };
    let marker = thread.comments.iter().rfind(counts).filter(|comment| is_marker(comment))?;
    let mut kinds =
        [(Classification::Resolved, RESOLVED), (Classification::Stale, STALE)].into_iter();
    kinds.find(|(_, words)| statement(marker).starts_with(words)).map(|(kind, _)| (kind, marker))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTLING: &str = "[AUDIT] — verified resolved in current codebase";

    /// Each reply is its author, whose login is also their association, and its text.
    fn markers(replies: &[(&str, &str)]) -> Markers {
        let comments = [("reviewer", "Unbounded.")].iter().chain(replies).zip(1..).map(
            |((author, body), id)| Comment {
                id: Some(id),
                author: Some((*author).into()),
                association: Some((*author).into()),
                body: (*body).into(),
                created_at: Timestamp::from_second(id as i64).unwrap(),
                ..Comment::default()
            },
        );
        let threads = vec![Thread { comments: comments.collect(), ..Thread::default() }];
        let config: Config = toml::from_str("audit.trusted = ['Auditor']").unwrap();
        Markers::settle(&mut Pull { state: State::Merged, threads, ..Pull::default() }, &config)
    }

    #[test]
    fn only_resolved_and_stale_markers_settle() {
        assert_eq!(markers(&[("MEMBER", SETTLING)]).settled.len(), 1);
        assert_eq!(markers(&[("auditor[bot]", "[AUDIT] - no longer applicable")]).settled.len(), 1);
        assert_eq!(
            markers(&[("OWNER", "[AUDIT] — acknowledged, no action taken")]).settled.len(),
            0
        );
        let tracked = markers(&[("OWNER", "[AUDIT] — tracked in #12")]);
        assert_eq!((tracked.settled.len(), tracked.tickets), (0, vec![(1, 12)]));
    }

    #[test]
    fn a_person_reopens_a_thread_and_a_bot_does_not() {
        assert_eq!(markers(&[("MEMBER", SETTLING), ("reviewer", "It is not.")]).settled.len(), 0);
        assert_eq!(markers(&[("MEMBER", SETTLING), ("lint[bot]", "Thanks!")]).settled.len(), 1);
    }

    #[test]
    fn a_strangers_marker_counts_for_nothing() {
        assert_eq!(markers(&[("NONE", SETTLING)]), Markers { untrusted: 1, ..Markers::default() });
        let after_a_trusted_one =
            markers(&[("MEMBER", SETTLING), ("NONE", "[AUDIT] — tracked in #3")]);
        assert_eq!(after_a_trusted_one.newest, Timestamp::from_second(2).ok());
        assert_eq!((after_a_trusted_one.settled.len(), after_a_trusted_one.tickets), (1, vec![]));
    }
}
