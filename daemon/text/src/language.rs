//! Whether prose is in another language than English.
//!
//! Review comments are too short for letter statistics, and full of English names from the code.
//! What gives a language away is its script, or its words of grammar.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::stop_words::{CHANGE_WORDS, FUNCTION_WORDS, REVIEW_FILLER};
use crate::{TokenKind, tokens};

/// Common words of the languages in Latin script that are no words or abbreviations of English.
const FOREIGN_WORDS: &str = "\
    el los las una unos del que qué por para con pero como cómo esto esta este está eso es lo \
    en se su sus hay muy más aquí ahora otro otra puede hacer vamos voy cuando también sí \
    não uma dos das na nos isso isto essa esse aqui mas você vou fazer depois outro pode foi tem \
    le les des une du est et pas pour dans ce cette qui sur avec je nous vous il faut ça plus \
    être fait autre ici oui mais peut \
    der das und ist nicht ich wir ein eine einen einem zu mit für auf auch wird kann noch hier \
    dem den aber oder wenn sollte später mache \
    di che della gli è sono questo questa anche perché nel altro dopo \
    het een niet van dat dit ik voor op ook zijn maar moet deze \
    nie jest się że czy jak tak tego ale będzie osobnym \
    bir ve bu için değil çok ile daha sonra ayrı \
    yang dan ini itu tidak untuk dengan akan nanti bisa saya \
    của và không này được là sẽ có cho \
    och att det inte är som på jag ikke og til";

/// One word of grammar may be a name or a typo.
const FEWEST_FOREIGN_WORDS: usize = 2;
/// Likewise for letters of another script, which formulas and emoticons use too.
const FEWEST_FOREIGN_LETTERS: usize = 3;

/// `prose` has no quotations or code blocks, and its code spans are in backticks.
pub fn is_foreign(prose: &str) -> bool {
    static FOREIGN: LazyLock<HashSet<&str>> =
        LazyLock::new(|| FOREIGN_WORDS.split_whitespace().collect());
    static ENGLISH: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lists = [FUNCTION_WORDS, REVIEW_FILLER, CHANGE_WORDS].into_iter();
        lists.flat_map(str::split_whitespace).filter(|it| it.len() > 2 && *it != "nit").collect()
    });
    let (mut english, mut letters, mut foreign) = (0, 0, HashSet::<&str>::new());
    for word in tokens(prose).filter(|token| token.kind == TokenKind::Word) {
        letters += word.text.chars().filter(|&c| is_of_another_script(c)).count();
        let is_acronym = word.text.chars().skip(1).any(char::is_uppercase);
        let word = if is_acronym { String::new() } else { word.text.to_lowercase() };
        english += usize::from(ENGLISH.contains(&*word));
        foreign.extend(FOREIGN.get(&*word).copied());
    }
    // An English sentence may cite a few words of the product's texts.
    (letters >= FEWEST_FOREIGN_LETTERS && letters > 6 * english)
        || (foreign.len() >= FEWEST_FOREIGN_WORDS && foreign.len() > english)
}

fn is_of_another_script(c: char) -> bool {
    c.is_alphabetic() && c > '\u{036F}' && !('\u{1E00}'..='\u{2BFF}').contains(&c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_or_words_of_grammar_give_a_language_away() {
        for prose in [
            "下一个 PR 里改。",
            "Поправлю в отдельном PR.",
            "別のPRで直します。",
            "Lo cambio en otro PR.",
            "Das kommt in einen eigenen PR.",
            "Je le ferai dans une autre PR.",
            "Vou corrigir isso depois.",
            "Zrobię to w osobnym PR, ale nie teraz.",
        ] {
            assert!(is_foreign(prose), "{prose}");
        }
    }

    #[test]
    fn terse_or_technical_english_is_english() {
        for prose in [
            "Next PR.",
            "nit: DER, DES et al.",
            "λ = β²",
            "Use `对的名字` here.",
            "The label should say 保存する, and that can wait.",
            "",
        ] {
            assert!(!is_foreign(prose), "{prose}");
        }
    }
}
