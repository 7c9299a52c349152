//! Which findings to put first where there is room for only a few.

use docket_proto::{Finding, Priority};

/// How many the terminal and the page's first screen show.
pub const SHOWN: usize = 5;

/// The owed findings that most deserve a look: a sure small one comes before a doubtful grave one.
pub fn of(findings: &[Finding]) -> Vec<&Finding> {
    let worth = |finding: &Finding| match finding.priority {
        Priority::High => 2.0 * finding.certainty(),
        Priority::Medium => 1.3 * finding.certainty(),
        _ => finding.certainty(),
    };
    let mut owed: Vec<_> = findings.iter().filter(|finding| finding.is_owed()).collect();
    owed.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
    owed.truncate(SHOWN);
    // Those few read best in the order of every other list.
    owed.sort_by_key(|finding| finding.rank());
    owed
}
