//! Finds the request and the deferral in the comments that they were taken from.
//!
//! Triage keeps them as plain text, and a comment is Markdown, so they are matched word by word.

use std::ops::Range;

use docket_reviews::pull::Comment;

use crate::candidate::Said;

/// How many words of markup, such as a link's address, may stand between two of a sentence.
const LONGEST_GAP: usize = 16;
/// How many of a sentence's first words may start a match.
const OPENING_WORDS: usize = 2;

/// The parts of one comment's body.
#[derive(Clone, Default)]
pub struct Marks {
    pub request: Option<Range<usize>>,
    pub deferral: Option<Range<usize>>,
}

/// One for each of `comments`.
pub fn find(comments: &[Comment], request: Option<&Said>, deferral: Option<&Said>) -> Vec<Marks> {
    let mut all = vec![Marks::default(); comments.len()];
    let place = |said: Option<&Said>| {
        let (said, mut numbered) = (said?, comments.iter().enumerate());
        let in_own = |(at, comment): (usize, &Comment)| {
            Some((
                at,
                locate(&comment.body, &said.sentence).filter(|_| comment.id == said.comment)?,
            ))
        };
        numbered.find_map(in_own)
    };
    place(request).into_iter().for_each(|(at, range)| all[at].request = Some(range));
    place(deferral).into_iter().for_each(|(at, range)| all[at].deferral = Some(range));
    all
}

/// Whether `body` has every word of `sentence`, in order.
pub fn holds(body: &str, sentence: &str) -> bool {
    let mut own = docket_text::words(body);
    docket_text::words(sentence).all(|word| own.any(|it| it == word))
}

/// The stretch of `body` that has most of the words of `sentence` in order, if it has two thirds.
fn locate(body: &str, sentence: &str) -> Option<Range<usize>> {
    let (own, sought) = (words(body), words(sentence));
    let is_same = |at: usize, word: &Range<usize>| {
        body[own[at].clone()].eq_ignore_ascii_case(&sentence[word.clone()])
    };
    let starts =
        (0..own.len()).filter(|&at| sought.iter().take(OPENING_WORDS).any(|it| is_same(at, it)));
    let matches = starts.map(|first| {
        let (mut next, mut count) = (first, 0);
        for word in &sought {
            if let Some(at) = (next..own.len()).take(LONGEST_GAP).find(|&at| is_same(at, word)) {
                (next, count) = (at + 1, count + 1);
            }
        }
        (count, own[first].start..own[next.max(first + 1) - 1].end)
    });
    let line_start = |offset: usize| body[..offset].rfind('\n').map_or(0, |at| at + 1);
    let (count, found) = matches.min_by_key(|(count, found)| {
        (std::cmp::Reverse(*count), body[line_start(found.start)..].starts_with('>'), found.len())
    })?;
    // With the punctuation that clings to both ends.
    let is_clinging = |c: char| !c.is_whitespace() && !c.is_alphanumeric();
    let start = body[..found.start].trim_end_matches(is_clinging).len();
    let end = body.len() - body[found.end..].trim_start_matches(is_clinging).len();
    (3 * count >= 2 * sought.len()).then_some(start..end)
}

fn words(text: &str) -> Vec<Range<usize>> {
    let start = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    docket_text::words(text).map(|word| start(word)..start(word) + word.len()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'b>(body: &'b str, sentence: &str) -> Option<&'b str> {
        locate(body, sentence).map(|range| &body[range])
    }

    #[test]
    fn a_plain_sentence_is_found_in_its_markdown() {
        let body = "Good catch. I'll **bound** the [queue](https://x.test/a/b)\r\nin `push()`, later. Thanks!";
        assert_eq!(
            found(body, "I'll bound the queue in push(), later."),
            Some("I'll **bound** the [queue](https://x.test/a/b)\r\nin `push()`, later.")
        );
        assert_eq!(found(body, "I'll rename the whole module."), None);
        assert_eq!(found(body, ""), None);
    }

    #[test]
    fn a_quotation_of_it_comes_second() {
        assert_eq!(locate("> Do it later?\n\nDo it later.", "Do it later."), Some(16..28));
    }
}
