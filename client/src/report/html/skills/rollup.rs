//! What the skills of a review have in common.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use docket_proto::skills::{Category, Recommendation, Urgency};

use super::SkillEntry;

/// A weakness of fewer skills is no pattern.
const FEWEST_SKILLS_IN_A_PATTERN: usize = 2;
const SOUND_SCORE: u8 = 8;

/// Each list has the most widespread first.
pub(super) struct Rollup<'a> {
    /// With the number of skills that score under 8, and of those that it applies to.
    pub weak_categories: Vec<(Category, usize, usize)>,
    pub failed_gates: Vec<SharedAdvice<'a>>,
    recommendations: Vec<SharedAdvice<'a>>,
}

/// A recommendation, and all the skills that got it.
pub(super) struct SharedAdvice<'a> {
    pub advice: &'a Recommendation,
    pub skills: Vec<&'a SkillEntry<'a>>,
}

impl<'a> Rollup<'a> {
    pub fn new(entries: &'a [SkillEntry<'a>]) -> Self {
        let weak = Category::ALL.into_iter().map(|category| {
            let ranges = || entries.iter().filter_map(|entry| entry.rating.range(category));
            (category, ranges().filter(|[_, high]| *high < SOUND_SCORE).count(), ranges().count())
        });
        let mut weak_categories: Vec<_> =
            weak.filter(|&(_, count, _)| count >= FEWEST_SKILLS_IN_A_PATTERN).collect();
        weak_categories.sort_by_key(|&(_, count, _)| Reverse(count));
        let mut failed_gates = group(entries, |_| None);
        failed_gates.retain(|shared| shared.skills.len() >= FEWEST_SKILLS_IN_A_PATTERN);
        Self {
            weak_categories,
            failed_gates,
            recommendations: group(entries, |it| Some(it.priority)),
        }
    }

    pub fn with_priority(&self, priority: Urgency) -> Vec<&SharedAdvice<'a>> {
        self.recommendations.iter().filter(|shared| shared.advice.priority == priority).collect()
    }

    /// The few pressing changes that would help most skills.
    pub fn foremost(&self) -> Vec<&SharedAdvice<'a>> {
        let pressing = [Urgency::Critical, Urgency::Important].map(|it| self.with_priority(it));
        pressing.into_iter().flatten().take(3).collect()
    }
}

impl SharedAdvice<'_> {
    pub fn question(&self) -> &str {
        let Recommendation { category, gate, .. } = self.advice;
        let score = self.skills.first().and_then(|it| it.rating.static_scores.get(category));
        score.and_then(|score| score.gates.get(gate)).map_or("", |gate| &gate.question)
    }
}

/// By gate, and by what `split` makes of each.
fn group<'a>(
    entries: &'a [SkillEntry<'a>],
    split: fn(&Recommendation) -> Option<Urgency>,
) -> Vec<SharedAdvice<'a>> {
    let mut groups = BTreeMap::new();
    for entry in entries {
        for advice in &entry.rating.recommendations {
            let key = (!advice.category.is_core(), advice.category, &advice.gate, split(advice));
            groups
                .entry(key)
                .or_insert(SharedAdvice { advice, skills: Vec::new() })
                .skills
                .push(entry);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|shared| Reverse(shared.skills.len()));
    groups
}
