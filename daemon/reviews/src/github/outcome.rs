//! What an answer from GitHub means. HTTP 200 is not success.

use std::time::Duration;

use docket_text::abridged;
use jiff::Timestamp;
use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

/// GitHub's budgets are hourly, so a longer wait comes of a wrong clock or header.
const LONGEST_WAIT: Duration = Duration::from_secs(61 * 60);

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// Whole, but for objects that were not found and are null.
    Data(Value),
    /// A rate limit, with its length if GitHub said.
    Limited(Option<Duration>),
    /// A timeout or a server fault. A smaller query may pass.
    Failed(String),
    /// An older Enterprise Server has no `fullDatabaseId`.
    NoFullIds,
    /// The server does not say who edited a description.
    NoEditors,
    /// The token may read pull requests, but not issues.
    NoIssues,
    /// The token lacks the Contents permission.
    NoCommits,
    /// The token may not see the repository that this one is a fork of.
    NoParent,
    /// The token is of nobody who has a login.
    NoViewer,
    BadCursor,
    Unauthorized,
    Forbidden(String),
    /// Asking again would not help.
    Rejected(String),
}

/// What became of a write.
#[derive(Debug, PartialEq)]
pub enum Sent {
    /// With its number, if it is an issue.
    Created(Option<u64>),
    Limited(Option<Duration>),
    Refused(u16, String),
    /// It may have been applied or not.
    Unclear(String),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Body {
    data: Value,
    errors: Vec<Problem>,
    message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    #[serde(rename = "type")]
    kind: String,
    message: String,
    path: Vec<Value>,
}

/// GitHub's clock when it answered, since the local one may be wrong.
pub fn server_time(headers: &HeaderMap) -> Timestamp {
    let date = headers.get("date").and_then(|date| date.to_str().ok());
    let parser = jiff::fmt::rfc2822::DateTimeParser::new();
    date.and_then(|date| parser.parse_timestamp(date).ok()).unwrap_or_else(Timestamp::now)
}

pub fn number(headers: &HeaderMap, name: &str) -> Option<u32> {
    headers.get(name)?.to_str().ok()?.trim().parse().ok()
}

/// How long until the hourly budget returns, if it is spent.
pub fn spent_for(headers: &HeaderMap) -> Option<Duration> {
    number(headers, "x-ratelimit-remaining").filter(|&remaining| remaining == 0)?;
    let left = i64::from(number(headers, "x-ratelimit-reset")?) - server_time(headers).as_second();
    // One second more, as both times are rounded.
    Some(Duration::from_secs(left.max(0).unsigned_abs() + 1).min(LONGEST_WAIT))
}

fn required_wait(headers: &HeaderMap) -> Option<Duration> {
    let retry_after =
        number(headers, "retry-after").map(|seconds| Duration::from_secs(seconds.into()));
    retry_after.map(|wait| wait.min(LONGEST_WAIT)).or_else(|| spent_for(headers))
}

/// Whether less than half of the hourly budget is left.
pub fn is_running_low(headers: &HeaderMap) -> bool {
    let budget = number(headers, "x-ratelimit-remaining").zip(number(headers, "x-ratelimit-limit"));
    budget.is_some_and(|(remaining, limit)| remaining < limit / 2)
}

pub fn judge_write(status: u16, headers: &HeaderMap, text: &str) -> Sent {
    let body: Value = serde_json::from_str(text).unwrap_or_default();
    // An entry of `errors` is an object or, at times, just its message.
    let problem = &body["errors"][0];
    let message =
        [&problem["message"], problem, &body["message"]].into_iter().find_map(Value::as_str);
    let mut message = abridged(message.unwrap_or(&format!("HTTP {status}")), 200);
    if let Some(field) = problem["field"].as_str().filter(|field| !message.contains(field)) {
        message += &format!(" ({})", abridged(field, 40));
    }
    let says_limited = problem["code"] == "abuse"
        || ["rate limit", "too quickly"].iter().any(|words| message.to_lowercase().contains(words));
    let wait = required_wait(headers);
    match status {
        200..300 if body.is_object() => Sent::Created(body["number"].as_u64()),
        400..500 if status == 429 || says_limited || (status == 403 && wait.is_some()) => {
            Sent::Limited(wait)
        }
        300..500 if status != 408 => Sent::Refused(status, message),
        _ => Sent::Unclear(format!("HTTP {status}")),
    }
}

/// Where to authorise the token for an organisation's single sign-on, if GitHub asks for that.
pub fn sso_link(headers: &HeaderMap) -> Option<Url> {
    let (_, link) = headers.get("x-github-sso")?.to_str().ok()?.split_once("url=")?;
    Url::parse(link.trim()).ok().filter(|link| link.scheme() == "https")
}

/// For REST. What this server does not have is null.
pub fn judge_read(status: u16, headers: &HeaderMap, text: &str) -> Outcome {
    match (status, serde_json::from_str(text)) {
        (200, Ok(value)) => Outcome::Data(value),
        (200, Err(_)) => Outcome::Failed("its answer was not JSON".into()),
        (300..400 | 404 | 410, _) => Outcome::Data(Value::Null),
        _ => judge(status, headers, text),
    }
}

pub fn judge(status: u16, headers: &HeaderMap, text: &str) -> Outcome {
    let body: Body = serde_json::from_str(text).unwrap_or_default();
    let problem = body.errors.iter().find(|problem| problem.kind != "NOT_FOUND");
    let kind = problem.map_or("", |problem| &problem.kind);
    let message = abridged(problem.map_or(&body.message, |problem| &problem.message), 200);
    if status == 200 && problem.is_none() && body.data.is_object() {
        return Outcome::Data(body.data);
    }

    let wait = required_wait(headers);
    let says_limited =
        kind.starts_with("RATE_LIMIT") || message.to_lowercase().contains("rate limit");
    if status == 429 || says_limited || (matches!(status, 200 | 403) && wait.is_some()) {
        return Outcome::Limited(wait);
    }
    let is_in = |field: &str| problem.is_some_and(|it| it.path.iter().any(|step| step == field));
    match (status, kind) {
        (401, _) => Outcome::Unauthorized,
        (403, _) => Outcome::Forbidden(message),
        (200, "FORBIDDEN" | "INSUFFICIENT_SCOPES") => match () {
            () if is_in("issues") => Outcome::NoIssues,
            () if is_in("mergeCommit") || is_in("originalCommit") => Outcome::NoCommits,
            () if is_in("parent") => Outcome::NoParent,
            () if is_in("viewer") => Outcome::NoViewer,
            () if is_in("editor") => Outcome::NoEditors,
            () => Outcome::Forbidden(message),
        },
        (200, "INVALID_CURSOR_ARGUMENTS") => Outcome::BadCursor,
        (200, "") if message.contains("fullDatabaseId") => Outcome::NoFullIds,
        (200, _) if message.contains("editor") => Outcome::NoEditors,
        (200, "") if problem.is_none() => Outcome::Failed("its answer was not GraphQL".into()),
        (200, "") if !message.starts_with("Something went wrong") => Outcome::Rejected(message),
        (200, "") => Outcome::Failed("the query timed out".into()),
        (200, _) => Outcome::Failed(message),
        (408 | 500.., _) => Outcome::Failed(format!("HTTP {status}")),
        _ => Outcome::Rejected(format!("HTTP {status} {message}").trim_end().into()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn with_headers(status: u16, headers: &[(&'static str, &str)], body: &Value) -> Outcome {
        let mut map = HeaderMap::new();
        for (name, value) in headers {
            map.insert(*name, value.parse().unwrap());
        }
        judge(status, &map, &body.to_string())
    }

    fn with_error(error: Value) -> Outcome {
        with_headers(200, &[], &json!({"data": {"partial": 1}, "errors": [error]}))
    }

    #[test]
    fn partial_data_counts_only_when_the_rest_does_not_exist() {
        assert_eq!(with_error(json!({"type": "NOT_FOUND"})), Outcome::Data(json!({"partial": 1})));
        let heavy = with_error(json!({"type": "RESOURCE_LIMITS_EXCEEDED", "message": "Heavy."}));
        assert_eq!(heavy, Outcome::Failed("Heavy.".into()));
        let timeout = with_error(json!({"message": "Something went wrong"}));
        assert_eq!(timeout, Outcome::Failed("the query timed out".into()));
        assert_eq!(
            with_error(json!({"message": "No field."})),
            Outcome::Rejected("No field.".into())
        );
    }

    #[test]
    fn a_spent_budget_is_waited_out_by_the_servers_clock() {
        let headers = [
            ("date", "Thu, 01 Jan 1970 00:01:40 GMT"),
            ("x-ratelimit-remaining", "0"),
            ("x-ratelimit-reset", "130"),
        ];
        let refused = with_headers(200, &headers, &json!({"errors": [{"type": "RATE_LIMITED"}]}));
        assert_eq!(refused, Outcome::Limited(Some(Duration::from_secs(31))));
        assert_eq!(with_headers(200, &headers, &json!({"data": {}})), Outcome::Data(json!({})));
    }

    #[test]
    fn no_header_makes_a_wait_much_longer_than_an_hour() {
        let reset = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "4294967295")];
        for headers in [&reset[..], &[("retry-after", "4294967295")]] {
            assert_eq!(
                with_headers(403, headers, &json!({})),
                Outcome::Limited(Some(LONGEST_WAIT))
            );
        }
    }

    #[test]
    fn a_write_is_unclear_unless_github_says_yes_or_no() {
        let judged =
            |status, body: Value| judge_write(status, &HeaderMap::new(), &body.to_string());
        assert_eq!(judged(201, json!({"number": 4})), Sent::Created(Some(4)));
        assert_eq!(judged(422, json!({"errors": [{"code": "abuse"}]})), Sent::Limited(None));
        assert_eq!(
            judged(422, json!({"message": "Failed", "errors": ["Locked"]})),
            Sent::Refused(422, "Locked".into())
        );
        assert_eq!(judged(502, json!("<html>")), Sent::Unclear("HTTP 502".into()));
        assert_eq!(judged(200, json!("<html>")), Sent::Unclear("HTTP 200".into()));
    }

    #[test]
    fn a_403_is_a_limit_only_when_it_says_so() {
        let limited = json!({"message": "You have exceeded a secondary rate limit."});
        assert_eq!(with_headers(403, &[], &limited), Outcome::Limited(None));
        let wait = with_headers(403, &[("retry-after", "7")], &json!({}));
        assert_eq!(wait, Outcome::Limited(Some(Duration::from_secs(7))));
        assert_eq!(
            with_headers(403, &[], &json!({"message": "No."})),
            Outcome::Forbidden("No.".into())
        );
    }
}
