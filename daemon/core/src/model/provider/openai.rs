//! The shapes of OpenAI's chat completions, which many other servers share.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Failure, Prompt, Reply};

pub const URL: &str = "https://api.openai.com/v1";
pub const KEY_VARIABLE: &str = "OPENAI_API_KEY";

/// As plain as can be: servers and models differ in the other parameters that they accept.
pub fn request(prompt: &Prompt, max_tokens: Option<u32>, takes_schema: bool) -> Value {
    let mut request = json!({
        "model": prompt.model,
        "messages": [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.data},
        ],
    });
    if let Some(limit) = max_tokens {
        request["max_completion_tokens"] = limit.into();
    }
    if takes_schema {
        request["response_format"] = json!({
            "type": "json_schema",
            "json_schema": {"name": "answers", "strict": true, "schema": prompt.schema},
        });
    }
    request
}

#[derive(Deserialize)]
pub struct Completion {
    choices: (Choice,),
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
}

impl Completion {
    pub fn into_reply(self) -> Result<Reply, Failure> {
        let (Choice { message, finish_reason },) = self.choices;
        let has_refused = message.refusal.is_some_and(|words| !words.is_empty());
        if has_refused || finish_reason.as_deref() == Some("content_filter") {
            return Err(Failure::declined());
        }
        let is_cut_off = finish_reason.as_deref() == Some("length");
        Ok(Reply { text: message.content.unwrap_or_default(), is_cut_off })
    }
}
