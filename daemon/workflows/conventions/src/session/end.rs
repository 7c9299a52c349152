//! `conventions.end_session`

use docket_core::files;
use docket_core::job::Job;
use docket_proto::Result;
use docket_proto::conventions::{EndSessionParams, EndedSession};

use crate::rules::entry::Entry;
use crate::rules::reward;
use crate::store::format::{self, REWARDS, SESSION_LOG, SIZE_LIMIT};
use crate::store::{self, Store};

const ENDED_LOG: &str = "session-log.jsonl.prev";
/// Beyond this, the log of ended sessions starts again.
const ENDED_LOG_LIMIT: u64 = 16 << 20;

pub fn end(job: &Job, params: &EndSessionParams) -> Result<EndedSession> {
    let session = store::checked_session(&params.session_id)?;
    let Some(store) = Store::existing(&job.detached(), &params.root)? else {
        return Ok(EndedSession::builder().build());
    };
    let log = files::read(&store.path(SESSION_LOG)?, SIZE_LIMIT)?.unwrap_or_default();
    let own: Vec<_> = lines(&log).filter(|line| is_of(session, line)).collect();
    let events: Vec<_> = own.iter().copied().filter_map(format::line).collect();

    let reward = reward::score(session, &events, &store.now);
    if let Some(reward) = &reward {
        store.update_entries(REWARDS, |rewards| {
            rewards.retain(|earlier| earlier.string("session_id").as_deref() != Some(session));
            rewards.push(reward.clone());
        })?;
    }
    if !own.is_empty() {
        retire(&store, session, &own)?;
    }
    store.recover()?;
    let score = reward.and_then(|reward| reward.number("reward_score"));
    Ok(EndedSession::builder().maybe_reward_score(score).build())
}

/// Copies the session's lines before it takes them out, and takes out no others.
fn retire(store: &Store, session: &str, own: &[&[u8]]) -> Result<()> {
    let ended = store.path(ENDED_LOG)?;
    if ended.metadata().is_ok_and(|file| file.len() > ENDED_LOG_LIMIT) {
        files::replace_synced(&ended, b"")?;
    }
    store.append(ENDED_LOG, &own.concat())?;
    files::rewrite(&store.path(SESSION_LOG)?, SIZE_LIMIT, |log| {
        let mut copied = 0..own.len();
        let stays = |line: &&[u8]| !is_of(session, line) || copied.next().is_none();
        Ok(log.map(|log| lines(log).filter(stays).collect::<Vec<_>>().concat()))
    })?;
    Ok(())
}

fn lines(log: &[u8]) -> impl Iterator<Item = &[u8]> {
    log.split_inclusive(|&byte| byte == b'\n')
}

fn is_of(session: &str, line: &[u8]) -> bool {
    format::line(line).and_then(|event| event.string("session_id")).as_deref() == Some(session)
}
