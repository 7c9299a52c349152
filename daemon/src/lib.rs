//! The docket daemon: the server, the one list over all sources, subscriptions and the wiring.
//!
//! `docs/architecture.md` is the map.

mod doctor;
mod findings;
mod follow;
mod server;
mod wiring;

use docket_core::findings::FindingSource;

pub use self::wiring::sources;

/// `docketd`, with findings from `sources`.
pub fn main(sources: Vec<Box<dyn FindingSource>>) -> std::process::ExitCode {
    docket_proto::platform::prefer_a_small_heap();
    server::main(sources)
}
