//! Answers a GraphQL query from JSON, with GitHub's rules for paging.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graphql_parser::query::{self as ast, Definition, OperationDefinition, Selection};
use serde_json::{Map, Value, json};

type Selections<'a> = ast::SelectionSet<'a, &'a str>;
type Field<'a> = ast::Field<'a, &'a str>;

/// What the server has, and what it will not do.
#[derive(Default)]
pub struct Data {
    /// By each name that leads to it, in lower case.
    pub names: BTreeMap<String, usize>,
    pub repositories: Vec<Value>,
    /// Fields that this server does not know, or this token may not read.
    pub unknown_fields: Vec<&'static str>,
    pub forbidden_fields: Vec<&'static str>,
    /// A query that asks for a larger page, or for more pull requests by number, times out.
    pub most_at_once: Option<usize>,
    /// Cursors given out under another value are refused.
    pub cursor_epoch: u64,
}

struct Execution<'a> {
    data: &'a Data,
    fragments: BTreeMap<&'a str, &'a Selections<'a>>,
    not_found: Vec<Value>,
}

pub fn execute(data: &Data, query: &str) -> Value {
    let document = ast::parse_query::<&str>(query).unwrap();
    let mut execution = Execution { data, fragments: BTreeMap::new(), not_found: Vec::new() };
    let mut root = None;
    for definition in &document.definitions {
        match definition {
            Definition::Fragment(it) => execution.fragments.extend([(it.name, &it.selection_set)]),
            Definition::Operation(OperationDefinition::Query(it)) => root = Some(&it.selection_set),
            Definition::Operation(other) => panic!("docket must only read, but sent {other}"),
        }
    }
    let limits = json!({
        "rateLimit": {"cost": 1, "remaining": 4999, "resetAt": "2100-01-01T00:00:00Z"},
        "viewer": {"login": "viewer"},
    });
    match execution.select(&limits, root.unwrap()) {
        Ok(data) if execution.not_found.is_empty() => json!({"data": data}),
        Ok(data) => json!({"data": data, "errors": execution.not_found}),
        Err(error) => json!({"data": null, "errors": [error]}),
    }
}

fn argument(field: &Field<'_>, name: &str) -> Value {
    match field.arguments.iter().find(|(key, _)| *key == name).map(|(_, value)| value) {
        Some(ast::Value::String(text)) => text.as_str().into(),
        Some(ast::Value::Enum(text)) => (*text).into(),
        Some(ast::Value::Int(number)) => number.as_i64().into(),
        other => other.map(ToString::to_string).into(),
    }
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

impl<'a> Execution<'a> {
    fn select(&mut self, object: &Value, selections: &'a Selections<'a>) -> Result<Value, Value> {
        match object {
            Value::Null => return Ok(Value::Null),
            Value::Array(nodes) => {
                return nodes.iter().map(|node| self.select(node, selections)).collect();
            }
            _ => {}
        }
        let by_number = |it: &&Selection<'a, &'a str>| matches!(it, Selection::Field(field) if field.name == "pullRequest");
        self.check_size(selections.items.iter().filter(by_number).count())?;

        let mut answer = Map::new();
        for selection in &selections.items {
            let inner = match selection {
                Selection::Field(field) => {
                    answer.insert(
                        field.alias.unwrap_or(field.name).into(),
                        self.field(object, field)?,
                    );
                    continue;
                }
                Selection::FragmentSpread(spread) => self.fragments[spread.fragment_name],
                Selection::InlineFragment(fragment) => &fragment.selection_set,
            };
            answer.append(self.select(object, inner)?.as_object_mut().unwrap());
        }
        Ok(answer.into())
    }

    fn field(&mut self, object: &Value, field: &'a Field<'a>) -> Result<Value, Value> {
        let (data, name) = (self.data, field.name);
        if data.forbidden_fields.contains(&name) {
            return Err(
                json!({"type": "FORBIDDEN", "path": ["repository", name], "message": "Not accessible"}),
            );
        }
        let find = |list: &'a Value, key| items(list).find(|it| it[key] == argument(field, key));
        let found = match name {
            "repository" => {
                let [owner, name] = ["owner", "name"]
                    .map(|key| argument(field, key).as_str().unwrap().to_lowercase());
                data.names.get(&format!("{owner}/{name}")).map(|&index| &data.repositories[index])
            }
            "parent" => Some(
                object["parent"]
                    .as_u64()
                    .map_or(&Value::Null, |index| &data.repositories[index as usize]),
            ),
            "pullRequest" => items(&object["pullRequests"])
                .find(|pull| pull["number"] == argument(field, "number")),
            "issue" => {
                items(&object["issues"]).find(|it| it["number"] == argument(field, "number"))
            }
            "node" => {
                let mut pulls = data
                    .repositories
                    .iter()
                    .flat_map(|repository| items(&repository["pullRequests"]));
                pulls.find_map(|pull| find(&pull["reviewThreads"], "id"))
            }
            _ => {
                let known = object.get(name).filter(|_| !data.unknown_fields.contains(&name));
                Some(
                    known.ok_or_else(
                        || json!({"message": format!("Field '{name}' doesn't exist")}),
                    )?,
                )
            }
        };
        match found {
            None => {
                self.not_found
                    .push(json!({"type": "NOT_FOUND", "message": format!("No such {name}")}));
                Ok(Value::Null)
            }
            Some(scalar) if field.selection_set.items.is_empty() => Ok(scalar.clone()),
            Some(list) if list.is_array() && name != "nodes" => {
                self.select(&self.connection(list, field)?, &field.selection_set)
            }
            Some(inner) => self.select(inner, &field.selection_set),
        }
    }

    /// A cursor holds its entry's sort key, as GitHub's do, so it survives changes to the list.
    fn connection(&self, list: &Value, field: &Field<'_>) -> Result<Value, Value> {
        let (state, is_by_update) =
            (argument(field, "states"), !argument(field, "orderBy").is_null());
        let branch = argument(field, "headRefName");
        let rows = items(list)
            .filter(|row| state.is_null() || row["state"] == state)
            .filter(|row| branch.is_null() || row["headRefName"] == branch)
            .zip(0_i64..)
            .map(|(row, position)| {
                let time = row["updatedAt"].as_str().filter(|_| is_by_update).map(String::from);
                (
                    (time, if is_by_update { row["number"].as_i64().unwrap() } else { -position }),
                    row,
                )
            });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|(key, _)| Reverse(key.clone()));
        let total = rows.len();
        let Some(size) = argument(field, "first").as_u64().map(|size| size as usize) else {
            return Ok(json!({"totalCount": total}));
        };
        assert!((1..=100).contains(&size), "GitHub refuses a page of {size}");
        self.check_size(size)?;

        if let Some(cursor) = argument(field, "after").as_str() {
            let (epoch, after): (u64, (Option<String>, i64)) =
                serde_json::from_str(cursor).unwrap();
            if epoch != self.data.cursor_epoch {
                return Err(
                    json!({"type": "INVALID_CURSOR_ARGUMENTS", "message": "Not a valid cursor"}),
                );
            }
            rows.retain(|(key, _)| *key < after);
        }
        let page = &rows[..size.min(rows.len())];
        let end = page.last().map(|(key, _)| json!((self.data.cursor_epoch, key)).to_string());
        Ok(json!({
            "totalCount": total,
            "nodes": page.iter().map(|(_, row)| row).collect::<Vec<_>>(),
            "pageInfo": {"hasNextPage": rows.len() > size, "endCursor": end},
        }))
    }

    fn check_size(&self, size: usize) -> Result<(), Value> {
        match self.data.most_at_once {
            Some(most) if size > most => Err(json!({"message": "Something went wrong: a timeout"})),
            _ => Ok(()),
        }
    }
}
