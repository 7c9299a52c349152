//! Writes the tree so that readers of YAML 1.1 and 1.2 agree on what is text.

use docket_base::escape::is_unsafe;

use super::{Map, Scalar, Yaml, is_reserved};

/// A longer key must be marked with `?`.
const KEY_LIMIT: usize = 1000;

pub fn emit(root: &Map) -> String {
    let mut out = String::new();
    entries(&mut out, root, 0, false);
    out
}

/// `is_indented` says that the first line has been started.
fn entries(out: &mut String, map: &Map, indent: usize, is_indented: bool) {
    for (at, (key, item)) in map.entries.iter().enumerate() {
        if at > 0 || !is_indented {
            pad(out, indent);
        }
        let start = out.len();
        scalar(out, key, false);
        if out.len() - start > KEY_LIMIT {
            out.insert_str(start, "? ");
            out.push('\n');
            pad(out, indent);
        }
        out.push(':');
        value(out, item, indent + 2);
    }
}

/// What follows a `:` or a `-`, to the end of its last line.
fn value(out: &mut String, node: &Yaml, indent: usize) {
    match node {
        Yaml::Tagged(tag, inner) => {
            out.extend([" ", tag]);
            value(out, inner, indent);
        }
        Yaml::Scalar(text) => {
            out.push(' ');
            scalar(out, text, false);
            out.push('\n');
        }
        Yaml::Map(map) if map.entries.is_empty() => out.push_str(" {}\n"),
        Yaml::Map(map) => {
            out.push('\n');
            entries(out, map, indent, false);
        }
        Yaml::List(items) => match items.iter().map(word).collect::<Option<Vec<_>>>() {
            Some(words) => row(out, &words),
            None => column(out, items, indent),
        },
    }
}

/// A scalar that reads well between commas.
fn word(node: &Yaml) -> Option<&Scalar> {
    let Yaml::Scalar(scalar) = node else { return None };
    (!scalar.text.contains([' ', ':'])).then_some(scalar)
}

fn row(out: &mut String, words: &[&Scalar]) {
    out.push_str(" [");
    for (at, word) in words.iter().enumerate() {
        out.push_str(if at > 0 { ", " } else { "" });
        scalar(out, word, true);
    }
    out.push_str("]\n");
}

fn column(out: &mut String, items: &[Yaml], indent: usize) {
    out.push('\n');
    for item in items {
        pad(out, indent);
        out.push('-');
        match item {
            Yaml::Map(map) if !map.entries.is_empty() => {
                out.push(' ');
                entries(out, map, indent + 2, true);
            }
            other => value(out, other, indent + 2),
        }
    }
}

fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}

fn scalar(out: &mut String, Scalar { text, is_bare }: &Scalar, is_in_row: bool) {
    if *is_bare
        || is_plainly_text(text) && !(is_in_row && text.contains([',', '[', ']', '{', '}', '?']))
    {
        return out.push_str(text);
    }
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            c if needs_escape(c) && c.len_utf16() > 1 => {
                out.push_str(&format!("\\U{:08X}", u32::from(c)))
            }
            c if needs_escape(c) => out.push_str(&format!("\\u{:04X}", u32::from(c))),
            c => out.push(c),
        }
    }
    out.push('"');
}

fn is_plainly_text(text: &str) -> bool {
    let is_path = text.starts_with('.') && !text.starts_with("...") && text.contains('/');
    (text.starts_with(char::is_alphabetic) || is_path)
        && !is_reserved(text)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
}

/// What is unsafe on a screen, which takes in both versions' line breaks, and what YAML forbids.
fn needs_escape(c: char) -> bool {
    is_unsafe(c) || matches!(c, '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}
