//! What a user lets an audit or a verification send to a model.

use docket_core::model::Consent;

/// The names under which the consents of one collection are stored.
pub struct Consents {
    cases: String,
    cases_and_look_ups: String,
}

impl Consents {
    pub fn of(collection: u64) -> Self {
        let cases = format!("collection {collection}");
        Self { cases_and_look_ups: format!("{cases}, with look-ups"), cases }
    }

    pub fn for_cases(&self, is_given: bool) -> Consent<'_> {
        Consent { repository: &self.cases, wider: Some(&self.cases_and_look_ups), is_given }
    }

    pub fn for_cases_and_look_ups(&self, is_given: bool) -> Consent<'_> {
        Consent { repository: &self.cases_and_look_ups, wider: None, is_given }
    }
}
