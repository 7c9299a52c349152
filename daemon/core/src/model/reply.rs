//! Finds the answers in whatever a model wrote.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Value};

/// The JSON of each complete answer, by its id. An id with two different answers has none.
///
/// Looking for the answers, not for the document around them, gets past prose and code fences,
/// and saves what was paid for from a reply that was cut off.
pub fn answers(reply: &str) -> BTreeMap<usize, String> {
    let mut found: BTreeMap<usize, Option<Value>> = BTreeMap::new();
    let mut rest = without_thinking(reply);
    while let Some(start) = rest.find('{') {
        rest = &rest[start..];
        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        let Some((id, answer)) = values.next().and_then(|value| with_id(value.ok()?)) else {
            rest = &rest[1..];
            continue;
        };
        rest = &rest[values.byte_offset()..];
        let first = found.entry(id).or_insert_with(|| Some(answer.clone()));
        first.take_if(|first| first["result"] != answer["result"]);
    }
    found.into_iter().filter_map(|(id, answer)| Some((id, answer?.to_string()))).collect()
}

/// The last JSON object in `reply` that is a `T`. An earlier one may be a draft or a quotation.
pub fn document<T: DeserializeOwned>(reply: &str) -> Option<T> {
    let (mut rest, mut last) = (without_thinking(reply), None);
    while let Some(start) = rest.find('{') {
        let mut values = Deserializer::from_str(&rest[start..]).into_iter();
        let found = values.next().and_then(Result::ok);
        rest = &rest[start + if found.is_some() { values.byte_offset() } else { 1 }..];
        last = found.or(last);
    }
    last
}

fn with_id(mut answer: Value) -> Option<(usize, Value)> {
    let id = match answer.as_object_mut()?.remove("id")? {
        Value::String(digits) => digits.parse().ok()?,
        number => number.as_u64()?.try_into().ok()?,
    };
    Some((id, answer))
}

/// Reasoning models on local servers open with drafts that they may go on to reject.
fn without_thinking(reply: &str) -> &str {
    match reply.trim_start().strip_prefix("<think>") {
        Some(thinking) => thinking.split_once("</think>").map_or("", |(_, after)| after),
        None => reply,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(reply: &str) -> Vec<usize> {
        answers(reply).into_keys().collect()
    }

    #[test]
    fn answers_are_found_in_any_wrapping() {
        for reply in [
            r#"{"answers": [{"id": 1, "result": 0}, {"id": 2, "result": 0}]}"#,
            "Voilà {as asked}:\n```json\n[{\"id\": 2}, {\"id\": \"1\"}]\n```\nAnything else? }",
            r#"{"answers": [{"id": 1}, {"id": 2}, {"id": 3, "result": {"deferred": tr"#,
            r#"<think>Perhaps {"id": 3}.</think> {"id": 1} {"id": 2} {"id": -4} {"id": "x"}"#,
        ] {
            assert_eq!(ids(reply), [1, 2], "{reply}");
        }
    }

    #[test]
    fn an_answer_quoted_in_another_is_only_text() {
        assert_eq!(ids(r#"{"id": 1, "reason": "It says {\"id\": 2}."}"#), [1]);
        assert!(ids(r#"{"id": 1, "reason": "It says {\"id\": 2} and"#).is_empty());
    }

    #[test]
    fn a_contradiction_is_no_answer() {
        let said = |results: [u8; 3]| results.map(|it| format!(r#"{{"id":1,"result":{it}}}"#));
        assert_eq!(ids(&said([0, 0, 0]).concat()), [1]);
        assert!(ids(&said([0, 1, 0]).concat()).is_empty());
    }
}
