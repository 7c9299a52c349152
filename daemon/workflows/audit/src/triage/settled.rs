//! A deferral that a later reply ends. It stays a finding, so that it is seen to be paid.

use docket_proto::Confidence;
use docket_reviews::pull::{Pull, Thread};

use super::Triage;
use super::conversation::Turn;
use super::thread::{self, Judgement};
use super::ticket_and_claims;
use crate::candidate::{Candidate, ClaimKind};

pub fn is_settled(candidate: &Candidate) -> bool {
    candidate.claims.iter().any(|claim| claim.kind == ClaimKind::Settled)
}

impl Triage {
    /// The thread as it was judged before its last "Done.", if that ends it. `now` is how the whole
    /// thread is judged.
    pub(super) fn settled(
        &self,
        pull: &Pull,
        index: usize,
        turns: &[Turn],
        now: Option<&Judgement>,
    ) -> Option<Candidate> {
        let last = (1..turns.len()).rfind(|&at| turns[at].says_done())?;
        let reply = &turns[last];
        let would_know =
            reply.comment.is_by_the_team() || reply.is_author || reply.shares_speaker(&turns[0]);
        let is_after_merge = pull.merged_at.is_some_and(|at| reply.comment.created_at > at);
        let is_raised_again = now.is_some_and(|now| now.turn >= last);
        let is_still_sure = now.is_some_and(|now| now.confidence != Confidence::Low);
        if is_raised_again || (!is_after_merge && is_still_sure) {
            return None;
        }
        // Whoever says "done" also resolves the thread, which was open until then.
        let is_resolved = pull.threads[index].is_resolved.map(|it| it && !is_after_merge);
        let open = Thread { is_resolved, ..pull.threads[index].clone() };
        let mut then = thread::judge(pull, &open, &turns[..last])?;
        let claims = ticket_and_claims::claims(pull, turns, then.turn);
        let own = claims.iter().rposition(|claim| claim.url == reply.comment.url)?;
        if !is_after_merge {
            // It was never debt, and is listed only because it may have been shown as pending.
            then.statement.filter(|_| then.confidence != Confidence::Low)?;
            then = then.at_most(Confidence::Low);
        }
        let mut candidate = self.of_thread(pull, index, turns, then);
        let is_last_word = !turns[last + 1..].iter().any(|turn| turn.objects());
        let kind = &mut candidate.claims[own].kind;
        if would_know && is_last_word && *kind == ClaimKind::Done {
            *kind = ClaimKind::Settled;
        }
        Some(candidate)
    }
}
