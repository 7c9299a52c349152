//! Sends queries one at a time, waits out limits, and asks for less after a failure.

use std::time::{Duration, Instant};

use docket_core::http::{self, causes, root_cause};
use docket_core::job::Job;
use docket_proto::{Error, ErrorCode, Result};
use http_body_util::BodyExt;
use jiff::Timestamp;
use octocrab::Octocrab;
use reqwest::header::{CONTENT_LENGTH, HeaderMap, USER_AGENT};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use url::Url;

use super::access::{Endpoint, Token};
use super::memory::Memory;
use super::outcome::{self, Outcome};
use super::query::{self, Style};
use crate::upkeep::Refusals;

/// GitHub gives up on a query after 10 s, so a longer silence is a dead connection.
const DEFAULT_SILENCE: Duration = Duration::from_secs(20);
/// Enough to shrink a query to its smallest and try that twice.
const MOST_FAILURES: u32 = Style::SMALLEST + 2;
/// For what is likely to fail, or only asked to learn whether GitHub answers at all.
const FEW_FAILURES: u32 = 2;
const MOST_SILENCES: u32 = 3;
const MOST_REFUSED_CONNECTIONS: u32 = 2;
const MOST_LIMITS: u32 = 6;
const FIRST_PATIENCE: u32 = 2;
const LARGEST_ANSWER: usize = 128 << 20;

pub struct Client<'a> {
    job: &'a Job,
    github: Octocrab,
    endpoint: Endpoint,
    token: Token,
    silence: Duration,
    pub style: Style,
    /// Successes since the queries last changed size, and how many earn a larger size.
    streak: u32,
    patience: u32,
    /// Set when the last answer spent the budget, as asking again would only be refused.
    owed_wait: Option<Duration>,
    is_running_low: bool,
    most_failures: u32,
    /// The last failure was not for what was asked: asking for something else would fail too.
    is_shut_out: bool,
    sso_link: Option<Url>,
    pub refusals: Refusals,
    /// GitHub's clock at the last answer.
    pub answered_at: Timestamp,
    pub requests: u64,
    pub points: u64,
}

/// What became of a query that GitHub understood.
pub enum Answer<T> {
    /// With the style in which it was finally asked.
    Data(T, Style),
    BadCursor,
}

pub(super) enum Verb {
    Get,
    Post(Value),
    Patch(Value),
}

pub(super) struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

/// A connection that gave no whole answer.
pub(super) struct Broken {
    pub cause: String,
    /// How many attempts a read deserves after failing like this.
    attempts: u32,
}

impl Broken {
    fn silent() -> Self {
        Self { cause: "no answer came".into(), attempts: MOST_SILENCES }
    }

    fn too_large() -> Self {
        let cause = format!("its answer is larger than {} MiB", LARGEST_ANSWER >> 20);
        Self { cause, attempts: MOST_SILENCES }
    }
}

impl From<octocrab::Error> for Broken {
    fn from(error: octocrab::Error) -> Self {
        let attempts = match causes(&error).find_map(|it| it.downcast_ref::<reqwest::Error>()) {
            Some(cause) if cause.is_connect() => MOST_REFUSED_CONNECTIONS,
            Some(cause) if cause.is_timeout() => return Self::silent(),
            _ => MOST_FAILURES,
        };
        Self { cause: root_cause(&error), attempts }
    }
}

impl<'a> Client<'a> {
    pub fn connect(job: &'a Job, host: &str) -> Result<Self> {
        let endpoint = Endpoint::of(host, &job.environment)?;
        let token = endpoint.token(job)?;
        let seconds = job.environment.get("DOCKET_HTTP_TIMEOUT").and_then(|text| text.parse().ok());
        let silence =
            seconds.map_or(DEFAULT_SILENCE, |seconds: u16| Duration::from_secs(seconds.into()));
        let http = http::client(&endpoint.graphql, &job.environment, silence)?;
        // The base has no path, or octocrab would put it in front of Enterprise's GraphQL path.
        let github = Octocrab::builder()
            .base_uri(endpoint.graphql.origin().ascii_serialization())
            .map(|builder| builder.personal_token(token.secret.clone()))
            .map(|builder| {
                builder.add_header(USER_AGENT, format!("docket/{}", env!("CARGO_PKG_VERSION")))
            })
            .and_then(|builder| builder.build_with_reqwest(http))
            .map_err(|cause| Error::internal(root_cause(&cause)))?;
        Ok(Self {
            job,
            github,
            endpoint,
            token,
            silence,
            style: Style::default(),
            streak: 0,
            patience: FIRST_PATIENCE,
            owed_wait: None,
            is_running_low: false,
            most_failures: MOST_FAILURES,
            is_shut_out: false,
            sso_link: None,
            refusals: Refusals::default(),
            answered_at: Timestamp::now(),
            requests: 0,
            points: 0,
        })
    }

    /// Asks a query that holds no stored cursor.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        query: impl Fn(Style) -> String,
    ) -> Result<(T, Style)> {
        match self.ask_from_cursor(query)? {
            Answer::Data(data, style) => Ok((data, style)),
            Answer::BadCursor => Err(self.unreachable("it refused its own cursor")),
        }
    }

    /// `query` is built anew for each attempt, in the style that then seems able to pass.
    pub fn ask_from_cursor<T: DeserializeOwned>(
        &mut self,
        query: impl Fn(Style) -> String,
    ) -> Result<Answer<T>> {
        self.persist(|client| client.send(&query(client.style)))
    }

    /// Reads a REST route. None if the server does not have it.
    pub(super) fn get<T: DeserializeOwned>(&mut self, route: &str) -> Result<Option<T>> {
        let path = self.endpoint.rest_path(route);
        let read = |it: Reply| outcome::judge_read(it.status, &it.headers, &it.text);
        match self.persist(|client| Ok(client.exchange(&path, Verb::Get)?.map(read)))? {
            Answer::Data(data, _) => Ok(data),
            Answer::BadCursor => Ok(None),
        }
    }

    /// Runs `work` with little patience for failures.
    pub(super) fn briefly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.most_failures, FEW_FAILURES);
        let outcome = work(self);
        self.most_failures = usual;
        outcome
    }

    pub fn ping(&mut self) -> Result<()> {
        self.ask::<IgnoredAny>(|_| query::budget()).map(drop)
    }

    /// Whether `error`, which was just given, is about what was asked, while GitHub answers otherwise.
    pub(super) fn blames_query(&mut self, error: &Error) -> bool {
        matches!(error.code, ErrorCode::Unreachable | ErrorCode::BadToken | ErrorCode::Config)
            && !self.is_shut_out
            && self.briefly(Self::ping).is_ok()
    }

    fn persist<T: DeserializeOwned>(
        &mut self,
        send: impl Fn(&mut Self) -> Result<Result<Outcome, Broken>>,
    ) -> Result<Answer<T>> {
        let (mut failures, mut limits) = (0, 0);
        loop {
            self.is_shut_out = true;
            self.wait_for_budget()?;
            let (style, outcome) = (self.style, send(self)?);
            self.is_shut_out = match &outcome {
                Ok(outcome) => matches!(outcome, Outcome::Limited(_) | Outcome::Unauthorized),
                Err(broken) => broken.attempts == MOST_REFUSED_CONNECTIONS,
            };
            let (cause, most) = match outcome {
                Ok(Outcome::Data(data)) => {
                    self.charge(data["rateLimit"]["cost"].as_u64().unwrap_or_default());
                    self.note_success();
                    let data = serde_json::from_value(data).map_err(|cause| {
                        self.unreachable(&format!("its answer was odd: {cause}"))
                    })?;
                    return Ok(Answer::Data(data, style));
                }
                Ok(Outcome::BadCursor) => return Ok(Answer::BadCursor),
                Ok(Outcome::Limited(_)) if limits == MOST_LIMITS => {
                    return Err(self.unreachable("its rate limit did not lift"));
                }
                Ok(Outcome::Limited(wait)) => {
                    self.owed_wait = Some(wait.unwrap_or(Duration::from_secs(60 << limits)));
                    limits += 1;
                    continue;
                }
                Ok(Outcome::NoFullIds) if style.full_ids => {
                    self.style.full_ids = false;
                    continue;
                }
                Ok(Outcome::NoEditors) if style.editors => {
                    self.style.editors = false;
                    continue;
                }
                Ok(Outcome::NoViewer) if style.viewer => {
                    self.style.viewer = false;
                    continue;
                }
                Ok(Outcome::NoIssues) if style.issues => {
                    self.style.issues = false;
                    continue;
                }
                Ok(Outcome::NoCommits) if style.commits => {
                    let step = "Give it the Contents permission (`contents: read` in Actions), and run `docket sync --full`.";
                    (self.style.commits, self.refusals.commits) = (false, Some(step.into()));
                    continue;
                }
                Ok(Outcome::NoParent) if style.parent => {
                    let step = self.sso_step().unwrap_or("Give it access to that repository, or authorise it for the owner's single sign-on.".into());
                    (self.style.parent, self.refusals.parent) = (false, Some(step));
                    continue;
                }
                Ok(Outcome::Failed(cause)) => (cause, MOST_FAILURES),
                Ok(refusal) => return Err(self.refused(refusal)),
                Err(Broken { cause, attempts }) => (cause, attempts),
            };
            failures += 1;
            if failures >= most.min(self.most_failures) {
                let error = self.unreachable(&cause);
                return Err(http::advice(&cause).map_or(error.clone(), |it| error.with_hint(it)));
            }
            self.shrink();
            let wait = Duration::from_millis(100 << failures.min(5));
            self.job.pause(&format!("GitHub did not answer ({cause}); asking for less"), wait)?;
        }
    }

    /// A background job never waits for GitHub's budget: it leaves that to the user.
    fn wait_for_budget(&mut self) -> Result<()> {
        if !self.job.is_background() {
            let wait = self.owed_wait.take();
            return wait
                .map_or(Ok(()), |wait| self.job.pause("GitHub's rate limit is reached", wait));
        }
        let has_share = self.job.memory::<Memory>().has_background_points(Instant::now());
        if self.owed_wait.is_some() || self.is_running_low || !has_share {
            return Err(
                self.unreachable("background syncs have used their share of the rate limit")
            );
        }
        Ok(())
    }

    fn charge(&mut self, points: u64) {
        self.points += points;
        if self.job.is_background() {
            self.job.memory::<Memory>().spend(points.max(1), Instant::now());
        }
    }

    fn send(&mut self, query: &str) -> Result<Result<Outcome, Broken>> {
        let path = self.endpoint.graphql.path().to_owned();
        Ok(self.exchange(&path, Verb::Post(json!({ "query": query })))?.map(
            |Reply { status, headers, text }| {
                self.answered_at = outcome::server_time(&headers);
                self.sso_link = outcome::sso_link(&headers);
                self.owed_wait = outcome::spent_for(&headers);
                self.is_running_low = outcome::is_running_low(&headers);
                outcome::judge(status, &headers, &text)
            },
        ))
    }

    /// Sends a REST write exactly once: nothing below this retries or follows a redirect.
    pub(super) fn write_once(&mut self, route: &str, verb: Verb) -> Result<Result<Reply, Broken>> {
        if self.job.is_background() {
            return Err(Error::internal("a background job tried to write to GitHub"));
        }
        self.exchange(&self.endpoint.rest_path(route), verb)
    }

    fn exchange(&mut self, path: &str, verb: Verb) -> Result<Result<Reply, Broken>> {
        self.requests += 1;
        let exchange = async {
            // Not `graphql()` or `post()`, which drop the headers and the type of each error.
            let response = match &verb {
                Verb::Get => self.github._get(path).await?,
                Verb::Post(body) => self.github._post(path, Some(body)).await?,
                Verb::Patch(body) => self.github._patch(path, Some(body)).await?,
            };
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            let announced = outcome::number(&headers, CONTENT_LENGTH.as_str()).unwrap_or_default();
            let (mut body, mut bytes) = (response.into_body(), Vec::new());
            while bytes.len().max(announced as usize) <= LARGEST_ANSWER {
                let Some(frame) = body.frame().await else {
                    let text = self.token.hidden_in(&String::from_utf8_lossy(&bytes));
                    return Ok(Reply { status, headers, text });
                };
                bytes.extend_from_slice(&frame?.into_data().unwrap_or_default());
            }
            Err(Broken::too_large())
        };
        let whole_limit = self.silence * 15;
        let outcome =
            self.job.wait_for(async { tokio::time::timeout(whole_limit, exchange).await })?;
        Ok(outcome.unwrap_or_else(|_| Err(Broken::silent())))
    }

    /// For when the failures were not for the size of what was asked.
    pub(super) fn regrow(&mut self) {
        (self.style.halvings, self.patience) = (0, FIRST_PATIENCE);
    }

    pub(super) fn shrink(&mut self) {
        self.style.halvings = (self.style.halvings + 1).min(Style::SMALLEST);
        self.streak = 0;
    }

    /// Grows again after a run of successes, more warily each time.
    fn note_success(&mut self) {
        self.streak += 1;
        if self.style.halvings > 0 && self.streak >= self.patience {
            self.style.halvings -= 1;
            self.patience *= 2;
            self.streak = 0;
        }
    }

    pub(super) fn server(&self) -> &str {
        self.endpoint.graphql.authority()
    }

    pub fn unreachable(&self, cause: &str) -> Error {
        let message = format!("cannot read from {}: {cause}", self.server());
        Error::new(ErrorCode::Unreachable, message, "Run `docket sync` to go on from here.")
    }

    pub fn unknown_repository(&self, name: &str) -> Error {
        let message = format!(
            "GitHub knows no repository {name}, or the token from {} may not see it",
            self.token.origin
        );
        let hint =
            "Check the remote and the token's access, or name another with `--repo OWNER/NAME`.";
        Error::new(ErrorCode::UnknownRepository, message, hint)
    }

    fn sso_step(&self) -> Option<String> {
        Some(format!("Authorise it for single sign-on at {}", self.sso_link.as_ref()?))
    }

    fn refused(&self, refusal: Outcome) -> Error {
        let origin = &self.token.origin;
        match refusal {
            Outcome::Unauthorized => Error::new(
                ErrorCode::BadToken,
                format!("GitHub rejected the token from {origin}: it is wrong, expired or revoked"),
                "Replace it, or unset it and run `gh auth login`.",
            ),
            Outcome::Forbidden(why) => Error::new(
                ErrorCode::BadToken,
                format!("GitHub refused the token from {origin}: {why}"),
                self.sso_step().unwrap_or_else(|| match why.contains("SAML") {
                    true => "Authorise it for the organisation's single sign-on, or run `gh auth login`.".into(),
                    false if why.contains("IP a") => "Connect from a network that the organisation allows.".into(),
                    false => "Give it read access to the repository's Metadata and Pull requests.".into(),
                }),
            ),
            Outcome::Rejected(why) => Error::new(
                ErrorCode::Config,
                format!("{} rejected the query: {why}", self.endpoint.graphql),
                "Check that the remote, or GITHUB_API_URL, names a GitHub server.",
            ),
            _ => self.unreachable("it refused a query in every form"),
        }
    }
}
