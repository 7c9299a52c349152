//! Turns a reviewer's sentence into a rule, if it holds one that makes sense away from its line.

use std::sync::LazyLock;

use docket_text::BuiltInRegex;
use docket_text::prose::has_address;

use super::prose::{self, masked};
use crate::rules::terms::{Term, terms};

const LONGEST_RULE: usize = 160;
const LONGEST_CODE: usize = 40;
const MOST_WORDS: usize = 18;

const VERBS: &str = "add|always|avoid|call|capitalize|catch|check|clear|close|declare|define|delete|\
    do not|document|don't|drop|ensure|escape|explain|extract|follow|free|give|handle|import|\
    include|indent|initialize|keep|limit|log|make|mark|mention|move|never|pass|prefer|put|remove|\
    replace|reserve|return|set|sort|specify|spell|split|store|test|throw|update|use|validate|wrap|\
    write";
/// Whatever these describe is unwanted, so naming it asks for its removal.
const FAULTS: &str = "commented[- ]out|dead|duplicated?|hard-?coded|inconsistent|magic|outdated|\
    redundant|stale|stray|superfluous|trailing|unnecessary|unused";
const UNCOUNTABLE: [&str; 7] = ["s", "ing", "whitespace", "code", "logic", "ation", "style"];
const GERUNDS: [(&str, &str); 6] = [
    ("adding ", "add "),
    ("avoiding ", "avoid "),
    ("keeping ", "keep "),
    ("preferring ", "prefer "),
    ("removing ", "remove "),
    ("using ", "use "),
];

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $format:literal;)*) => {$(
        $(#[$doc])*
        static $name: LazyLock<BuiltInRegex> = LazyLock::new(|| super::pattern(&format!($format)));
    )*};
}

patterns! {
    /// What comes before the point. `asks` makes a request of a question; `all` speaks for the project.
    LEAD_IN = "^(?:[(:;)]+|@[a-z0-9-]+[,:]? |[0-9a-f]{{7,40}}:\
        |(?:[a-z-]+ ){{0,2}}(?:(?:micro)?nit(?:s|pick)?|minor|suggestion|style|optional|note|naming)\
        \\b[a-z ()-]{{0,25}}[:,]\
        |(?:(?<all>we (?:should|must|try to)|in general|generally|as a rule)\
        |(?<asks>maybe|perhaps|please|pls|(?:can|could|should|shall|would|shouldn't|couldn't|can't) (?:you|we)\
        |(?:how|what) about|want to|(?:it )?(?:would|might|may) be (?:good|nice|better|best|great|cleaner) to)\
        |(?:we|you) (?:should|could|can|must|need to|(?:might |may )?want to)|let'?s|try to\
        |(?:it's )?(?:better|best|good practice) to|i (?:think(?: that)?|guess|believe|feel like|would|suggest|recommend)\
        |i'd|we'd|suggest|consider|could|should|make sure to|remember to|need to|for consistency\
        |nit|also|and|but|so|just|probably|ideally|imh?o|btw|again)\\b[,:]?) *";
    ASIDE = " \\([^()]* [^()]*\\)";
    /// Where the reasons begin.
    SEQUEL = "[,;] | --? |,? (?:because|since|so|as we|as it|which|for consistency)\\b";
    TAIL = "(?: (?:here|as well|too|please|instead|also|below|above|and)|[.?!: ]| :?\\))+$";
    PURPOSE = "\\bto (avoid [a-z]+ing .*)";
    /// Words that need the thread or the diff to be understood, or that leave the matter open.
    LOCAL = "\\b(?:th(?:is|ese|ose|at|ere|ey|em|eir|en)|here|it|its|above|below|i|me|my|you|your\
        |same|too|also|again|now|anymore|prs?|commit|both|ones?|(?:an)?other|former|latter|previous\
        |next|following|something|maybe|probably|perhaps|please|well|else|either|what|would|could\
        |might|was|were|still|yet|some|more|many|couple|few|first|second|last|(?:line|lines) [0-9]+)\\b\
        |\\b(?:from|to|of|for|with|in|on|like|the|an?|is|be|or)$|(?:^| )[0-9]+(?:$| )";
    CUSTOM = "^(?:we|(?:[a-z]+ ){{0,2}}[a-z]{{2,}}[a-rt-z]s) \
        (?:usually|always|never|typically|generally|normally|prefer|tend to|don't use|use|avoid)\\b";
    MAXIM = "^(?:always|never|avoid|prefer|don't|do not) \
        |^(?:[^ ]+ ){{0,3}}[a-z]+[a-rt-z]s (?:in general )?(?:should|must|shouldn't|need to|(?:are )?not allowed)\\b";
    ORDER = "^(?:{VERBS}) ";
    REFUSAL = "^(?:no|not) ";
    SCOPE = " (?:instead of|rather than) | (?:for|in|after|before) (?:all |every |[a-z]+s$)";
    FAULT = "^(?:{FAULTS}) [a-z]+$";
    REQUEST = "\\b(?:should|shouldn't|(?:can|could) (?:you|we|be|also)|(?:you|we) (?:can|could)\
        |please|nit|maybe|perhaps|prefer|better|use|make|add\
        |missing|instead|avoid|let's|want to|suggest|need|needs|must|usually|always|never|{FAULTS})\\b";
    HOST = "[a-z0-9]\\.(?:(?:com|org|net|io|dev|app|co|ai|xyz|info)\\b|[a-z]{{2,}}/)";
}

/// How plainly a sentence speaks of all code, and not of one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clarity {
    /// "Add a space after `if`."
    Order = 1,
    /// "Use `size_t` for lengths", or a fault by its name.
    Scoped = 2,
    /// "Never log tokens", "We usually…"
    Stated = 3,
}

#[derive(Debug)]
pub struct Rule {
    pub text: String,
    pub clarity: Clarity,
    pub terms: Vec<Term>,
}

pub fn rule(sentence: &str) -> Option<Rule> {
    let purpose = || {
        let place = PURPOSE.get().captures(&masked(sentence))?.get(1)?.start();
        let rule = stated_in(&sentence[place..])?;
        Some(Rule { clarity: rule.clarity.min(Clarity::Scoped), ..rule })
    };
    stated_in(sentence).or_else(purpose)
}

/// Whether `sentence` says what to do, so that its negations can be taken at their word.
pub fn is_order(sentence: &str) -> bool {
    let point = Point::of(sentence).text;
    ORDER.get().is_match(&point) || REFUSAL.get().is_match(&point)
}

/// Whether `sentence` asks for something, however gently.
pub fn is_request(sentence: &str) -> bool {
    REQUEST.get().is_match(sentence) || is_order(sentence)
}

/// Whether `text` is one short sentence of visible characters, with no markup but inline code, and
/// nothing that leads an agent elsewhere: no address, and no `@`, which imports a file.
pub fn is_plain(text: &str, longest: usize) -> bool {
    let is_plain_part = |(place, part): (usize, &str)| match place % 2 {
        0 => part.chars().all(|c| c.is_ascii_alphanumeric() || " ,.'\"-_/()+%".contains(c)),
        _ => {
            (1..=LONGEST_CODE).contains(&part.len())
                && part.chars().all(|c| c == ' ' || c.is_ascii_graphic())
                && !part.contains("<!")
        }
    };
    let is_emphasis =
        |word: &str| word.starts_with('_') && word.trim_end_matches('.').ends_with('_');
    text.len() <= longest
        && text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '`')
        && text.matches('`').count().is_multiple_of(2)
        && text.split('`').enumerate().all(is_plain_part)
        && !masked(text).split(' ').any(is_emphasis)
        && prose::sentences(text).len() == 1
        && !has_address(text)
        && !HOST.get().is_match(text)
}

/// A sentence without its lead-in.
struct Point {
    text: String,
    is_asked_for: bool,
    is_for_all: bool,
}

impl Point {
    fn of(sentence: &str) -> Self {
        let (mut rest, mut is_asked_for, mut is_for_all) = (sentence, false, false);
        while let Some(lead_in) = LEAD_IN.get().captures(rest) {
            is_asked_for |= lead_in.name("asks").is_some();
            is_for_all |= lead_in.name("all").is_some();
            rest = &rest[lead_in[0].len()..];
        }
        let mut gerunds = GERUNDS.iter().filter(|_| rest.len() < sentence.len());
        let order = gerunds.find_map(|(from, to)| Some([to, rest.strip_prefix(from)?].concat()));
        Self { text: order.unwrap_or_else(|| rest.into()), is_asked_for, is_for_all }
    }
}

fn stated_in(sentence: &str) -> Option<Rule> {
    let point = Point::of(sentence);
    if sentence.ends_with('?') && !point.is_asked_for {
        return None;
    }
    let mut text = main_clause(point.text);
    let outline = masked(&text);
    if !(2..=MOST_WORDS).contains(&outline.split(' ').count()) || LOCAL.get().is_match(&outline) {
        return None;
    }
    let clarity = if CUSTOM.get().is_match(&outline) || MAXIM.get().is_match(&outline) {
        Clarity::Stated
    } else if FAULT.get().is_match(&outline) && outline == text {
        let plural = if UNCOUNTABLE.iter().any(|it| text.ends_with(it)) { "" } else { "s" };
        text = format!("avoid {}{plural}", text.to_lowercase());
        Clarity::Scoped
    } else if !ORDER.get().is_match(&outline) {
        return None;
    } else if point.is_for_all || SCOPE.get().is_match(&outline) {
        Clarity::Scoped
    } else {
        Clarity::Order
    };
    // "The" points at something in the diff, more often than not.
    let articles = outline.split(' ').filter(|word| word.eq_ignore_ascii_case("the")).count();
    let clarity = match (clarity, articles) {
        (_, 0) => clarity,
        (Clarity::Stated, 1) => Clarity::Scoped,
        (Clarity::Scoped, 1) => Clarity::Order,
        _ => return None,
    };
    let terms = terms(&text);
    let says_enough =
        terms.len() > 1 || clarity > Clarity::Order && terms.iter().any(|it| it.is_name);
    let text = as_sentence(text);
    (says_enough && is_plain(&text, LONGEST_RULE)).then_some(Rule { text, clarity, terms })
}

fn main_clause(mut text: String) -> String {
    while let Some(aside) = ASIDE.get().find(&masked(&text)).map(|found| found.range()) {
        text.replace_range(aside, "");
    }
    for end in [&SEQUEL, &TAIL] {
        if let Some(place) = end.get().find(&masked(&text)).map(|found| found.start()) {
            text.truncate(place);
        }
    }
    text
}

fn as_sentence(mut text: String) -> String {
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text + "."
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_matches_its_example_and_not_its_near_miss() {
        for (pattern, example, near_miss) in [
            (&LEAD_IN, "nit: use tabs", "nitrogen is a gas"),
            (&ASIDE, "use tabs (as elsewhere)", "call free(x)"),
            (&SEQUEL, "use tabs because they align", "use tabs for alignment"),
            (&TAIL, "use tabs here please", "use tabs everywhere"),
            (&PURPOSE, "a constant, to avoid repeating numbers", "a constant, to avoid bugs"),
            (&LOCAL, "rename this variable", "name variables in full"),
            (&CUSTOM, "we usually sort imports", "we sorted imports"),
            (&MAXIM, "error messages should name files", "the class should name files"),
            (&ORDER, "sort imports", "sorted imports"),
            (&REFUSAL, "no tabs", "note tabs"),
            (&SCOPE, "use tabs in all makefiles", "use tabs in the makefile"),
            (&FAULT, "unused import", "unused since spring"),
            (&REQUEST, "could you sort imports", "it could sort imports"),
            (&HOST, "see example.org", "see main.rs"),
        ] {
            assert!(pattern.get().is_match(example), "{example}");
            assert!(!pattern.get().is_match(near_miss), "{near_miss}");
        }
    }
}
