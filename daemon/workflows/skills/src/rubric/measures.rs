//! The terms of the rubric that are no search for phrases.

use std::sync::LazyLock;

use docket_proto::counted;
use docket_proto::skills::Rule;
use docket_text::{BuiltInRegex, Share, regex};
use serde::Deserialize;

use super::calls::Call;
use super::engine::{self, Basis, Finding};
use super::subject::{Scope, is_mostly_ascii};
use super::{RUBRIC, Subject, cite};
use crate::source::Source;

const SHORTEST_PURPOSE: usize = 15;
const TOO_ALIKE: Share = Share::percent(50);
const WORDS_A_VAGUE_LINE: usize = 300;
const SHELL_TAGS: [&str; 6] = ["sh", "bash", "shell", "zsh", "console", "powershell"];
/// A few examples show the habit.
const MOST_VAGUE_LINES_CITED: usize = 3;

static SECRET_VARIABLE: LazyLock<BuiltInRegex> =
    LazyLock::new(|| regex(r"(?-u)\b[A-Z][A-Z0-9_]*_(?:TOKEN|SECRET|API_KEY)\b"));

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Dangerous,
    Purpose,
    Description,
    GenericDescription,
    DistinctDescription,
    Instructions,
    FewVagueLines,
    Sections,
    NumberedList,
    Script,
    ShellBlock,
    SecretVariable,
    OwnTests,
    SharedTests,
    Runs,
    Calls,
    Called,
    CallCycle,
}

impl Measure {
    pub fn take(self, subject: &Subject<'_>) -> Finding {
        let (main, prose, skill) = (subject.main(), &subject.prose, subject.skill);
        let at = |offset| cite(main, main.line_at(offset), 0);
        let start = |(source, line)| cite(source, line, 0);
        let is_own =
            |source: &Source| source.path == skill.path || skill.files.contains(&source.path);
        match self {
            Self::Dangerous => engine::defect(subject, Rule::is_dangerous),
            Self::Purpose => purpose(subject),
            Self::Description => Finding::of(
                (!skill.description.is_empty())
                    .then(|| cite(main, subject.document.line("description"), 0)),
                "It has a description.",
                "No usable `description` was read.",
            ),
            Self::GenericDescription => generic_description(subject),
            Self::DistinctDescription => distinct_description(subject),
            Self::Instructions if subject.outline.has_instructions => {
                Finding::yes("The body has text.")
            }
            Self::Instructions => Finding::no("The body has nothing but headings and comments."),
            Self::FewVagueLines => few_vague_lines(subject).resting_on(Basis::AbsentPhrase),
            Self::Sections => Finding::of(
                prose
                    .headings
                    .iter()
                    .filter(|it| !it.is_label())
                    .nth(1)
                    .map(|it| at(it.section.start)),
                "The body has two headings or more.",
                "The body has fewer than two headings.",
            ),
            Self::NumberedList => Finding::of(
                prose.numbered_list.map(at),
                "It has a numbered list of steps.",
                "It has no numbered list of three items.",
            ),
            Self::Script => Finding::of(
                subject.pieces(Scope::All).nth(1).map(start),
                "It has a script.",
                "It has no script.",
            ),
            Self::ShellBlock => Finding::of(
                (subject.outline.fences.iter().find(|fence| SHELL_TAGS.contains(&&*fence.tag)))
                    .map(|fence| at(fence.range.start)),
                "It has a block of shell commands.",
                "It has no block of shell commands.",
            ),
            Self::SecretVariable => Finding::of(
                subject.pieces(Scope::All).find_map(|(source, _)| {
                    Some(cite(
                        source,
                        source.line_at(SECRET_VARIABLE.get().find(&source.text)?.start()),
                        0,
                    ))
                }),
                "A variable's name says that it holds a credential.",
                "No variable's name ends in `_TOKEN`, `_SECRET` or `_API_KEY`.",
            ),
            Self::OwnTests => Finding::of(
                subject.pieces(Scope::Tests).find(|(source, _)| is_own(source)).map(start),
                "The skill's own files hold test material.",
                "It has no section of examples or test cases, and no file under `evals`, `tests`, \
                 `test`, `scenarios` or `examples`.",
            )
            .in_english_only(subject)
            .unread(),
            Self::SharedTests => Finding::of(
                subject.pieces(Scope::Tests).find(|(source, _)| !is_own(source)).map(start),
                "The collection has tests named after it.",
                "No file under the collection's `tests` or `evals` is named after it.",
            )
            .unread(),
            Self::Runs => Finding::of(
                subject.pieces(Scope::Runs).next().map(start),
                "It has a run record.",
                "Neither it nor a workspace beside it has `benchmark.json`, `grading.json`, \
                 `results.md` or `proven-runs.md`.",
            )
            .unread(),
            Self::Calls => call(subject, subject.calls.by(skill), "", "It calls no other skill."),
            Self::Called => call(subject, subject.calls.of(skill), "", "No other skill calls it."),
            Self::CallCycle => {
                let cycle = subject.calls.cycle(skill);
                call(
                    subject,
                    cycle,
                    ", which closes a cycle",
                    "No cycle of calls passes through it.",
                )
            }
        }
    }
}

fn purpose(subject: &Subject<'_>) -> Finding {
    let is_long = |text: &str| text.trim().chars().count() >= SHORTEST_PURPOSE;
    let opening = subject.prose.lines.iter().find(|line| !line.is_heading);
    let line = match is_long(&subject.skill.description) {
        true => Some(subject.document.line("description")),
        false => opening.filter(|it| is_long(&it.text)).map(|it| subject.main().line_at(it.start)),
    };
    Finding::of(
        line.map(|line| cite(subject.main(), line, 0)),
        "The description or the first paragraph states a purpose.",
        &format!(
            "Neither the description nor the first paragraph has {SHORTEST_PURPOSE} characters."
        ),
    )
}

fn generic_description(subject: &Subject<'_>) -> Finding {
    let skill = subject.skill;
    if skill.description.is_empty() {
        return Finding::no("There is no description to judge.");
    }
    let is_specific =
        |word: &&str| !RUBRIC.phrases.generic_stems.iter().any(|it| word.starts_with(it));
    let specific =
        subject.collection.likeness.words(skill.index).iter().filter(is_specific).count();
    let why = format!("The description has {}.", counted(specific, "specific word"));
    let is_generic = specific < 2 && is_mostly_ascii(&skill.description);
    Finding::new(is_generic, why).citing(cite(
        subject.main(),
        subject.document.line("description"),
        0,
    ))
}

fn distinct_description(subject: &Subject<'_>) -> Finding {
    let Subject { collection, skill, .. } = subject;
    if skill.description.is_empty() {
        return Finding::no("There is no description to compare.");
    }
    let mut alike = collection.likeness.alike(skill.index, TOO_ALIKE);
    let finding = match alike.find(|&(other, _)| collection.skills[other].name != skill.name) {
        Some((other, similarity)) => {
            let (share, name) = (similarity.as_f64() * 100.0, &collection.skills[other].name);
            Finding::no(format!("The description is {share:.0}% like that of `{name}`."))
        }
        None => Finding::yes("No other skill's description shares half of its words."),
    };
    finding.citing(cite(subject.main(), subject.document.line("description"), 0))
}

fn few_vague_lines(subject: &Subject<'_>) -> Finding {
    // Of the same length, so that matches stay where they are.
    let text = subject.text(Scope::Prose).replace("best practice", "____ practice");
    let vague: Vec<_> = RUBRIC.phrases.vague.matches(&text).collect();
    let allowed = text.split_whitespace().count() / WORDS_A_VAGUE_LINE;
    let (lines, words) = (counted(vague.len(), "line"), RUBRIC.phrases.vague.describe());
    let why = format!("Found {lines} with {words}; its length allows {allowed}.");
    if vague.is_empty() && subject.is_foreign {
        return Finding::no(why).in_english_only(subject);
    }
    let finding = Finding::new(vague.len() <= allowed, why);
    let citations = vague
        .into_iter()
        .take(MOST_VAGUE_LINES_CITED)
        .map(|found| subject.cite_match(Scope::Prose, found));
    citations.fold(finding, Finding::citing)
}

fn call(subject: &Subject<'_>, call: Option<&Call>, upshot: &str, otherwise: &str) -> Finding {
    let Some(Call { from, to, citation }) = call else { return Finding::no(otherwise) };
    let [from, to] = [from, to].map(|&index| &subject.collection.skills[index].name);
    Finding::yes(format!("`{from}` calls `{to}`{upshot}.")).citing(citation.clone())
}
