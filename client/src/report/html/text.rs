//! Keeps other people's text and addresses harmless in a page.

use std::fmt;

use askama::Template;
use askama::filters::{Escaper, Html};
use docket_base::escape::{is_unsafe, printable};

/// What `askama.toml` puts every value through: it leaves no markup, and nothing that reorders text.
#[derive(Clone, Copy)]
pub struct Inert;

impl Escaper for Inert {
    fn write_escaped_str<W: fmt::Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &printable(text))
    }
}

pub fn is_web_address(url: &str) -> bool {
    let has_web_scheme = url.split_once("://").is_some_and(|(scheme, rest)| {
        ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web)) && !rest.is_empty()
    });
    has_web_scheme && !url.contains(|c: char| c.is_whitespace() || is_unsafe(c))
}

/// `url`, if it is safe to link to.
pub fn href(url: &Option<String>) -> Option<&str> {
    url.as_deref().filter(|url| is_web_address(url))
}

/// Plain text, of which backticks mark some as code.
#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for (part, is_code) in parts %}\
              {% if is_code %}<code>{{ part }}</code>{% else %}{{ part }}{% endif %}\
              {% endfor %}"
)]
pub struct Sentence<'a> {
    parts: Vec<(&'a str, bool)>,
}

pub fn sentence(mut text: &str) -> Sentence<'_> {
    let mut parts = Vec::new();
    while let Some((before, rest)) = text.split_once('`')
        && let Some((code, after)) = rest.split_once('`')
    {
        parts.extend([(before, false), (code, true)]);
        text = after;
    }
    parts.push((text, false));
    parts.retain(|(part, _)| !part.is_empty());
    Sentence { parts }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_http_is_a_web_address() {
        assert!(is_web_address("https://x.example/a#b") && is_web_address("HTTP://x.example"));
        for url in ["javascript://%0Ax", " https://x", "//x", "data:,https://x", "http://", "a/b"] {
            assert!(!is_web_address(url), "{url}");
        }
    }

    #[test]
    fn a_sentence_has_code_and_no_other_markup() {
        let html = sentence("`<a>` *or*\u{202E} `b").to_string();
        assert_eq!(html, "<code>&#60;a&#62;</code> *or*� `b");
    }
}
