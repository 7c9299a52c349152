//! A skill review as one self-contained web page, without a script.

mod rollup;

use std::cmp::Reverse;
use std::collections::HashMap;

use askama::Template;
use docket_proto::skills::{
    Answer, Category, Defect, Gate, Level, Rating, Recommendation, Review, Risk, Rule, Status,
    Urgency, reveal,
};
use docket_proto::{Error, Result, counted};

use self::rollup::Rollup;
use super::shell::Shell;
use super::text;
use crate::report::skills_wording as words;
use crate::wording;

/// More defects of one level than this are folded, but for errors.
const MOST_IN_VIEW: usize = 12;
/// Only the first skills get their whole scorecard, and only so many links and notes are listed, lest
/// the page of a large collection be too large to open.
const MOST_IN_FULL: usize = 40;
const MOST_LINKS: usize = 20;
const MOST_MILD_DEFECTS: usize = 500;
/// In an item of what to fix first.
const MOST_SKILLS_NAMED: usize = 5;

#[derive(Template)]
#[template(path = "skills.html")]
struct Page<'a> {
    shell: Shell,
    review: &'a Review,
    /// The worst first.
    entries: &'a [SkillEntry<'a>],
    rollup: Rollup<'a>,
}

/// A skill with its place on the page.
struct SkillEntry<'a> {
    anchor: usize,
    rating: &'a Rating,
    name: String,
    path: String,
    /// Without notes.
    defects: Vec<&'a Defect>,
}

/// The defects of one level, as an item of what to fix first.
struct FixStep<'a> {
    count: String,
    kinds: String,
    skills: Vec<&'a SkillEntry<'a>>,
}

pub fn render(review: &Review) -> Result<String> {
    let mut by_skill: HashMap<_, Vec<_>> = HashMap::new();
    for defect in review.defects.iter().filter(|defect| defect.level != Level::Note) {
        by_skill.entry(defect.skill_path.as_ref()).or_default().push(defect);
    }
    let entries = review.skills.iter().zip(1..).map(|(rating, anchor)| SkillEntry {
        anchor,
        rating,
        name: reveal(&rating.skill_name),
        path: reveal(&rating.skill_path),
        defects: by_skill.remove(&Some(&rating.skill_path)).unwrap_or_default(),
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by(|a, b| {
        let gravity = |it: &SkillEntry<'_>| (Reverse(it.rating.risk_level), it.rating.status);
        let score =
            |it: &SkillEntry<'_>| if review.is_judged() { it.rating.overall_score } else { 0.0 };
        gravity(a).cmp(&gravity(b)).then(score(a).total_cmp(&score(b)))
    });
    let shell = Shell::new(include_str!("../assets/skills.css"), "");
    Page { shell, review, entries: &entries, rollup: Rollup::new(&entries) }
        .render()
        .map_err(Error::internal)
}

impl Page<'_> {
    fn defects(&self, level: Level) -> Vec<&Defect> {
        self.review.defects.iter().filter(|defect| defect.level == level).collect()
    }

    /// Each level's defects, and whether they are shown unasked.
    fn defect_groups(&self) -> Vec<(Level, Vec<&Defect>, bool)> {
        let groups = [Level::Error, Level::Warning, Level::Note].map(|level| {
            let defects = self.defects(level);
            let is_open =
                level == Level::Error || (level == Level::Warning && defects.len() <= MOST_IN_VIEW);
            (level, defects, is_open)
        });
        groups.into_iter().filter(|(_, defects, _)| !defects.is_empty()).collect()
    }

    fn step(&self, level: Level) -> Option<FixStep<'_>> {
        let defects = self.defects(level);
        let mut rules: Vec<_> = defects.iter().map(|defect| defect.rule).collect();
        rules.sort();
        let mut runs: Vec<_> = rules.chunk_by(|a, b| a == b).collect();
        runs.sort_by_key(|run| {
            (run[0] != Rule::Secret && !run[0].is_dangerous(), Reverse(run.len()))
        });
        let kinds = runs.iter().map(|run| match run.len() {
            1 => format!("`{}`", run[0]),
            count => format!("`{}` ×{count}", run[0]),
        });
        let skills = self.entries.iter().filter(|it| it.defects.iter().any(|it| it.level == level));
        (!defects.is_empty()).then(|| FixStep {
            count: counted(defects.len(), level.label()),
            kinds: Vec::from_iter(kinds).join(", "),
            skills: skills.collect(),
        })
    }

    fn at_risk(&self, risk: Risk) -> Vec<&SkillEntry<'_>> {
        self.entries.iter().filter(|entry| entry.rating.risk_level == risk).collect()
    }

    fn with_status(&self, status: Status) -> usize {
        self.review.skills.iter().filter(|skill| skill.status == status).count()
    }

    fn reviewer(&self) -> String {
        match self.review.reviewer.as_str() {
            "rules" => "rules (offline)".into(),
            model => format!("rules and the model {}", reveal(model)),
        }
    }

    /// The skill that sets the overall risk.
    fn riskiest(&self) -> Option<&SkillEntry<'_>> {
        self.at_risk(self.review.overall_risk_level).first().copied()
    }
}

impl SkillEntry<'_> {
    /// A category's score as text, and the class that colours it.
    fn cell(&self, category: &Category) -> (String, &'static str) {
        match self.rating.range(*category) {
            Some(range) => (words::score(&range), shade(&range.map(f64::from))),
            None => ("N/A".into(), "na"),
        }
    }

    /// The recommendations of each priority, and whether they are shown unasked.
    fn advice(&self) -> impl Iterator<Item = (&[Recommendation], bool)> {
        let groups = self.rating.recommendations.chunk_by(|a, b| a.priority == b.priority);
        groups
            .enumerate()
            .map(|(index, it)| (it, index == 0 || it[0].priority != Urgency::Suggested))
    }

    fn count(&self, level: Level) -> usize {
        self.defects.iter().filter(|it| it.level == level).count()
    }

    fn reason(&self, category: &Category) -> &str {
        self.rating.applicability.get(category).map_or("", String::as_str)
    }
}

/// How many of them the page lists: never fewer than the errors.
fn shown(defects: &[&Defect]) -> usize {
    defects
        .iter()
        .rposition(|it| it.level == Level::Error)
        .map_or(0, |at| at + 1)
        .max(MOST_MILD_DEFECTS)
}

/// Nothing if the two ends differ in colour.
fn shade(range: &[f64; 2]) -> &'static str {
    let colour = |score: f64| match score {
        8.0.. => "green",
        6.0.. => "amber",
        _ => "red",
    };
    if colour(range[0]) == colour(range[1]) { colour(range[0]) } else { "open" }
}

/// A gate's answer as text, and the class that colours it.
fn answer(id: &str, gate: &Gate) -> (&'static str, &'static str) {
    let class = if gate.is_against(id) { "red" } else { "green" };
    match gate.answer {
        Answer::Yes => ("yes", class),
        Answer::No => ("no", class),
        _ => ("not assessed", "na"),
    }
}
