//! Language models, for any workflow that wants one.
//!
//! A workflow defines a [`Question`], and puts it to a [`Session`] about any number of items. The
//! only way to a session is through the user's [`Profile`] and [`Consent`]. One that writes whole
//! prompts opens a [`Line`] instead, which needs consent too. `docs/models.md` is the manual.

mod consent;
mod line;
mod profile;
mod profile_settings;
mod provider;
mod question;
mod reply;
mod session;

pub use self::consent::Consent;
pub use self::line::{Inquiry, Line};
pub use self::profile::{Profile, Tier};
pub use self::question::{Answer, Question, object_schema};
pub use self::session::Session;
