//! The little language of the rubric: terms joined by `or` and `and`, each perhaps after `not`.

use docket_proto::skills::{Category, Rule};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::measures::Measure;
use super::phrases::Phrases;
use super::subject::Scope;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub enum Condition {
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    /// `P(a, b & c)`, with the scope's letter.
    Phrases(Scope, Phrases),
    /// `K(a, b.c)`
    Keys(Vec<String>),
    /// `defect(rule)`
    Defect(Rule),
    /// `category.ID`
    Row(Category, String),
    Measure(Measure),
    Fact(String),
}

impl TryFrom<String> for Condition {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let all = |text| split(text, " and ").map(term).collect::<Result<_, _>>().map(Self::All);
        split(&text, " or ").map(all).collect::<Result<_, _>>().map(Self::Any)
    }
}

fn term(text: &str) -> Result<Condition, Error> {
    if let Some(inner) = text.strip_prefix("not ") {
        return Ok(Condition::Not(Box::new(term(inner)?)));
    }
    Ok(match (text.strip_suffix(')').and_then(|it| it.split_once('(')), text.split_once('.')) {
        (Some(("K", keys)), _) => Condition::Keys(keys.split(", ").map(String::from).collect()),
        (Some(("defect", rule)), _) => Condition::Defect(named(rule)?),
        (Some((scope, list)), _) => Condition::Phrases(named(scope)?, list.to_owned().into()),
        (None, Some((category, id))) => Condition::Row(named(category)?, id.into()),
        (None, None) => named(text).map_or(Condition::Fact(text.into()), Condition::Measure),
    })
}

fn named<'a, T: Deserialize<'a>>(name: &'a str) -> Result<T, Error> {
    T::deserialize(StrDeserializer::new(name))
}

/// At each `word` outside parentheses, which do not nest.
fn split<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let is_outside = |at: &usize| text[..*at].rfind('(') <= text[..*at].rfind(')');
    let ends = text.match_indices(word).map(|(at, _)| at).filter(is_outside).chain([text.len()]);
    let mut start = 0;
    ends.map(move |end| &text[std::mem::replace(&mut start, end + word.len())..end])
}
