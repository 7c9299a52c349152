//! The names and the syntax of the store's files.

use std::path::Path;

use docket_base::read::{is_utf16, without_bom};
use docket_core::files;
use docket_proto::{Error, ErrorCode, Result};
use serde::Serialize;
use serde_json::{Value, json};

use crate::rules::entry::Entry;
use crate::rules::layout::Budget;

pub const CONVENTIONS: &str = "conventions.json";
pub const CANDIDATES: &str = "candidates.json";
pub const ANTI_PATTERNS: &str = "anti-patterns.json";
pub const REWARDS: &str = "rewards.json";
pub const LIFECYCLE: &str = "lifecycle.json";
pub const CONFIG: &str = "config.json";
pub const CHANGELOG: &str = "changelog.jsonl";
pub const SESSION_LOG: &str = "session-log.jsonl";

pub const SIZE_LIMIT: u64 = 64 << 20;

/// Turns a file's bytes, or None if it is missing, into what it holds. The path is for errors.
pub type Parser<T> = fn(&Path, Option<&[u8]>) -> Result<T>;

pub fn read<T>(path: &Path, parse: Parser<T>) -> Result<T> {
    parse(path, files::read(path, SIZE_LIMIT)?.as_deref())
}

pub fn array(path: &Path, bytes: Option<&[u8]>) -> Result<Vec<Value>> {
    match bytes {
        None => Ok(Vec::new()),
        // The plugin creates these two with `touch`.
        Some([]) if path.ends_with(CANDIDATES) || path.ends_with(REWARDS) => Ok(Vec::new()),
        Some(bytes) => match document(path, bytes)? {
            Value::Array(entries) => Ok(entries),
            _ => Err(damaged(path, "it is not a JSON array")),
        },
    }
}

pub fn lifecycle(path: &Path, bytes: Option<&[u8]>) -> Result<Value> {
    let lifecycle = object(path, bytes)?;
    if !lifecycle["session_count"].is_null() && lifecycle.count("session_count").is_none() {
        return Err(damaged(path, "session_count is not a number"));
    }
    Ok(lifecycle)
}

pub fn budget(path: &Path, bytes: Option<&[u8]>) -> Result<Budget> {
    let config = object(path, bytes)?;
    let setting = |field: &str, default: f64, is_valid: fn(&f64) -> bool| match config[field] {
        Value::Null => Ok(default),
        _ => (config.number(field).filter(is_valid))
            .ok_or_else(|| damaged(path, &format!("{field} is not a positive number"))),
    };
    Ok(Budget {
        tokens: setting("token_budget", Budget::DEFAULT.tokens as f64, |&it| it >= 0.0)? as u64,
        chars_per_token: setting("chars_per_token", Budget::DEFAULT.chars_per_token, |&it| {
            it > 0.0
        })?,
    })
}

/// The readable lines of a log.
pub fn lines(_: &Path, bytes: Option<&[u8]>) -> Result<Vec<Value>> {
    Ok(bytes.unwrap_or_default().split(|&byte| byte == b'\n').filter_map(line).collect())
}

pub fn line(bytes: &[u8]) -> Option<Value> {
    serde_json::from_slice(without_bom(bytes)).ok()
}

pub fn document(path: &Path, bytes: &[u8]) -> Result<Value> {
    match without_bom(bytes) {
        [] => Err(damaged(path, "it is empty")),
        json if is_utf16(json) => Err(damaged(path, "it is UTF-16, not UTF-8")),
        json => serde_json::from_slice(json).map_err(|cause| damaged(path, &cause.to_string())),
    }
}

pub fn new_lifecycle(session_count: u64, now: &str) -> Value {
    json!({
        "session_count": session_count,
        "last_session_id": "",
        "last_promotion_check": 0,
        "last_decay_check": 0,
        "created_at": now,
        "updated_at": now,
    })
}

pub fn new_config() -> Value {
    let Budget { tokens, chars_per_token } = Budget::DEFAULT;
    json!({ "version": "0.1.0", "token_budget": tokens, "chars_per_token": chars_per_token })
}

pub fn pretty(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value).map_err(Error::internal)? + "\n").into())
}

pub fn damaged(path: &Path, cause: &str) -> Error {
    let message = format!("{} is damaged: {cause}", path.display());
    Error::new(ErrorCode::BadFile, message, "It was left as it is. Repair it, or move it away.")
}

fn object(path: &Path, bytes: Option<&[u8]>) -> Result<Value> {
    let value = bytes.map_or(Ok(json!({})), |bytes| document(path, bytes))?;
    if value.is_object() { Ok(value) } else { Err(damaged(path, "it is not a JSON object")) }
}
