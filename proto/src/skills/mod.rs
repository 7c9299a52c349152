//! Skill review: defects and a scored report for agent skills.
//!
//! Paths in answers are relative to the reviewed root, with `/` between their parts.

mod check;
mod manifest;
mod rating;
mod review;

pub use docket_base::escape::reveal;

pub use self::check::*;
pub use self::manifest::*;
pub use self::rating::*;
pub use self::review::*;

methods! {
    "skills.discover": DiscoverParams => Manifest;
    "skills.check": CheckParams => Checked;
    "skills.check_text": CheckTextParams => CheckedText;
    "skills.preferences": PreferencesParams => Preferences;
    "skills.review": ReviewParams => Review;
    "skills.simulate": SimulateParams => Simulated;
}
