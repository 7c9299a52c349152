//! Reads pull requests from GitHub into the index, and on request writes replies and issues.

mod access;
mod address;
mod branches;
mod client;
mod details;
mod identity;
mod memory;
mod outcome;
mod query;
mod rehearsal;
mod session;
mod sync;
mod walk;
mod write;

pub use self::access::Endpoint;
pub use self::address::{Address, GITHUB_COM};
pub use self::branches::Branches;
pub use self::client::Client;
pub use self::details::{live_comments, live_remarks};
pub use self::rehearsal::rehearse;
pub use self::sync::{InTurn, Plan, Report, collection_at, is_syncing, sync, sync_one, sync_with};
pub use self::write::{Delivery, Request, deliver, lock_for_writing};
