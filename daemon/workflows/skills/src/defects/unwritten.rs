//! Skills that were begun, and never written.

use std::sync::LazyLock;

use docket_proto::skills::{Level, Rule};
use docket_text::{BuiltInRegex, regex};

use super::Fault;
use crate::collection::Skill;
use crate::markdown::{Outline, without_comments};

/// With this many headings and fewer words than this to each, a body is only an outline.
const OUTLINE_HEADINGS: usize = 5;
const WORDS_A_SECTION: usize = 10;

static STAND_IN: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r"(?i-u)^(?:(?:todo|tbd|fixme|wip|placeholder|coming soon)(?:$|[:.\]]| -)|lorem ipsum|replace (?:this )?with (?:a |the |your )?(?:description|instructions)|(?:insert|add|put|write) (?:your |the )?(?:instructions|description|content|steps) (?:here|below)|(?:your )?(?:instructions|description) (?:go |goes )?here)",
    )
});

pub(super) fn check(
    skill: &Skill,
    body: &str,
    outline: &Outline,
    description_line: usize,
) -> Option<Fault> {
    let fault = |rule, line, message: &str| {
        Some(Fault::new(
            (rule, Level::Warning),
            line,
            message,
            "Write what the agent should do, and when.",
        ))
    };
    if !outline.has_instructions {
        return fault(Rule::BodyEmpty, 1, "the body has nothing but headings and comments");
    }
    let body = without_comments(body);
    let written = || body.lines().filter(|line| line.contains(char::is_alphanumeric));
    let lines = || written().filter(|line| !line.starts_with('#'));
    let is_stand_in = |text: &str| {
        STAND_IN.get().is_match(text.trim_start_matches(|c: char| !c.is_alphabetic()).trim_end())
    };
    // Other scripts may put no spaces between words, and other files may hold the rest.
    let is_outline = || {
        let headings = written().filter(|line| line.starts_with('#')).count();
        headings >= OUTLINE_HEADINGS
            && lines().flat_map(str::split_whitespace).count() < WORDS_A_SECTION * headings
    };
    let is_bare =
        outline.links.is_empty() && lines().all(|line| line.is_ascii() && !line.contains('/'));
    if lines().all(is_stand_in) {
        fault(Rule::Placeholder, 1, "the body was never written")
    } else if is_stand_in(&skill.description) {
        fault(Rule::Placeholder, description_line, "the description is a template's")
    } else if is_bare && is_outline() {
        fault(
            Rule::Placeholder,
            1,
            "the body is an outline, with only a few words under each heading",
        )
    } else {
        None
    }
}
