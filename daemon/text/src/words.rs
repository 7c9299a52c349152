//! Cuts any text, prose or code, into runs of letters and digits.

/// What is left between everything that is not a letter or a digit.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub fn lowercase_words(text: &str) -> Vec<String> {
    words(text).map(str::to_lowercase).collect()
}

/// [`words`], cut at camelCase humps too, so that `retryLoop` and "retry loop" give the same.
pub fn name_parts(text: &str) -> impl Iterator<Item = &str> {
    words(text).flat_map(|mut word| {
        std::iter::from_fn(move || {
            let (part, rest) = word.split_at(first_hump(word).unwrap_or(word.len()));
            word = rest;
            (!part.is_empty()).then_some(part)
        })
    })
}

/// Whether a name has several parts, and so is unlikely to be an everyday word.
pub fn is_compound(name: &str) -> bool {
    name_parts(name).nth(1).is_some()
}

fn first_hump(word: &str) -> Option<usize> {
    let is_hump = |[a, b]: &[u8; 2]| a.is_ascii_lowercase() && b.is_ascii_uppercase();
    Some(word.as_bytes().array_windows().position(is_hump)? + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_runs_of_letters_and_digits() {
        assert_eq!(
            lowercase_words("(Éa's) max_retryCount: 2"),
            ["éa", "s", "max", "retrycount", "2"]
        );
    }

    #[test]
    fn names_come_apart_at_humps() {
        let parts = Vec::from_iter(name_parts("max_retryCount(HTTPError, utf8)"));
        assert_eq!(parts, ["max", "retry", "Count", "HTTPError", "utf8"]);
        assert_eq!(["a_b", "aB", "Plain", "_plain"].map(is_compound), [true, true, false, false]);
    }
}
