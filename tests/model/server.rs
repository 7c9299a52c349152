//! A model on loopback that speaks each API, refuses what they refuse, and can misbehave.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use serde_json::{Value, json};

use crate::support::http::{self, Connection, Request, Response};

pub const KEY: &str = "sk-test-5c1e9b";
const SKILL: &str = "<skill_content";

/// What happens to one request.
#[derive(Clone)]
pub enum Fault {
    None,
    /// An error in the API's shape, with this status and these further header lines.
    Status(u16, String),
    /// The model's text goes through this.
    Garble(fn(String) -> String),
    /// The text ends in the middle of its last answer.
    CutOff,
    Refusal,
    /// HTTP 200 from something that is no model.
    Page,
    /// No answer, until the client closes the connection.
    Hang,
}

#[derive(Clone)]
pub struct Call {
    pub body: Value,
    pub instructions: String,
    pub data: String,
    pub items: Vec<Value>,
}

#[derive(Clone, Copy)]
pub struct Ollama {
    /// In tokens, unless a request sets its own.
    pub context: usize,
    /// It knows no `truncate`, and cuts a prompt to the whole context in place of half.
    pub is_old: bool,
}

pub struct State {
    /// What the server is, if it is not the vendors'.
    pub ollama: Option<Ollama>,
    /// As OpenAI's API reports it.
    pub usage: fn(&Call) -> Value,
    /// The result for a thread, and for a finding.
    pub read: fn(&Value) -> Value,
    pub judge: fn(&Value) -> Value,
    /// The whole reply to a call that holds a skill in place of items.
    pub on_skill: fn(&Call) -> Value,
    /// While this is set, requests wait before they are answered.
    is_held: bool,
    pub in_flight: usize,
    pub most_in_flight: usize,
    faults: VecDeque<Fault>,
    calls: Vec<Call>,
}

pub struct Server {
    pub url: String,
    shared: Arc<(Mutex<State>, Condvar)>,
}

pub fn deferred_in(comment: u64) -> Value {
    json!({"deferred": true, "confidence": "high", "comment": comment})
}

pub fn not_deferred() -> Value {
    json!({"deferred": false, "confidence": "high", "comment": 0})
}

pub fn surely(classification: &str) -> Value {
    json!({"classification": classification, "confidence": "high"})
}

impl Call {
    pub fn tokens(&self) -> usize {
        (self.instructions.len() + self.data.len()) / 4
    }
}

impl Ollama {
    /// How many tokens of the prompt it reads, or its refusal.
    fn read(self, call: &Call) -> Result<usize, (u16, String)> {
        if call.body["model"] == "absent" {
            return Err((404, "model 'absent' not found".into()));
        }
        let context = call.body["options"]["num_ctx"].as_u64().map_or(self.context, |it| it as _);
        match call.tokens() {
            tokens if tokens < context => Ok(tokens),
            _ if self.is_old => Ok(context),
            _ if call.body["shift"] == false => {
                Err((400, "the prompt is longer than the context length".into()))
            }
            _ => Ok(context / 2 + 2),
        }
    }
}

impl Server {
    /// It finds every thread deferred by its second comment, and every finding RESOLVED.
    pub fn start() -> Self {
        let state = State {
            ollama: None,
            usage: |call| json!({"prompt_tokens": call.tokens()}),
            read: |_| deferred_in(2),
            judge: |_| surely("RESOLVED"),
            on_skill: |_| Value::Null,
            is_held: false,
            in_flight: 0,
            most_in_flight: 0,
            faults: VecDeque::new(),
            calls: Vec::new(),
        };
        let shared = Arc::new((Mutex::new(state), Condvar::new()));
        let served = shared.clone();
        let url = http::serve(move |request, connection| answer(&served, &request, connection));
        Self { url, shared }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.shared.0.lock().unwrap()
    }

    /// One fault for each of the next requests.
    pub fn fail(&self, faults: impl IntoIterator<Item = Fault>) {
        self.state().faults = faults.into_iter().collect();
    }

    pub fn hold(&self, is_held: bool) {
        self.state().is_held = is_held;
        self.shared.1.notify_all();
    }

    /// The calls since this was last asked.
    pub fn calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.state().calls)
    }

    /// The same, as `MODEL:ITEMS`.
    pub fn summary(&self) -> Vec<String> {
        let line =
            |call: Call| format!("{}:{}", call.body["model"].as_str().unwrap(), call.items.len());
        self.calls().into_iter().map(line).collect()
    }
}

#[derive(Clone, Copy)]
enum Api {
    Anthropic,
    OpenAi,
    Ollama,
}

fn answer(
    (state, released): &(Mutex<State>, Condvar),
    request: &Request,
    mut connection: Connection,
) {
    let api = match request.path.as_str() {
        "/v1/messages" => Api::Anthropic,
        "/api/chat" => Api::Ollama,
        _ => Api::OpenAi,
    };
    let ollama = state.lock().unwrap().ollama;
    let admitted = api.admit(request, ollama.is_some());
    let response = match admitted.and_then(|it| Ok((ollama.map(|o| o.read(&it)).transpose()?, it)))
    {
        Err((status, message)) => api.error(status, &message),
        Ok((read_by_ollama, call)) => {
            let mut locked = state.lock().unwrap();
            locked.calls.push(call.clone());
            locked.in_flight += 1;
            locked.most_in_flight = locked.most_in_flight.max(locked.in_flight);
            let fault = locked.faults.pop_front().unwrap_or(Fault::None);
            let text = answers(&locked, &call);
            let (usage, fingerprint) = match read_by_ollama {
                Some(tokens) => (json!({"prompt_tokens": tokens}), "fp_ollama"),
                None => ((locked.usage)(&call), "fp_1"),
            };
            drop(released.wait_while(locked, |state| state.is_held).unwrap());
            if matches!(fault, Fault::Hang) {
                connection.wait_until_closed();
            }
            state.lock().unwrap().in_flight -= 1;
            api.respond(&fault, text, &usage, fingerprint)
        }
    };
    connection.send(&response);
}

fn answers(state: &State, call: &Call) -> String {
    if call.data.starts_with(SKILL) {
        return (state.on_skill)(call).to_string();
    }
    let answers = call.items.iter().map(|line| {
        let item = &line["item"];
        let decide = if item.get("evidence").or(item.get("case")).is_some() {
            state.judge
        } else {
            state.read
        };
        json!({"id": line["id"], "reason": "So it\nseems.", "result": decide(item)})
    });
    json!({"answers": answers.collect::<Vec<_>>()}).to_string()
}

impl Api {
    fn admit(self, request: &Request, is_ollama: bool) -> Result<Call, (u16, String)> {
        let (Request { path, body, .. }, header) = (request, |name| request.header(name));
        let messages = &body["messages"];
        let (key, instructions, user, is_valid) = match self {
            Self::Anthropic => (
                header("x-api-key"),
                &body["system"],
                &messages[0],
                header("anthropic-version") == "2023-06-01" && body["max_tokens"].is_u64(),
            ),
            Self::OpenAi => (
                header("authorization").strip_prefix("Bearer ").unwrap_or_default(),
                &messages[0]["content"],
                &messages[1],
                path == "/v1/chat/completions"
                    && messages[0]["role"] == "system"
                    && (is_ollama || body.get("max_tokens").is_none())
                    && body.get("response_format").is_none_or(|format| {
                        format["type"] == "json_schema"
                            && format["json_schema"]["name"].is_string()
                            && is_strict(&format["json_schema"]["schema"])
                    }),
            ),
            Self::Ollama => (
                "",
                &messages[0]["content"],
                &messages[1],
                is_ollama && body["stream"] == false && body["format"].is_object(),
            ),
        };
        if key != KEY && !is_ollama {
            return Err((401, format!("Incorrect API key provided: {key}")));
        }
        if !is_valid || user["role"] != "user" || header("content-type") != "application/json" {
            return Err((400, "Invalid request".into()));
        }
        let data = user["content"].as_str().unwrap();
        Ok(Call {
            body: body.clone(),
            instructions: instructions.as_str().unwrap().into(),
            items: data
                .lines()
                .filter(|_| !data.starts_with(SKILL))
                .map(|line| serde_json::from_str(line).unwrap())
                .collect(),
            data: data.into(),
        })
    }

    fn respond(
        self,
        fault: &Fault,
        mut text: String,
        usage: &Value,
        fingerprint: &str,
    ) -> Response {
        // Why it stopped, in Anthropic's words and in OpenAI's.
        let (stop_reason, finish_reason) = match fault {
            Fault::Status(status, headers) => {
                return Response { headers: headers.clone(), ..self.error(*status, "Not now") };
            }
            Fault::Page => return Response::new(200, "<html>Sign in</html>"),
            Fault::None | Fault::Hang => ("end_turn", "stop"),
            Fault::Garble(garble) => {
                text = garble(text);
                ("end_turn", "stop")
            }
            Fault::CutOff => {
                text.truncate(text.rfind("result").unwrap());
                ("max_tokens", "length")
            }
            Fault::Refusal => ("refusal", "content_filter"),
        };
        let body = match self {
            Self::Anthropic => json!({
                "id": "msg_1", "type": "message", "role": "assistant",
                "content": [
                    {"type": "thinking", "thinking": "Let me see.", "signature": "c2ln"},
                    {"type": "text", "text": text},
                ],
                "stop_reason": stop_reason, "stop_sequence": null,
                "usage": {"input_tokens": 1, "output_tokens": 1},
            }),
            Self::OpenAi => json!({
                "id": "chatcmpl-1", "object": "chat.completion",
                "choices": [{
                    "index": 0, "finish_reason": finish_reason,
                    "message": {"role": "assistant", "content": text, "refusal": null},
                }],
                "usage": usage, "system_fingerprint": fingerprint,
            }),
            Self::Ollama => json!({
                "message": {"role": "assistant", "content": text, "thinking": "Let me see."},
                "done": true, "done_reason": finish_reason,
                "prompt_eval_count": usage["prompt_tokens"],
            }),
        };
        Response::new(200, body)
    }

    fn error(self, status: u16, message: &str) -> Response {
        let body = match self {
            Self::Anthropic => {
                json!({"type": "error", "error": {"type": "api_error", "message": message}})
            }
            Self::OpenAi => {
                json!({"error": {"message": message, "type": "server_error", "code": null}})
            }
            Self::Ollama => json!({"error": message}),
        };
        Response::new(status, body)
    }
}

/// In OpenAI's strict mode, every object requires all of its properties and allows no others.
fn is_strict(schema: &Value) -> bool {
    match schema["type"].as_str() {
        Some("object") => {
            let required = schema["required"].as_array().unwrap();
            schema["additionalProperties"] == false
                && (schema["properties"].as_object().unwrap().iter())
                    .all(|(name, inner)| required.contains(&json!(name)) && is_strict(inner))
        }
        Some("array") => is_strict(&schema["items"]),
        other => other.is_some(),
    }
}
