//! The keys at the top of a slice or a meta-plan.

use docket_text::frontmatter::Scalars;

/// How many `---` lines are tried as its start. Each note above it may end in one.
const MAX_MARKS: usize = 16;

/// Everything is text, so that `08` and `1.10` stay as written. No value is empty.
#[derive(Debug, Default, PartialEq)]
pub struct Frontmatter {
    pub r#type: Text,
    pub kind: Text,
    pub slice: Text,
    pub name: Text,
    pub title: Text,
    pub parent_plan: Text,
    pub initiative: Text,
    pub slug: Text,
    pub branch: Text,
    pub status: Text,
    pub status_note: Text,
    pub status_updated: Text,
    pub created: Text,
    pub date: Text,
}

/// A value on one line. None if it is missing, null or blank.
#[derive(Debug, Default, PartialEq)]
pub struct Text(pub Option<String>);

impl Text {
    pub fn is(&self, word: &str) -> bool {
        self.0.as_ref().is_some_and(|value| value.eq_ignore_ascii_case(word))
    }
}

/// The frontmatter, and how many lines come before the body. A note may stand above it.
pub fn read(lines: &[&str]) -> (Frontmatter, usize) {
    let is_mark = |line: &str| matches!(line.trim_end(), "---" | "...");
    let is_review = |line: &&str| line.to_ascii_lowercase().starts_with("## code review");
    let head = &lines[..lines.iter().position(is_review).unwrap_or(lines.len())];

    for start in (1..=head.len()).filter(|&start| is_mark(head[start - 1])).take(MAX_MARKS) {
        let rest = &head[start..];
        let length = rest.iter().position(|line| is_mark(line)).unwrap_or(rest.len());
        let block = &rest[..length];
        // A rule under a note looks like an opening mark too.
        let first = block.iter().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
        if first.is_some_and(|line| line.contains(':')) {
            let keys = Frontmatter::parse(&block.join("\n"));
            if keys != Frontmatter::default() {
                return (keys, start + length);
            }
        }
    }
    (Frontmatter::default(), 0)
}

impl Frontmatter {
    fn parse(yaml: &str) -> Self {
        let keys = Scalars::read(yaml);
        let text = |key| Text(keys.get(key));
        Self {
            r#type: text("type"),
            kind: text("kind"),
            slice: text("slice"),
            name: text("name"),
            title: text("title"),
            parent_plan: text("parent_plan"),
            initiative: text("initiative"),
            slug: text("slug"),
            branch: text("branch"),
            status: text("status"),
            status_note: Text(keys.get("status_note").or_else(|| keys.get("failure_reason"))),
            status_updated: text("status_updated"),
            created: text("created"),
            date: text("date"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Frontmatter {
        read(&text.lines().collect::<Vec<_>>()).0
    }

    fn text(value: &Text) -> Option<&str> {
        value.0.as_deref()
    }

    #[test]
    fn valid_and_invalid_yaml_give_the_same_values() {
        let common = "slice: 08\nslug: 1.10\nname: no\nbranch: \"a b\" # why\nparent_plan: null\n\
                      title: ''\nstatus: failed # for now\nstatus_note: >\n  too\n  slow\n";
        for other in ["plan_docs: [a, b]", "diff_stat: files: 3", "date: [1]", "slice: 08"] {
            let keys = keys(&format!("---\n{common}{other}\n---\n"));
            let found =
                [keys.slice, keys.slug, keys.name, keys.branch, keys.status, keys.status_note];
            let expected = ["08", "1.10", "no", "a b", "failed", "too slow"].map(Some);
            assert_eq!(found.each_ref().map(text), expected, "{other}");
            assert_eq!((text(&keys.parent_plan), text(&keys.title)), (None, None), "{other}");
        }
    }

    #[test]
    fn a_note_may_stand_above() {
        for note in ["## Intake Error — no plan\n", "## Intake Error\nSee: log\n\n---\n\n", "\n"]
        {
            assert!(keys(&format!("{note}---\nkind: slice\n---\n# Slice\n")).kind.is("slice"));
        }
    }

    #[test]
    fn a_review_is_never_taken_for_frontmatter() {
        assert_eq!(
            keys("# Slice\n## Code Review\n---\nstatus: failed\n---\n"),
            Frontmatter::default()
        );
        assert_eq!(read(&["---", "kind: slice", "## Code Review", "---"]).1, 2);
    }
}
