//! What holds for any text at all.

use proptest::prelude::*;

use crate::prose::{Reading, has_address, own_sentences};
use crate::{sentences, tokens};

const ANY: &str = "(é|漢|。|İ|’|`|```|~~|\n|> |[ .?\"'()<>@#*\\[\\]\\\\-]|e\\.g|<!--|-->|<details>\
                   |https://|www\\.|AB-1|a|\\PC){0,30}";

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

proptest! {
    #[test]
    fn sentences_and_tokens_lose_only_white_space(text in ANY) {
        prop_assert_eq!(unspaced(&String::from_iter(sentences(&text))), unspaced(&text));
        prop_assert_eq!(unspaced(&String::from_iter(tokens(&text).map(|it| it.text))), unspaced(&text));
        prop_assert!(tokens(&text).all(|token| text[token.span()] == *token.text));
    }

    #[test]
    fn a_plain_sentence_has_paired_backticks_and_no_address(text in ANY) {
        for sentence in own_sentences(&text, Reading::Plain) {
            prop_assert!(sentence.text.matches('`').count().is_multiple_of(2), "{sentence:?}");
            prop_assert!(!has_address(&sentence.text), "{sentence:?}");
        }
    }
}
