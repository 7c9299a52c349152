//! Questions about committed objects whose words come from outside: a revision, a text, a path.

use docket_proto::Result;

use super::Checkout;
use super::history::Commit;

/// git takes a larger file for a binary one, and prints no diff of it.
const LARGEST_DIFFED: &str = "core.bigFileThreshold=2m";

/// A line that holds one of the texts sought.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub path: String,
    /// From 1.
    pub line: u32,
    pub text: String,
}

/// One run of changes with its context, from the `@@` line on.
#[derive(Clone, Debug, PartialEq)]
pub struct PatchHunk {
    pub path: String,
    pub diff: String,
}

/// Whether `path` is one of docket's own files. They quote code and reviews, and prove nothing.
pub fn is_own_file(path: &str) -> bool {
    path.starts_with(".docket/")
}

impl Checkout<'_> {
    /// The commit that `revision` names, if the clone has exactly one.
    pub fn commit(&self, revision: &str) -> Option<Commit> {
        let named = format!("{revision}^{{commit}}");
        let oid = self.line(&["rev-parse", "--quiet", "--verify", "--end-of-options", &named])?;
        let oid = Some(oid).filter(|oid| oid.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        self.commits(["--no-walk".to_owned(), oid].iter()).ok()?.pop()
    }

    /// Whether `commit` is `tip` or in its history. None if the clone cannot tell.
    pub fn is_behind(&self, commit: &str, tip: &str) -> Option<bool> {
        let args = ["merge-base", "--is-ancestor", "--end-of-options", commit, tip];
        match self.output(self.command().args(args)).ok()?.status.code()? {
            0 => Some(true),
            1 => Some(false),
            _ => None,
        }
    }

    /// The lines of `commit` that hold any of `texts` in any letter case, in `folder` or everywhere.
    pub fn grep(&self, commit: &str, texts: &[&str], folder: Option<&str>) -> Vec<Match> {
        let usable = texts.iter().filter(|text| !text.is_empty() && !text.contains(['\n', '\0']));
        let patterns: Vec<_> = usable.flat_map(|text| ["-e", text]).collect();
        if patterns.is_empty() {
            return Vec::new();
        }
        let mut command = self.command();
        command.args(["grep", "-F", "-i", "-I", "-n", "-z", "--no-column", "--no-color"]);
        command.args(["--no-textconv", "--no-recurse-submodules"]).args(patterns);
        // Its status is 1 without a match, and a partial clone leaves out what it lacks.
        let Ok(output) = self.output(command.args([commit, "--"]).args(folder)) else {
            return Vec::new();
        };
        parse_matches(&String::from_utf8_lossy(&output.stdout), commit)
    }

    /// What a commit changed from its first parent, with `context` lines around each change.
    pub fn hunks_of(&self, commit: &Commit, context: usize) -> Result<Vec<PatchHunk>> {
        let context = format!("-U{context}");
        let settings = ["-c", LARGEST_DIFFED, "-c", "core.quotePath=false"];
        let options = ["diff-tree", "--stdin", "--always", "--root", "-r", "-p", "-M", &context];
        let pair = std::iter::once((&commit.oid, commit.parents.first()));
        Ok(parse_patches(&self.compare(&[&settings[..], &options].concat(), pair)?).concat())
    }

    /// The newest commits behind `tip` that changed `path`, or how often `text` occurs.
    pub fn log(
        &self,
        tip: &str,
        path: Option<&str>,
        text: Option<&str>,
        most: usize,
    ) -> Result<Vec<Commit>> {
        let options = ["log", "--format=%H", "--no-merges", "--no-show-signature", "--no-textconv"];
        let mut args = Vec::from(options.map(String::from));
        args.extend([format!("--max-count={most}"), "--no-ext-diff".into()]);
        args.extend(text.map(|text| format!("-S{text}")));
        args.extend([tip, "--"].into_iter().chain(path).map(String::from));
        let listed = self.run(args)?;
        let selection = ["--no-walk=unsorted"].into_iter().chain(listed.lines()).map(String::from);
        match listed.is_empty() {
            true => Ok(Vec::new()),
            false => self.commits(selection.collect::<Vec<_>>().iter()),
        }
    }
}

/// Reads `COMMIT:PATH`, a line's number and its text, set apart by NUL.
fn parse_matches(listing: &str, commit: &str) -> Vec<Match> {
    let matches = listing.split('\n').filter_map(|row| {
        let mut fields = row.strip_prefix(commit)?.strip_prefix(':')?.splitn(3, '\0');
        let (path, line) = (fields.next()?, fields.next()?.parse().ok()?);
        let text = fields.next()?.trim_end().into();
        (!is_own_file(path)).then(|| Match { path: path.into(), line, text })
    });
    matches.collect()
}

/// Every line of a hunk starts with a mark, so none can pass for a commit's id or a header.
fn parse_patches(listing: &str) -> Vec<Vec<PatchHunk>> {
    let mut commits: Vec<Vec<PatchHunk>> = Vec::new();
    let (mut path, mut is_in_hunk) = ("", false);
    for line in listing.lines() {
        if line.len() >= 40 && line.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            commits.push(Vec::new());
            is_in_hunk = false;
        } else if line.starts_with("diff --git ") {
            is_in_hunk = false;
        } else if let Some(hunks) = commits.last_mut() {
            if line.starts_with("@@ ") {
                hunks.push(PatchHunk { path: path.into(), diff: String::new() });
                is_in_hunk = true;
            }
            match hunks.last_mut().filter(|_| is_in_hunk) {
                Some(hunk) => hunk.diff.extend([line, "\n"]),
                None => path = named_path(line).unwrap_or(path),
            }
        }
    }
    commits.iter_mut().for_each(|hunks| hunks.retain(|hunk| !is_own_file(&hunk.path)));
    commits
}

/// The path of a `--- a/` or `+++ b/` line. git quotes an odd one, and ends one with a space in a tab.
fn named_path(line: &str) -> Option<&str> {
    let named = line.strip_prefix("--- ").or(line.strip_prefix("+++ "))?;
    let named = named.trim_end_matches('\t').trim_matches('"');
    named.strip_prefix("a/").or(named.strip_prefix("b/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deleted_file_keeps_its_name_and_content_passes_for_no_header() {
        let (first, second) = ("a".repeat(40), "b".repeat(40));
        let listing = format!(
            "{first}\n{second}\ndiff --git a/x y b/x y\n--- a/x y\t\n+++ /dev/null\n\
             @@ -1,2 +0,0 @@\n--- a/z\n-{first}\ndiff --git a/.docket/v b/.docket/v\n\
             +++ b/.docket/v\n@@ -0,0 +1 @@\n+v\n"
        );
        let diff = format!("@@ -1,2 +0,0 @@\n--- a/z\n-{first}\n");
        assert_eq!(parse_patches(&listing), [vec![], vec![PatchHunk { path: "x y".into(), diff }]]);
    }

    #[test]
    fn matches_leave_out_dockets_own_files() {
        let listing = "c:a:b.rs\x0012\0  let x;\r\nc:.docket/verdicts/r1.json\x003\0let x;\n";
        let expected = Match { path: "a:b.rs".into(), line: 12, text: "  let x;".into() };
        assert_eq!(parse_matches(listing, "c"), [expected]);
    }
}
