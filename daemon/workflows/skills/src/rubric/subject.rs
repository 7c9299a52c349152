//! One skill's text, laid out for the rubric's checks.

use std::ops::Range;

use docket_proto::skills::{Citation, Defect, reveal};
use docket_text::abridged;
use serde::Deserialize;

use super::phrases::Phrases;
use super::prose::Prose;
use super::{CallGraph, RUBRIC};
use crate::collection::{Collection, Skill};
use crate::frontmatter::Document;
use crate::markdown::Outline;
use crate::paths;
use crate::source::Source;

/// Of scripts, tests and records together, which are all held at once.
const MOST_BYTES: usize = 64 << 20;
const LONGEST_CITATION: usize = 160;
/// How many lines a paragraph is followed to find the one with a match.
const LONGEST_PARAGRAPH: usize = 40;
const OWN_TEST_FOLDERS: [&str; 5] = ["evals", "tests", "test", "scenarios", "examples"];
const SHARED_TEST_FOLDERS: [&str; 2] = ["evals", "tests"];
const RUN_RECORDS: [&str; 4] = ["benchmark.json", "grading.json", "results.md", "proven-runs.md"];

/// Where phrases are looked for.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Scope {
    #[serde(rename = "P")]
    Prose,
    #[serde(rename = "H")]
    Headings,
    /// The headings whose section has a fenced block or a table.
    #[serde(rename = "S")]
    Shapes,
    #[serde(rename = "D")]
    Description,
    /// The whole main file, and scripts.
    #[serde(rename = "A")]
    All,
    /// The same without negated lines.
    #[serde(rename = "U")]
    Unnegated,
    #[serde(rename = "T")]
    Tests,
    #[serde(rename = "R")]
    Runs,
}

pub struct Subject<'a> {
    pub collection: &'a Collection,
    pub calls: &'a CallGraph,
    pub skill: &'a Skill,
    pub defects: &'a [Defect],
    /// The main file first.
    pub sources: Vec<Source>,
    pub document: Document,
    pub outline: Outline,
    pub prose: Prose,
    /// Under half the letters of its prose are ASCII.
    pub is_foreign: bool,
    /// One for each scope.
    texts: [Text; 8],
}

/// Pieces of files in lower case, each on lines of its own.
#[derive(Default)]
struct Text {
    lower: String,
    pieces: Vec<Piece>,
}

struct Piece {
    start: usize,
    source: usize,
    line: usize,
}

impl Scope {
    /// In words that follow "in".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Prose => "the prose",
            Self::Headings => "the headings",
            Self::Shapes => "the headings over a code block or a table",
            Self::Description => "the description",
            Self::All => "the main file and scripts",
            Self::Unnegated => "what the main file and scripts do not forbid",
            Self::Tests => "the test material",
            Self::Runs => "the run records",
        }
    }
}

impl<'a> Subject<'a> {
    /// The error says why the skill cannot be rated.
    pub fn load(
        collection: &'a Collection,
        calls: &'a CallGraph,
        skill: &'a Skill,
        defects: &'a [Defect],
    ) -> Result<Self, String> {
        let main = Source::read_main(collection.root(), &skill.path)
            .map_err(|reason| format!("the main file is {reason}"))?;
        let document = Document::parse(&main.text);
        let outline = Outline::parse(&main.text, document.body);
        let prose = Prose::parse(&main.text, document.body);
        let (sources, texts) = (vec![main], Default::default());
        let mut subject = Self {
            collection,
            calls,
            skill,
            defects,
            sources,
            document,
            outline,
            prose,
            is_foreign: false,
            texts,
        };
        subject.lay_out_main();
        subject.is_foreign = !is_mostly_ascii(subject.text(Scope::Prose));
        subject.add_files()?;
        Ok(subject)
    }

    fn lay_out_main(&mut self) {
        let main = &self.sources[0];
        let mut add =
            |scope: Scope, line, text: &str| self.texts[scope as usize].add(0, line, text);
        add(Scope::All, 1, &main.text);
        for key in ["description", "when_to_use"] {
            let Some(text) = self.document.text(key) else { continue };
            let (line, text) = (self.document.line(key), text.replace('\n', " "));
            add(Scope::Description, line, &text);
            if key == "description" {
                add(Scope::Prose, line, &text);
            }
        }
        for line in &self.prose.lines {
            add(Scope::Prose, main.line_at(line.start), &line.text);
        }
        for heading in &self.prose.headings {
            let line = main.line_at(heading.section.start);
            add(Scope::Headings, line, &heading.text);
            if self.prose.has_block_in(&heading.section) {
                add(Scope::Shapes, line, &heading.text);
            }
            if RUBRIC.phrases.test_headings.find(&heading.text.to_ascii_lowercase()).is_some() {
                add(Scope::Tests, line, &main.text[heading.section.clone()]);
            }
        }
    }

    fn add_files(&mut self) -> Result<(), String> {
        let own = self.skill.files.iter().map(|path| (path, true));
        let related = related_files(self.collection, self.skill).map(|path| (path, false));
        let mut bytes = 0;
        for (path, is_own) in own.chain(related) {
            let Ok(source) = Source::read(self.collection.root(), path) else { continue };
            let is_test = match is_own {
                true => (paths::folder(paths::within(self.skill.folder(), path)).split('/'))
                    .any(|folder| OWN_TEST_FOLDERS.contains(&folder)),
                false => is_shared_test(self.skill, path),
            };
            let scopes = [
                (is_own && source.is_script()).then_some(Scope::All),
                is_test.then_some(Scope::Tests),
                is_run_record(path).then_some(Scope::Runs),
            ];
            for scope in scopes.into_iter().flatten() {
                self.texts[scope as usize].add(self.sources.len(), 1, &source.text);
            }
            if scopes.iter().any(Option::is_some) {
                bytes += source.text.len();
                self.sources.push(source);
            }
            if bytes > MOST_BYTES {
                return Err(format!(
                    "its scripts, tests and records exceed {} MiB",
                    MOST_BYTES >> 20
                ));
            }
        }
        Ok(())
    }

    pub fn main(&self) -> &Source {
        &self.sources[0]
    }

    /// In lower case.
    pub fn text(&self, scope: Scope) -> &str {
        &self.texts[scope as usize].lower
    }

    /// Where each piece of a scope starts.
    pub fn pieces(&self, scope: Scope) -> impl Iterator<Item = (&Source, usize)> {
        self.texts[scope as usize].pieces.iter().map(|it| (&self.sources[it.source], it.line))
    }

    /// The words that match first, and where.
    pub fn find(&self, scope: Scope, phrases: &Phrases) -> Option<(&str, Citation)> {
        let searched = if scope == Scope::Unnegated { Scope::All } else { scope };
        let text = self.text(searched);
        let found = phrases.matches(text).find(|found| {
            scope != Scope::Unnegated || {
                let (piece, offset) = self.texts[searched as usize].piece_at(found.start);
                let plain = Outline::default();
                let outline = if piece.source == 0 { &self.outline } else { &plain };
                !outline.is_negated(&self.sources[piece.source], offset)
            }
        })?;
        Some((&text[found.clone()], self.cite_match(searched, found)))
    }

    pub fn cite_match(&self, scope: Scope, found: Range<usize>) -> Citation {
        let text = &self.texts[scope as usize];
        let (piece, _) = text.piece_at(found.start);
        let source = &self.sources[piece.source];
        let first = piece.line + text.lower[piece.start..found.start].matches('\n').count();
        // Prose was unwrapped, so the match may be some lines further down.
        let words = &text.lower[found];
        let holds = |words: &str| {
            (first..first + LONGEST_PARAGRAPH)
                .take_while(|&line| !source.line(line).trim().is_empty())
                .find_map(|line| Some((line, source.line(line).to_ascii_lowercase().find(words)?)))
        };
        let (line, column) =
            holds(words).or_else(|| holds(words.split(' ').next()?)).unwrap_or((first, 0));
        cite(source, line, column)
    }
}

impl Text {
    fn add(&mut self, source: usize, line: usize, text: &str) {
        self.pieces.push(Piece { start: self.lower.len(), source, line });
        self.lower += &text.to_ascii_lowercase();
        self.lower.push('\n');
    }

    /// With the offset within it.
    fn piece_at(&self, offset: usize) -> (&Piece, usize) {
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.start <= offset) - 1];
        (piece, offset - piece.start)
    }
}

pub fn is_mostly_ascii(text: &str) -> bool {
    let balance = |c: char| if c.is_ascii() { 1_isize } else { -1 };
    text.chars().filter(|c| c.is_alphabetic()).map(balance).sum::<isize>() >= 0
}

/// A line, or of a long one the part around the byte at `column`.
pub fn cite(source: &Source, line: usize, column: usize) -> Citation {
    let whole = source.line(line);
    let start = match column > LONGEST_CITATION * 3 / 4 {
        true => whole.floor_char_boundary(column - LONGEST_CITATION / 2),
        false => 0,
    };
    let text = abridged(&whole[start..], LONGEST_CITATION);
    let text = format!("{}{}", if start > 0 { "…" } else { "" }, reveal(&text));
    Citation::builder().file(&source.path).line(line).text(text).build()
}

/// A skill's tests and run records that lie outside its own folder.
pub fn related_files<'a>(
    collection: &'a Collection,
    skill: &'a Skill,
) -> impl Iterator<Item = &'a String> {
    let tests = SHARED_TEST_FOLDERS.iter().flat_map(|folder| collection.files_under(folder));
    let workspace =
        paths::join(paths::folder(skill.folder()), &format!("{}-workspace", skill.name));
    let records = collection.files_under(&workspace).iter().filter(|path| is_run_record(path));
    (tests.filter(|path| is_shared_test(skill, path)).chain(records))
        .filter(|path| **path != skill.path && skill.files.binary_search(path).is_err())
}

fn is_shared_test(skill: &Skill, path: &str) -> bool {
    let Some((folder, rest)) = path.split_once('/') else { return false };
    let is_whole = |(at, name): (usize, &str)| {
        !rest[..at].ends_with(char::is_alphanumeric)
            && !rest[at + name.len()..].starts_with(char::is_alphanumeric)
    };
    SHARED_TEST_FOLDERS.contains(&folder) && rest.match_indices(&skill.name).any(is_whole)
}

fn is_run_record(path: &str) -> bool {
    RUN_RECORDS.contains(&paths::name(path))
}
