//! The shapes of OpenAI's chat completions, which many other servers share.

use serde::Deserialize;
use serde_json::{Value, json};

use super::cut_prompt::Count;
use super::{Failure, Prompt, Reply};

pub const URL: &str = "https://api.openai.com/v1";
pub const KEY_VARIABLE: &str = "OPENAI_API_KEY";

/// As plain as can be: servers and models differ in the other parameters that they accept.
pub fn request(
    prompt: &Prompt,
    max_tokens: Option<u32>,
    takes_schema: bool,
    is_ollama: bool,
) -> Value {
    let mut request = json!({"model": prompt.model, "messages": prompt.messages()});
    if let Some(limit) = max_tokens {
        request["max_completion_tokens"] = limit.into();
        // Ollama knows only the older name, which OpenAI's own reasoning models refuse.
        if is_ollama {
            request["max_tokens"] = limit.into();
        }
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
    /// Servers differ in these two, and no shape of them may spoil a reply.
    #[serde(default)]
    usage: Value,
    #[serde(default)]
    system_fingerprint: Value,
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
    pub fn is_from_ollama(&self) -> bool {
        self.system_fingerprint == "fp_ollama"
    }

    pub fn into_reply(self, prompt: &Prompt) -> Result<Reply, Failure> {
        if self.count().shows_cut(prompt) {
            let remedy = match self.is_from_ollama() {
                true => {
                    "use `--model ollama:MODEL`, or start Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more"
                }
                false => "give the server a larger context, or lower `batch_size` or `skill_bytes`",
            };
            return Err(Failure::new(format!("the server read only part of a prompt ({remedy})")));
        }
        let (Choice { message, finish_reason },) = self.choices;
        let has_refused = message.refusal.is_some_and(|words| !words.is_empty());
        if has_refused || finish_reason.as_deref() == Some("content_filter") {
            return Err(Failure::declined());
        }
        let is_cut_off = finish_reason.as_deref() == Some("length");
        Ok(Reply { text: message.content.unwrap_or_default(), is_cut_off })
    }

    fn count(&self) -> Count {
        let tokens = |field: &str| {
            let tokens = self.usage.pointer(field).and_then(Value::as_u64);
            tokens.and_then(|it| it.try_into().ok()).unwrap_or(0)
        };
        if self.is_from_ollama() {
            return Count::Ollama(tokens("/prompt_tokens"));
        }
        // Some gateways count cached tokens apart. Counting them twice raises no false alarm.
        let parts = [
            "/prompt_tokens",
            "/prompt_tokens_details/cached_tokens",
            "/cache_read_input_tokens",
            "/cache_creation_input_tokens",
        ];
        Count::Other(parts.into_iter().map(tokens).fold(0, usize::saturating_add))
    }
}
