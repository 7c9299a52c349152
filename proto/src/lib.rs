//! What docket's client and daemon say to each other, and where they meet.
//!
//! The public types keep their JSON shape from release to release. Their binary encoding is
//! private to a client and a daemon that were built together.

#[macro_use]
mod macros;

pub mod codec;
pub mod conventions;
pub mod doctor;
pub mod gates;
pub mod handshake;
pub mod platform;
pub mod skills;
pub mod synthesis;
pub mod verify;

mod action;
mod answer;
mod changes;
mod error;
mod finding;
mod home;
mod json;
mod judgment;
mod period;
mod project;
mod pull;
mod query;
mod repos;
mod request;
mod words;

pub use action::*;
pub use answer::*;
pub use changes::*;
pub use error::*;
pub use finding::*;
pub use home::*;
pub use json::Json;
pub use judgment::*;
pub use period::*;
pub use project::*;
pub use pull::*;
pub use query::*;
pub use repos::*;
pub use request::*;
pub use words::*;
