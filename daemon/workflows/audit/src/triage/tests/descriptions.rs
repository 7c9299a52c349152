//! Titles, impact sentences and inferred ratings.

use docket_proto::{Dimension, Priority};

use super::*;

#[test]
fn a_title_is_the_concern_as_it_could_be_filed() {
    for (concern, title) in [
        (
            "nit: maybe rename `tmp` to `pending_rows`?",
            "Rename `tmp` to `pending_rows` (parser.rs)",
        ),
        ("Thanks! I think we should cache the token here.", "Cache the token (parser.rs)"),
        (
            "Hmm, could you please validate the port, since it comes from the user?",
            "Validate the port (parser.rs)",
        ),
        (
            "It would be nice to log the skipped rows (at debug level).",
            "Log the skipped rows (parser.rs)",
        ),
        ("Consider dropping the second lookup.", "Drop the second lookup (parser.rs)"),
        (
            "Not for this PR, but the index should be cached.",
            "The index should be cached (parser.rs)",
        ),
        (
            "Looks fine, but the last row is silently dropped.",
            "The last row is silently dropped (parser.rs)",
        ),
        (
            "[warning] tests: No test covers an empty file.",
            "No test covers an empty file (parser.rs)",
        ),
        ("Is there a way to reuse the first buffer?", "Reuse the first buffer (parser.rs)"),
        ("```suggestion\nlet n = 0;\n```", "Apply the suggestion `let n = 0;` (parser.rs)"),
    ] {
        assert_eq!(deferred(concern).title, title);
    }
}

#[test]
fn a_long_title_is_cut_where_the_sentence_allows() {
    let concern = "We should move the retry policy and its three constants into the transport \
                   module, where the other callers that talk to the gateway can reach them.";
    assert_eq!(
        deferred(concern).title,
        "Move the retry policy and its three constants into the transport module (parser.rs)"
    );
}

#[test]
fn the_reply_gives_the_title_only_when_the_concern_cannot() {
    let reply = ("author", "Yes. I'll add an index on the user column in a follow-up.");
    let title = |concern| judged(&[("reviewer", concern), reply]).unwrap().title;
    assert_eq!(title("Really?"), "Add an index on the user column (parser.rs)");
    assert_eq!(title("The query scans every order."), "The query scans every order (parser.rs)");
}

#[test]
fn a_dimension_is_inferred_from_what_the_concern_is_about() {
    for (concern, dimension) in [
        ("This panics on an empty list.", Dimension::Bugs),
        ("Two writers can race here.", Dimension::Bugs),
        ("This skips the last page when the count is even.", Dimension::Bugs),
        ("The model should not import the view.", Dimension::Arch),
        ("The port is never validated.", Dimension::Defense),
        ("Please add a test for the overflow.", Dimension::Tests),
        ("Please add a regression test.", Dimension::Tests),
        ("Not a bug, but I'd rename it.", Dimension::Cohesion),
        ("This helper is unused.", Dimension::Slop),
    ] {
        let rating = deferred(concern).dimension;
        assert_eq!((rating.value, rating.inferred), (dimension, true), "{concern}");
    }
}

#[test]
fn a_bug_outranks_a_missing_check_and_that_a_test() {
    let concerns =
        ["The total is wrong for refunds.", "The port is never validated.", "This needs a test."];
    let priorities =
        concerns.map(deferred).map(|c| Priority::of(c.severity.value, c.dimension.value));
    assert_eq!(priorities, [Priority::High, Priority::Medium, Priority::Low]);
}

#[test]
fn the_impact_is_the_reviewers_own_reason() {
    assert_eq!(deferred("The handle leaks.").why, "The handle leaks.");
    let reason = "Unsorted keys can lead to noisy diffs in the lock file.";
    assert_eq!(deferred(&format!("Sort the keys. {reason}")).why, reason);
}

#[test]
fn a_long_thread_is_titled_by_what_it_ends_up_putting_off() {
    let turns = [
        ("reviewer", "This panics on an empty list."),
        ("author", "The caller never passes one."),
        ("reviewer", "True. We could share the retry loop with the uploader. Fine as a follow-up."),
    ];
    let candidate = judged(&turns).unwrap();
    assert_eq!(candidate.title, "Share the retry loop with the uploader (parser.rs)");
    assert_ne!(candidate.dimension.value, Dimension::Bugs);
}

#[test]
fn a_reply_that_quotes_one_point_puts_off_that_point() {
    let concern = "Sort the header fields.\n\nWe should also log the rejected row count.";
    let reply = "Sorted.\n\n> We should also log the rejected row count.\n\nNext PR.";
    let candidate = judged(&[("reviewer", concern), ("author", reply)]).unwrap();
    assert_eq!(candidate.title, "Log the rejected row count (parser.rs)");
}

#[test]
fn a_title_is_never_taken_from_text_that_is_only_quoted() {
    let reply = "The manual says:\n\n> We should always pin the toolchain version.\n\nNext PR.";
    let candidate = judged(&[("reviewer", "Really?"), ("author", reply)]).unwrap();
    assert!(!candidate.title.contains("toolchain"), "{}", candidate.title);
}

#[test]
fn a_request_that_leans_on_a_remark_comes_with_it() {
    assert_eq!(
        deferred("Default arguments are ignored by the loader. Please set them in `init`.").title,
        "Default arguments are ignored by the loader. Set them in `init` (parser.rs)"
    );
}

#[test]
fn what_orders_nothing_is_quoted_whole() {
    for concern in [
        "I wonder what `row_cache` is for?",
        "What happens if the peer never answers?",
        "I don't think we should add more flags.",
    ] {
        assert_eq!(deferred(concern).title, format!("\"{concern}\" (parser.rs)"));
    }
}

#[test]
fn thin_words_get_the_commented_line_and_a_suggestion_says_what_it_changes() {
    let title = |concern| {
        let mut thread = thread(1, &[("reviewer", concern), ("author", "Next PR.")]);
        thread.anchor.diff_hunk = "@@ -1 +1,2 @@\n let a = 1;\n+let b = read_header(a);".into();
        triage(&pull(vec![thread])).remove(0).title
    };
    assert_eq!(
        title("Really?"),
        r#""Really?" "Next PR." (on `let b = read_header(a);` in parser.rs)"#
    );
    assert_eq!(
        title("```suggestion\nlet b = peek(a);\n```"),
        "Change `let b = read_header(a);` to `let b = peek(a);` (parser.rs)"
    );
}

#[test]
fn only_plain_words_about_behaviour_make_a_finding_urgent() {
    let concerns = [
        "This helper is in the wrong module.",
        "The comment is wrong.",
        "CI will fail until the image is rebuilt.",
        "I may be wrong, but a set reads better.",
        "It is never read. It is ignored twice. That is an edge case.",
        "We could decouple the two options.",
        "Keep going after one failure (right now we just crash).",
    ];
    assert_all(&concerns, |concern| {
        let candidate = deferred(concern);
        Priority::of(candidate.severity.value, candidate.dimension.value) != Priority::High
    });
}

#[test]
fn a_deferred_bug_is_sure_and_urgent_and_a_nit_is_not_urgent() {
    let concern = "The queue has no bound, so a slow server makes it run out of memory.";
    let reply = ("author", "Agreed, I'll cap it in a follow-up.");
    let bug = judged(&[("reviewer", concern), reply]).unwrap();
    assert_eq!((bug.confidence, bug.dimension.value), (Confidence::High, Dimension::Bugs));
    let nit = deferred("nit: sort the imports.");
    assert_eq!(Priority::of(nit.severity.value, nit.dimension.value), Priority::Low);
}
