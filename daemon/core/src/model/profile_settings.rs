//! One `[models.NAME]` table, and what each kind of provider makes of it.

use std::num::{NonZeroU16, NonZeroU32, NonZeroUsize};
use std::time::Duration;

use docket_proto::{Environment, Result};
use serde::Deserialize;

use super::profile::misconfigured;
use super::provider::{Agent, Api, Endpoint, Product, Program, Provider, ollama};

/// The names that need no table, as the user is told them.
pub const BUILT_IN: [&str; 4] = ["claude", "codex", "gemini", "ollama:MODEL"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    provider: Kind,
    model: Option<String>,
    cheap_model: Option<String>,
    url: Option<String>,
    key_variable: Option<String>,
    max_tokens: Option<NonZeroU32>,
    context_tokens: Option<NonZeroU32>,
    json_schema: Option<bool>,
    command: Option<Vec<String>>,
    pub batch_size: Option<NonZeroUsize>,
    pub max_items: Option<NonZeroUsize>,
    concurrency: Option<NonZeroUsize>,
    timeout_seconds: Option<NonZeroU16>,
    pub send_skills: Option<bool>,
    pub skill_bytes: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Anthropic,
    OpenAi,
    Ollama,
    Claude,
    Codex,
    Gemini,
    Command,
}

impl Kind {
    fn agent(self) -> Option<Product> {
        match self {
            Self::Claude => Some(Product::Claude),
            Self::Codex => Some(Product::Codex),
            Self::Gemini => Some(Product::Gemini),
            Self::Anthropic | Self::OpenAi | Self::Ollama | Self::Command => None,
        }
    }
}

impl Settings {
    /// `PROVIDER` or `PROVIDER:MODEL` stands for a table with no more than that.
    pub fn built_in(name: &str) -> Option<Self> {
        let (provider, model) = name.split_once(':').map_or((name, None), |it| (it.0, Some(it.1)));
        let settings: Self =
            serde_json::from_value(serde_json::json!({"provider": provider, "model": model}))
                .ok()?;
        let is_usable = match model {
            Some("") => false,
            Some(_) if settings.provider == Kind::Ollama => true,
            _ => settings.provider.agent().is_some(),
        };
        is_usable.then_some(settings)
    }

    /// The names of the cheap model and of the strong one.
    pub fn models(&self) -> Result<(String, String)> {
        let strong = self.model.as_deref();
        let cheap = self.cheap_model.as_deref().or(strong);
        if let Some(agent) = self.provider.agent() {
            return Ok((agent.label(cheap.or(agent.cheap_model())), agent.label(strong)));
        }
        let names = cheap.zip(strong).map(|(cheap, strong)| (cheap.into(), strong.into()));
        names.ok_or_else(|| misconfigured("`model` is missing", "Give the model's name."))
    }

    pub fn provider(&self, environment: &Environment) -> Result<Provider> {
        if let Some(name) = self.inapplicable() {
            return Err(misconfigured(
                format!("this provider has no use for `{name}`"),
                "Remove it.",
            ));
        }
        let timeout = self.timeout();
        let agent = |product| Agent::new(product, environment, timeout).map(Provider::Agent);
        let max_tokens = self.max_tokens.map(NonZeroU32::get);
        let mut url = self.url.clone();
        let api = match self.provider {
            Kind::Anthropic => Api::Anthropic { max_tokens },
            Kind::OpenAi => {
                Api::OpenAi { max_tokens, takes_schema: self.json_schema.unwrap_or(true) }
            }
            Kind::Ollama => {
                if url.is_none() {
                    url = Some(ollama::locate(environment)?.into());
                }
                Api::Ollama(self.window()?)
            }
            Kind::Claude => return agent(Product::Claude),
            Kind::Codex => return agent(Product::Codex),
            Kind::Gemini => return agent(Product::Gemini),
            Kind::Command => {
                let words = self.command.as_deref().unwrap_or_default();
                return Program::new(words, environment, timeout).map(Provider::Program);
            }
        };
        Endpoint::new(api, url.as_deref(), self.key_variable.as_deref(), environment, timeout)
            .map(Provider::Endpoint)
    }

    /// Of data in one prompt. Only Ollama's context is docket's to choose.
    pub fn bytes_that_fit(&self) -> Result<usize> {
        match self.provider {
            Kind::Ollama => Ok(self.window()?.bytes_for_data()),
            _ => Ok(usize::MAX),
        }
    }

    pub fn calls_at_once(&self) -> Option<usize> {
        let default = match self.provider {
            // It answers one at a time, so the others would spend their timeout in its queue.
            Kind::Ollama => Some(1),
            // Each call is a large process.
            kind => kind.agent().map(|_| 4),
        };
        self.concurrency.map(NonZeroUsize::get).or(default)
    }

    fn timeout(&self) -> Duration {
        let is_slow = self.provider == Kind::Ollama || self.provider.agent().is_some();
        let default = if is_slow { 600 } else { 120 };
        Duration::from_secs(self.timeout_seconds.map_or(default, NonZeroU16::get).into())
    }

    fn window(&self) -> Result<ollama::Window> {
        let tokens = |setting: Option<NonZeroU32>| setting.map(NonZeroU32::get);
        ollama::Window::new(tokens(self.context_tokens), tokens(self.max_tokens))
    }

    /// A setting that would be ignored, and so leave the user wrong about where text goes.
    fn inapplicable(&self) -> Option<&'static str> {
        let kind = self.provider;
        let is_program = kind == Kind::Command || kind.agent().is_some();
        let misplaced = [
            ("url", self.url.is_some() && is_program),
            ("key_variable", self.key_variable.is_some() && is_program),
            ("max_tokens", self.max_tokens.is_some() && is_program),
            ("context_tokens", self.context_tokens.is_some() && kind != Kind::Ollama),
            ("json_schema", self.json_schema.is_some() && kind != Kind::OpenAi),
            ("command", self.command.is_some() && kind != Kind::Command),
        ];
        misplaced.into_iter().find_map(|(name, is_misplaced)| is_misplaced.then_some(name))
    }
}
