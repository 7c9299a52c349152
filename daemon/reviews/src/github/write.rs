//! The only code that writes to GitHub.
//!
//! No comment or issue has an idempotency key, and a write that seems to fail may have
//! been applied. So each attempt goes: wait for its turn, look whether it is there, send once.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use docket_base::lock::{Lock, Wait};
use docket_core::index::{Read, Table, fingerprint};
use docket_core::job::Job;
use docket_proto::{Error, ErrorCode, Result, platform};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::{Client, Verb};
use super::outcome::{self, Sent};

/// By host. It is in the index so that a restarted daemon keeps the pace.
const PACE: Table<&str, Pace> = Table::new("write_pace");
/// The holder may itself be waiting out the hourly limit on writes.
const LOCK_DEADLINE: Duration = Duration::from_secs(2 * 60 * 60);

const GAP: SignedDuration = SignedDuration::from_millis(1050);
const HOUR: SignedDuration = SignedDuration::from_hours(1);
const MOST_AN_HOUR: usize = 500;
/// How long a write with no clear answer is given to show, before looking for it.
const SETTLING: SignedDuration = SignedDuration::from_secs(3);
const MOST_ATTEMPTS: u32 = 6;

#[derive(Default, Serialize, Deserialize)]
struct Pace {
    /// When each write of the last hour ended, oldest first.
    writes: Vec<Timestamp>,
    /// The last one's outcome is unknown.
    is_unclear: bool,
}

pub enum Request<'a> {
    Reply { pull: u64, comment: u64, body: &'a str },
    EditReply { id: u64, body: &'a str },
    Comment { pull: u64, body: &'a str },
    EditComment { id: u64, body: &'a str },
    Issue { title: &'a str, body: &'a str, labels: &'a [String], assignee: Option<&'a str> },
}

pub enum Delivery<T> {
    /// With the new issue's number, if it is one.
    Written(Option<u64>),
    /// An attempt of this call went through unseen, and `look` found it.
    Recovered(T),
    /// `look` found it before anything was sent.
    Needless(T),
    /// GitHub said no, with its status and its words.
    Refused(u16, String),
    /// GitHub kept failing, and the last look did not find it.
    GaveUp(String),
}

impl Pace {
    /// How long until the next write may be looked for and sent, and if that is long, why.
    fn wait(&self, now: Timestamp) -> (Duration, Option<&'static str>) {
        // A clock that was set back must not stretch a wait.
        let left = |since: &Timestamp, span: SignedDuration| {
            (span - now.duration_since(*since)).clamp(SignedDuration::ZERO, span).unsigned_abs()
        };
        let gap =
            self.writes.last().map(|last| left(last, if self.is_unclear { SETTLING } else { GAP }));
        let cap = self.writes.iter().nth_back(MOST_AN_HOUR - 1).map(|oldest| left(oldest, HOUR));
        match cap.filter(|_| cap > gap) {
            Some(cap) => (cap, Some("GitHub allows 500 writes an hour")),
            None => (gap.unwrap_or_default(), None),
        }
    }

    fn store(&self, job: &Job, host: &str) -> Result<()> {
        job.index.write(|writer| writer.put(PACE, host, self))
    }
}

/// Keeps this user's other daemons, which have other state folders, from writing to the same server.
pub fn lock_for_writing(job: &Job, client: &Client<'_>) -> Result<Lock> {
    let folder = platform::machine_wide_folder()
        .map_err(|cause| Error::io("create", Path::new("the lock folder"), &cause))?;
    let path = folder.join(format!("write-{:016x}.lock", fingerprint(&client.server())?));
    let is_cancelled = &|| job.cancelled.is_cancelled();
    let take = |at_most| Lock::file(&path, Wait { at_most, is_cancelled });
    let mut outcome = take(Duration::ZERO);
    if outcome.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::TimedOut) {
        job.pause("another docket is writing to GitHub", GAP.unsigned_abs())?;
        outcome = take(LOCK_DEADLINE);
    }
    job.check_wanted()?;
    outcome.map_err(|cause| match cause.kind() {
        ErrorKind::TimedOut => {
            let message = "another docket has been writing to GitHub for over two hours";
            Error::new(ErrorCode::Conflict, message, "Let it finish, or end it, and try again.")
        }
        _ => Error::io("lock", &path, &cause),
    })
}

/// Sends `request` to `repository` unless `look`, which reads GitHub live, finds it there.
///
/// The caller must hold [`lock_for_writing`].
pub fn deliver<T>(
    job: &Job,
    client: &mut Client<'_>,
    (host, repository): (&str, &str),
    request: &Request<'_>,
    mut look: impl FnMut(&mut Client<'_>) -> Result<Option<T>>,
) -> Result<Delivery<T>> {
    let mut pace = job.index.read()?.get(PACE, host)?.unwrap_or_default();
    let (mut may_be_ours, mut last_failure) = (false, String::new());
    for attempt in 0..=MOST_ATTEMPTS {
        match pace.wait(Timestamp::now()) {
            (wait, Some(reason)) => job.pause(reason, wait)?,
            (wait, None) => job.sleep(wait)?,
        }
        match look(client)? {
            Some(found) if may_be_ours => return Ok(Delivery::Recovered(found)),
            Some(found) => return Ok(Delivery::Needless(found)),
            None if attempt == MOST_ATTEMPTS => break,
            None => {}
        }

        // Stored before sending, in case the daemon dies with the write under way.
        let now = Timestamp::now();
        pace.writes.retain(|&time| now.duration_since(time) < HOUR);
        pace.writes.push(now);
        pace.is_unclear = true;
        pace.store(job, host)?;
        let (route, verb) = request.parts();
        let sent = match client.write_once(&format!("/repos/{repository}/{route}"), verb)? {
            Ok(reply) => outcome::judge_write(reply.status, &reply.headers, &reply.text),
            Err(broken) => Sent::Unclear(broken.cause),
        };
        pace.writes.pop();
        pace.writes.push(Timestamp::now());
        pace.is_unclear = matches!(sent, Sent::Unclear(_));
        pace.store(job, host)?;

        match sent {
            Sent::Created(number) => return Ok(Delivery::Written(number)),
            Sent::Refused(status, why) => return Ok(Delivery::Refused(status, why)),
            Sent::Limited(wait) => {
                job.pause(
                    "GitHub's limit on writes is reached",
                    wait.unwrap_or(Duration::from_secs(60 << attempt)),
                )?;
                last_failure = "its rate limit did not lift".into();
            }
            Sent::Unclear(cause) => (may_be_ours, last_failure) = (true, cause),
        }
    }
    Ok(Delivery::GaveUp(last_failure))
}

impl Request<'_> {
    fn parts(&self) -> (String, Verb) {
        let text = |body| json!({ "body": body });
        match *self {
            Self::Reply { pull, comment, body } => {
                (format!("pulls/{pull}/comments/{comment}/replies"), Verb::Post(text(body)))
            }
            Self::EditReply { id, body } => {
                (format!("pulls/comments/{id}"), Verb::Patch(text(body)))
            }
            Self::Comment { pull, body } => {
                (format!("issues/{pull}/comments"), Verb::Post(text(body)))
            }
            Self::EditComment { id, body } => {
                (format!("issues/comments/{id}"), Verb::Patch(text(body)))
            }
            Self::Issue { title, body, labels, assignee } => {
                let assignees = Vec::from_iter(assignee);
                let fields = json!({ "title": title, "body": body, "labels": labels, "assignees": assignees });
                ("issues".into(), Verb::Post(fields))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(writes: impl IntoIterator<Item = i64>, is_unclear: bool, now: i64) -> (u128, bool) {
        let at = |second| Timestamp::from_second(second).unwrap();
        let (wait, reason) =
            Pace { writes: writes.into_iter().map(at).collect(), is_unclear }.wait(at(now));
        (wait.as_millis(), reason.is_some())
    }

    #[test]
    fn writes_are_a_second_apart_and_longer_after_an_unclear_one() {
        assert_eq!(wait([], false, 100), (0, false));
        assert_eq!(wait([100], false, 100), (1050, false));
        assert_eq!(wait([100], false, 102), (0, false));
        assert_eq!(wait([100], true, 102), (1000, false));
        assert_eq!(wait([9000], false, 100), (1050, false));
    }

    #[test]
    fn the_hourly_cap_waits_for_the_oldest_write_to_age() {
        assert_eq!(wait(1..500, false, 600), (0, false));
        assert_eq!(wait(0..500, false, 600), (3_000_000, true));
    }
}
