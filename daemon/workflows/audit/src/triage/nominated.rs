//! Describes a thread that a language model picked, in the same way as any other.

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::Pull;

use super::Triage;
use super::thread::Judgement;
use crate::candidate::Candidate;

impl Triage {
    /// The thread at `index`, as put off by its comment at `turn`. None if there is no such comment.
    pub fn nominated(
        &self,
        pull: &Pull,
        index: usize,
        turn: usize,
        confidence: Confidence,
    ) -> Option<Candidate> {
        let turns = self.turns(pull.threads.get(index)?);
        let judgement = Judgement { turn, ..Judgement::wordless(Signal::Model, confidence) };
        (turn < turns.len()).then(|| self.of_thread(pull, index, &turns, judgement))
    }
}
