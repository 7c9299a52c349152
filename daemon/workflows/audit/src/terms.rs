//! The terms by which the audit tells whether two texts are about the same thing.

use std::borrow::Cow;
use std::sync::LazyLock;

use docket_text::stop_words::{CHANGE_WORDS, FUNCTION_WORDS, REVIEW_FILLER};
use docket_text::{Folding, TermSet, TokenKind, Vocabulary, name_parts, tokens};

/// Words of reviews and commit messages that are about the work, and not about its subject.
const PROCESS_WORDS: &str = "address agree agreed comment comments commit file follow followup \
    function functions future issue later leave merge point pull request review separate update work";

/// What `text` is about, in terms that a commit's subject may repeat in other words or in a name.
pub fn of_subject(text: &str) -> TermSet {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
        let stop_lists = [FUNCTION_WORDS, REVIEW_FILLER, CHANGE_WORDS, PROCESS_WORDS];
        Vocabulary::new(Folding::Stem, &stop_lists).shortest(3)
    });
    VOCABULARY.terms(name_parts(text).filter(|part| part.chars().all(char::is_alphabetic)))
}

/// What `text` asks for. Code and references stay whole, as they tell one request from the next.
pub fn of_request(text: &str) -> TermSet {
    static VOCABULARY: LazyLock<Vocabulary> =
        LazyLock::new(|| Vocabulary::new(Folding::Stem, &[FUNCTION_WORDS, REVIEW_FILLER]));
    let mut terms = Vec::new();
    for token in tokens(text) {
        match token.kind {
            TokenKind::Pause | TokenKind::Symbol => {}
            TokenKind::Word => {
                let own = token.between_apostrophes().filter_map(|word| VOCABULARY.term(word));
                terms.extend(own.map(Cow::into_owned));
            }
            _ => terms.push(token.without_backticks().to_lowercase()),
        }
    }
    terms.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_share_a_term() {
        assert_eq!(
            of_subject("We should cache the retries"),
            of_subject("Add caching for retried")
        );
    }

    #[test]
    fn a_name_comes_apart_only_in_a_subject() {
        let text = "Please don't add `max_retries` (#7)";
        assert_eq!(Vec::from_iter(of_subject(text).iter()), ["max", "retri"]);
        assert_eq!(Vec::from_iter(of_request(text).iter()), ["#7", "add", "max_retries"]);
    }
}
