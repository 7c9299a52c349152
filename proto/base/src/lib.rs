//! Safe reading and writing of files, locks, escaping and platform differences.
//!
//! Nothing here knows findings, requests or settings. Failures are plain I/O errors whose text
//! follows "cannot read FILE: ", and the caller adds the next step.

pub mod escape;
pub mod links;
pub mod lock;
pub mod markdown;
pub mod platform;
pub mod read;
pub mod write;

mod mutex;
mod path;

pub use mutex::MutexExt;
pub use path::PathExt;
