//! A model behind HTTP: its address and key, and what is worth a second try.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use docket_proto::{Environment, Result};
use reqwest::header::{RETRY_AFTER, USER_AGENT};
use reqwest::{RequestBuilder, StatusCode};
use serde_json::Value;
use url::Url;

use super::{Failure, LARGEST_REPLY, Prompt, Reply, anthropic, ollama, openai};
use crate::http::{self, is_loopback, root_cause};
use crate::model::profile::misconfigured;

/// The waits before the second and the third attempt, unless the server names its own.
const BACKOFF: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub enum Api {
    Anthropic { max_tokens: Option<u32> },
    OpenAi { max_tokens: Option<u32>, takes_schema: bool },
    Ollama(ollama::Window),
}

pub struct Endpoint {
    api: Api,
    url: Url,
    key: Option<String>,
    client: reqwest::Client,
    timeout: Duration,
    /// Of an OpenAI-compatible server: known by its port, or else from its first reply.
    is_ollama: AtomicBool,
}

struct Response {
    status: StatusCode,
    retry_after: Option<Duration>,
    body: Vec<u8>,
}

impl Endpoint {
    pub fn new(
        api: Api,
        base: Option<&str>,
        key_variable: Option<&str>,
        environment: &Environment,
        timeout: Duration,
    ) -> Result<Self> {
        let (url, key_variable) = api.route(base, key_variable)?;
        let key = key_variable.map(|name| key(name, environment)).transpose()?;
        let client = http::client(&url, environment, timeout)?;
        let is_ollama = (url.port() == Some(ollama::PORT)).into();
        Ok(Self { api, url, key, client, timeout, is_ollama })
    }

    pub fn destination(&self) -> String {
        self.url.to_string()
    }

    /// A call that timed out or broke off may have been billed, so only a refusal is repeated.
    pub async fn complete(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let mut backoff = BACKOFF.into_iter();
        loop {
            let response = self.exchange(prompt).await?;
            let is_passing = response.status == StatusCode::TOO_MANY_REQUESTS
                || response.status.is_server_error();
            let wait = backoff.next().map(|own| response.retry_after.unwrap_or(own));
            match wait.filter(|&wait| is_passing && wait <= LONGEST_WAIT) {
                Some(wait) => tokio::time::sleep(wait).await,
                None => return self.read(prompt, &response),
            }
        }
    }

    fn request(&self, prompt: &Prompt) -> RequestBuilder {
        let request = self.client.post(self.url.clone()).timeout(self.timeout);
        let request = request.header(USER_AGENT, concat!("docket/", env!("CARGO_PKG_VERSION")));
        let with_bearer = |request| self.key.iter().fold(request, RequestBuilder::bearer_auth);
        match self.api {
            Api::Anthropic { max_tokens } => (self.key.iter())
                .fold(request, |request, key| request.header("x-api-key", key))
                .header("anthropic-version", anthropic::VERSION)
                .json(&anthropic::request(prompt, max_tokens)),
            Api::OpenAi { max_tokens, takes_schema } => {
                let is_ollama = self.is_ollama.load(Ordering::Relaxed);
                with_bearer(request).json(&openai::request(
                    prompt,
                    max_tokens,
                    takes_schema,
                    is_ollama,
                ))
            }
            Api::Ollama(window) => with_bearer(request).json(&ollama::request(prompt, window)),
        }
    }

    async fn exchange(&self, prompt: &Prompt) -> Result<Response, Failure> {
        let broken = |error: reqwest::Error| match self.api {
            _ if error.is_timeout() && !error.is_connect() => Failure::timed_out(self.timeout),
            Api::Ollama(_) if error.is_connect() && is_loopback(&self.url) => {
                self.failure("could not be reached", "start Ollama with `ollama serve`")
            }
            _ => self.failure("could not be reached", &root_cause(&error)),
        };
        let mut response = self.request(prompt).send().await.map_err(broken)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            body.extend(chunk);
            if body.len() > LARGEST_REPLY {
                return Err(Failure::too_large());
            }
        }
        let seconds = response.headers().get(RETRY_AFTER);
        let seconds = seconds.and_then(|value| value.to_str().ok()?.parse().ok());
        Ok(Response {
            status: response.status(),
            retry_after: seconds.map(Duration::from_secs),
            body,
        })
    }

    fn read(
        &self,
        prompt: &Prompt,
        Response { status, body, .. }: &Response,
    ) -> Result<Reply, Failure> {
        if !status.is_success() {
            let body: Value = serde_json::from_slice(body).unwrap_or_default();
            let complaint = match status.is_redirection() {
                true => Some("docket follows no redirect"),
                false => body["error"]["message"].as_str().or(body["error"].as_str()),
            };
            let complaint = complaint.unwrap_or_default();
            if let Api::Ollama(window) = self.api
                && let Some(failure) = ollama::explain(*status, complaint, &prompt.model, window)
            {
                return Err(failure);
            }
            return Err(self.failure(&format!("answered HTTP {}", status.as_u16()), complaint));
        }
        let reply = match self.api {
            Api::Anthropic { .. } => {
                serde_json::from_slice(body).map(anthropic::Message::into_reply)
            }
            Api::OpenAi { .. } => serde_json::from_slice(body).map(|it: openai::Completion| {
                self.is_ollama.fetch_or(it.is_from_ollama(), Ordering::Relaxed);
                it.into_reply(prompt)
            }),
            Api::Ollama(window) => {
                serde_json::from_slice(body).map(|it: ollama::Chat| it.into_reply(prompt, window))
            }
        };
        reply.map_err(|cause| {
            self.failure("does not speak this provider's API", &cause.to_string())
        })?
    }

    fn failure(&self, what: &str, complaint: &str) -> Failure {
        Failure::quoting(
            &format!("{} {what}", self.url.authority()),
            complaint,
            self.key.as_deref(),
        )
    }
}

impl Api {
    /// The URL to post to, and the variable whose key goes there.
    fn route<'a>(
        self,
        base: Option<&str>,
        key_variable: Option<&'a str>,
    ) -> Result<(Url, Option<&'a str>)> {
        let (own_base, own_variable, path) = match self {
            Self::Anthropic { .. } => {
                (anthropic::URL, Some(anthropic::KEY_VARIABLE), "/v1/messages")
            }
            Self::OpenAi { .. } => (openai::URL, Some(openai::KEY_VARIABLE), "/chat/completions"),
            Self::Ollama(_) => (ollama::URL, None, "/api/chat"),
        };
        // The URL is not repeated, as what is wrong with it may be a secret.
        let refuse = |why: &str| {
            misconfigured(format!("`url` {why}"), format!("Give a base URL like {own_base}."))
        };
        let mut url = Url::parse(base.unwrap_or(own_base)).map_err(|_| refuse("is not a URL"))?;
        if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback(&url)) {
            return Err(refuse("is not HTTPS, which only this machine may do without"));
        }
        if url.authority().contains('@') || url.query().is_some() {
            return Err(refuse("holds a login or a query"));
        }
        let is_own = Url::parse(own_base).is_ok_and(|own| own.origin() == url.origin());
        let folder = url.path().trim_end_matches('/');
        url.set_path(&format!("{}{path}", folder.strip_suffix(path).unwrap_or(folder)));
        // A vendor's key goes to another host only if the profile says so.
        Ok((url, key_variable.or(own_variable.filter(|_| is_own))))
    }
}

fn key(variable: &str, environment: &Environment) -> Result<String> {
    // What is no name may be the key itself, pasted in the wrong place.
    let is_in_name = |byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
    if variable.is_empty() || !variable.bytes().all(is_in_name) {
        let hint = "Put the key in an environment variable, and give its name, such as MODEL_KEY.";
        return Err(misconfigured("`key_variable` is not an upper-case variable name", hint));
    }
    match environment.get(variable) {
        Some(key) if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(key.into()),
        Some(_) => Err(misconfigured(
            format!("{variable} holds characters that no key has"),
            "Copy the key again.",
        )),
        None => Err(misconfigured(format!("{variable} is not set"), "Set it to your API key.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANTHROPIC: Api = Api::Anthropic { max_tokens: None };
    const OPENAI: Api = Api::OpenAi { max_tokens: None, takes_schema: true };

    #[test]
    fn a_vendors_key_goes_to_the_vendor_alone() {
        for (api, base, url, variable) in [
            (ANTHROPIC, None, "https://api.anthropic.com/v1/messages", Some("ANTHROPIC_API_KEY")),
            (OPENAI, None, "https://api.openai.com/v1/chat/completions", Some("OPENAI_API_KEY")),
            (ANTHROPIC, Some("https://llm.example/a/"), "https://llm.example/a/v1/messages", None),
            (OPENAI, Some("http://[::1]/chat/completions"), "http://[::1]/chat/completions", None),
        ] {
            let route = api.route(base, None).unwrap();
            assert_eq!((route.0.as_str(), route.1), (url, variable));
        }
    }

    #[test]
    fn an_unsafe_url_is_refused_and_not_repeated() {
        for bad in [
            "http://llm.example/secret",
            "http://127.0.0.1.example/secret",
            "https://secret@llm.example",
            "https://llm.example?key=secret",
            "secret",
        ] {
            assert!(!OPENAI.route(Some(bad), None).unwrap_err().message.contains("secret"));
        }
    }
}
