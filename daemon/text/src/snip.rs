//! Cuts text down to a line, or to a length.

pub fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// `text` on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` on one line of at most `count` characters.
pub fn abridged(text: &str, count: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= count {
        return line;
    }
    format!("{}…", first_chars(&line, count - 1).trim_end())
}

/// "#1, #2, #3 and 4 more".
pub fn some_numbers(numbers: impl IntoIterator<Item = u64>) -> String {
    let all: Vec<_> = numbers.into_iter().map(|number| format!("#{number}")).collect();
    match all.split_at(all.len().min(3)) {
        (first, []) => first.join(", "),
        (first, rest) => format!("{} and {} more", first.join(", "), rest.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_count_characters() {
        assert_eq!(first_chars("ééé", 2), "éé");
        assert_eq!(abridged("é  é\né", 4), "é é…");
        assert_eq!(some_numbers(1..=5), "#1, #2, #3 and 2 more");
    }
}
