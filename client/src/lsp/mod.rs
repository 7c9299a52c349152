//! The language server: a bridge between an editor and the daemon.
//!
//! One loop owns all state and never waits for the daemon. Whatever does, runs on a thread of its
//! own, and answers the editor itself or comes back as an [`Event`].

mod actions;
mod check;
mod document;
mod editor;
mod follow;
mod hover;
mod location;
mod server;
mod transport;
mod workspace;

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;

use docket_proto::Result;

use self::server::Server;
use crate::Status;

enum Event {
    Editor(lsp_server::Message),
    /// The editor has closed its end, or broken the framing.
    HungUp(Result<()>),
    Checked(check::CheckOutcome),
    FollowerWakeUp(follow::FollowerWakeUp),
}

pub fn serve(folder: PathBuf) -> Result<Status> {
    let (events, inbox) = mpsc::channel();
    let mut server = Server::new(folder, events.clone());
    std::thread::spawn(move || transport::listen(&events));
    loop {
        let event = match server.workspace.start_checks() {
            Some(next) => inbox.recv_timeout(next.saturating_duration_since(Instant::now())),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match event {
            Ok(Event::Editor(message)) => {
                if server.receive(message).is_break() {
                    return Ok(server.status());
                }
            }
            Ok(Event::HungUp(cause)) => return cause.map(|()| server.status()),
            Ok(Event::Checked(outcome)) => server.workspace.checked(outcome),
            Ok(Event::FollowerWakeUp(woken)) => server.workspace.woken(woken),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(server.status()),
        }
    }
}
