//! Adds to a JSON text and takes from it, leaving every other byte where the user put it.
//!
//! jsonc-parser says where each value is. Its own editing is not used, as that spreads a one-line
//! object over several lines and drops blank ones, which uninstalling could not undo.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

const EMPTY: &str = "{}\n";
const BOM: &str = "\u{FEFF}";

/// Always valid JSON. A path is of keys, and of indices written as text.
pub struct Document {
    bom: &'static str,
    json: String,
}

/// An object or an array.
struct Container {
    brackets: Range,
    /// An object's members with their keys, or an array's elements.
    children: Vec<(String, Range)>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (bom, json) = text.strip_prefix(BOM).map_or(("", text), |json| (BOM, json));
        if json.trim().is_empty() {
            return Ok(Self { bom: "", json: EMPTY.into() });
        }
        match serde_json::from_str(json).map_err(|cause| cause.to_string())? {
            Value::Object(_) => Ok(Self { bom, json: json.into() }),
            _ => Err("it is not a JSON object".into()),
        }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.bom, self.json)
    }

    pub fn get(&self, path: &[&str]) -> Option<Value> {
        serde_json::from_str(self.node(path)?.text(&self.json)).ok()
    }

    /// Adds a last element to the array at `path`, or with a `key` a last member to the object,
    /// in the style of its neighbours.
    pub fn add(&mut self, path: &[&str], key: Option<&str>, value: &Value) {
        let Some(Container { brackets, children }) = self.container(path) else { return };
        let ending = if self.json.contains("\r\n") { "\r\n" } else { "\n" };
        let (replaced, before, gap, after) = match children.last() {
            Some((_, last)) => {
                let gap = &self.json[self.json[..last.start].trim_end().len()..last.start];
                (last.end..last.end, ",", gap.to_owned(), String::new())
            }
            None => {
                let margin = format!("{ending}{}", self.indentation_at(brackets.start));
                (
                    brackets.start + 1..brackets.end - 1,
                    "",
                    margin.clone() + self.indent_unit(),
                    margin,
                )
            }
        };
        let key = key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default();
        let value = match gap.rsplit_once('\n') {
            Some((_, margin)) => self.pretty(value).replace('\n', &format!("{ending}{margin}")),
            None => value.to_string(),
        };
        self.json.replace_range(replaced, &format!("{before}{gap}{key}{value}{after}"));
    }

    /// Removes what is at `path`, and then each container that this leaves empty.
    pub fn remove(&mut self, path: &[&str]) {
        let Some((name, parent)) = path.split_last() else { return };
        let Some(Container { brackets, children }) = self.container(parent) else { return };
        let Some(at) = children.iter().rposition(|(own, _)| own == name) else { return };
        let gone = match (&children[..], at) {
            ([_], _) if !parent.is_empty() => return self.remove(parent),
            ([_], _) => brackets.start + 1..brackets.end - 1,
            (_, 0) => children[0].1.start..children[1].1.start,
            _ => children[at - 1].1.end..children[at].1.end,
        };
        self.json.replace_range(gone, "");
    }

    fn node(&self, path: &[&str]) -> Option<Node<'_>> {
        let parsed = parse_to_ast(&self.json, &CollectOptions::default(), &ParseOptions::default());
        path.iter().try_fold(parsed.ok()?.value?, |node, name| match node {
            // Of two members with one key, readers take the last.
            Node::Object(it) => {
                Some(it.properties.into_iter().rfind(|it| it.name.as_str() == *name)?.value)
            }
            Node::Array(it) => it.elements.into_iter().nth(name.parse().ok()?),
            _ => None,
        })
    }

    fn container(&self, path: &[&str]) -> Option<Container> {
        let node = self.node(path)?;
        let children = match &node {
            Node::Object(it) => {
                it.properties.iter().map(|it| (it.name.as_str().into(), it.range)).collect()
            }
            Node::Array(it) => it
                .elements
                .iter()
                .enumerate()
                .map(|(at, it)| (at.to_string(), it.range()))
                .collect(),
            _ => return None,
        };
        Some(Container { brackets: node.range(), children })
    }

    fn indentation_at(&self, at: usize) -> &str {
        let line = self.json[..at].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }

    fn indent_unit(&self) -> &str {
        let first = self.container(&[]).and_then(|root| Some(root.children.first()?.1.start));
        first.map(|at| self.indentation_at(at)).filter(|unit| !unit.is_empty()).unwrap_or("  ")
    }

    fn pretty(&self, value: &Value) -> String {
        let (mut text, style) =
            (Vec::new(), PrettyFormatter::with_indent(self.indent_unit().as_bytes()));
        match value.serialize(&mut Serializer::with_formatter(&mut text, style)) {
            Ok(()) => String::from_utf8_lossy(&text).into(),
            Err(_) => value.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn additions_follow_the_style_and_can_be_undone() {
        for (before, after) in [
            ("{}\n", "{\n  \"k\": [\n    1\n  ]\n}\n"),
            ("{\n\n \"é\": 1\n\n}", "{\n\n \"é\": 1,\n\n \"k\": [\n  1\n ]\n\n}"),
            (r#"{"a":1e3,"b":"}\"{"}"#, r#"{"a":1e3,"b":"}\"{","k": [1]}"#),
            (
                "\u{FEFF}{\r\n\t\"a\": [ 1, {} ]\r\n}",
                "\u{FEFF}{\r\n\t\"a\": [ 1, {} ],\r\n\t\"k\": [\r\n\t\t1\r\n\t]\r\n}",
            ),
        ] {
            let mut document = Document::parse(before).unwrap();
            document.add(&[], Some("k"), &json!([1]));
            assert_eq!(document.text(), after);
            document.remove(&["k", "0"]);
            assert_eq!(document.text(), before);
        }
    }

    #[test]
    fn any_element_can_go() {
        for (index, rest) in [("0", "[2, null]"), ("1", "[1, null]"), ("2", "[1, 2]")] {
            let mut document = Document::parse(r#"{"a": 0, "a": [1, 2, null]}"#).unwrap();
            document.remove(&["a", index]);
            assert_eq!(document.text(), format!(r#"{{"a": 0, "a": {rest}}}"#));
        }
    }
}
