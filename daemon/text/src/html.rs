//! The HTML with which people and bots format a comment.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::{BuiltInRegex, regex};
use regex::Captures;

/// Only tags that format, since `Vec<T>` parses as HTML too.
const NAMES: &str = "a|b|i|p|s|u|br|hr|em|del|strike|strong|sub|sup|img|div|span|code|pre|kbd|h[1-6]\
    |ul|ol|li|dl|dt|dd|table|thead|tbody|tr|td|th|picture|source|video|blockquote|summary";

/// Code spans are matched only so that tags inside them are passed over.
static TAG: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let pattern = format!(r"`[^`\n]+`|<(?<closes>/)?(?<name>{NAMES})(?<attributes>[ /][^<>]*)?>");
    regex(&pattern)
});

pub(crate) struct Tag<'a> {
    pub name: &'a str,
    pub closes: bool,
    pub span: std::ops::Range<usize>,
}

pub(crate) fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    let found: Vec<_> = TAG.get().captures_iter(text).collect();
    found.into_iter().filter_map(|found| {
        let (name, span) = (found.name("name")?.as_str(), found.get(0)?.range());
        Some(Tag { name, closes: found.name("closes").is_some(), span })
    })
}

/// `html` with a space for each tag.
pub(crate) fn without_tags(html: &str) -> Cow<'_, str> {
    TAG.get().replace_all(html, |found: &Captures<'_>| match found.name("name") {
        Some(_) => " ".to_owned(),
        None => found[0].to_owned(),
    })
}

/// One line with its tags as Markdown, and without the characters that only space it out.
pub(crate) fn as_markdown(line: &str) -> String {
    let mut address = None;
    let markdown = TAG.get().replace_all(line, |found: &Captures<'_>| {
        let Some(name) = found.name("name") else { return found[0].to_owned() };
        let attributes = found.name("attributes").map_or("", |it| it.as_str());
        match (name.as_str(), found.name("closes")) {
            ("b" | "strong", _) => "**".into(),
            ("code" | "kbd", _) => "`".into(),
            ("s" | "del" | "strike", _) => "~~".into(),
            ("br", _) => " ".into(),
            ("img", _) => format!("![{}]({})", value(attributes, "alt"), value(attributes, "src")),
            ("a", None) => {
                address = Some(value(attributes, "href").to_owned());
                "[".into()
            }
            ("a", _) => address.take().map(|it| format!("]({it})")).unwrap_or_default(),
            _ => String::new(),
        }
    });
    markdown.replace("&nbsp;", " ").replace('\u{200B}', "").trim().to_owned()
}

fn value<'a>(attributes: &'a str, name: &str) -> &'a str {
    let rest = attributes.split_once(&format!(" {name}=")).map_or("", |(_, rest)| rest);
    match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => rest[1..].split(quote).next(),
        _ => rest.split(' ').next(),
    }
    .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_becomes_markdown_and_code_stays() {
        let line = "<b><picture><source srcset=\"d.svg\"><img src='l.svg' alt=High></picture></b>&nbsp;\
                    <a href=\"u\"><code>a/\u{200B}b</code></a> Vec<T> `<b>`";
        assert_eq!(as_markdown(line), "**![High](l.svg)** [`a/b`](u) Vec<T> `<b>`");
    }
}
