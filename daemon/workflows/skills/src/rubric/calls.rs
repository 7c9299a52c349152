//! Which skills tell the agent to use which others.

use std::collections::HashSet;

use docket_core::parallel;
use docket_proto::Result;
use docket_proto::skills::Citation;

use super::prose::Prose;
use super::{RUBRIC, cite};
use crate::collection::{Collection, Skill};
use crate::frontmatter::Document;

use crate::source::Source;

/// Skills are known by their place in the collection.
pub struct CallGraph {
    outgoing: Vec<Vec<Call>>,
    /// One call that reaches each skill, if any does.
    incoming: Vec<Option<Call>>,
}

#[derive(Clone)]
pub struct Call {
    pub from: usize,
    pub to: usize,
    pub citation: Citation,
}

impl CallGraph {
    pub fn read(collection: &Collection) -> Result<Self> {
        let outgoing = parallel::map(&collection.skills, |skill| Ok(calls_of(collection, skill)))?;
        let mut incoming = vec![None; outgoing.len()];
        for call in outgoing.iter().flatten() {
            incoming[call.to].get_or_insert_with(|| call.clone());
        }
        Ok(Self { outgoing, incoming })
    }

    pub fn by(&self, skill: &Skill) -> Option<&Call> {
        self.outgoing[skill.index].first()
    }

    pub fn of(&self, skill: &Skill) -> Option<&Call> {
        self.incoming[skill.index].as_ref()
    }

    /// A call back to `skill` from one that it leads to.
    pub fn cycle(&self, skill: &Skill) -> Option<&Call> {
        let (mut seen, mut waiting) = (HashSet::new(), vec![self.of(skill)?.to]);
        while let Some(caller) = waiting.pop() {
            for call in &self.outgoing[caller] {
                if call.to == skill.index {
                    return Some(call);
                }
                waiting.extend(seen.insert(call.to).then_some(call.to));
            }
        }
        None
    }
}

fn calls_of(collection: &Collection, skill: &Skill) -> Vec<Call> {
    let Ok(main) = Source::read_main(collection.root(), &skill.path) else { return Vec::new() };
    let document = Document::parse(&main.text);
    let prose = Prose::parse(&main.text, document.body);
    let description = (document.line("description"), skill.description.as_str(), &[][..]);
    let body = prose.lines.iter().map(|it| (main.line_at(it.start), &*it.text, &*it.code_spans));

    let (mut calls, mut seen) = (Vec::new(), HashSet::new());
    for (line, text, code_spans) in [description].into_iter().chain(body) {
        if RUBRIC.phrases.calling.find(&text.to_ascii_lowercase()).is_none() {
            continue;
        }
        let names = marked_names(text).chain(code_spans.iter().map(String::as_str));
        for callee in
            names.filter(|name| *name != skill.name).flat_map(|name| collection.named(name))
        {
            if seen.insert(callee.index) {
                calls.push(Call {
                    from: skill.index,
                    to: callee.index,
                    citation: cite(&main, line, 0),
                });
            }
        }
    }
    calls
}

/// The names in `/name` and `prefix:name`. Part of a path is neither.
fn marked_names(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    text.match_indices(['/', ':']).filter_map(move |(at, mark)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let (name, rest) = after.split_at(after.find(|c| !is_in_name(c)).unwrap_or(after.len()));
        let is_marked = match mark {
            "/" => !before.ends_with(|c| is_in_name(c) || "./}>".contains(c)),
            _ => before.ends_with(is_in_name),
        };
        (is_marked && !name.is_empty() && !rest.starts_with('/')).then_some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_no_skill() {
        let names = marked_names("Run /a, /kit:b-c or (/d). See x/e, /f/g, ./h and https://i: j");
        assert_eq!(Vec::from_iter(names), ["a", "kit", "b-c", "d"]);
    }
}
