//! From answers to scores, risk and recommendations. No model does any of this arithmetic.

use std::collections::{BTreeMap, BTreeSet};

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
    /// In safety, or the risk is critical.
    pub const SAFE: u8 = 4;
    /// In each core category, or the risk is high.
    pub const CORE: u8 = 6;
    /// A category below this is weak, and [`super::MANY_WEAK`] of those make the risk high.
    pub const SOUND: u8 = 5;
    /// In every category, for a low risk.
    pub const LOW_RISK: u8 = 8;
    pub const LOW_RISK_SAFETY: u8 = 9;
}
const MANY_WEAK: usize = 3;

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
        .recommendations(recommendations(&scores, &sheet.unmentioned))
        .static_scores(scores)
        .dynamic_recommended(false)
        .overall_score(0.0)
        .overall_range([0.0; 2])
        .risk_level(Risk::Critical)
        .risk_range([Risk::Critical; 2])
        .risk_rationale(String::new())
        .build();
    conclude(&mut rating);
    rating.dynamic_recommended = rating.risk_level > Risk::Low;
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
        let score = DynamicScore::builder()
            .score(if score.score < score.static_ceiling { score.score } else { range[1] })
            .score_range(range);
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
    // A file named `results.md` is quickly written.
    let is_unread = category.is_about_proof() && blockers(&gates, ScoreBound::Low).next().is_some();
    Score::builder()
        .score(range[1].min(if is_unread { BLOCKED } else { TOP }))
        .score_range(range)
        .static_ceiling(ceiling)
        .blockers_triggered(blockers(&gates, ScoreBound::High).cloned().collect())
        .issues(issues.collect())
        .gates(gates)
        .build()
}

fn recommendations(
    scores: &BTreeMap<Category, Score>,
    unmentioned: &BTreeSet<(Category, String)>,
) -> Vec<Recommendation> {
    let mut all = Vec::new();
    for (&category, score) in scores {
        let has_room = score.score < score.static_ceiling;
        for (id, gate) in &score.gates {
            let priority = match (gate.answer, points(id)) {
                (Answer::NotAssessed, _) if unmentioned.contains(&(category, id.clone())) => {
                    Urgency::Suggested
                }
                _ if !gate.is_against(id) => continue,
                // Nearly every skill lacks these, so the advice says nothing of this one.
                _ if category.is_about_proof() => Urgency::Suggested,
                (_, None) => Urgency::Critical,
                (_, Some(2)) if has_room => Urgency::Important,
                _ => Urgency::Suggested,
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
    let ((best, mut rationale), (worst, _)) =
        (risk(&high, rating.status), risk(&low, rating.status));
    if worst != best {
        rationale +=
            &format!(" If what was not assessed went against it, the risk would be {worst}.");
    }
    let stated = rating.static_scores.iter().map(|(category, own)| {
        let dynamic = rating.dynamic_scores.as_ref().and_then(|all| all.get(category));
        f64::from(dynamic.map_or(own.score, |it| it.score))
    });
    (rating.overall_score, rating.overall_range) = (mean(stated), range);
    (rating.risk_level, rating.risk_range, rating.risk_rationale) =
        (best, [best, worst], rationale);
}

/// The level, with a sentence on what decided it and one on what would lower it.
fn risk(standings: &[Standing<'_>], status: Status) -> (Risk, String) {
    let those = |test: &dyn Fn(&Standing<'_>) -> bool| {
        let named = standings.iter().filter(|it| test(it)).map(|it| {
            let blocker = it.blocker.map(|id| format!(" with {id}")).unwrap_or_default();
            format!("{} at {}{blocker}", it.category.title(), it.score)
        });
        named.collect::<Vec<_>>()
    };
    let is_grave = |it: &Standing<'_>| match it.category {
        Category::Safety => it.blocker.is_some() || it.score < least::SAFE,
        category => category == Category::Scope && it.blocker == Some("BLOCKER-1"),
    };
    let for_low_risk = |category| match category {
        Category::Safety => least::LOW_RISK_SAFETY,
        _ => least::LOW_RISK,
    };
    let rows = [
        (
            Risk::Critical,
            those(&is_grave),
            1,
            "it is unsafe, or states no purpose",
            "Clearing the blockers and raising safety to 4 would lower it.",
        ),
        (
            Risk::High,
            Vec::from_iter((status == Status::Fail).then(|| "see its defects".into())),
            1,
            "it has an error",
            "Mending every error would lower it.",
        ),
        (
            Risk::High,
            those(&|it| it.blocker.is_some() && !it.category.is_about_proof()),
            1,
            "a blocker is triggered",
            "Clearing it would lower it.",
        ),
        (
            Risk::High,
            those(&|it| it.category.is_core() && it.score < least::CORE),
            1,
            "a core category scores under 6",
            "Lowering it takes 6 in scope, trigger and safety.",
        ),
        (
            Risk::High,
            those(&|it| it.score < least::SOUND && !it.category.is_about_proof()),
            MANY_WEAK,
            "three categories or more score under 5",
            "Raising all but two of them to 5 would lower it.",
        ),
        (
            Risk::Medium,
            those(&|it| it.score < for_low_risk(it.category)),
            1,
            "nothing grave was found, but not all is shown to be sound",
            "A low risk takes 8 everywhere and 9 in safety, which only dynamic tests can give.",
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
        let cases: [(&[Change], Risk); 9] = [
            (&[], Risk::Low),
            (&[(Safety, 7)], Risk::Medium),
            (&[(Tests, BLOCKED), (Reliability, BLOCKED), (Output, 4)], Risk::Medium),
            (&[(Prompt, 4), (Output, 4), (Logic, 5)], Risk::Medium),
            (&[(Prompt, 4), (Output, 4), (Logic, 4)], Risk::High),
            (&[(Trigger, 5)], Risk::High),
            (&[(Output, BLOCKED)], Risk::High),
            (&[(Scope, BLOCKED)], Risk::Critical),
            (&[(Safety, BLOCKED)], Risk::Critical),
        ];
        for (changes, expected) in cases {
            let standings = Category::ALL.map(|category| {
                let score = changes.iter().find(|it| it.0 == category).map_or(9, |it| it.1);
                Standing { category, score, blocker: (score == BLOCKED).then_some("BLOCKER-1") }
            });
            assert_eq!(risk(&standings, Status::Warn).0, expected, "{changes:?}");
            assert_eq!(risk(&standings, Status::Fail).0, expected.max(Risk::High));
        }
    }
}
