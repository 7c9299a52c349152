//! Text that nobody meant to be read.

use super::*;

const PIECES: [&str; 40] = [
    "é",
    "漢",
    "👍",
    "İ",
    "’",
    "'",
    "`",
    "```",
    "~~~",
    "~~",
    "\n",
    "\r\n",
    "> ",
    " ",
    "-",
    "(",
    ")",
    ".",
    "#",
    "#7",
    "@",
    "**",
    "_",
    "[",
    ":",
    "<!--",
    "-->",
    "<details>",
    "</details>",
    "<summary>",
    "https://",
    "ABC-",
    "ing",
    "we should ",
    "add ",
    " in a follow-up",
    "Done in ",
    "`1-2`: ",
    "### Outside Diff Range\n",
    "- **L4** [info/slop]: ",
];

fn everywhere(text: &str) -> Vec<Candidate> {
    let promise = ("author", "Next PR.");
    let threads = vec![thread(1, &[("reviewer", text), promise, ("reviewer", text)])];
    triage(&Pull { threads, ..reviewed("reviewer", text) })
}

fn assert_presentable(candidates: &[Candidate], text: &str) {
    for candidate in candidates {
        assert!((1..=240).contains(&candidate.title.chars().count()), "{text:?}");
        assert!(!candidate.title.contains('\n'), "{text:?}");
        assert!(candidate.quote.chars().count() <= 200, "{text:?}");
    }
}

#[test]
fn any_mix_of_markup_and_scripts_can_be_read() {
    let mut state = 1_u64;
    let mut piece = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        PIECES[(state >> 33) as usize % PIECES.len()]
    };
    for round in 0..1500 {
        let text: String = (0..round % 24).map(|_| piece()).collect();
        assert_presentable(&everywhere(&text), &text);
    }
}

#[test]
fn the_largest_bodies_are_read() {
    let units = [
        "a",
        "`a",
        "(a ",
        "<!-- ",
        "<details>",
        "a-",
        "we should add ",
        "Next PR. ",
        "- Next PR\n",
    ];
    for unit in units {
        assert_presentable(&everywhere(&unit.repeat(65_536 / unit.len())), unit);
    }
}
