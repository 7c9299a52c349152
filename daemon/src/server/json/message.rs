//! The messages of JSON-RPC 2.0.

use docket_proto::{Error, ErrorCode};
use serde::Serialize;
use serde_json::{Map, Value, json};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
/// Any error of docket's own. Its `data.code` says which.
const FAILED: i32 = -32000;

pub struct Call {
    /// None for a notification, which gets no reply.
    pub id: Option<Value>,
    pub method: String,
    pub params: Value,
}

pub struct Failure(pub i32, pub Error);

/// The text of a result, or why there is none.
pub type Outcome = Result<String, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(FAILED, error)
    }
}

impl Failure {
    pub fn unparsable(cause: &serde_json::Error) -> Self {
        let hint = "Send one JSON object a line, in UTF-8.";
        Self(PARSE_ERROR, Error::new(ErrorCode::Usage, format!("not JSON: {cause}"), hint))
    }

    pub fn invalid_request(cause: &str) -> Self {
        let hint = r#"A request is like {"jsonrpc":"2.0","id":1,"method":"daemon.ping"}."#;
        Self(INVALID_REQUEST, Error::new(ErrorCode::Usage, cause, hint))
    }

    pub fn invalid_params(cause: impl std::fmt::Display) -> Self {
        let message = docket_text::abridged(&format!("invalid params: {cause}"), 500);
        Self(
            INVALID_PARAMS,
            Error::new(ErrorCode::Usage, message, "`rpc.discover` describes them."),
        )
    }
}

impl Call {
    /// The error is a whole reply.
    pub fn read(message: Value) -> Result<Self, String> {
        let refuse = |id: &Option<Value>, cause| {
            reply(id.as_ref().unwrap_or(&Value::Null), Err(Failure::invalid_request(cause)))
        };
        let Value::Object(mut fields) = message else {
            return Err(refuse(&None, "a request is an object"));
        };
        let id = fields.remove("id");
        if !matches!(id, None | Some(Value::Null | Value::Number(_) | Value::String(_))) {
            return Err(refuse(&None, "`id` is a number or a string"));
        }
        if fields.get("jsonrpc").is_none_or(|version| version != "2.0") {
            return Err(refuse(&id, "`jsonrpc` must be \"2.0\""));
        }
        let Some(Value::String(method)) = fields.remove("method") else {
            return Err(refuse(&id, "`method` must be a string"));
        };
        let params = match fields.remove("params") {
            // Lua and PHP write an empty table as a list.
            Some(Value::Array(list)) if list.is_empty() => Map::new().into(),
            None | Some(Value::Null) => Map::new().into(),
            Some(params) => params,
        };
        Ok(Self { id, method, params })
    }

    /// What holds for the parameters of every method.
    pub fn check_params(&self) -> Result<(), Failure> {
        if !self.params.is_object() {
            return Err(Failure::invalid_params("they must be an object"));
        }
        // The daemon's own folder means nothing to the caller.
        match self.params["root"].as_str().map(std::path::Path::new) {
            Some(root) if !root.is_absolute() => {
                Err(Failure::invalid_params("`root` must be an absolute path"))
            }
            _ => Ok(()),
        }
    }
}

pub fn reply(id: &Value, outcome: Outcome) -> String {
    match outcome {
        Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
        Err(Failure(code, error)) => {
            let data = json!({ "code": error.code, "hint": error.hint });
            let error = json!({ "code": code, "message": error.message, "data": data });
            json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string()
        }
    }
}

pub fn notification(method: &str, params: impl Serialize) -> String {
    json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_reply_is_one_line_of_json(id: String, cause: String) {
            let line = reply(&id.clone().into(), Err(Failure::invalid_params(cause)));
            prop_assert!(!line.contains('\n'));
            prop_assert_eq!(&serde_json::from_str::<Value>(&line).unwrap()["id"], &id);
        }
    }
}
