//! What every log in SARIF 2.1.0 shares.

use docket_base::escape::printable;
use docket_proto::{Error, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT: &str = "%SRCROOT%";

const ENCODED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// Parentheses are among these, or an address could end its own link and start another.
const ENCODED_IN_LINK: &AsciiSet =
    &ENCODED_IN_PATH.remove(b':').remove(b'?').remove(b'=').remove(b'&').remove(b'#').remove(b'%');

/// A log of one run.
pub(super) fn log(
    rules: Vec<Value>,
    invocation: Value,
    results: Vec<Value>,
    properties: Value,
) -> Result<String> {
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "docket",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "invocations": [invocation],
            "originalUriBaseIds": {ROOT: {"description": {"text": "The repository's root."}}},
            "columnKind": "unicodeCodePoints",
            "results": results,
            "properties": properties,
        }],
    });
    Ok(serde_json::to_string_pretty(&log).map_err(Error::internal)? + "\n")
}

pub(super) fn notice(level: &str, text: &str) -> Value {
    json!({"level": level, "message": {"text": escape(text)}})
}

pub(super) fn place(path: &str, line: u64) -> Value {
    let uri = utf8_percent_encode(path.trim_start_matches('/'), ENCODED_IN_PATH).to_string();
    json!({"physicalLocation": {
        "artifactLocation": {"uri": uri, "uriBaseId": ROOT},
        "region": {"startLine": line, "startColumn": 1, "endLine": line},
    }})
}

/// One line of a message, with no placeholder and no embedded link.
pub(super) fn escape(text: &str) -> String {
    let mut out = String::new();
    for c in printable(text).chars() {
        match c {
            '{' | '}' => out.extend([c, c]),
            '\\' | '[' | ']' => out.extend(['\\', c]),
            // For viewers that look for links without heeding backslashes.
            '(' if out.ends_with(']') => out += " (",
            _ => out.push(c),
        }
    }
    out
}

/// `label`, as a link if `url` is a web address.
pub(super) fn link(label: &str, url: Option<&str>) -> String {
    let label = escape(label.trim());
    match url.filter(|url| url.starts_with("https://") || url.starts_with("http://")) {
        Some(url) => format!("[{label}]({})", utf8_percent_encode(url, ENCODED_IN_LINK)),
        None => label,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_makes_no_placeholder_or_link() {
        assert_eq!(escape("f(a) {0}\n[x](1) \\[y]"), r"f(a) {{0}} \[x\] (1) \\\[y\]");
    }

    #[test]
    fn only_a_web_address_is_linked_and_it_cannot_leave_its_link() {
        assert_eq!(link("a", Some("javascript:x")), "a");
        assert_eq!(
            link("a", Some("https://x.example/1#r_2) [b]({0}")),
            "[a](https://x.example/1#r_2%29%20%5Bb%5D%28%7B0%7D)"
        );
    }
}
