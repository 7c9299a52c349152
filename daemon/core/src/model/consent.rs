//! The user's leave to send one repository's text to one destination.

use docket_proto::{Error, ErrorCode, Result};
use jiff::Timestamp;

use super::Profile;
use crate::index::{Read, Table};
use crate::job::Job;

/// When it was given, by repository and destination.
const CONSENTS: Table<(&str, &str), Timestamp> = Table::new("model_consents");

pub struct Consent<'a> {
    /// Tells the repository from all others in this index.
    pub repository: &'a str,
    /// Another such name, whose consent is for more and so covers this too.
    pub wider: Option<&'a str>,
    /// The user agreed with this very request.
    pub is_given: bool,
}

impl Consent<'_> {
    /// Remembers a new consent. If there is none, the error says that `cargo` would be sent.
    pub(super) fn require(
        &self,
        job: &Job,
        profile: &Profile,
        cargo: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let destination = profile.provider.destination();
        let key = (self.repository, destination.as_str());
        let index = job.index.read()?;
        for name in self.wider.into_iter().chain([self.repository]) {
            if index.get(CONSENTS, (name, key.1))?.is_some() {
                return Ok(());
            }
        }
        if self.is_given {
            let now = job.now()?;
            return job.index.write(|writer| writer.put(CONSENTS, key, &now));
        }
        let message = format!(
            "docket needs your consent to send to {destination}: {}. Consent also covers later \
             runs on this repository, which send what is new, up to {} items a step.",
            cargo()?,
            profile.limits.items_a_run,
        );
        let hint = "Nothing was sent. To agree, run the command again with `--consent`.";
        Err(Error::new(ErrorCode::ConsentNeeded, message, hint))
    }
}
