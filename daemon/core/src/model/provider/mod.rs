//! The ways to reach a model. Each turns one prompt into one reply.

mod agent;
mod anthropic;
mod cut_prompt;
mod endpoint;
mod gemini_home;
pub mod ollama;
mod openai;
mod program;

use std::time::Duration;

use docket_proto::counted;
use serde_json::{Value, json};

pub use self::agent::{Agent, Product};
pub use self::endpoint::{Api, Endpoint};
pub use self::program::Program;
use docket_text::abridged;

/// No honest reply comes near this.
const LARGEST_REPLY: usize = 1 << 20;
const LONGEST_COMPLAINT: usize = 200;

/// Has no `Debug`, so that no key can reach a log.
pub enum Provider {
    Agent(Agent),
    Endpoint(Endpoint),
    Program(Program),
}

pub struct Prompt {
    pub model: String,
    /// docket's own words.
    pub instructions: String,
    /// Other people's words.
    pub data: String,
    /// The shape of the reply, for providers that can enforce one.
    pub schema: Value,
}

pub struct Reply {
    pub text: String,
    /// The model ran out of tokens.
    pub is_cut_off: bool,
}

/// Why a call brought no reply.
pub struct Failure {
    /// A clause that is safe to show and to store.
    pub cause: String,
    pub is_timeout: bool,
}

impl Prompt {
    /// As the chat APIs of OpenAI and Ollama take it.
    fn messages(&self) -> Value {
        json!([
            {"role": "system", "content": self.instructions},
            {"role": "user", "content": self.data},
        ])
    }

    /// As a program reads it.
    fn as_one_text(&self) -> String {
        format!("{}\n\nThe input:\n{}", self.instructions, self.data)
    }
}

impl Provider {
    /// Where text goes, as the user is told and as consent is remembered.
    pub fn destination(&self) -> String {
        match self {
            Self::Agent(agent) => agent.destination(),
            Self::Endpoint(endpoint) => endpoint.destination(),
            Self::Program(program) => program.destination(),
        }
    }

    pub async fn complete(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        match self {
            Self::Agent(agent) => agent.complete(prompt).await,
            Self::Endpoint(endpoint) => endpoint.complete(prompt).await,
            Self::Program(program) => program.complete(prompt).await,
        }
    }
}

impl Failure {
    fn new(cause: String) -> Self {
        Self { cause, is_timeout: false }
    }

    /// With the other side's own `complaint`, which may repeat a secret that it was given.
    fn quoting<'a>(
        what: &str,
        complaint: &str,
        secrets: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let hide = |text: String, secret| text.replace(secret, "[hidden]");
        match abridged(&secrets.into_iter().fold(complaint.into(), hide), LONGEST_COMPLAINT) {
            complaint if complaint.is_empty() => Self::new(what.into()),
            complaint => Self::new(format!("{what} ({complaint})")),
        }
    }

    fn timed_out(limit: Duration) -> Self {
        let limit = counted(limit.as_secs(), "second");
        let cause = format!("no reply came within {limit} (raise `timeout_seconds`)");
        Self { cause, is_timeout: true }
    }

    fn too_large() -> Self {
        Self::new(format!("a reply was larger than {} MiB", LARGEST_REPLY >> 20))
    }

    fn declined() -> Self {
        Self::new("the model declined to answer".into())
    }
}
