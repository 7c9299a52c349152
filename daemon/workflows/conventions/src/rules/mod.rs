//! The lifecycle as functions of values.
//!
//! Entries stay `serde_json::Value`s from reading to writing, so that whatever docket does not
//! know about them survives, in its order.

pub mod ageing;
pub mod block;
pub mod changelog;
pub mod decision;
pub mod entry;
pub mod gather;
pub mod layout;
pub mod likeness;
pub mod reward;
pub mod scope;
pub mod terms;
pub mod view;

/// In characters, of a text that an error repeats, so that the message stays one line.
pub const LONGEST_QUOTE: usize = 100;
