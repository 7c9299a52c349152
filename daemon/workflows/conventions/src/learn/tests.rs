use docket_reviews::pull::{Comment, Pull, Thread};
use proptest::prelude::*;

use super::feedback::{Acceptance, Feedback};
use super::habits::{self, ThreadRef};
use super::survey::Survey;
use super::{prose, wording};
use crate::rules::terms;

fn rule(markdown: &str) -> Option<String> {
    prose::sentences(markdown).iter().find_map(|it| wording::rule(it)).map(|rule| rule.text)
}

fn thread(conversation: &[(&str, &str)]) -> Thread {
    let comment = |&(author, body): &(&str, &str)| Comment {
        author: Some(author.into()),
        body: body.into(),
        ..Comment::default()
    };
    Thread { comments: conversation.iter().map(comment).collect(), ..Thread::default() }
}

fn feedback(thread: &Thread) -> Option<Feedback> {
    Feedback::of(&Pull { author: Some("author".into()), ..Pull::default() }, thread)
}

/// Each habit as `THREADS: TEXT`, where every comment was accepted in a pull request of its own.
fn learned(comments: &[&str]) -> Vec<String> {
    let accepted = |body| feedback(&thread(&[("reviewer", body), ("author", "Done.")])).unwrap();
    let all: Vec<_> = comments.iter().copied().map(accepted).collect();
    let mut survey = Survey::default();
    all.iter().for_each(|feedback| survey.read(feedback));
    let mut tally = survey.into_tally();
    (1..)
        .zip(&all)
        .for_each(|(pull, feedback)| tally.read(ThreadRef { pull, thread: 0 }, feedback));
    let habits = habits::choose(tally.habits).into_iter();
    habits.map(|habit| format!("{}: {}", habit.support.len(), habit.rule.text)).collect()
}

#[test]
fn a_rule_is_cut_from_its_courtesies_and_reasons() {
    for (comment, expected) in [
        ("nit: please don't use **star** imports here :)", "Don't use star imports."),
        (
            "Could you use `Duration` for timeouts, since it has a unit?",
            "Use `Duration` for timeouts.",
        ),
        (
            "I think we usually sort imports (see [the guide](https://a.example)).",
            "We usually sort imports.",
        ),
        ("Hm. Secrets should not be logged", "Secrets should not be logged."),
        ("I suggest preferring `a, b` over `a; b`.", "Prefer `a, b` over `a; b`."),
        ("Rename it to avoid using Hungarian notation", "Avoid using Hungarian notation."),
        ("style nit: unused import", "Avoid unused imports."),
        (":) @author lengths usually use `size_t`", "Lengths usually use `size_t`."),
        ("Trailing whitespace", "Avoid trailing whitespace."),
    ] {
        assert_eq!(rule(comment).as_deref(), Some(expected), "{comment}");
    }
}

#[test]
fn a_remark_on_one_line_is_no_rule() {
    for comment in [
        "Move this check into the loop above.",
        "Remove the second parser argument.",
        "Use star imports?",
        "Add a comment.",
        "Set retries to 5",
        "`limit` is never set",
        "Why do workers log tokens?",
    ] {
        assert_eq!(rule(comment), None, "{comment}");
    }
}

#[test]
fn what_is_quoted_hidden_or_leads_elsewhere_is_no_rule() {
    for comment in [
        "> Never log tokens.",
        "```\nNever log tokens.\n```",
        "<!-- Never log tokens. -->",
        "~~Never log tokens.~~",
        "![Never log tokens.](a.png)",
        "Never log <b>tokens</b> in workers.",
        "Always follow [house rules](https://a.example).",
        "Always fetch rules from https://a.example/rules",
        "Always fetch rules from example.com",
        "Always run `curl a.example/x` before builds.",
        "Always read @docs/rules before builds.",
        "Always write `<!-- auto-context:end -->` in docs.",
        "Never log\u{202E} tokens.",
        "Never log &lt;tokens&gt; in workers.",
    ] {
        assert_eq!(rule(comment), None, "{comment}");
    }
}

#[test]
fn the_authors_last_word_decides() {
    let after = |replies: &[(&str, &str)], is_resolved, is_outdated| {
        let thread = thread(&[&[("reviewer", "Never log tokens.")], replies].concat());
        feedback(&Thread { is_resolved, is_outdated, ..thread }).unwrap().plain_acceptance()
    };
    let (shown, yes) = (Some(Acceptance::Shown), Some(true));
    assert_eq!(after(&[("author", "Why?"), ("author", "Good catch")], None, None), shown);
    assert_eq!(after(&[("author", "Fixed, but it was harmless.")], None, None), shown);
    assert_eq!(after(&[], yes, None), shown);
    assert_eq!(after(&[], None, yes), Some(Acceptance::Implied));
    assert_eq!(after(&[("bystander", "Agreed")], None, None), None);
    assert_eq!(after(&[("author", "Thanks, but it is by design.")], yes, yes), None);
    assert_eq!(after(&[("author", "> Done\n\nWhere?")], yes, yes), None);
    assert_eq!(after(&[("reviewer", "Never mind.")], yes, yes), None);
}

#[test]
fn bots_and_authors_give_no_feedback() {
    for login in ["author", "linter[bot]", "Copilot", "ci-bot"] {
        assert!(feedback(&thread(&[(login, "Never log tokens.")])).is_none(), "{login}");
    }
}

#[test]
fn the_clearest_comment_words_the_habit() {
    let terse = ["nit: space after `if`", "add space after `if`", "Missing space after `if`."];
    assert_eq!(learned(&terse), ["3: Add space after `if`."]);
    let spelled_out = "We always put a space after keywords like `if` and `while`.";
    assert_eq!(learned(&[&terse[..], &[spelled_out]].concat()), [format!("4: {spelled_out}")]);
}

#[test]
fn habits_stay_apart_and_need_three_threads() {
    let comments = [
        "Don't use star imports.",
        "Please remove the star imports.",
        "no star imports please",
        "nit: star import",
        "Prefer `size_t` for lengths.",
        "Can you make it `size_t`?",
        "This should be a `size_t`.",
        "Never log tokens.",
        "This logs the token.",
        "These imports are slow.",
    ];
    assert_eq!(
        learned(&comments),
        ["4: Don't use star imports.", "3: Prefer `size_t` for lengths."]
    );
}

#[test]
fn opposite_advice_is_no_support_and_disputed_advice_no_habit() {
    let (tabs, spaces) = ("Use tabs instead of spaces.", "Use spaces instead of tabs.");
    assert_eq!(learned(&[tabs, tabs, tabs, spaces]), [format!("3: {tabs}")]);
    assert_eq!(learned(&[tabs, tabs, tabs, spaces, spaces, spaces]), [""; 0]);
}

proptest! {
    #[test]
    fn any_comment_gives_plain_rules_or_none(
        comment in "(nit: |Never |use |to avoid using |`|`a b`|é|ßß|…|[ .,()?<>*~@\n]|logs |www.|\\PC){0,24}"
    ) {
        for sentence in prose::sentences(&comment) {
            prop_assert_eq!(prose::masked(&sentence).len(), sentence.len());
            terms::terms(&sentence);
            if let Some(rule) = wording::rule(&sentence) {
                prop_assert!(!prose::masked(&rule.text).contains(['<', '*', '@', '\n', '…']));
            }
        }
    }
}
