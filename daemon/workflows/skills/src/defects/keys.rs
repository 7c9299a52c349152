//! Faults of the frontmatter and of the main file's name.

use std::sync::LazyLock;

use docket_proto::skills::{Kind, Level, Rule};
use docket_text::frontmatter::{self, Frontmatter};
use docket_text::{BuiltInRegex, regex};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Fault, quoted};
use crate::collection::{Skill, as_switch};
use crate::frontmatter::Document;
use crate::paths;
use crate::target::Target;

/// Shorter keys are within a typo of too many real words.
const SHORTEST_KEY_WITH_TYPOS: usize = 7;
/// How many edits from a known key still make a typo.
const MOST_TYPO_EDITS: usize = 2;
const MOST_UNKNOWN_KEYS_SHOWN: usize = 12;

static TAG: LazyLock<BuiltInRegex> = LazyLock::new(|| regex("</?[A-Za-z][^<>]{0,80}>"));

#[derive(Clone, Copy)]
enum Type {
    Text,
    TextOrList,
    TextOrNumber,
    Switch,
    Map,
}

/// The keys of the Agent Skills format.
const STANDARD: [(&str, Type); 6] = [
    ("name", Type::Text),
    ("description", Type::Text),
    ("license", Type::Text),
    ("compatibility", Type::Text),
    ("metadata", Type::Map),
    ("allowed-tools", Type::TextOrList),
];
const CLAUDE_CODE: [(&str, Type); 14] = [
    ("when_to_use", Type::Text),
    ("argument-hint", Type::TextOrList),
    ("arguments", Type::TextOrList),
    ("disable-model-invocation", Type::Switch),
    ("user-invocable", Type::Switch),
    ("disallowed-tools", Type::TextOrList),
    ("model", Type::Text),
    ("effort", Type::TextOrNumber),
    ("context", Type::Text),
    ("agent", Type::Text),
    ("background", Type::Switch),
    ("hooks", Type::Map),
    ("paths", Type::TextOrList),
    ("shell", Type::Text),
];
const LENGTH_LIMITS: [(&str, usize); 2] = [("description", 1024), ("compatibility", 500)];
const LONGEST_NAME: usize = 64;

struct Check<'a> {
    document: &'a Document,
    is_strict: bool,
    faults: Vec<Fault>,
}

pub(super) fn check(
    target: &Target,
    skill: &Skill,
    document: &Document,
    is_strict: bool,
) -> Vec<Fault> {
    let mut check = Check { document, is_strict, faults: Vec::new() };
    let has_folder = skill.kind != Kind::SupportingTool;
    let file_name = paths::name(&skill.path);
    if has_folder && file_name != "SKILL.md" && file_name.eq_ignore_ascii_case("SKILL.md") {
        let message = format!("`{file_name}` is not found where letter case matters");
        check.add(check.pedantic(Rule::FileNameCase), "", message, "Rename it to `SKILL.md`.");
    }
    match &document.frontmatter {
        Err(fault) => check.faults.push(unparsed(fault)),
        Ok(keys) => {
            check.values(keys);
            check.tools(keys);
            if has_folder {
                // A clone's root has whatever name it was given.
                let folder = match skill.folder() {
                    "" => (!target.is_clone()).then(|| target.name()),
                    folder => Some(paths::name(folder)),
                };
                check.name(keys, folder);
                check.spelling(keys);
                check.types(keys);
            }
        }
    }
    check.faults
}

fn unparsed(fault: &frontmatter::Fault) -> Fault {
    let missing =
        |message, fix| Fault::new((Rule::FrontmatterMissing, Level::Error), 1, message, fix);
    match fault {
        frontmatter::Fault::Unopened => missing(
            "the first line is not `---`, so there is no frontmatter",
            "Start the file with `name` and `description` between two `---` lines.",
        ),
        frontmatter::Fault::Unclosed => {
            missing("the frontmatter is never closed", "End it with a `---` line.")
        }
        frontmatter::Fault::Invalid { line, cause } => Fault::new(
            (Rule::FrontmatterInvalid, Level::Error),
            *line,
            format!("the frontmatter cannot be read: {cause}"),
            "Make it YAML with one `key: value` for each key.",
        ),
    }
}

impl Check<'_> {
    fn add(
        &mut self,
        kind: (Rule, Level),
        key: &str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.faults.push(Fault::new(kind, self.document.line(key), message, fix));
    }

    /// For what the format forbids and agents forgive.
    fn pedantic(&self, rule: Rule) -> (Rule, Level) {
        (rule, if self.is_strict { Level::Error } else { Level::Warning })
    }

    fn values(&mut self, keys: &Frontmatter) {
        for key in keys.requoted.iter().filter(|key| *key != "argument-hint") {
            let message = format!("the value of {} is not valid YAML without quotes", quoted(key));
            self.add(self.pedantic(Rule::FrontmatterLenient), key, message, "Put it in quotes.");
        }
        if self.document.text("description").is_none() {
            let message = match keys.values.get("description") {
                None => "there is no `description`, so no agent will choose this skill",
                Some(Value::Null | Value::String(_)) => "`description` is blank",
                Some(_) => "`description` is not a string",
            };
            let fix = "Say in `description` what the skill does and when to use it.";
            self.add((Rule::DescriptionMissing, Level::Error), "description", message, fix);
        }
        if let Some(tag) = self.document.text("description").and_then(|it| TAG.get().find(it)) {
            let message =
                format!("some hosts refuse a description with a tag: {}", quoted(tag.as_str()));
            let fix = "Say it without angle brackets.";
            self.add((Rule::DescriptionMarkup, Level::Note), "description", message, fix);
        }
        for (key, limit) in LENGTH_LIMITS {
            let length = self.document.text(key).map_or(0, |text| text.chars().count());
            if length > limit {
                let message = format!("`{key}` has {length} characters, and the limit is {limit}");
                self.add((Rule::TooLong, Level::Error), key, message, "Move detail into the body.");
            }
        }
    }

    fn name(&mut self, keys: &Frontmatter, folder: Option<&str>) {
        let Some(name) = self.document.text("name") else {
            if keys.get("name").is_none_or(Value::is_string) {
                let fix = "Add `name`, with the folder's name as its value.";
                self.add(self.pedantic(Rule::NameMissing), "name", "there is no `name`", fix);
            }
            return;
        };
        let is_lower = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || is_combining_mark(c);
        let flaw = if name.chars().count() > LONGEST_NAME {
            Some(format!("is over {LONGEST_NAME} characters"))
        } else {
            let is_valid =
                name.split('-').all(|word| !word.is_empty() && word.chars().all(is_lower));
            (!is_valid)
                .then(|| "is not lower-case letters and digits joined by single hyphens".into())
        };
        if let Some(flaw) = flaw {
            let message = format!("the name {} {flaw}", quoted(name));
            let fix = "Give the skill and its folder a short name like `pdf-forms`.";
            self.add((Rule::NameInvalid, Level::Error), "name", message, fix);
        } else if let Some(folder) = folder.filter(|folder| !folder.nfc().eq(name.nfc())) {
            let message = format!("the name is `{name}`, but the folder is {}", quoted(folder));
            self.add(
                self.pedantic(Rule::NameMismatch),
                "name",
                message,
                "Rename one to match the other.",
            );
        }
    }

    fn spelling(&mut self, keys: &Frontmatter) {
        let known = || STANDARD.iter().chain(&CLAUDE_CODE).map(|&(key, _)| key);
        let mut unknown = Vec::new();
        for key in keys.values.keys() {
            if known().any(|known| known == key) {
                let is_foreign = CLAUDE_CODE.iter().any(|(known, _)| known == key);
                unknown.extend((self.is_strict && is_foreign).then_some(key));
                continue;
            }
            let absent = known()
                .filter(|it| it.len() >= SHORTEST_KEY_WITH_TYPOS && !keys.values.contains_key(*it));
            let absent =
                absent.filter(|it| it.len().abs_diff(key.chars().count()) <= MOST_TYPO_EDITS);
            match absent.map(|known| (strsim::osa_distance(key, known), known)).min() {
                Some((..=MOST_TYPO_EDITS, meant)) => {
                    let message = format!("{} is ignored, and looks like `{meant}`", quoted(key));
                    self.add(
                        self.pedantic(Rule::KeyTypo),
                        key,
                        message,
                        format!("Rename it to `{meant}`."),
                    );
                }
                _ => unknown.push(key),
            }
        }
        if let Some(first) = unknown.first() {
            let level = if self.is_strict { Level::Error } else { Level::Note };
            let names: Vec<_> =
                unknown.iter().take(MOST_UNKNOWN_KEYS_SHOWN).map(|key| quoted(key)).collect();
            let more = if unknown.len() > names.len() { " and more" } else { "" };
            let message = format!("not in the Agent Skills format: {}{more}", names.join(", "));
            self.add((Rule::KeyUnknown, level), first, message, "Move such keys under `metadata`.");
        }
    }

    fn types(&mut self, keys: &Frontmatter) {
        for &(key, expected) in STANDARD.iter().chain(&CLAUDE_CODE) {
            let Some(value) = keys.get(key).filter(|_| key != "description") else { continue };
            let (fits, wanted) = match expected {
                Type::Text => (value.is_string(), "a string"),
                Type::TextOrList => (value.is_string() || value.is_array(), "a string or a list"),
                Type::TextOrNumber => {
                    (value.is_string() || value.is_number(), "a word or a number")
                }
                Type::Switch => (as_switch(value).is_some(), "true or false"),
                Type::Map if self.is_strict && key == "metadata" => {
                    let is_flat =
                        value.as_object().is_some_and(|it| it.values().all(Value::is_string));
                    (is_flat, "a map of strings")
                }
                Type::Map => (value.is_object(), "a map"),
            };
            if !fits {
                let (message, fix) =
                    (format!("`{key}` is not {wanted}"), format!("Make it {wanted}."));
                self.add(self.pedantic(Rule::KeyType), key, message, fix);
            }
        }
    }

    fn tools(&mut self, keys: &Frontmatter) {
        let Some(value) = keys.get("allowed-tools") else { return };
        let lists = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let tools = lists.iter().filter_map(Value::as_str).flat_map(split_tools);
        if let Some((level, tool)) = tools.filter_map(|tool| Some((breadth(tool)?, tool))).min() {
            let message = format!("{} lets any command run without asking", quoted(tool));
            let fix = "List the commands that it needs, as in `Bash(git log *)`.";
            self.add((Rule::ToolsBroad, level), "allowed-tools", message, fix);
        }
    }
}

/// At spaces and commas outside parentheses.
fn split_tools(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    list.split(move |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && (c == ',' || c.is_whitespace())
    })
}

/// How bad it is if `tool` approves every command.
fn breadth(tool: &str) -> Option<Level> {
    let pattern = match tool {
        "*" => return Some(Level::Error),
        "Bash" => return Some(Level::Warning),
        _ => tool.strip_prefix("Bash(")?.strip_suffix(')')?.trim(),
    };
    let mut words = pattern.strip_suffix('*')?.trim_end_matches([':', ' ', '*']).split_whitespace();
    let program = paths::name(words.next().unwrap_or_default());
    match program {
        _ if words.any(|word| !["-c", "-lc", "-e", "-E", "-n"].contains(&word)) => None,
        "sudo" => Some(Level::Error),
        "sh" | "bash" | "eval" => Some(Level::Warning),
        _ => {
            pattern.starts_with(['*', ':']).then_some(Level::Warning).filter(|_| program.is_empty())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_approves_any_command_is_broad() {
        let worst = |list| split_tools(list).filter_map(breadth).min();
        for list in
            ["Read, Bash", "Bash(*)", "Bash(sh:*)", "Bash(/bin/bash -c *) Read", "Bash(eval *)"]
        {
            assert_eq!(worst(list), Some(Level::Warning), "{list}");
        }
        for list in ["*", "Bash Bash(sudo *)", "Bash(sudo:*)"] {
            assert_eq!(worst(list), Some(Level::Error), "{list}");
        }
        for list in [
            "Bash(git log *)",
            "Bash(bash a.sh *)",
            "Bash(./scripts/*)",
            "Bash(shred:*) BashOutput",
        ] {
            assert_eq!(worst(list), None, "{list}");
        }
    }
}
