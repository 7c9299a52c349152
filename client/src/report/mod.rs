//! Reports: the audit's in each of its formats, and those on skills.

pub mod findings_sarif;
mod html;
mod markdown;
mod sarif;
pub mod skills_sarif;
pub mod skills_wording;

use docket_proto::{Audit, Result};

pub use self::html::skills::render as skills_page;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Markdown,
    Html,
    Sarif,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Sarif => "sarif",
        }
    }

    pub fn render(self, audit: &Audit, with_unanswered: bool) -> Result<String> {
        match self {
            Self::Markdown => Ok(markdown::render(audit, with_unanswered)),
            Self::Html => html::render(audit),
            Self::Sarif => findings_sarif::of_audit(audit),
        }
    }
}
