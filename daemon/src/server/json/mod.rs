//! The encoding for plugins: JSON-RPC 2.0, one message a line, answered in order.

mod discover;
mod message;
mod subscription;

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use docket_base::read;
use docket_proto::codec::REQUEST_LIMIT;
use docket_proto::{
    ConfigureParams, Environment, Error, ErrorCode, Method, SubscribeParams, Topic,
};
use interprocess::local_socket::tokio::Stream;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use self::message::{Call, Failure, METHOD_NOT_FOUND, Outcome, notification, reply};
use self::subscription::{Subscriber, Subscription, TOPICS};
use super::{Daemon, dispatch};

const MOST_SUBSCRIPTIONS: usize = 64;
const LONGEST_BATCH: usize = 100;
/// A client that takes nothing for this long is dropped.
const WRITE_DEADLINE: Duration = Duration::from_secs(60);
/// How often slow work checks that its client is still there.
const PROBE: Duration = Duration::from_millis(250);

struct Session<'a> {
    daemon: &'a Arc<Daemon>,
    stream: &'a Stream,
    environment: Option<Environment>,
    wants_progress: bool,
    subscriptions: HashMap<(Topic, PathBuf), Subscription>,
    outbox: mpsc::Sender<String>,
    notifications: mpsc::Receiver<String>,
}

pub async fn serve(daemon: &Arc<Daemon>, mut incoming: BufReader<&Stream>) -> io::Result<()> {
    let (outbox, notifications) = mpsc::channel(MOST_SUBSCRIPTIONS);
    let mut session = Session {
        daemon,
        stream: incoming.get_ref(),
        environment: None,
        wants_progress: false,
        subscriptions: HashMap::new(),
        outbox,
        notifications,
    };
    let mut line = Vec::new();
    loop {
        let mut limited = (&mut incoming).take((REQUEST_LIMIT + 1 - line.len()) as u64);
        tokio::select! {
            // Interrupted, this leaves what it has read in `line`.
            read = limited.read_until(b'\n', &mut line) => drop(read?),
            Some(text) = session.notifications.recv() => {
                session.send(text).await?;
                continue;
            }
        }
        if line.len() > REQUEST_LIMIT {
            let cause = format!("a line may hold at most {} MiB", REQUEST_LIMIT >> 20);
            return session.send(reply(&Value::Null, Err(Failure::invalid_request(&cause)))).await;
        }
        let is_last = line.last() != Some(&b'\n');
        session.answer_line(&std::mem::take(&mut line)).await?;
        if is_last {
            return Ok(());
        }
    }
}

impl Session<'_> {
    async fn answer_line(&mut self, line: &[u8]) -> io::Result<()> {
        let line = read::without_bom(line).trim_ascii();
        let refusal = |failure| Some(reply(&Value::Null, Err(failure)));
        let text = match serde_json::from_slice(line) {
            _ if line.is_empty() => None,
            Err(cause) => refusal(Failure::unparsable(&cause)),
            Ok(Value::Array(batch)) if !(1..=LONGEST_BATCH).contains(&batch.len()) => refusal(
                Failure::invalid_request(&format!("a batch holds 1 to {LONGEST_BATCH} requests")),
            ),
            Ok(Value::Array(batch)) => {
                let mut replies = Vec::new();
                for message in batch {
                    replies.extend(self.answer(message).await?);
                }
                (!replies.is_empty()).then(|| format!("[{}]", replies.join(",")))
            }
            Ok(message) => self.answer(message).await?,
        };
        let Some(text) = text else { return Ok(()) };
        self.send(text).await
    }

    async fn answer(&mut self, message: Value) -> io::Result<Option<String>> {
        let call = match Call::read(message) {
            Ok(call) => call,
            Err(refusal) => return Ok(Some(refusal)),
        };
        let topic = |verb| {
            let name = call.method.strip_suffix(verb)?;
            TOPICS.into_iter().find(|topic| topic.label() == name)
        };
        let id = call.id.clone();
        let outcome = if let Err(failure) = call.check_params() {
            Err(failure)
        } else if let Some(topic) = topic(".subscribe") {
            self.subscribe(topic, call.params).await
        } else if let Some(topic) = topic(".unsubscribe") {
            self.unsubscribe(topic, call.params)
        } else if call.method == ConfigureParams::NAME {
            self.configure(call.params)
        } else if call.method == discover::METHOD {
            Ok(discover::document(&self.daemon.router).to_string())
        } else {
            self.run(call).await?
        };
        Ok(id.map(|id| reply(&id, outcome)))
    }

    async fn run(&mut self, Call { id, method, params }: Call) -> io::Result<Outcome> {
        if let Err(error) = self.daemon.router.route(&method) {
            return Ok(Err(Failure(METHOD_NOT_FOUND, error)));
        }
        let (daemon, (progress, mut updates)) = (self.daemon.clone(), mpsc::channel(64));
        let job = daemon.job_for_plugin(self.environment.clone(), progress);
        let _cancel_on_leaving = job.cancelled.clone().drop_guard();
        let mut work = tokio::task::spawn_blocking(move || {
            dispatch::run(&method, || (daemon.router.route(&method)?.json)(&job, params))
        });
        let outcome = loop {
            tokio::select! {
                biased;
                Some(update) = updates.recv() => if self.wants_progress {
                    self.send(notification("progress", json!({ "id": id, "progress": update }))).await?;
                },
                outcome = &mut work => break outcome?,
                Some(text) = self.notifications.recv() => self.send(text).await?,
                // The end of input may be a half-close. Only a write tells that the client has gone.
                () = tokio::time::sleep(PROBE) => drop(self.stream.write(&[]).await?),
            }
        };
        let outcome = outcome.inspect_err(|error| self.daemon.leave_if_damaged(error));
        Ok(outcome.map_err(Failure::from).and_then(|it| it.map_err(Failure::invalid_params)))
    }

    fn configure(&mut self, params: Value) -> Outcome {
        let ConfigureParams { environment, progress, .. } = parse(params)?;
        self.environment = environment.map(Environment::from_iter).or(self.environment.take());
        self.wants_progress = progress.unwrap_or(self.wants_progress);
        Ok("null".into())
    }

    async fn subscribe(&mut self, topic: Topic, params: Value) -> Outcome {
        let SubscribeParams { root, .. } = parse(params)?;
        self.subscriptions.remove(&(topic, root.clone()));
        if self.subscriptions.len() >= MOST_SUBSCRIPTIONS {
            let message = format!("a connection may hold {MOST_SUBSCRIPTIONS} subscriptions");
            return Err(Error::new(ErrorCode::Usage, message, "Unsubscribe from one.").into());
        }
        let subscriber = Subscriber {
            daemon: self.daemon.clone(),
            environment: self.environment.clone(),
            root: root.clone(),
            topic,
            outbox: self.outbox.clone(),
        };
        let (subscription, clock) = subscriber.start().await?;
        self.subscriptions.insert((topic, root), subscription);
        Ok(json!(clock).to_string())
    }

    fn unsubscribe(&mut self, topic: Topic, params: Value) -> Outcome {
        let SubscribeParams { root, .. } = parse(params)?;
        self.subscriptions.remove(&(topic, root));
        Ok("null".into())
    }

    async fn send(&mut self, mut text: String) -> io::Result<()> {
        text.push('\n');
        tokio::time::timeout(WRITE_DEADLINE, self.stream.write_all(text.as_bytes())).await?
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(Failure::invalid_params)
}
