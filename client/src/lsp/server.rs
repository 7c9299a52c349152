//! The protocol's lifecycle, and which message goes where.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use gen_lsp_types::{
    CodeActionParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DidSaveTextDocumentParams, ExecuteCommandParams, HoverParams,
    MessageType, Range, TextDocumentSyncKind, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, from_value, json};

use super::actions::{self, Action};
use super::editor::{self, Editor};
use super::location::local_path;
use super::workspace::Workspace;
use super::{Event, hover, transport};
use crate::Status;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

pub struct Server {
    pub workspace: Workspace,
    editor: Arc<Editor>,
    phase: Phase,
}

impl Server {
    pub fn new(folder: PathBuf, events: Sender<Event>) -> Self {
        let workspace = Workspace::new(folder, events);
        Self { workspace, editor: Arc::default(), phase: Phase::Starting }
    }

    /// The protocol asks for 1 if the end comes without a `shutdown`.
    pub fn status(&self) -> Status {
        if self.phase == Phase::ShutDown { Status::Done } else { Status::CheckFailed }
    }

    pub fn receive(&mut self, message: Message) -> ControlFlow<()> {
        match message {
            Message::Notification(it) if it.method == "exit" => return ControlFlow::Break(()),
            Message::Notification(_) if self.phase != Phase::Running => {}
            Message::Notification(Notification { method, params }) => {
                if let Err(cause) = self.notified(&method, params) {
                    editor::log(&format!("Ignored {method}: {cause}"));
                }
            }
            Message::Request(request) => {
                let id = request.id.clone();
                if let Err(cause) = self.asked(request) {
                    refuse(id, ErrorCode::InvalidParams, &cause.to_string());
                }
            }
            Message::Response(response) => self.editor.replied(response),
        }
        ControlFlow::Continue(())
    }

    fn notified(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        let workspace = &mut self.workspace;
        match method {
            "textDocument/didOpen" => {
                workspace.open(from_value::<DidOpenTextDocumentParams>(params)?.text_document);
            }
            "textDocument/didChange" => workspace.change(from_value(params)?),
            "textDocument/didSave" => {
                workspace
                    .saved(&from_value::<DidSaveTextDocumentParams>(params)?.text_document.uri);
            }
            "textDocument/didClose" => {
                workspace
                    .close(from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri);
            }
            "workspace/didChangeWorkspaceFolders" => {
                let event = from_value::<DidChangeWorkspaceFoldersParams>(params)?.event;
                let gone: Vec<_> =
                    event.removed.iter().flat_map(|it| local_path(&it.uri)).collect();
                workspace.folders.retain(|folder| !gone.contains(folder));
                workspace.folders.extend(event.added.iter().flat_map(|it| local_path(&it.uri)));
                workspace.recheck(|_, _| true);
            }
            _ => {}
        }
        Ok(())
    }

    fn asked(&mut self, Request { id, method, params }: Request) -> serde_json::Result<()> {
        match (self.phase, &*method) {
            (Phase::Starting, "initialize") => answer(id, self.initialize(&params)),
            (Phase::Starting, _) => {
                refuse(id, ErrorCode::ServerNotInitialized, "`initialize` must come first");
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                refuse(id, ErrorCode::InvalidRequest, &format!("it is too late for {method}"));
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.workspace.close_all();
                answer(id, Value::Null);
            }
            (_, "textDocument/hover") => self.hover(id, from_value(params)?),
            (_, "textDocument/codeAction") => {
                let params: CodeActionParams = from_value(params)?;
                let file = self.workspace.file(&params.text_document.uri);
                let offered = file.map(|file| actions::offered(file, &params, &self.editor));
                answer(id, offered.unwrap_or_default());
            }
            (_, "workspace/executeCommand") => self.execute(id, from_value(params)?)?,
            _ => refuse(id, ErrorCode::MethodNotFound, &format!("docket has no method {method}")),
        }
        Ok(())
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Running;
        self.editor = Arc::new(Editor::with(&params["capabilities"]));
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        let named: Vec<_> =
            uris.filter_map(|uri| local_path(&Uri::parse(uri.as_str()?).ok()?)).collect();
        if !named.is_empty() {
            self.workspace.folders = named;
        }
        let change = TextDocumentSyncKind::Incremental;
        json!({
            "serverInfo": { "name": "docket", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": change, "save": true },
                "hoverProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "executeCommandProvider": { "commands": actions::COMMANDS },
                "workspace": {
                    "workspaceFolders": { "supported": true, "changeNotifications": true },
                },
            },
        })
    }

    fn hover(&self, id: RequestId, params: HoverParams) {
        let at = params.text_document_position_params;
        let Some(file) = self.workspace.file(&at.text_document.uri) else {
            return answer(id, Value::Null);
        };
        let point = Range { start: at.position, end: at.position };
        let marks: Vec<_> = file.document.marks_in(point).cloned().collect();
        if marks.is_empty() {
            return answer(id, Value::Null);
        }
        let (range, project) =
            (file.document.range_of(at.position.line), file.location.project.clone());
        std::thread::spawn(move || answer(id, hover::hover(project.as_deref(), &marks, range)));
    }

    fn execute(&self, id: RequestId, params: ExecuteCommandParams) -> serde_json::Result<()> {
        let (action, editor) = (Action::parse(params)?, self.editor.clone());
        std::thread::spawn(move || match action.run(&editor) {
            Ok(()) => answer(id, Value::Null),
            Err(error) => {
                let text = editor::explain(&error);
                // The simpler editors only log a command's error.
                if !editor.can_ask {
                    editor::tell(MessageType::Error, &text);
                }
                refuse(id, ErrorCode::RequestFailed, &text);
            }
        });
        Ok(())
    }
}

fn answer(id: RequestId, result: impl serde::Serialize) {
    transport::send(Response::new_ok(id, result));
}

fn refuse(id: RequestId, code: ErrorCode, message: &str) {
    transport::send(Response::new_err(id, code as i32, message.into()));
}
