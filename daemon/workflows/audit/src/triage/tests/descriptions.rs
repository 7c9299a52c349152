//! Titles, impact sentences and inferred ratings.

use docket_proto::{Dimension, Priority};

use super::*;

#[test]
fn a_title_is_the_concern_as_it_could_be_filed() {
    for (concern, title) in [
        ("nit: maybe rename `tmp` to `pending_rows`?", "Rename `tmp` to `pending_rows`"),
        ("Thanks! I think we should cache the token here.", "Cache the token in parser.rs"),
        (
            "Hmm, could you please validate the port, since it comes from the user?",
            "Validate the port in parser.rs",
        ),
        (
            "It would be nice to log the skipped rows (at debug level).",
            "Log the skipped rows in parser.rs",
        ),
        ("Consider dropping the second lookup.", "Drop the second lookup in parser.rs"),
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
        ("Is there a way to reuse the first buffer?", "Reuse the first buffer in parser.rs"),
        ("```suggestion\nlet n = 0;\n```", "Apply the suggested change to parser.rs"),
        ("🤔", "Follow up on the review of parser.rs"),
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
        "Move the retry policy and its three constants into the transport module"
    );
}

#[test]
fn the_reply_gives_the_title_only_when_the_concern_cannot() {
    let reply = ("author", "Yes. I'll add an index on the user column in a follow-up.");
    let title = |concern| judged(&[("reviewer", concern), reply]).unwrap().title;
    assert_eq!(title("Really?"), "Add an index on the user column in parser.rs");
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
fn a_bug_outranks_a_missing_test_and_that_a_rename() {
    let concerns =
        ["The total is wrong for refunds.", "This needs a test.", "The name is wrong; rename it."];
    let priorities =
        concerns.map(deferred).map(|c| Priority::of(c.severity.value, c.dimension.value));
    assert_eq!(priorities, [Priority::High, Priority::Medium, Priority::Low]);
}

#[test]
fn the_impact_says_what_waiting_costs() {
    assert_eq!(
        deferred("The handle leaks.").impact,
        "Until this is done, parser.rs may leak memory or other resources."
    );
    assert_eq!(
        deferred("Sort the keys. Unsorted keys can lead to noisy diffs in the lock file.").impact,
        "The review warns that leaving it can lead to noisy diffs in the lock file."
    );
}

#[test]
fn a_long_thread_is_titled_by_what_it_ends_up_putting_off() {
    let turns = [
        ("reviewer", "This panics on an empty list."),
        ("author", "The caller never passes one."),
        ("reviewer", "True. We could share the retry loop with the uploader. Fine as a follow-up."),
    ];
    let candidate = judged(&turns).unwrap();
    assert_eq!(candidate.title, "Share the retry loop with the uploader in parser.rs");
    assert_ne!(candidate.dimension.value, Dimension::Bugs);
}

#[test]
fn a_reply_that_quotes_one_point_puts_off_that_point() {
    let concern = "Sort the header fields.\n\nWe should also log the rejected row count.";
    let reply = "Sorted.\n\n> We should also log the rejected row count.\n\nNext PR.";
    let candidate = judged(&[("reviewer", concern), ("author", reply)]).unwrap();
    assert_eq!(candidate.title, "Log the rejected row count in parser.rs");
}

#[test]
fn a_title_is_generic_rather_than_garbled() {
    for (concern, title) in [
        (
            "I wonder what `row_cache` is for?",
            "Follow up on the review of `row_cache` in parser.rs",
        ),
        ("With the second copy, hmm.", "Follow up on the review of parser.rs"),
        ("This should read something like:", "Follow up on the review of parser.rs"),
        ("Thanks, I like this a lot. What do you think?", "Follow up on the review of parser.rs"),
        ("I ran it twice on the old laptop.", "Follow up on the review of parser.rs"),
        ("In commit 3f2a9c1: drop the spare buffer, e.g.", "Drop the spare buffer in parser.rs"),
        (
            "In commit \"add a lexer\"\n\nDrop the spare buffer.",
            "Drop the spare buffer in parser.rs",
        ),
    ] {
        assert_eq!(deferred(concern).title, title);
    }
}

#[test]
fn a_clear_question_or_remark_is_the_title_when_nothing_is_ordered() {
    for (concern, title) in [
        ("Why is the limit 40?", "Why is the limit 40? (parser.rs)"),
        ("What is the second lock for?", "What is the second lock for? (parser.rs)"),
        ("Why is the lock, actually, taken twice?", "Why is the lock taken twice? (parser.rs)"),
        (
            "Hm. What happens if the peer never answers?",
            "What happens if the peer never answers? (parser.rs)",
        ),
        ("I think the shim is obsolete on Linux?", "The shim is obsolete on Linux? (parser.rs)"),
        (
            "I don't think we should add more flags.",
            "Follow up on \"I don't think we should add more flags\" (parser.rs)",
        ),
    ] {
        assert_eq!(deferred(concern).title, title);
    }
}

#[test]
fn a_thin_question_gets_the_name_on_the_commented_line() {
    let mut thread = thread(1, &[("reviewer", "Is this still needed?"), ("author", "Next PR.")]);
    thread.anchor.diff_hunk = "@@ -1 +1 @@\n+let b = read_header(a);".into();
    let title = triage(&pull(vec![thread])).remove(0).title;
    assert_eq!(title, "Is this still needed? (`read_header` in parser.rs)");
}

#[test]
fn a_generic_title_names_what_is_on_the_commented_line() {
    let mut thread = thread(1, &[("reviewer", "Really?"), ("author", "Next PR.")]);
    thread.anchor.diff_hunk = "@@ -1 +1,2 @@\n let a = 1;\n+let b = read_header(a);".into();
    let title = triage(&pull(vec![thread])).remove(0).title;
    assert_eq!(title, "Follow up on the review of `read_header` in parser.rs");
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
