//! Model profiles. They are built in or come from the user's own config, never from a repository.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use docket_proto::{Error, ErrorCode, Result};
use serde::Deserialize;

use super::profile_settings::{BUILT_IN, Settings};
use super::provider::Provider;
use crate::job::Job;
use crate::settings;

/// Long items go in smaller batches, to stay within about 12,000 tokens.
const BYTES_A_CALL: usize = 48_000;
const SKILL_BYTES: usize = 240_000;

/// Which of a profile's two models a question deserves.
#[derive(Clone, Copy)]
pub enum Tier {
    Cheap,
    Strong,
}

/// A profile that was checked, with its key at hand.
pub struct Profile {
    pub(super) provider: Provider,
    cheap_model: String,
    strong_model: String,
    pub(super) limits: Limits,
    /// The user agreed, once and for all, to send skills there.
    pub may_send_skills: bool,
    /// The most of one skill that a call may hold.
    pub skill_bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub items_a_call: usize,
    pub bytes_a_call: usize,
    /// For each question. Remembered answers do not count.
    pub items_a_run: usize,
    /// Each workflow has its own default.
    pub calls_at_once: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct UserConfig {
    models: BTreeMap<String, Settings>,
}

impl Profile {
    pub fn load(job: &Job, name: &str) -> Result<Self> {
        let path = job.home().config();
        let UserConfig { models } = settings::read(&path)?;
        let (profile, origin) = if let Some(settings) = models.get(name) {
            (Self::new(job, settings), format!("{}: [models.{name}]", path.display()))
        } else if let Some(settings) = Settings::built_in(name) {
            (Self::new(job, &settings), format!("cannot use the model profile {name}"))
        } else {
            let own = models.keys().map(String::as_str).filter(|it| !BUILT_IN.contains(it));
            let names = own.chain(BUILT_IN).collect::<Vec<_>>().join(", ");
            return Err(misconfigured(
                format!("{} has no model profile {name}", path.display()),
                format!(
                    "Add a [models.{name}] table there, as docs/models.md describes, or choose \
                     from: {names}."
                ),
            ));
        };
        profile.map_err(|mut error| {
            error.message = format!("{origin}: {error}");
            error
        })
    }

    fn new(job: &Job, settings: &Settings) -> Result<Self> {
        let (cheap_model, strong_model) = settings.models()?;
        let provider = settings.provider(&job.environment)?;
        let room = settings.bytes_that_fit()?;
        Ok(Self {
            provider,
            limits: Limits {
                items_a_call: settings.batch_size.map_or(10, NonZeroUsize::get),
                bytes_a_call: BYTES_A_CALL.min(room),
                items_a_run: settings.max_items.map_or(2000, NonZeroUsize::get),
                calls_at_once: settings.calls_at_once(),
            },
            may_send_skills: settings.send_skills.unwrap_or_default(),
            skill_bytes: settings.skill_bytes.map_or(SKILL_BYTES.min(room), NonZeroUsize::get),
            cheap_model,
            strong_model,
        })
    }

    pub fn model(&self, tier: Tier) -> &str {
        match tier {
            Tier::Cheap => &self.cheap_model,
            Tier::Strong => &self.strong_model,
        }
    }
}

pub(super) fn misconfigured(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(ErrorCode::Config, message, hint)
}
