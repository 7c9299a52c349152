//! The shapes of Anthropic's Messages API.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Failure, Prompt, Reply};

pub const URL: &str = "https://api.anthropic.com";
pub const KEY_VARIABLE: &str = "ANTHROPIC_API_KEY";
pub const VERSION: &str = "2023-06-01";
/// The API insists on a limit. This one leaves room for a model that thinks first.
const MAX_TOKENS: u32 = 8192;

pub fn request(prompt: &Prompt, max_tokens: Option<u32>) -> Value {
    json!({
        "model": prompt.model,
        "max_tokens": max_tokens.unwrap_or(MAX_TOKENS),
        "system": prompt.instructions,
        "messages": [{"role": "user", "content": prompt.data}],
    })
}

#[derive(Deserialize)]
pub struct Message {
    content: Vec<Block>,
    stop_reason: Option<String>,
}

/// Only a block of the type `text` has this field.
#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

impl Message {
    pub fn into_reply(self) -> Result<Reply, Failure> {
        let is_cut_off = match self.stop_reason.as_deref() {
            Some("refusal") => return Err(Failure::declined()),
            reason => matches!(reason, Some("max_tokens" | "model_context_window_exceeded")),
        };
        let text = self.content.into_iter().filter_map(|block| block.text).collect();
        Ok(Reply { text, is_cut_off })
    }
}
