//! Which lines differ between two commits.

use std::collections::HashMap;
use std::ops::Range;

use docket_proto::Result;
use imara_diff::Hunk;

use super::Checkout;

/// By path. A file that is binary, or whose mode alone changed, has no hunks.
pub type Hunks = HashMap<String, Vec<Hunk>>;

impl Checkout<'_> {
    pub fn hunks(&self, from: &str, to: &str) -> Result<Hunks> {
        // A change of type would be one row but two patches.
        let format = ["-r", "-z", "--raw", "-p", "-U0", "--no-renames", "--diff-filter=t"];
        Ok(parse(&self.run([&["diff-tree"], &format[..], &[from, to, "--"]].concat())?))
    }
}

/// The rows give the paths unquoted, and the patches follow in the same order.
fn parse(output: &str) -> Hunks {
    let (rows, patches) = output.split_once("\0\0").unwrap_or_default();
    let mut files: Vec<Vec<Hunk>> = Vec::new();
    for line in patches.split('\n') {
        if line.starts_with("diff --git ") {
            files.push(Vec::new());
        } else if let Some((hunk, file)) = header(line).zip(files.last_mut()) {
            file.push(hunk);
        }
    }
    rows.split('\0').skip(1).step_by(2).map(String::from).zip(files).collect()
}

fn header(line: &str) -> Option<Hunk> {
    let (before, rest) = line.strip_prefix("@@ -")?.split_once(" +")?;
    Some(Hunk { before: range(before)?, after: range(rest.split(' ').next()?)? })
}

/// From 0. git gives an empty range the number of the line before it.
fn range(text: &str) -> Option<Range<u32>> {
    let (first, count) = text.split_once(',').unwrap_or((text, "1"));
    let (first, count): (u32, u32) = (first.parse().ok()?, count.parse().ok()?);
    let start = if count == 0 { first } else { first.checked_sub(1)? };
    Some(start..start.checked_add(count)?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz;

    const PIECES: &str = "\0|\0\0|\n|\n|\r|diff --git |@@ -|@@ -1 +1 @@| +| @@|,|0|1|4294967295|\
                          4294967296|-|+|:1 M|é|\\ No newline";

    proptest! {
        #![proptest_config(fuzz::config(1000))]

        #[test]
        fn any_output_gives_ranges_that_run_forwards(text in fuzz::text(PIECES, 30)) {
            let hunks = parse(&format!(":1 M\0a\0\0diff --git \n@@ -{text}"));
            for Hunk { before, after } in hunks.values().chain(parse(&text).values()).flatten() {
                prop_assert!(before.start <= before.end && after.start <= after.end);
            }
        }

        #[test]
        fn no_content_or_name_passes_for_a_header(
            files in prop::collection::vec((fuzz::text(PIECES, 6), fuzz::text(PIECES, 20), 1..99_u32), 1..5),
        ) {
            let (mut rows, mut patches, mut expected) = (String::new(), String::new(), Hunks::new());
            for (number, (name, content, line)) in files.into_iter().enumerate() {
                let name = format!("{number}{}", name.replace('\0', ""));
                let added: Vec<_> = content.split('\n').map(|row| format!("+{row}\n")).collect();
                let count = added.len() as u32;
                rows += &format!(":1 M\0{name}\0");
                patches += &format!("diff --git {name:?}\n@@ -{line} +{line},{count} @@ +1\n-\n");
                patches += &added.concat();
                let hunk = Hunk { before: line - 1..line, after: line - 1..line - 1 + count };
                expected.insert(name, vec![hunk]);
            }
            prop_assert_eq!(parse(&format!("{rows}\0{patches}")), expected);
        }
    }

    #[test]
    fn patches_pair_up_with_their_rows() {
        let output = ":1 M\0é \"a\"\0:2 M\0logo\0\0\
            diff --git x y\n@@ -3 +3,2 @@ fn a()\n-x\n+@@ -1 +1 @@\n+diff --git \n@@ -9,2 +9,0 @@\n\
            diff --git x y\nBinary files differ\n";
        let hunks = parse(output);
        let expected = [Hunk { before: 2..3, after: 2..4 }, Hunk { before: 8..10, after: 9..9 }];
        assert_eq!(hunks["é \"a\""], expected);
        assert_eq!(hunks["logo"], []);
        assert!(parse("").is_empty());
    }
}
