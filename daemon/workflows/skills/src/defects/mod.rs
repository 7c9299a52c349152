//! Concrete faults. An error must be something that the author would agree is wrong.

mod danger;
mod download;
mod keys;
mod links;
mod setting;
mod siblings;
mod unicode;
mod unwritten;

use std::cell::OnceCell;
use std::collections::HashMap;

use docket_proto::skills::{Defect, Level, NotScanned, Profile, Rule, reveal};
use docket_text::abridged;
use sha2::{Digest, Sha256};

use self::setting::Setting;
use self::siblings::Siblings;
use super::collection::{Collection, Skill};
use super::frontmatter::Document;
use super::markdown::Outline;
use super::source::{Source, Unread};

const MOST_LINES: usize = 500;
/// In characters, so that a message stays one line.
const LONGEST_QUOTE: usize = 100;

#[derive(Default)]
pub struct SkillDefects {
    pub defects: Vec<Defect>,
    pub not_scanned: Vec<NotScanned>,
}

/// What a rule says about a line of the file that it was given.
struct Fault {
    rule: Rule,
    level: Level,
    line: usize,
    message: String,
    fix: String,
}

impl Fault {
    fn new(
        (rule, level): (Rule, Level),
        line: usize,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { rule, level, line, message: message.into(), fix: fix.into() }
    }

    /// For a file whose text was not read.
    fn without_text(self, skill: Option<&Skill>, file: &str) -> Defect {
        let fingerprint = fingerprint(self.rule, file, b"");
        self.into_defect(skill, file, fingerprint)
    }

    fn into_defect(self, skill: Option<&Skill>, file: &str, fingerprint: String) -> Defect {
        Defect::builder()
            .rule(self.rule)
            .level(self.level)
            .maybe_skill_path(skill.map(|skill| skill.path.clone()))
            .file(file)
            .line(self.line)
            .message(reveal(&self.message))
            .fix(reveal(&self.fix))
            .fingerprint(fingerprint)
            .build()
    }
}

fn fingerprint(rule: Rule, file: &str, line_text: &[u8]) -> String {
    let hash = Sha256::digest([rule.label().as_bytes(), file.as_bytes(), line_text].join(&0));
    hash[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A piece of the skill in a message.
fn quoted(text: &str) -> String {
    format!("`{}`", abridged(text, LONGEST_QUOTE).replace('`', "'"))
}

pub struct Inspector<'a> {
    collection: &'a Collection,
    is_strict: bool,
    siblings: Siblings<'a>,
}

impl<'a> Inspector<'a> {
    pub fn new(collection: &'a Collection, profile: Option<Profile>) -> Self {
        let is_strict = profile == Some(Profile::Spec);
        Self { collection, is_strict, siblings: Siblings::new(collection) }
    }

    /// Holds one file at a time.
    pub fn skill(&self, skill: &Skill) -> SkillDefects {
        let root = self.collection.root();
        let mut found = self.main_file(skill, &Source::read_main(root, &skill.path));
        for path in &skill.files {
            match Source::read(root, path) {
                Ok(source) => {
                    let outline = source.is_markdown().then(|| Outline::parse(&source.text, 0));
                    let faults = self.any_file(skill, &source, &outline.unwrap_or_default(), None);
                    found.add(skill, &source, faults);
                }
                Err(reason) => found.leave_out(path, &reason),
            }
        }
        found.defects.extend(skill.escapes.iter().map(|link| escape(Some(skill), link)));
        found
    }

    pub fn main_file(&self, skill: &Skill, source: &Result<Source, Unread>) -> SkillDefects {
        let mut found = SkillDefects::default();
        match source {
            Ok(source) => found.add(skill, source, self.main_faults(skill, source)),
            Err(reason) => {
                let message = format!("the main file is {reason}");
                let fix = "Save it as UTF-8 Markdown of at most 5 MiB.";
                let fault = Fault::new((Rule::Unreadable, Level::Error), 1, message, fix);
                found.defects.push(fault.without_text(Some(skill), &skill.path));
                found.leave_out(&skill.path, reason);
            }
        }
        found
    }

    pub fn stray_links(collection: &Collection) -> Vec<Defect> {
        collection.escapes.iter().map(|link| escape(None, link)).collect()
    }

    fn main_faults(&self, skill: &Skill, source: &Source) -> Vec<Fault> {
        let known = skill.head.as_ref().filter(|it| it.is_of(&source.text));
        let anew = OnceCell::new();
        let document = known.unwrap_or_else(|| anew.get_or_init(|| Document::parse(&source.text)));
        let outline = Outline::parse(&source.text, document.body);
        let mut faults = self.any_file(skill, source, &outline, Some(document));
        faults.extend(keys::check(&self.collection.target, skill, document, self.is_strict));
        faults.extend(links::missing_files(self.collection, skill, source, &outline));
        if document.keys().is_some() {
            faults.extend(self.siblings.duplicate(skill, document.line("name")));
            faults.extend(self.siblings.collision(skill, document.line("description")));
        }
        faults.extend(unwritten::check(
            skill,
            &source.text[document.body..],
            &outline,
            document.line("description"),
        ));
        let lines = source.line_count();
        if lines > MOST_LINES {
            let message = format!("the main file has {lines} lines, all loaded on each use");
            let fix =
                format!("Keep it to {MOST_LINES}, and move detail to files that it links to.");
            faults.push(Fault::new((Rule::BodyLong, Level::Note), 1, message, fix));
        }
        faults
    }

    /// `document` is given for the main file.
    fn any_file(
        &self,
        skill: &Skill,
        source: &Source,
        outline: &Outline,
        document: Option<&Document>,
    ) -> Vec<Fault> {
        let mut faults = links::broken(self.collection, skill, source, outline);
        faults.extend(unicode::check(source));
        let setting = Setting::new(skill.folder(), source, outline, document);
        faults.extend(download::check(&setting));
        faults.extend(danger::check(&setting));
        faults.extend(source.secrets.iter().map(|secret| {
            let shown = &source.text[secret.start..][..4];
            let message = format!("{} is written out: `{shown}****`", secret.kind);
            let fix = "Revoke it, and read its successor from an environment variable.";
            Fault::new((Rule::Secret, Level::Error), source.line_at(secret.start), message, fix)
        }));
        faults
    }
}

impl SkillDefects {
    fn add(&mut self, skill: &Skill, source: &Source, faults: Vec<Fault>) {
        // A line can be megabytes long, and have thousands of faults.
        let mut known = HashMap::new();
        self.defects.extend(faults.into_iter().map(|fault| {
            let hash = || fingerprint(fault.rule, &source.path, source.unmasked_line(fault.line));
            let fingerprint = known.entry((fault.rule, fault.line)).or_insert_with(hash).clone();
            fault.into_defect(Some(skill), &source.path, fingerprint)
        }));
    }

    fn leave_out(&mut self, path: &str, reason: &str) {
        self.not_scanned.push(NotScanned::builder().file(path).reason(reason).build());
    }
}

fn escape(skill: Option<&Skill>, link: &str) -> Defect {
    let message = "this symbolic link dangles or leaves the reviewed files, and was not followed";
    let fix = "Replace it with a copy of its target, or remove it.";
    Fault::new((Rule::SymlinkEscape, Level::Warning), 1, message, fix).without_text(skill, link)
}
