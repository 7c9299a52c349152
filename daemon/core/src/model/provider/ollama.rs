//! Ollama's own chat API which, unlike its OpenAI endpoint, lets a request set the context size.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use docket_proto::{Environment, Result};
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use url::{Host, Url};

use super::cut_prompt::Count;
use super::{Failure, Prompt, Reply};
use crate::git::find_program;
use crate::http::is_loopback;
use crate::model::profile::misconfigured;

pub const URL: &str = "http://127.0.0.1:11434";
pub const PORT: u16 = 11434;
const HOST_VARIABLE: &str = "OLLAMA_HOST";

/// Holds the largest batch, and a reply from a model that thinks first.
const CONTEXT_TOKENS: u32 = 32_768;
const INSTRUCTION_TOKENS: u32 = 2000;
/// Of code inside JSON. Prose has more.
const BYTES_A_TOKEN: usize = 3;

/// The tokens that a call may take up.
#[derive(Clone, Copy)]
pub struct Window {
    context: u32,
    reply: u32,
}

impl Window {
    pub fn new(context: Option<u32>, reply: Option<u32>) -> Result<Self> {
        let context = context.unwrap_or(CONTEXT_TOKENS);
        let window = Self { context, reply: reply.unwrap_or(context / 4) };
        if window.bytes_for_data() == 0 {
            return Err(misconfigured(
                format!("a context of {context} tokens has no room for both a prompt and a reply"),
                "Raise `context_tokens`, or lower `max_tokens`.",
            ));
        }
        Ok(window)
    }

    pub fn bytes_for_data(self) -> usize {
        let tokens = self.context.saturating_sub(self.reply).saturating_sub(INSTRUCTION_TOKENS);
        tokens as usize * BYTES_A_TOKEN
    }

    fn overflow(self) -> Failure {
        Failure::new(format!(
            "a prompt did not fit the model's context, of at most {} tokens (in an `ollama` \
             profile, raise `context_tokens`, or lower `batch_size` or `skill_bytes`)",
            self.context
        ))
    }
}

/// The base URL at which the user's own `ollama` would look for its server.
pub fn locate(environment: &Environment) -> Result<Url> {
    let host = environment.get(HOST_VARIABLE);
    if host.is_none() && find_program("ollama", environment).is_none() {
        return Err(misconfigured(
            "Ollama is not installed: `ollama` is not on PATH",
            "Install it from https://ollama.com, or set OLLAMA_HOST to where it runs.",
        ));
    }
    // The value is not repeated, as it may hold a login.
    let refuse = |why: &str, hint: &str| misconfigured(format!("{HOST_VARIABLE} {why}"), hint);
    let url = parse_host(host.unwrap_or(URL))
        .ok_or_else(|| refuse("is not an address", "Give one like 127.0.0.1:11434."))?;
    if url.scheme() != "https" && !is_loopback(&url) {
        return Err(refuse(
            "is not HTTPS, which only this machine may do without",
            "Give an https:// address, or forward a local port to it with `ssh -L`.",
        ));
    }
    Ok(url)
}

/// As in Ollama, the scheme, the host and the port can each be left out.
fn parse_host(value: &str) -> Option<Url> {
    let value = value.trim_matches(['"', '\'']);
    let text = if value.contains("://") {
        value.into()
    } else if value.parse::<Ipv6Addr>().is_ok() {
        format!("http://[{value}]:{PORT}")
    } else {
        let (address, path) = value.split_once('/').unwrap_or((value, ""));
        let (host, port) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok()?),
            None => (address, PORT),
        };
        format!("http://{}:{port}/{path}", if host.is_empty() { "127.0.0.1" } else { host })
    };
    let mut url = Url::parse(&text).ok()?;
    // The same variable tells the server to listen on every address.
    let this_machine: Option<IpAddr> = match url.host()? {
        Host::Ipv4(Ipv4Addr::UNSPECIFIED) => Some(Ipv4Addr::LOCALHOST.into()),
        Host::Ipv6(Ipv6Addr::UNSPECIFIED) => Some(Ipv6Addr::LOCALHOST.into()),
        _ => None,
    };
    if let Some(address) = this_machine {
        url.set_ip_host(address).ok()?;
    }
    let is_plain = !url.authority().contains('@') && url.query().is_none();
    (is_plain && matches!(url.scheme(), "http" | "https")).then_some(url)
}

pub fn request(prompt: &Prompt, window: Window) -> Value {
    json!({
        "model": prompt.model,
        "messages": prompt.messages(),
        "format": prompt.schema,
        "stream": false,
        // These make it refuse or stop where it would drop the instructions.
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": window.context, "num_predict": window.reply},
    })
}

/// A failure that the user can mend, if the server's `complaint` is about one.
pub fn explain(
    status: StatusCode,
    complaint: &str,
    model: &str,
    window: Window,
) -> Option<Failure> {
    if status == StatusCode::NOT_FOUND && complaint.contains("model") {
        return Some(Failure::new(format!("Ollama lacks the model (run `ollama pull {model}`)")));
    }
    let is_too_long = ["context length", "context size"].iter().any(|it| complaint.contains(it));
    (status == StatusCode::BAD_REQUEST && is_too_long).then(|| window.overflow())
}

#[derive(Deserialize)]
pub struct Chat {
    message: Message,
    done_reason: Option<String>,
    prompt_eval_count: Option<usize>,
}

#[derive(Deserialize)]
struct Message {
    content: String,
}

impl Chat {
    pub fn into_reply(self, prompt: &Prompt, window: Window) -> Result<Reply, Failure> {
        let read = self.prompt_eval_count.unwrap_or_default();
        if read >= window.context as usize || Count::Ollama(read).shows_cut(prompt) {
            return Err(window.overflow());
        }
        let is_cut_off = self.done_reason.as_deref() == Some("length");
        Ok(Reply { text: self.message.content, is_cut_off })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_read_as_ollama_reads_it() {
        for (value, url) in [
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            (":8080", "http://127.0.0.1:8080/"),
            ("'localhost:80'", "http://localhost/"),
            ("::", "http://[::1]:11434/"),
            ("[::1]/models", "http://[::1]:11434/models"),
            ("https://llm.example/ollama", "https://llm.example/ollama"),
        ] {
            assert_eq!(parse_host(value).unwrap().as_str(), url);
        }
        for value in ["localhost:port", "ftp://localhost", "https://secret@llm.example", "a b"] {
            assert_eq!(parse_host(value), None, "{value}");
        }
    }
}
