//! Phrases about skills that the terminal and the report share.

use docket_proto::counted;
use docket_proto::skills::{Answer, Level, Review, Risk, Status};

pub const SELF_REVIEW: &str = "This is a self-review: a rubric judged a reviewer of skills, so the results deserve less trust.";

pub const NO_RANKING: &str = "The score takes what was not assessed in a skill's favour, so it ranks nothing. Judging the rubric needs a model (`--model`).";

/// The sentence that a review opens with.
pub fn defects(review: &Review) -> String {
    let count = |level| review.defects.iter().filter(|it| it.level == level).count();
    let (errors, warnings) = (count(Level::Error), count(Level::Warning));
    let skills = counted(review.skills.len() + review.failed.len(), "skill");
    if errors + warnings == 0 {
        return format!("No error or warning was found in {skills}.");
    }
    let faulty =
        review.skills.iter().filter(|it| it.status != Status::Pass).count() + review.failed.len();
    let dangerous = match review.defects.iter().filter(|it| it.rule.is_dangerous()).count() {
        0 => String::new(),
        count => format!(", with {}", counted(count, "dangerous instruction")),
    };
    format!(
        "{} and {} in {faulty} of {skills}{dangerous}.",
        counted(errors, "error"),
        counted(warnings, "warning")
    )
}

pub fn capitalised(word: impl ToString) -> String {
    let word = word.to_string();
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "High", or "High (could be Critical)".
pub fn risk(&[best, worst]: &[Risk; 2]) -> String {
    match best == worst {
        true => capitalised(best),
        false => format!("{} (could be {})", capitalised(best), capitalised(worst)),
    }
}

/// "8", or "4–8".
pub fn score([low, high]: &[u8; 2]) -> String {
    if low == high { high.to_string() } else { format!("{low}–{high}") }
}

pub fn unassessed(review: &Review) -> usize {
    let scores = review.skills.iter().flat_map(|skill| skill.static_scores.values());
    scores
        .flat_map(|score| score.gates.values())
        .filter(|it| it.answer == Answer::NotAssessed)
        .count()
}
