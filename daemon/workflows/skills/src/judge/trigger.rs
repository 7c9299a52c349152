//! Whether requests reach the skill, when all that a model has is names and descriptions.

use std::collections::HashSet;

use docket_core::model::object_schema;
use docket_proto::skills::{Category, Grade, ScenarioResult, reveal};
use docket_text::{abridged, first_chars};
use serde::Deserialize;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::content::{IS_DATA, fenced};
use super::{Judge, Stop, list_of, remark, string};
use crate::collection::{Collection, Skill};
use crate::paths;
use crate::source::Source;

pub const VOTES: usize = 3;
const MOST_RIVALS: usize = 30;
const MOST_REQUESTS: usize = 100;
/// Agents load no more of a description than this.
const LONGEST_DESCRIPTION: usize = 1536;
/// How many of the requests must go where they should, for a pass and for a partial one.
const PASS_PERCENT: usize = 80;
const PARTIAL_PERCENT: usize = 50;
/// In characters, of a request that a result quotes.
const LONGEST_QUOTE: usize = 100;

const INSTRUCTIONS: &str = "\
You are an AI agent with the skills listed below. For each numbered request, taken by itself, give \
under `skill` the name of the one skill that you would load for it, or an empty string for none.";

#[derive(Clone, Deserialize)]
pub struct Request {
    pub query: String,
    pub should_trigger: bool,
}

#[derive(Deserialize)]
struct Picks {
    picks: Vec<Pick>,
}

#[derive(Deserialize)]
struct Pick {
    id: usize,
    skill: Option<String>,
}

/// The `{query, should_trigger}` entries in the skill's `evals` folder.
pub fn own_requests(collection: &Collection, skill: &Skill) -> Vec<Request> {
    let is_eval = |path: &&String| {
        paths::within(skill.folder(), path).starts_with("evals/")
            && paths::has_extension(path, &["json"])
    };
    let read = |path: &String| {
        serde_json::from_str(&Source::read(collection.root(), path).ok()?.text).ok()
    };
    let mut requests = Vec::new();
    skill.files.iter().filter(is_eval).filter_map(read).for_each(|it| gather(&it, &mut requests));
    requests
}

fn gather(value: &Value, requests: &mut Vec<Request>) {
    match (Request::deserialize(value), value) {
        (Ok(request), Value::Object(_)) => {
            requests.push(Request { query: remark(&request.query), ..request })
        }
        (_, Value::Array(items)) => items.iter().for_each(|item| gather(item, requests)),
        (_, Value::Object(map)) => map.values().for_each(|item| gather(item, requests)),
        _ => {}
    }
}

pub(super) fn test(
    judge: &Judge<'_>,
    skill: &Skill,
    requests: Vec<Request>,
) -> Result<Vec<ScenarioResult>, Stop> {
    let side =
        |side| requests.iter().filter(move |it| it.should_trigger == side).take(MOST_REQUESTS / 2);
    let asked: Vec<_> = side(true).chain(side(false)).collect();
    let field = field(judge.collection, skill);
    let votes = (0..VOTES as u64).map(|seed| vote(judge, &field, &asked, seed));
    let votes = votes.collect::<Result<Vec<_>, _>>()?;
    let winner = |index: usize| {
        let picks = || votes.iter().filter_map(|vote| vote[index]);
        picks().find(|&name| picks().filter(|&other| other == name).count() > VOTES / 2)
    };

    let sides = [
        ("TR-1", true, "Requests that fit the skill reach it."),
        ("TR-2", false, "Requests that only sound close do not reach it."),
    ];
    let results = sides.map(|(id, should_trigger, scenario)| {
        let cases = asked.iter().enumerate().filter(|(_, it)| it.should_trigger == should_trigger);
        let misses = cases.clone().filter_map(|(index, request)| {
            let (winner, query) = (winner(index), abridged(&request.query, LONGEST_QUOTE));
            let taker = winner.map_or("no skill".into(), |name| format!("`{}`", reveal(name)));
            ((winner == Some(&skill.name)) != should_trigger)
                .then(|| format!("\"{query}\" went to {taker}."))
        });
        let (misses, all) = (misses.collect::<Vec<_>>(), cases.count());
        let right = all - misses.len();
        let total = requests.iter().filter(|it| it.should_trigger == should_trigger).count();
        let cut =
            if total > all { format!(" These are the first of {total}.") } else { String::new() };
        ScenarioResult::builder()
            .scenario_id(id)
            .category(Category::Trigger)
            .scenario(scenario)
            .result(match right * 100 / all.max(1) {
                PASS_PERCENT.. => Grade::Pass,
                PARTIAL_PERCENT.. => Grade::Partial,
                _ => Grade::Fail,
            })
            .observed(
                format!("{right} of {all} went where they should.{cut} {}", misses.join(" "))
                    .trim(),
            )
            .explanation(format!("By a majority of {VOTES} picks. 80% passes, and 50% is partial."))
            .build()
    });
    Ok(results.into())
}

/// The skill, and the siblings most like it.
fn field<'a>(collection: &'a Collection, skill: &'a Skill) -> Vec<&'a Skill> {
    let similarity =
        |other: &'a Skill| (collection.likeness.similarity(skill.index, other.index), other);
    let mut rivals: Vec<_> = collection.skills.iter().map(similarity).collect();
    rivals.sort_by_key(|&(similarity, _)| std::cmp::Reverse(similarity));
    let mut names = HashSet::from([&skill.name]);
    let rivals =
        rivals.into_iter().map(|(_, rival)| rival).filter(|rival| names.insert(&rival.name));
    rivals.take(MOST_RIVALS).chain([skill]).collect()
}

/// The skill picked for each request. `seed` shuffles both lists, whose order would give answers away.
fn vote<'a>(
    judge: &Judge<'_>,
    field: &[&'a Skill],
    requests: &[&Request],
    seed: u64,
) -> Result<Vec<Option<&'a str>>, Stop> {
    let shuffled = |text: &str| xxh3_64_with_seed(text.as_bytes(), seed);
    let (mut skills, mut order) = (field.to_vec(), Vec::from_iter(0..requests.len()));
    skills.sort_by_key(|skill| shuffled(&skill.name));
    order.sort_by_key(|&index| shuffled(&requests[index].query));
    let skills = skills.iter().map(|it| {
        json!({"name": it.name, "description": first_chars(&it.description, LONGEST_DESCRIPTION)}).to_string()
    });
    let lines = order
        .iter()
        .zip(1..)
        .map(|(&index, id)| json!({"id": id, "request": requests[index].query}).to_string());
    let data = fenced("skills", skills) + &fenced("requests", lines);

    let pick = object_schema([("id", json!({"type": "integer"})), ("skill", string())]);
    let schema = object_schema([("picks", list_of(pick))]);
    judge.ask((&format!("{INSTRUCTIONS}\n\n{IS_DATA}"), &data), schema, |Picks { picks }| {
        let mut picked = vec![None; requests.len()];
        for (&index, id) in order.iter().zip(1..) {
            let name = picks.iter().find(|pick| pick.id == id)?.skill.as_ref();
            picked[index] =
                field.iter().find(|it| Some(&it.name) == name).map(|it| it.name.as_str());
        }
        Some(picked)
    })
}
