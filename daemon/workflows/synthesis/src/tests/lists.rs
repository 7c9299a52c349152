//! Order, clusters and the file's text.

use super::{synthesis, text};

/// A slice of open findings, each as its id, severity, file and title.
fn slice(findings: &[[&str; 4]]) -> String {
    let finding = |[id, severity, file, title]: &[&str; 4]| {
        format!("##### {id} — {title}\nSeverity: {severity}\nFile: {file}\nStatus: open\n")
    };
    findings.iter().map(finding).collect()
}

fn cluster_lines(slices: &[String]) -> Vec<String> {
    let is_cluster = |line: &&str| line.starts_with("- ") && !line.starts_with("- **");
    text(&synthesis(slices)).lines().filter(is_cluster).map(|line| line[2..].into()).collect()
}

#[test]
fn order_is_severity_path_line_slice_and_place() {
    let minor = |id, file| [id, "Minor", file, "T"];
    let first =
        [minor("F1.1", "none"), minor("F1.2", "a"), minor("F1.4", "a:10"), minor("F1.3", "a:10")];
    let second = [
        minor("F2.1", "a:10"),
        minor("F2.2", "a:9"),
        minor("F2.3", "Z"),
        ["F2.4", "Critical", "z", "T"],
    ];
    let found = synthesis(&[slice(&first), slice(&second)]).findings;
    let order: Vec<_> = found.iter().map(|finding| &finding.id).collect();
    assert_eq!(order, ["F2.4", "F2.3", "F2.2", "F1.4", "F1.3", "F2.1", "F1.2", "F1.1"]);
}

#[test]
fn a_cluster_spans_slices_and_shows_in_each_of_its_tiers() {
    let first = slice(&[
        ["F1.1", "Minor", "x:1, b:2", "Hard-coded port"],
        ["F1.2", "Minor", "x", "XSS"],
        ["F1.3", "Minor", "x", "XSS"],
    ]);
    let second = slice(&[
        ["F2.1", "Critical", "b", "A magic number"],
        ["F2.2", "Minor", "y", "No testing of xssi"],
    ]);
    let expected = [
        "Same file `b`: F2.1, F1.1 (Minor)",
        "Theme \"hard-coded value\": F2.1, F1.1 (Minor)",
        "Same file `b`: F2.1 (Critical), F1.1",
        "Theme \"hard-coded value\": F2.1 (Critical), F1.1",
    ];
    assert_eq!(cluster_lines(&[first, second]), expected);
}

#[test]
fn a_phrase_is_named_once_unless_a_theme_says_it_all() {
    let titled = |titles: &[&str]| {
        let one = |(title, n)| slice(&[[&format!("F{n}.1"), "Minor", &format!("file{n}"), title]]);
        cluster_lines(&titles.iter().copied().zip(1..).map(one).collect::<Vec<_>>())
    };
    assert_eq!(
        titled(&["Zero retry count allowed", "retry-count allowed, zero retry count"]),
        ["Phrase \"zero retry count\": F1.1, F2.1"]
    );
    assert_eq!(titled(&["Leak in the pool", "Leak in the pool"]), [""; 0]);
    assert_eq!(
        titled(&["Pool size untested", "Pool size untested"]),
        ["Theme \"no test coverage\": F1.1, F2.1"]
    );
    assert_eq!(
        titled(&["Max pool size untested", "Max pool size untested", "Max pool size"]),
        ["Theme \"no test coverage\": F1.1, F2.1", "Phrase \"max pool size\": F1.1, F2.1, F3.1"]
    );
}

#[test]
fn unclassified_findings_follow_and_count_only_in_the_total() {
    let text = text(&synthesis(&[slice(&[["F1.1", "odd", "a", "<details> `<b>`"]])]));
    for part in [
        "**Total open findings:** 1\n",
        "## Minor (Consider)\n\nNone.\n\n---\n\n## Unclassified\n",
        "- **F1.1** — no line — &lt;details> `<b>` — *fix:* (none given)\n",
        "| Unknown | 0 / 0 / 0 |\n",
    ] {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
