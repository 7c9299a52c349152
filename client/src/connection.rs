//! A blocking connection to the daemon.

use std::io::{self, BufReader, Read, Write};
use std::time::Duration;

use docket_proto::handshake::{Greeting, Intent};
use docket_proto::{
    Environment, Error, ErrorCode, Home, Method, Progress, Request, Response, Result, codec,
    platform,
};
use interprocess::local_socket::{GenericFilePath, Stream, prelude::*};

use crate::launch;
use crate::progress::ProgressBar;

/// A daemon greets at once, whatever it is busy with.
const GREETING_DEADLINE: Duration = Duration::from_secs(10);

pub struct Connection {
    stream: BufReader<Stream>,
    pub greeting: Greeting,
}

/// Asks the daemon, starting it if need be, and shows its progress.
pub fn call<M: Method>(params: M) -> Result<M::Answer> {
    let mut bar = ProgressBar::default();
    call_with(&mut None, params, &mut |progress| bar.show(progress))
}

pub fn call_quietly<M: Method>(params: M) -> Result<M::Answer> {
    call_over(&mut None, params)
}

/// Likewise over the `kept` connection. A new one is left there for the next question.
pub fn call_over<M: Method>(kept: &mut Option<Connection>, params: M) -> Result<M::Answer> {
    call_with(kept, params, &mut |_| {})
}

fn call_with<M: Method>(
    kept: &mut Option<Connection>,
    params: M,
    show: &mut dyn FnMut(&Progress),
) -> Result<M::Answer> {
    // Each try makes the state folder anew, should it have been deleted meanwhile.
    let connect = || launch::connect(&Home::from_environment()?);
    let request = Request::new(Environment::of_this_process(), &params)?;
    let connection = kept.take().map_or_else(connect, Ok)?;
    match kept.insert(connection).ask::<M>(&request, show) {
        Ok(outcome) => outcome,
        Err(cause) if !M::MAY_REPEAT => Err(lost(cause)
            .with_hint("It may have done the work. Check before you run the command again.")),
        // A daemon may leave between accepting and answering: when idle, replaced or killed.
        Err(_) => kept.insert(connect()?).ask::<M>(&request, show).map_err(lost)?,
    }
}

pub fn lost(cause: io::Error) -> Error {
    let message = format!("the daemon went away without answering: {cause}");
    Error::new(ErrorCode::Daemon, message, "Try again. `docket daemon logs` may say why.")
}

impl Connection {
    /// None if no daemon is listening.
    pub fn open(home: &Home, intent: Intent) -> Result<Option<Self>> {
        use io::ErrorKind::*;

        match Self::greet(home, intent) {
            Ok(connection) => Ok(Some(connection)),
            Err(cause) => match cause.kind() {
                NotFound | ConnectionRefused | ConnectionReset | BrokenPipe | UnexpectedEof => {
                    Ok(None)
                }
                WouldBlock | TimedOut => {
                    let hint = "It may be suspended. `docket daemon logs` names its pid; end that process.";
                    Err(Error::new(ErrorCode::Daemon, "the daemon does not answer", hint))
                }
                _ => Err(Error::io("connect to", home.socket(), &cause)),
            },
        }
    }

    fn greet(home: &Home, intent: Intent) -> io::Result<Self> {
        let mut stream = Stream::connect(home.socket().to_fs_name::<GenericFilePath>()?)?;
        // Before anything is sent, as requests carry tokens.
        if !platform::is_same_user(&stream.peer_creds()?) {
            return Err(io::Error::other("another user's program is listening there"));
        }
        // Named pipes have no timeouts, and manage without.
        let has_deadline = stream.set_recv_timeout(Some(GREETING_DEADLINE)).is_ok();
        stream.write_all(&intent.to_bytes())?;
        let mut greeting = [0; Greeting::LENGTH];
        stream.read_exact(&mut greeting)?;
        if has_deadline && intent == Intent::Talk {
            stream.set_recv_timeout(None)?;
        }
        Ok(Self { stream: BufReader::new(stream), greeting: Greeting::from_bytes(greeting) })
    }

    /// The outer error is the connection's, the inner one the daemon's answer.
    pub fn ask<M: Method>(
        &mut self,
        request: &Request,
        show: &mut dyn FnMut(&Progress),
    ) -> io::Result<Result<M::Answer>> {
        self.stream.get_mut().write_all(&codec::frame(request)?)?;
        loop {
            match codec::read_frame(&mut self.stream)? {
                Response::Done(outcome) => return Ok(outcome),
                Response::Progress(progress) => show(&progress),
                _ => {}
            }
        }
    }
}
