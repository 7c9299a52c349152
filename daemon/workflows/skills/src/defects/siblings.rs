//! Skills that an agent cannot tell apart.

use std::collections::HashMap;

use docket_proto::skills::{Kind, Level, Rule};
use docket_text::Share;

use super::{Fault, quoted};
use crate::collection::{Collection, Skill};
use crate::paths;

const TOO_ALIKE: Share = Share::percent(80);

pub(super) struct Siblings<'a> {
    collection: &'a Collection,
    by_wording: HashMap<String, Vec<&'a Skill>>,
}

fn competes(skill: &Skill) -> bool {
    !skill.is_manual && !skill.description.is_empty()
}

fn wording(skill: &Skill) -> String {
    skill.description.to_lowercase().replace(char::is_whitespace, "")
}

impl<'a> Siblings<'a> {
    pub fn new(collection: &'a Collection) -> Self {
        let mut by_wording: HashMap<_, Vec<_>> = HashMap::new();
        for skill in collection.skills.iter().filter(|skill| competes(skill)) {
            by_wording.entry(wording(skill)).or_default().push(skill);
        }
        Self { collection, by_wording }
    }

    pub fn duplicate(&self, skill: &Skill, line: usize) -> Option<Fault> {
        if skill.kind == Kind::SupportingTool {
            return None;
        }
        let mut namesakes = (self.collection.named(&skill.name))
            .filter(|other| other.index != skill.index && other.kind != Kind::SupportingTool);
        let shelf = |skill: &Skill| {
            (!skill.folder().is_empty()).then(|| paths::folder(skill.folder()).to_owned())
        };
        let (other, level) = match namesakes.clone().find(|other| shelf(other) == shelf(skill)) {
            Some(beside) => (beside, Level::Error),
            None => (namesakes.next()?, Level::Note),
        };
        let message =
            format!("{} is also the name of {}", quoted(&skill.name), quoted(&other.path));
        let fix = "Rename one, unless they are copies for different agents.";
        Some(Fault::new((Rule::NameDuplicate, level), line, message, fix))
    }

    pub fn collision(&self, skill: &Skill, line: usize) -> Option<Fault> {
        if !competes(skill) {
            return None;
        }
        let twin = self.by_wording[&wording(skill)].iter().find(|other| other.name != skill.name);
        let (level, message) = match twin {
            Some(twin) => {
                (Level::Error, format!("{} has the same description", quoted(&twin.name)))
            }
            None => {
                let (closest, similarity) = self.closest(skill)?;
                let (name, share) = (quoted(&closest.name), similarity.as_f64() * 100.0);
                (Level::Warning, format!("the description is {share:.0}% like that of {name}"))
            }
        };
        let fix = "Say in each description what only that skill is for.";
        Some(Fault::new((Rule::DescriptionCollision, level), line, message, fix))
    }

    fn closest(&self, skill: &Skill) -> Option<(&Skill, Share)> {
        let alike = self.collection.likeness.alike(skill.index, TOO_ALIKE);
        alike
            .map(|(other, similarity)| (&self.collection.skills[other], similarity))
            .filter(|(other, _)| other.name != skill.name && competes(other))
            .filter(|(other, _)| {
                !self.names_itself(skill, other) && !self.names_itself(other, skill)
            })
            .max_by(|a, b| a.1.cmp(&b.1).then(b.0.index.cmp(&a.0.index)))
    }

    /// Descriptions from one template differ by the product that each skill is named after.
    fn names_itself(&self, skill: &Skill, other: &Skill) -> bool {
        let name = skill.name.to_lowercase().replace(['-', '_', ' '], "");
        let words = |skill: &Skill| self.collection.likeness.words(skill.index);
        words(skill).iter().any(|word| name.contains(word) && !words(other).contains(word))
    }
}
