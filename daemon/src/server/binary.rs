//! The encoding of docket's own client: the handshake, then frames, one request at a time.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use docket_core::job::Caller;
use docket_proto::handshake::{Greeting, Intent};
use docket_proto::{Error, ErrorCode, Request, Response, Result, codec};
use interprocess::local_socket::tokio::Stream;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use super::connection::HELLO_DEADLINE;
use super::{Daemon, dispatch};

struct Connection<'a> {
    daemon: &'a Arc<Daemon>,
    incoming: BufReader<&'a Stream>,
    outgoing: &'a Stream,
}

pub async fn serve(daemon: &Arc<Daemon>, incoming: BufReader<&Stream>) -> io::Result<()> {
    Connection { daemon, outgoing: incoming.get_ref(), incoming }.run().await
}

impl Connection<'_> {
    async fn run(mut self) -> io::Result<()> {
        let stopping = &self.daemon.stopping;
        let Some(intent) = stopping.run_until_cancelled(self.greet()).await.transpose()? else {
            return Ok(());
        };
        if intent != Intent::Talk {
            self.daemon.stopped_by_user.fetch_or(intent == Intent::Stop, Ordering::SeqCst);
            stopping.cancel();
        }
        while let Some(request) = stopping.run_until_cancelled(self.read_request()).await {
            let Some(outcome) = self.answer(request?).await? else { break };
            match outcome {
                Ok(frame) => self.outgoing.write_all(&frame).await?,
                Err(error) => self.send(&Response::Done(Err(error))).await?,
            }
        }
        Ok(())
    }

    async fn greet(&mut self) -> io::Result<Intent> {
        let mut hello = [0; 5];
        tokio::time::timeout(HELLO_DEADLINE, self.incoming.read_exact(&mut hello)).await??;
        let intent = Intent::from_bytes(hello)
            .ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "it sent no handshake"))?;
        let greeting = Greeting::new(self.daemon.build, std::process::id());
        self.outgoing.write_all(&greeting.to_bytes()).await?;
        Ok(intent)
    }

    async fn read_request(&mut self) -> io::Result<Request> {
        let mut header = [0; 4];
        self.incoming.read_exact(&mut header).await?;
        let mut body = vec![0; codec::frame_length(header, codec::REQUEST_LIMIT)?];
        self.incoming.read_exact(&mut body).await?;
        codec::decode(&body)
    }

    /// None closes the connection without an answer, and the client asks the next daemon.
    async fn answer(&mut self, mut request: Request) -> io::Result<Option<Result<Vec<u8>>>> {
        let daemon = self.daemon.clone();
        let (progress, mut updates) = mpsc::channel(64);
        daemon.plugin_environment.learn_from(&request.environment);
        let job = daemon.job(Caller::Client, std::mem::take(&mut request.environment), progress);
        let _cancel_on_leaving = job.cancelled.clone().drop_guard();
        let mut work = tokio::task::spawn_blocking(move || {
            let Request { method, params, .. } = request;
            dispatch::run(&method, || (daemon.router.route(&method)?.binary)(&job, params))
        });

        let outcome = loop {
            tokio::select! {
                biased;
                Some(update) = updates.recv() => self.send(&Response::Progress(update)).await?,
                outcome = &mut work => break outcome?,
                // A client sends nothing while it waits, so this is the end of its connection.
                _ = self.incoming.fill_buf() => return Ok(None),
            }
        };
        while let Ok(update) = updates.try_recv() {
            self.send(&Response::Progress(update)).await?;
        }
        let outcome = outcome.inspect_err(|error| self.daemon.leave_if_damaged(error));
        Ok(match outcome {
            Err(_) if self.daemon.stopped_by_user.load(Ordering::SeqCst) => {
                let hint = "Run the command again; it goes on from where it was.";
                Some(Err(Error::new(ErrorCode::Daemon, "the daemon was stopped", hint)))
            }
            Err(_) if self.daemon.stopping.is_cancelled() => None,
            outcome => Some(outcome),
        })
    }

    async fn send(&mut self, response: &Response<()>) -> io::Result<()> {
        self.outgoing.write_all(&codec::frame(response)?).await
    }
}
