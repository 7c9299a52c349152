//! Conventions: learned habits, approved by a person, delivered to CLAUDE.md.
//!
//! `rules` is the lifecycle as pure functions, and `store` the files in `.auto-context/`. The
//! handlers join the two: questions go through the `mirror` in the index, while every write takes
//! the store's lock and reads the files afresh.

mod deliver;
mod evidence;
mod explicit;
mod instructions;
mod learn;
mod list;
mod mirror;
mod observe;
mod reset;
mod review;
mod revise;
mod rules;
mod session;
mod settings;
mod status;
mod store;
mod threads;

pub use self::mirror::reindex;
pub use self::settings::Settings;
use docket_core::router::Router;

/// The folders, under a project's root, whose changes call for [`reindex`].
pub const WATCHED: &[&str] = &[store::FOLDER];

pub fn routes(router: &mut Router) {
    router.on(list::list).on(list::history).on(status::status);
    router.on(observe::observe).on(explicit::add);
    router.on(learn::learn).on(learn::batch::next).on(learn::proposals::propose);
    router.on(revise::retire).on(revise::merge);
    router.on(review::queue).on(review::decide).on(review::unreject);
    router.on(session::start).on(session::log_tool_use).on(session::back_up).on(session::end);
    router.on(deliver::deliver).on(reset::reset);
}
