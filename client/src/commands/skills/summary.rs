//! What the terminal shows at the end of a review.

use std::path::Path;

use docket_proto::skills::{Level, Review, Urgency, reveal};

use super::defects;
use crate::report::skills_wording as wording;
use crate::terminal::{ALARM, BOLD, CAUTION, DIM, PLAIN, Screen};

const TOP_RECOMMENDATIONS: usize = 3;

/// Scripts read these lines, so even one error is "1 errors".
pub fn figures(review: &Review, report: &Path, is_verbose: bool) -> Screen {
    let mut screen = Screen::default();
    defects::list(&mut screen, &review.defects, is_verbose);
    let [errors, warnings] =
        [Level::Error, Level::Warning].map(|it| defects::count(&review.defects, it));
    screen
        .line(if errors > 0 { ALARM } else { BOLD }, wording::defects(review))
        .line(BOLD, "Skill review complete.")
        .line(PLAIN, format!("Report saved to: {}", report.display()))
        .line(BOLD, "Summary:")
        .line(PLAIN, format!("- Skills reviewed: {}", review.skills.len()))
        .line(PLAIN, format!("- Overall risk level: {}", wording::risk(&review.overall_risk_range)))
        .line(PLAIN, format!("- Average score: {:.2}/10", review.overall_score))
        .line(PLAIN, format!("- Critical issues: {}", review.critical_rec_count))
        .line(PLAIN, format!("- Important issues: {}", review.important_rec_count))
        .line(PLAIN, format!("- Defects: {errors} errors, {warnings} warnings"))
        .line(PLAIN, format!("- Gates not assessed: {}", wording::unassessed(review)));
    if !review.is_judged() {
        screen.line(DIM, wording::NO_RANKING);
    }
    screen
}

pub fn top_recommendations(review: &Review) -> Screen {
    let mut screen = Screen::default();
    for skill in &review.skills {
        screen.end_line().add(BOLD, reveal(&skill.skill_name));
        screen.line(DIM, format!(" ({})", reveal(&skill.skill_path)));
        for (it, number) in skill.recommendations.iter().take(TOP_RECOMMENDATIONS).zip(1..) {
            let style = match it.priority {
                Urgency::Critical => ALARM,
                Urgency::Important => CAUTION,
                _ => PLAIN,
            };
            screen
                .add(PLAIN, format!("  {number}. "))
                .add(style, wording::capitalised(it.priority));
            screen.add(PLAIN, format!(": {}", it.text));
            screen.line(DIM, format!(" ({} {})", it.category.title(), it.gate));
        }
        if skill.recommendations.is_empty() {
            screen.line(DIM, "  No recommendations.");
        }
    }
    screen
}
