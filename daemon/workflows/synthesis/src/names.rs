//! What the names of slices and meta-plans say.

pub const REVIEWS_FOLDER: &str = "planning/code-reviews";

/// The parts of `YYYY-MM-DD-code-review-[INITIATIVE-]slice-NN-NAME.md`.
pub struct SliceName<'a> {
    pub initiative: &'a str,
    pub number: &'a str,
    pub name: &'a str,
}

impl<'a> SliceName<'a> {
    /// None unless the name holds `-slice-` and a digit.
    pub fn of(file: &'a str) -> Option<Self> {
        let stem = stem(file);
        let parts =
            stem.match_indices("-slice-").map(|(at, it)| (&stem[..at], &stem[at + it.len()..]));
        let (before, after) = { parts }.find(|(_, after)| !leading_digits(after).is_empty())?;
        let (number, name) = after.split_once('-').unwrap_or((after, stem));
        let initiative = before.split_once("code-review").map_or(before, |(_, rest)| rest);
        Some(Self { initiative: initiative.trim_start_matches('-'), number, name })
    }
}

/// Those of a [`SliceName`], and of names such as `01-api.md` and `slice_01_api.md`.
pub fn number_and_name(file: &str) -> Option<(&str, &str)> {
    /// A year has more.
    const MOST_DIGITS: usize = 3;
    SliceName::of(file).map(|it| (it.number, it.name)).or_else(|| {
        let stem = stem(file);
        let rest = stem.strip_prefix("slice").unwrap_or(stem).trim_start_matches(['-', '_']);
        let (number, name) = rest.split_once(['-', '_', ' ']).unwrap_or((rest, stem));
        (1..=MOST_DIGITS).contains(&leading_digits(number).len()).then_some((number, name))
    })
}

pub fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// A slice's number with at least two digits, and no more zeros than that takes.
pub fn padded(number: &str) -> String {
    match leading_digits(number) {
        "" => number.into(),
        digits => format!("{:0>2}{}", digits.trim_start_matches('0'), &number[digits.len()..]),
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn is_markdown(name: &str) -> bool {
    // Editors keep locks and drafts under hidden names.
    !name.starts_with('.') && stem(name).len() < name.len()
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    let split = name.rsplit_once('.').filter(|(_, ending)| {
        ["md", "markdown", "mdx"].iter().any(|it| ending.eq_ignore_ascii_case(it))
    });
    split.map_or(name, |(stem, _)| stem)
}

/// What stays the same while a meta-plan moves from folder to folder.
pub fn plan_name(path: &str) -> &str {
    let stem = stem(path);
    ["feature_", "bug_", "stub_"].iter().find_map(|kind| stem.strip_prefix(kind)).unwrap_or(stem)
}

/// `text` as part of a file's name. It holds no separator, so it leads nowhere.
pub fn slug(text: &str) -> String {
    let is_kept = |c: &char| c.is_ascii_alphanumeric() || "._-".contains(*c);
    let mut kept: Vec<_> = text.chars().map(|c| Some(c).filter(is_kept)).collect();
    kept.dedup_by(|next, last| next.is_none() && last.is_none());
    kept.into_iter().map(|c| c.unwrap_or('-')).collect()
}

/// Relative to the project's root.
pub fn output(slug: &str) -> String {
    format!("{REVIEWS_FOLDER}/SYNTHESIS-{slug}.md")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_name_has_three_parts() {
        let parts = |file| SliceName::of(file).map(|it| [it.initiative, it.number, it.name]);
        let current = "a/2026-05-03-code-review-pie-slice-cutter-slice-08-dry-run.md";
        assert_eq!(parts(current), Some(["pie-slice-cutter", "08", "dry-run"]));
        assert_eq!(parts("2026-05-03-code-review-slice-1-a.md"), Some(["", "1", "a"]));
        assert_eq!(parts("code-review-slice-template.md"), None);
    }

    #[test]
    fn numbers_are_padded_as_text() {
        assert_eq!(
            ["8", "08", "008", "0", "120", "3b"].map(padded),
            ["08", "08", "08", "00", "120", "03b"]
        );
    }

    #[test]
    fn a_plan_keeps_its_name_as_it_moves() {
        for path in ["plan_1.0", "planning/feature_plan_1.0.md", r"planning\done\bug_plan_1.0.md"] {
            assert_eq!(plan_name(path), "plan_1.0");
        }
    }

    #[test]
    fn each_run_of_other_characters_becomes_one_dash() {
        assert_eq!(slug("../a b\\/é--c_1.0"), "..-a-b---c_1.0");
    }
}
