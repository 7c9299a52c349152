//! A GitHub on loopback that can be told to misbehave.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::graphql::{self, Data};
use super::http::{self, Connection, Response};
use super::{Pull, TOKEN, rest};

pub const REPOSITORY: &str = "acme/widgets";

/// What happens to one request.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    None,
    BadGateway,
    /// HTTP 200, with the hourly budget spent for the next second.
    BudgetSpent,
    /// HTTP 403, with `Retry-After`.
    SlowDown,
    /// The work is done, and the connection closes in the middle of the body.
    Drop,
    /// The work is done, and no answer comes until the client closes the connection.
    Hang,
    /// This status and message, and nothing is done.
    Refuse(u16, &'static str),
    /// HTTP 307, to this URL.
    Redirect(&'static str),
    /// A gigabyte is announced.
    Huge,
}

#[derive(Clone)]
pub struct Request {
    pub path: String,
    /// Empty for REST.
    pub query: String,
}

#[derive(Default)]
pub struct State {
    pub data: Data,
    faults: VecDeque<Fault>,
    write_faults: VecDeque<Fault>,
    requests: Vec<Request>,
    /// When each write arrived, applied or not.
    pub write_times: Vec<Instant>,
    /// Requests that hang at the moment.
    pub hanging: usize,
}

pub struct GitHub {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl GitHub {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let served = state.clone();
        let url = http::serve(move |request, connection| answer(&served, &request, connection));
        let github = Self { url, state };
        github.add_repository(REPOSITORY, None);
        github
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// A new repository, which takes the name over from any that had it.
    pub fn add_repository(&self, name: &str, fork_of: Option<&str>) {
        let data = &mut self.state().data;
        let (index, parent) = (data.repositories.len(), fork_of.map(|parent| data.names[parent]));
        data.names.insert(name.into(), index);
        data.repositories.push(json!({
            "id": format!("repository-{index}"), "nameWithOwner": name, "parent": parent,
            "pullRequests": [], "issues": [],
        }));
    }

    /// The old name goes on leading to it.
    pub fn rename(&self, from: &str, to: &str) {
        let data = &mut self.state().data;
        let index = data.names[from];
        data.names.insert(to.into(), index);
        data.repositories[index]["nameWithOwner"] = to.into();
    }

    pub fn put(&self, pull: Pull) {
        self.put_in(REPOSITORY, pull);
    }

    pub fn put_in(&self, repository: &str, pull: Pull) {
        self.replace(repository, "pullRequests", pull.fields);
    }

    /// Adds an issue or changes its state; it is closed if there is a reason.
    pub fn put_issue(&self, number: u64, reason: Option<&str>) {
        let existing = self.issues().into_iter().find(|issue| issue["number"] == number);
        let mut issue =
            existing.unwrap_or_else(|| rest::issue(number, &json!({"title": "A ticket"})));
        issue["state"] = if reason.is_some() { "CLOSED" } else { "OPEN" }.into();
        (issue["stateReason"], issue["updatedAt"]) = (reason.into(), json!(Timestamp::now()));
        self.replace(REPOSITORY, "issues", issue);
    }

    /// Changes the stored repository, and so moves no `updatedAt`.
    pub fn quietly(&self, change: impl FnOnce(&mut Value)) {
        change(&mut self.state().data.repositories[0]);
    }

    pub fn issues(&self) -> Vec<Value> {
        self.state().data.repositories[0]["issues"].as_array().unwrap().clone()
    }

    /// Each `[AUDIT]` reply, after the id of its thread's first comment.
    pub fn markers(&self) -> Vec<String> {
        let list = |value: &Value| value.as_array().unwrap().clone();
        let pulls = list(&self.state().data.repositories[0]["pullRequests"]);
        let threads = pulls
            .iter()
            .flat_map(|pull| list(&pull["reviewThreads"]))
            .map(|it| list(&it["comments"]));
        let replies = threads.flat_map(|comments| {
            let thread = comments[0]["databaseId"].clone();
            comments.into_iter().map(move |it| format!("{thread} {}", it["body"].as_str().unwrap()))
        });
        let mut markers: Vec<_> = replies.filter(|reply| reply.contains(" [AUDIT]")).collect();
        markers.sort();
        markers
    }

    fn replace(&self, repository: &str, list: &str, item: Value) {
        let data = &mut self.state().data;
        let list = data.repositories[data.names[repository]][list].as_array_mut().unwrap();
        list.retain(|other| other["number"] != item["number"]);
        list.push(item);
    }

    pub fn fail_writes(&self, faults: impl IntoIterator<Item = Fault>) {
        self.state().write_faults = faults.into_iter().collect();
    }

    /// One fault for each of the next queries.
    pub fn fail(&self, faults: impl IntoIterator<Item = Fault>) {
        self.state().faults = faults.into_iter().collect();
    }

    /// The requests since this was last asked.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state().requests)
    }
}

fn answer(state: &Mutex<State>, request: &http::Request, mut connection: Connection) {
    let (path, authorization) = (&request.path, request.header("authorization"));
    let query = request.body["query"].as_str().unwrap_or_default();
    let mut locked = state.lock().unwrap();
    locked.requests.push(Request { path: path.clone(), query: query.into() });
    if request.method == "GET" {
        let response = rest::read(&locked.data, path);
        drop(locked);
        return connection.send(&response);
    }
    let is_write = query.is_empty();
    locked.write_times.extend(is_write.then(Instant::now));
    let faults = if is_write { &mut locked.write_faults } else { &mut locked.faults };
    let fault = faults.pop_front().unwrap_or(Fault::None);
    let refusal = |status, message| Response::new(status, json!({"message": message}));
    let mut response = match fault {
        _ if authorization != format!("Bearer {TOKEN}") => refusal(401, "Bad credentials"),
        Fault::BadGateway => Response::new(502, "<html>Bad Gateway</html>"),
        Fault::SlowDown => refusal(403, "Slow down.").with("retry-after", 1),
        Fault::BudgetSpent => {
            Response::new(200, json!({"errors": [{"type": "RATE_LIMITED", "message": "Spent."}]}))
                .with("x-ratelimit-remaining", 0)
                .with("x-ratelimit-reset", Timestamp::now().as_second())
        }
        Fault::Refuse(status, message) => refusal(status, message),
        Fault::Redirect(url) => Response::new(307, "").with("location", url),
        _ if is_write => Response::new(201, rest::write(&mut locked.data, path, &request.body)),
        _ => Response::new(200, graphql::execute(&locked.data, query)),
    };
    locked.hanging += usize::from(matches!(fault, Fault::Hang));
    drop(locked);
    match fault {
        Fault::Hang => {
            connection.wait_until_closed();
            state.lock().unwrap().hanging -= 1;
        }
        Fault::Drop => {
            let length = response.body.len();
            response.body.truncate(response.body.floor_char_boundary(length / 2));
            connection.send_as_part_of(&response, length);
        }
        Fault::Huge => connection.send_as_part_of(&response, 1 << 30),
        _ => connection.send(&response),
    }
}
