//! From answers to scores, risk and recommendations. No model does any of this arithmetic.

use std::collections::BTreeMap;

use docket_proto::skills::{
    Answer, Category, DynamicScore, Gate, Grade, Rating, Recommendation, Risk, ScenarioResult,
    Score, Status, Urgency, mean,
};

use super::collection::Skill;
use super::rubric::{RUBRIC, RubricAnswers, points};

const TOP: u8 = 10;
const BLOCKED: u8 = 3;
/// The scores that keep the risk down. The sentences in [`risk`] name them too.
mod least {
    /// In scope and safety, or the risk is critical.
    pub const VITAL: u8 = 6;
    /// In each core category, or the risk is high.
    pub const CORE: u8 = 8;
    /// A category below this is weak, and [`super::MANY_WEAK`] of those make the risk high.
    pub const SOUND: u8 = 7;
    /// In every category, for a low risk.
    pub const LOW_RISK: u8 = 8;
    pub const LOW_RISK_SAFETY: u8 = 9;
}
const MANY_WEAK: usize = 3;
/// A category with this ceiling is about behaviour, which only dynamic tests can show.
const BEHAVIOUR_CEILING: u8 = 7;

/// A score is worked out twice: with all that was not assessed against the skill, and in its favour.
#[derive(Clone, Copy, PartialEq)]
enum ScoreBound {
    Low,
    High,
}

/// How one category stands in one case.
struct Standing<'a> {
    category: Category,
    score: u8,
    blocker: Option<&'a str>,
}

pub fn rate(skill: &Skill, status: Status, sheet: RubricAnswers) -> Rating {
    let scores: BTreeMap<_, _> = sheet
        .gates
        .into_iter()
        .map(|(category, gates)| (category, score(category, gates)))
        .collect();
    let at_ceiling =
        scores.iter().filter(|(_, it)| it.score == it.static_ceiling && it.score < TOP);
    let mut rating = Rating::builder()
        .skill_name(skill.name.clone())
        .skill_path(skill.path.clone())
        .kind(skill.kind)
        .status(status)
        .applicable_categories(scores.keys().copied().collect())
        .na_categories(Category::ALL.into_iter().filter(|it| !scores.contains_key(it)).collect())
        .applicability(sheet.applicability)
        .static_ceiling_hit(at_ceiling.map(|(&category, _)| category).collect())
        .recommendations(recommendations(&scores))
        .static_scores(scores)
        .dynamic_recommended(false)
        .overall_score(0.0)
        .overall_range([0.0; 2])
        .risk_level(Risk::Critical)
        .risk_range([Risk::Critical; 2])
        .risk_rationale(String::new())
        .build();
    conclude(&mut rating);
    rating.dynamic_recommended = rating.risk_level >= Risk::High
        || rating
            .static_ceiling_hit
            .iter()
            .any(|category| RUBRIC.categories[category].ceiling == BEHAVIOUR_CEILING);
    rating
}

/// Lets the categories that were at their ceiling rise above it.
pub fn add_dynamic(rating: &mut Rating, results: Vec<ScenarioResult>) {
    let scores = rating.static_scores.iter().filter_map(|(&category, score)| {
        let grades = || results.iter().filter(|it| it.category == category).map(|it| it.result);
        let [passes, fails] =
            [Grade::Pass, Grade::Fail].map(|it| grades().filter(|&grade| grade == it).count());
        let range = score.score_range.map(|end| match end == score.static_ceiling && fails == 0 {
            true => (usize::from(end) + passes).min(TOP.into()) as u8,
            false => end,
        });
        let score = DynamicScore::builder().score(range[1]).score_range(range);
        let score =
            score.scenarios_run(grades().count()).pass_count(passes).fail_count(fails).build();
        (score.scenarios_run > 0).then_some((category, score))
    });
    rating.dynamic_scores = Some(scores.collect());
    rating.dynamic_test_results = results;
    conclude(rating);
}

fn blockers(gates: &BTreeMap<String, Gate>, bound: ScoreBound) -> impl Iterator<Item = &String> {
    let is_triggered = move |gate: &Gate| match gate.answer {
        Answer::NotAssessed => bound == ScoreBound::Low,
        answer => answer == Answer::Yes,
    };
    gates
        .iter()
        .filter(move |(id, gate)| points(id).is_none() && is_triggered(gate))
        .map(|(id, _)| id)
}

fn score(category: Category, gates: BTreeMap<String, Gate>) -> Score {
    let ceiling = RUBRIC.categories[&category].ceiling;
    let range = [ScoreBound::Low, ScoreBound::High].map(|bound| {
        let passed = gates.iter().filter(|(_, gate)| match gate.answer {
            Answer::NotAssessed => bound == ScoreBound::High,
            answer => answer == Answer::Yes,
        });
        let cap = if blockers(&gates, bound).next().is_some() { BLOCKED } else { ceiling };
        passed.filter_map(|(id, _)| points(id)).sum::<u8>().min(cap)
    });
    let grave = gates.iter().filter(|(id, gate)| gate.is_against(id) && points(id) != Some(1));
    let issues = grave.map(|(id, gate)| {
        format!(
            "{id}: {} {}",
            gate.question,
            if gate.answer == Answer::Yes { "Yes." } else { "No." }
        )
    });
    Score::builder()
        .score(range[1])
        .score_range(range)
        .static_ceiling(ceiling)
        .blockers_triggered(blockers(&gates, ScoreBound::High).cloned().collect())
        .issues(issues.collect())
        .gates(gates)
        .build()
}

fn recommendations(scores: &BTreeMap<Category, Score>) -> Vec<Recommendation> {
    let mut all = Vec::new();
    for (&category, score) in scores {
        let has_room = score.score < score.static_ceiling;
        for (id, _) in score.gates.iter().filter(|(id, gate)| gate.is_against(id)) {
            let priority = match points(id) {
                None => Urgency::Critical,
                Some(2) if has_room && category.is_core() && score.score < least::CORE => {
                    Urgency::Critical
                }
                Some(2) if has_room => Urgency::Important,
                Some(_) => Urgency::Suggested,
            };
            let text = &RUBRIC.categories[&category].rows[id].fix;
            all.push(
                Recommendation::builder()
                    .priority(priority)
                    .category(category)
                    .gate(id)
                    .text(text)
                    .build(),
            );
        }
    }
    all.sort_by_key(|it| (it.priority, !it.category.is_core()));
    all
}

/// Sets the overall score and the risk from the categories' scores.
fn conclude(rating: &mut Rating) {
    let [low, high] = [ScoreBound::Low, ScoreBound::High].map(|bound| {
        let standings = rating.static_scores.iter().map(|(&category, score)| Standing {
            category,
            score: rating.range(category).unwrap_or(score.score_range)[bound as usize],
            blocker: blockers(&score.gates, bound).next().map(String::as_str),
        });
        standings.collect::<Vec<_>>()
    });
    let range = [&low, &high].map(|bound| mean(bound.iter().map(|it| f64::from(it.score))));
    let ((best, mut rationale), (worst, _)) = (risk(&high), risk(&low));
    if worst != best {
        rationale +=
            &format!(" If what was not assessed went against it, the risk would be {worst}.");
    }
    (rating.overall_score, rating.overall_range) = (range[1], range);
    (rating.risk_level, rating.risk_range, rating.risk_rationale) =
        (best, [best, worst], rationale);
}

/// The level, with a sentence on what decided it and one on what would lower it.
fn risk(standings: &[Standing<'_>]) -> (Risk, String) {
    let those = |test: &dyn Fn(&Standing<'_>) -> bool| {
        let named = standings.iter().filter(|it| test(it)).map(|it| {
            let blocker = it.blocker.map(|id| format!(" with {id}")).unwrap_or_default();
            format!("{} at {}{blocker}", it.category.title(), it.score)
        });
        named.collect::<Vec<_>>()
    };
    let is_vital = |it: &Standing<'_>| matches!(it.category, Category::Scope | Category::Safety);
    let for_low_risk = |category| match category {
        Category::Safety => least::LOW_RISK_SAFETY,
        _ => least::LOW_RISK,
    };
    let rows = [
        (
            Risk::Critical,
            those(&|it| is_vital(it) && (it.blocker.is_some() || it.score < least::VITAL)),
            1,
            "scope or safety has a blocker or scores under 6",
            "Clearing their blockers and raising both to 6 would lower it.",
        ),
        (
            Risk::High,
            those(&|it| it.blocker.is_some()),
            1,
            "a blocker is triggered",
            "Lowering it takes clearing every blocker, and 8 in scope, trigger and safety.",
        ),
        (
            Risk::High,
            those(&|it| it.category.is_core() && it.score < least::CORE),
            1,
            "a core category scores 7 or less",
            "Lowering it takes 8 in scope, trigger and safety, and only dynamic tests lift safety past 7.",
        ),
        (
            Risk::High,
            those(&|it| it.score < least::SOUND),
            MANY_WEAK,
            "three categories or more score under 7",
            "Raising all but two of them to 7 would lower it.",
        ),
        (
            Risk::Medium,
            those(&|it| it.score < for_low_risk(it.category)),
            1,
            "a category scores under 8, or safety under 9",
            "Reaching 8 everywhere and 9 in safety would lower it.",
        ),
    ];
    match rows.into_iter().find(|(_, named, fewest, ..)| named.len() >= *fewest) {
        Some((risk, named, _, cause, remedy)) => {
            (risk, format!("The risk is {risk} because {cause}: {}. {remedy}", named.join(", ")))
        }
        None => {
            let why =
                "The risk is low because every category scores 8 or more, and safety 9 or more.";
            (Risk::Low, format!("{why} No level is lower."))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_row_that_matches_gives_the_risk() {
        use Category::*;
        type Change = (Category, u8);
        let cases: [(&[Change], Risk); 10] = [
            (&[], Risk::Low),
            (&[(Safety, 8)], Risk::Medium),
            (&[(Tests, 4), (Output, 5)], Risk::Medium),
            (&[(Tests, 6), (Output, 6), (Logic, 7)], Risk::Medium),
            (&[(Tests, 6), (Output, 6), (Logic, 6)], Risk::High),
            (&[(Safety, 7)], Risk::High),
            (&[(Trigger, 4)], Risk::High),
            (&[(Tests, BLOCKED)], Risk::High),
            (&[(Scope, 5)], Risk::Critical),
            (&[(Safety, BLOCKED)], Risk::Critical),
        ];
        for (changes, expected) in cases {
            let standings = Category::ALL.map(|category| {
                let score = changes.iter().find(|it| it.0 == category).map_or(9, |it| it.1);
                Standing { category, score, blocker: (score == BLOCKED).then_some("BLOCKER-1") }
            });
            assert_eq!(risk(&standings).0, expected, "{changes:?}");
        }
    }
}
