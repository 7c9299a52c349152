//! Model profiles. They come from the user's own config, and never from a repository.

use std::collections::BTreeMap;
use std::num::{NonZeroU16, NonZeroU32, NonZeroUsize};
use std::time::Duration;

use docket_proto::{Error, ErrorCode, Result};
use serde::Deserialize;

use super::provider::{Api, Endpoint, Program, Provider};
use crate::job::Job;
use crate::settings;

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    provider: Kind,
    model: String,
    cheap_model: Option<String>,
    url: Option<String>,
    key_variable: Option<String>,
    max_tokens: Option<NonZeroU32>,
    json_schema: Option<bool>,
    command: Option<Vec<String>>,
    batch_size: Option<NonZeroUsize>,
    max_items: Option<NonZeroUsize>,
    concurrency: Option<NonZeroUsize>,
    timeout_seconds: Option<NonZeroU16>,
    send_skills: Option<bool>,
    skill_bytes: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Anthropic,
    OpenAi,
    Command,
}

impl Profile {
    pub fn load(job: &Job, name: &str) -> Result<Self> {
        let path = job.home().config();
        let UserConfig { mut models } = settings::read(&path)?;
        let Some(settings) = models.remove(name) else {
            let others: Vec<_> = models.into_keys().collect();
            let hint = match others.is_empty() {
                true => format!("Add a [models.{name}] table there, as docs/models.md describes."),
                false => format!("Add it there, or choose from: {}.", others.join(", ")),
            };
            return Err(misconfigured(
                format!("{} has no model profile {name}", path.display()),
                hint,
            ));
        };
        let provider = settings.provider(job).map_err(|mut error| {
            error.message = format!("{}: [models.{name}]: {error}", path.display());
            error
        })?;
        Ok(Self {
            provider,
            limits: Limits {
                items_a_call: settings.batch_size.map_or(10, NonZeroUsize::get),
                items_a_run: settings.max_items.map_or(2000, NonZeroUsize::get),
                calls_at_once: settings.concurrency.map(NonZeroUsize::get),
            },
            may_send_skills: settings.send_skills.unwrap_or_default(),
            skill_bytes: settings.skill_bytes.map_or(240_000, NonZeroUsize::get),
            cheap_model: settings.cheap_model.unwrap_or_else(|| settings.model.clone()),
            strong_model: settings.model,
        })
    }

    pub fn model(&self, tier: Tier) -> &str {
        match tier {
            Tier::Cheap => &self.cheap_model,
            Tier::Strong => &self.strong_model,
        }
    }
}

impl Settings {
    fn provider(&self, job: &Job) -> Result<Provider> {
        if let Some(name) = self.inapplicable() {
            return Err(misconfigured(
                format!("this provider has no use for `{name}`"),
                "Remove it.",
            ));
        }
        let timeout = Duration::from_secs(self.timeout_seconds.map_or(120, NonZeroU16::get).into());
        let max_tokens = self.max_tokens.map(NonZeroU32::get);
        let api = match self.provider {
            Kind::Anthropic => Api::Anthropic { max_tokens },
            Kind::OpenAi => {
                Api::OpenAi { max_tokens, takes_schema: self.json_schema.unwrap_or(true) }
            }
            Kind::Command => {
                let words = self.command.as_deref().unwrap_or_default();
                return Program::new(words, &job.environment, timeout).map(Provider::Program);
            }
        };
        let (url, key_variable) = (self.url.as_deref(), self.key_variable.as_deref());
        Endpoint::new(api, url, key_variable, &job.environment, timeout).map(Provider::Endpoint)
    }

    /// A setting that would be ignored, and so leave the user wrong about where text goes.
    fn inapplicable(&self) -> Option<&'static str> {
        let is_command = self.provider == Kind::Command;
        let misplaced = [
            ("url", self.url.is_some() && is_command),
            ("key_variable", self.key_variable.is_some() && is_command),
            ("max_tokens", self.max_tokens.is_some() && is_command),
            ("json_schema", self.json_schema.is_some() && self.provider != Kind::OpenAi),
            ("command", self.command.is_some() && !is_command),
        ];
        misplaced.into_iter().find_map(|(name, is_misplaced)| is_misplaced.then_some(name))
    }
}

pub(super) fn misconfigured(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(ErrorCode::Config, message, hint)
}
