//! Reasons and warnings, each with its explanation.

use docket_proto::gates::{Explanation, Reason};
use docket_text::abridged;

// The names come from a submission, so these keep a message short whatever that holds.
const MOST_NAMES_SHOWN: usize = 10;
const LONGEST_NAME: usize = 80;

/// Why a request is blocked.
#[derive(Debug)]
pub struct Refusal {
    pub reason: Reason,
    /// The cause and the next step.
    pub message: String,
}

impl Refusal {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into() }
    }

    pub fn explanation(&self) -> Explanation {
        explain(self.reason.label(), &self.message)
    }
}

pub fn explain(code: &str, message: impl Into<String>) -> Explanation {
    Explanation::builder().code(code).message(message).build()
}

/// "F-001, F-002 and 4 more". None if there are no names.
pub fn some_of(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let mut names = names.into_iter();
    let shown: Vec<_> = names
        .by_ref()
        .take(MOST_NAMES_SHOWN)
        .map(|name| abridged(name.as_ref(), LONGEST_NAME))
        .collect();
    match names.count() {
        0 => (!shown.is_empty()).then(|| shown.join(", ")),
        more => Some(format!("{} and {more} more", shown.join(", "))),
    }
}
