use serde_json::json;

use crate::yaml::{Flaw, emit, parse};

fn rewritten(text: &str) -> String {
    emit(&parse(text, 16).unwrap().root)
}

fn flaw(text: &str) -> String {
    parse(text, 16).err().as_ref().map(Flaw::to_string).unwrap()
}

#[test]
fn scalars_keep_their_spelling_and_their_quotes() {
    let text = "a: 007\nb: no\nc: 1.10\nd: \"007\"\ne: \"no\"\nf: [1e3, ~, \"~\", 0x1F, -.inf]\n\
                on: 2026-06-14T10:00:00Z\n1: !money 12\ng: !!set\n  x: null\n";
    assert_eq!(rewritten(text), text);
    assert_eq!(
        rewritten("a: !!str 1.10\nb: 'it''s'\nc: |\n  x\n  y\n"),
        "a: \"1.10\"\nb: it's\nc: \"x\\ny\\n\"\n"
    );
}

#[test]
fn a_very_long_key_stays_readable() {
    let text = format!("a:\n  - ? {}\n    : 1\n", "k".repeat(1100));
    assert_eq!(rewritten(&text), text);
}

#[test]
fn only_what_json_spells_alike_stops_being_text() {
    let root = parse("a: [007, no, 1.10, 12, 1.5, true, ~]", 16).unwrap().root;
    assert_eq!(root.to_json(), json!({ "a": ["007", "no", "1.10", 12, 1.5, true, null] }));
}

#[test]
fn json_is_read_whatever_its_escapes_and_indentation() {
    let text = "{\n\t\"a\":\t\"\\ud83d\\ude00\\/\u{7F}\u{FFFE}\",\n\t\"b\":[\n1]\n}";
    assert_eq!(
        parse(text, 16).unwrap().root.to_json(),
        json!({ "a": "😀/\u{7F}\u{FFFE}", "b": [1] })
    );
}

#[test]
fn aliases_and_merges_are_written_out() {
    let text = "base: &base {a: 1, b: 2}\nown:\n  <<: *base\n  b: 3\n";
    assert_eq!(rewritten(text), "base:\n  a: 1\n  b: 2\nown:\n  b: 3\n  a: 1\n");
}

#[test]
fn a_flaw_names_its_line() {
    assert_eq!(flaw("# nothing\n"), "line 1: it is empty");
    assert_eq!(flaw("\n- a\n"), "line 2: it is not a mapping of names to values");
    assert_eq!(flaw("a: 1\nb:\n  c: 1\n  c: 2\n"), "line 4: the key `c` is there twice");
    assert_eq!(flaw("{\"a\": [1],\n\"a\": []}"), "line 2: the key `a` is there twice");
    assert_eq!(flaw("a: 1\n---\nb: 2\n"), "line 3: a second document starts");
    assert!(flaw("a: 1\nb: c: d\n").starts_with("line 2: "));
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let doubling: String =
        (1..15).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    assert!(flaw(&format!("a0: &a0 x\n{doubling}")).contains("aliases repeat more than"));
    let chain: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    assert!(flaw(&format!("a0: &a0 x\n{chain}")).contains("nested more than 16"));
    assert!(
        flaw(&format!("a: {}{}", "[".repeat(20), "]".repeat(20))).contains("nested more than 16")
    );
    assert!(flaw(&format!("a: {}", "[".repeat(100_000))).starts_with("line 1: "));
    assert!(flaw("a: &a [*a]").starts_with("line 1: "));
}
