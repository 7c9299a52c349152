//! Credentials of a known shape.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use docket_text::{BuiltInRegex, regex};

const SHOWN: usize = 4;
const FEWEST_DISTINCT: usize = 10;
const PLACEHOLDERS: [&str; 5] = ["example", "your", "xxxx", "fake", "test"];

struct Shape {
    prefixes: &'static [&'static str],
    kind: &'static str,
    /// What may follow the prefix, besides letters and digits.
    extra: &'static [u8],
    length: Range<usize>,
}

const fn shape(
    prefixes: &'static [&'static str],
    kind: &'static str,
    extra: &'static [u8],
    length: Range<usize>,
) -> Shape {
    Shape { prefixes, kind, extra, length }
}

const SHAPES: [Shape; 7] = [
    shape(&["AKIA"], "an AWS access key", b"", 16..17),
    shape(&["ghp_", "gho_", "ghs_"], "a GitHub token", b"", 36..37),
    shape(&["github_pat_"], "a GitHub token", b"_", 82..83),
    shape(&["sk-ant-"], "an Anthropic API key", b"_-", 40..usize::MAX),
    shape(&["sk-proj-"], "an OpenAI API key", b"_-", 40..usize::MAX),
    shape(&["xoxb-", "xoxp-"], "a Slack token", b"-", 24..usize::MAX),
    shape(&["sk_live_"], "a Stripe key", b"", 24..usize::MAX),
];
const PEM_START: &str = "-----BEGIN ";

static PREFIX: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let prefixes = SHAPES.iter().flat_map(|shape| shape.prefixes).chain([&PEM_START]);
    regex(&prefixes.copied().collect::<Vec<_>>().join("|"))
});

/// The body may be quoted, commented or in a string with `\n` for its line ends.
static PEM: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let (gap, digit) = (r#"(?:\\[rn]|[ \t\r\n"',>#+])"#, "[A-Za-z0-9+/=]");
    let header = r"(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*";
    regex(&format!(
        "^{PEM_START}[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:{gap}|{header})*\
         ({digit}{{32,}}(?:{gap}+{digit}{{16,}})*(?:(?:{gap}+{digit}+){{1,2}}{gap}*-----END)?)"
    ))
});

pub struct Secret {
    pub start: usize,
    pub kind: &'static str,
    /// What must not be shown. It is all ASCII.
    hidden: Range<usize>,
}

pub fn find(text: &str) -> Vec<Secret> {
    let (mut secrets, mut from) = (Vec::new(), 0);
    while let Some(prefix) = PREFIX.get().find_at(text, from) {
        let (end, secret) = match prefix.as_str() {
            PEM_START => private_key(text, prefix.start()),
            _ => token(text, prefix.range()),
        };
        from = end.max(prefix.end());
        secrets.extend(secret);
    }
    secrets
}

/// Where the look ended, and what it found.
fn token(text: &str, prefix: Range<usize>) -> (usize, Option<Secret>) {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let before = &text[..prefix.start];
    let shape = SHAPES.iter().find(|shape| shape.prefixes.contains(&&text[prefix.clone()]));
    let Some(shape) = shape.filter(|_| !before.ends_with(is_in_word) || before.ends_with("\\n"))
    else {
        return (prefix.end, None);
    };
    let is_in_token = |byte: &u8| byte.is_ascii_alphanumeric() || shape.extra.contains(byte);
    let end = prefix.end + text[prefix.end..].bytes().take_while(is_in_token).count();
    let body = &text[prefix.end..end];
    let is_secret = shape.length.contains(&body.len()) && is_real(body);
    let hidden = prefix.start + SHOWN..end;
    (end, is_secret.then_some(Secret { start: prefix.start, kind: shape.kind, hidden }))
}

fn private_key(text: &str, start: usize) -> (usize, Option<Secret>) {
    let Some(body) = PEM.get().captures(&text[start..]).and_then(|found| found.get(1)) else {
        return (start, None);
    };
    let (first, body) = (start + body.start(), body.as_str().trim_end_matches("-----END"));
    let hidden = first..first + body.len();
    (hidden.end, is_real(body).then_some(Secret { start, kind: "a private key", hidden }))
}

fn is_real(body: &str) -> bool {
    let lower = body.to_ascii_lowercase();
    !PLACEHOLDERS.iter().any(|word| lower.contains(word))
        && body.bytes().collect::<BTreeSet<_>>().len() >= FEWEST_DISTINCT
}

/// `text` with an asterisk for each hidden character, so that all else stays where it was.
pub fn mask(text: &str, secrets: &[Secret]) -> String {
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for Secret { hidden, .. } in secrets {
        masked += &text[done..hidden.start];
        let keeps = |c: char| c.is_whitespace() || "\"'".contains(c);
        masked.extend(text[hidden.clone()].chars().map(|c| if keeps(c) { c } else { '*' }));
        done = hidden.end;
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made here, so that no scanner finds a token in this file.
    fn noise(length: usize) -> String {
        "A1B2C3D4E5F6G7H8J9K0".chars().cycle().take(length).collect()
    }

    fn masked(text: &str) -> String {
        mask(text, &find(text))
    }

    #[test]
    fn each_shape_is_masked_but_for_four_characters() {
        for shape in &SHAPES {
            for prefix in shape.prefixes {
                let token = format!("{prefix}{}", noise(shape.length.start));
                let expected = format!("é={}{}.", &token[..4], "*".repeat(token.len() - 4));
                assert_eq!(masked(&format!("é={token}.")), expected);
                assert!(find(&token[..token.len() - 1]).is_empty(), "{prefix}");
            }
        }
    }

    #[test]
    fn placeholders_and_parts_of_longer_words_are_no_secrets() {
        for text in [
            format!("ghp_{}", "ab".repeat(18)),
            format!("ghp_{}Your", noise(32)),
            format!("ghp_{}", noise(37)),
            format!("Zm9vAKIA{}", noise(16)),
            format!("{PEM_START}PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----"),
            format!("{PEM_START}CERTIFICATE-----\n{}", noise(64)),
        ] {
            assert!(find(&text).is_empty(), "{text}");
        }
    }

    #[test]
    fn a_private_key_is_masked_to_its_last_line() {
        for gap in ["\n", "\r\n  ", "\\n"] {
            let lines =
                [&format!("{PEM_START}RSA PRIVATE KEY-----"), &noise(64), "Zq==", "-----END"];
            let masked = masked(&lines.join(gap));
            assert!(!masked.contains("A1") && !masked.contains("Zq"), "{masked}");
        }
    }
}
