//! What the server can tell and ask the editor, from any thread.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, mpsc};

use docket_base::MutexExt;
use docket_base::escape::printable;
use docket_proto::Error;
use gen_lsp_types::{MessageType, ShowDocumentParams};
use lsp_server::{Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::transport;

#[derive(Default)]
pub struct Editor {
    can_show_documents: bool,
    pub takes_action_literals: bool,
    /// Helix, for one, has no way to put a server's question to the user.
    pub can_ask: bool,
    last_id: AtomicI32,
    awaited: Mutex<HashMap<RequestId, mpsc::Sender<Response>>>,
}

impl Editor {
    /// Reads only what is needed, so that no capability of another shape can fail the start.
    pub fn with(capabilities: &Value) -> Self {
        let literals = &capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"];
        Self {
            can_show_documents: capabilities["window"]["showDocument"]["support"] == true,
            takes_action_literals: literals.is_object(),
            can_ask: capabilities["window"]["showMessage"].is_object(),
            ..Self::default()
        }
    }

    /// Whether the editor showed it.
    pub fn show_document(&self, params: &ShowDocumentParams) -> bool {
        self.can_show_documents
            && self.ask("window/showDocument", params).is_some_and(|it| it["success"] == true)
    }

    /// The user's choice, or null if they cancelled. None if the editor cannot ask.
    pub fn offer(&self, question: &str, choices: &[&str]) -> Option<Value> {
        let actions: Vec<_> = choices.iter().map(|title| json!({ "title": title })).collect();
        let params =
            json!({ "type": MessageType::Info, "message": plain(question), "actions": actions });
        Some(self.ask("window/showMessageRequest", params)?.get("title").cloned().into())
    }

    /// Blocks until the loop passes on the reply, so the loop itself must never call it.
    fn ask(&self, method: &str, params: impl Serialize) -> Option<Value> {
        let id = RequestId::from(self.last_id.fetch_add(1, Ordering::Relaxed) + 1);
        let (sender, reply) = mpsc::channel();
        self.awaited.locked().insert(id.clone(), sender);
        transport::send(Request::new(id, method.into(), params));
        reply.recv().ok()?.response_result.ok()
    }

    pub fn replied(&self, response: Response) {
        if let Some(asker) = self.awaited.locked().remove(&response.id) {
            let _ = asker.send(response);
        }
    }
}

pub fn notify(method: &str, params: impl Serialize) {
    transport::send(Notification::new(method.into(), params));
}

pub fn tell(kind: MessageType, text: &str) {
    notify("window/showMessage", json!({ "type": kind, "message": plain(text) }));
}

pub fn log(text: &str) {
    notify("window/logMessage", json!({ "type": MessageType::Warning, "message": plain(text) }));
}

pub fn explain(error: &Error) -> String {
    plain(&format!("{}. {}", error.message.trim_end_matches('.'), error.hint))
}

/// Messages are plain text, but VS Code makes links of `[a](command:b)` in them.
pub fn plain(text: &str) -> String {
    printable(text).replace("](", "] (")
}
