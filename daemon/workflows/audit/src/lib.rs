//! The audit: review suggestions that were agreed, put off and never done.
//!
//! Threads are collected from GitHub or snapshots, [`triage`] picks candidates, `validate` checks
//! them against git, and a `view` keeps the findings of one working tree current.
//! That is a guess. The `ledger` lays over it what people decided, and what readers found through
//! `verify`.

pub mod candidate;
pub mod training;
pub mod triage;
pub mod weights;

mod collect;
mod config;
mod consent;
mod context;
mod detail;
mod dossiers;
mod export;
mod finding;
mod indexed;
mod ledger;
mod list;
mod marker;
mod marks;
mod naming;
mod output;
mod publish;
mod pull_check;
mod refresh;
mod repeats;
mod run;
mod scope;
mod search;
mod second_pass;
mod source;
mod spelling;
mod terms;
mod transcript;
mod triaged;
mod unanswered;
mod validate;
mod verify;
mod view;
mod warnings;

use docket_core::router::Router;

pub use self::config::Settings;
pub use self::source::Deferrals;

pub fn routes(router: &mut Router) {
    router.on(run::run).on(publish::chosen).on(pull_check::check);
    verify::routes(router);
}
