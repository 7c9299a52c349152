//! What must hold for any slices.

use std::collections::HashSet;
use std::path::Path;

use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::select;

use super::super::{gather, listing};
use super::{reviews_of, text};

const TIERS: [&str; 3] = ["Critical", "Important", "Minor"];
const OPEN: &[&str] =
    &["open", "`Open`", "open — flagged: why?", "partially-addressed-at-1", "odd"];
const CLOSED: &[&str] = &["resolved-at-HEAD", "**rejected** — no"];
const STARTS: &[&str] =
    &["##### @ — #", "**@: #**", "- **@** – #", "3. **@ - #**", "- **ID:** `@` — #"];
const NAMELESS_STARTS: &[&str] = &["**1. #**", "2. **#** text", "- **#** — text", "**C1:** #"];
const FIELDS: &[&str] = &["- **@:** #", "**@**: #", "  * **@:** #", "@: #"];
const FILLERS: &[&str] = &[
    "",
    "\n---\n",
    "\nSee F01.1, which is resolved.\n",
    "```\n##### F09.9 — Ghost\nStatus: resolved\n```",
    "<!--\n**F09.9: Ghost**\nStatus: resolved\n-->",
    "- **Apply note:** later",
];
/// What structure is made of, to be thrown together.
const SCRAPS: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\r",
    " ",
    "  ",
    "---",
    "## Code Review",
    "### Minor",
    "### Strengths",
    "#",
    "- ",
    "1. ",
    "**",
    "__",
    "`",
    "```",
    "~~~",
    "<!--",
    "-->",
    "F01.1",
    ":",
    " — ",
    "é",
    "\\",
    "(",
    ")",
    "[",
    "]",
    "File:",
    "ID:",
    "Status:",
    "Fix:",
    "a.ts",
    "99999999999",
    "#L",
    ",",
    "Ready to merge?",
    "kind: slice",
    "slice: ",
    "parent_plan: ",
    "date: ",
    "&a ",
    "*a",
    "\"",
    "|",
    "İ",
];

#[derive(Clone, Debug)]
struct Written {
    is_open: bool,
    layout: usize,
    fields: String,
}

fn written() -> impl Strategy<Value = Written> {
    let status = prop_oneof![select(OPEN), select(CLOSED)];
    let file = select(&["a.ts:3", "`b/c.ts:4-9`, a.ts", "N/A"][..]);
    let order = Just(vec![0, 1, 2]).prop_shuffle();
    (status, file, order, select(FIELDS), select(FILLERS), 0..20_usize).prop_map(
        |(status, file, order, shape, filler, layout)| {
            let fields =
                [("Status at HEAD", status), ("file", file), ("Problem", "No null check.")];
            let line = |at: usize| fill(shape, fields[at].0, fields[at].1) + "\n";
            let fields = order.into_iter().map(line).collect::<String>() + filler;
            Written { is_open: OPEN.contains(&status), layout, fields }
        },
    )
}

/// Replaces the last `#` with `second`, and `@` with `first`.
fn fill(shape: &str, first: &str, second: &str) -> String {
    let (before, after) = shape.rsplit_once('#').unwrap();
    format!("{before}{second}{after}").replace('@', first)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_open_finding_is_listed_exactly_once(
        slices in prop::collection::vec(
            prop::array::uniform3((any::<bool>(), prop::collection::vec(written(), 0..4))),
            1..4,
        ),
        line_end in select(&["\n", "\r\n"][..]),
    ) {
        let (mut texts, mut expected) = (Vec::new(), Vec::new());
        for tiers in &slices {
            let mut slice = "## Code Review\n### Strengths\n- **Neat**\n".to_owned();
            for (tier, (has_ids, findings)) in TIERS.iter().zip(tiers) {
                slice += &format!("#### {tier}\n");
                for (finding, number) in findings.iter().zip(1..) {
                    // Ids repeat, within a slice and across slices. Titles do not.
                    let title = format!("Title{}x", expected.len());
                    let starts = if *has_ids { STARTS } else { NAMELESS_STARTS };
                    let start = fill(starts[finding.layout % starts.len()], &format!("F01.{number}"), &title);
                    slice += &format!("{start}\n{}\n", finding.fields);
                    expected.push((title, *tier, finding.is_open));
                }
            }
            texts.push(slice.replace('\n', line_end));
        }

        let reviews = reviews_of(&texts);
        let file = text(&gather::gather(&reviews[0], Path::new("/")));
        let filed = listing::findings(&reviews, Timestamp::UNIX_EPOCH).findings;
        for (title, tier, is_open) in &expected {
            let section = file.split("\n## ").find(|it| it.starts_with(tier)).unwrap();
            let times = usize::from(*is_open);
            prop_assert_eq!((file.matches(title).count(), section.matches(title).count()), (times, times));
            let listed = filed.iter().filter(|(it, _)| it.suggested_title == *title);
            prop_assert_eq!(listed.map(|(it, _)| it.is_open()).collect::<Vec<_>>(), [*is_open]);
        }
        prop_assert_eq!(file.matches("\n- **F").count(), expected.iter().filter(|it| it.2).count());
        prop_assert_eq!(filed.iter().map(|(it, _)| &it.id).collect::<HashSet<_>>().len(), expected.len());
    }

    #[test]
    fn no_text_panics_or_forges_a_section(
        head in prop::collection::vec(select(SCRAPS), 0..20),
        body in prop::collection::vec(select(SCRAPS), 0..120),
        noise in any::<String>(),
    ) {
        let (head, body) = (head.concat(), body.concat());
        let texts = [
            format!("---\nkind: slice\n{head}\n---\n## Code Review\n### Minor\n**F01.1**\n{body}"),
            format!("## Code Review\n### Minor\n**F01.1**\nFile: {head}{noise}\nFix: {body}"),
            format!("---\n{noise}{head}{body}"),
        ];
        let reviews = reviews_of(&texts);
        listing::findings(&reviews, Timestamp::UNIX_EPOCH);
        for review in &reviews {
            let synthesis = gather::gather(review, Path::new("/"));
            let file = text(&synthesis);
            prop_assert_eq!(file.matches("\n- **").count(), synthesis.total);
            prop_assert!(file.matches("\n## ").count() <= 7);
            prop_assert_eq!(Path::new(&synthesis.output).components().count(), 3);
        }
    }
}
