//! The REST routes of the mock GitHub. The author of a write is the viewer, with no role in the repository.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::REPOSITORY;
use super::graphql::{Data, items};
use super::http::Response;

fn by_viewer(body: &Value) -> Value {
    json!({
        "author": {"__typename": "User", "login": "viewer"}, "authorAssociation": "NONE",
        "viewerDidAuthor": true, "body": body["body"], "updatedAt": Timestamp::now(),
    })
}

fn merged(mut base: Value, mut more: Value) -> Value {
    base.as_object_mut().unwrap().append(more.as_object_mut().unwrap());
    base
}

fn each(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().unwrap().iter_mut()
}

pub fn issue(number: u64, request: &Value) -> Value {
    let url = format!("https://github.com/{REPOSITORY}/issues/{number}");
    let fields = json!({"number": number, "title": request["title"], "url": url, "state": "OPEN", "stateReason": null, "labels": request["labels"], "assignees": request["assignees"]});
    merged(by_viewer(request), fields)
}

/// Only the review comments that have an `editedAt`, which is all that a sync looks for.
pub fn read(data: &Data, path: &str) -> Response {
    if !path.contains("/pulls/comments?") || !path.ends_with("&page=1") {
        return Response::new(404, json!({"message": "Not Found"}));
    }
    let edited = items(&data.repositories[0]["pullRequests"]).flat_map(|pull| {
        let comments = items(&pull["reviewThreads"]).flat_map(|it| items(&it["comments"]));
        comments.filter(|it| it["editedAt"].is_string()).map(|it| {
            json!({
                "id": it["databaseId"], "body": it["body"], "updated_at": it["editedAt"],
                "pull_request_url": format!("/pulls/{}", pull["number"]),
            })
        })
    });
    Response::new(200, edited.collect::<Value>())
}

pub fn write(data: &mut Data, path: &str, request: &Value) -> Value {
    let parts: Vec<_> = path.trim_start_matches("/api/v3").split('/').collect();
    let repository = &mut data.repositories[data.names[&parts[2..4].join("/")]];
    assert_eq!(repository["nameWithOwner"], parts[2..4].join("/"), "a write follows no rename");
    match parts[4..] {
        ["issues"] => {
            let issues = repository["issues"].as_array_mut().unwrap();
            let number = 900 + issues.len() as u64;
            issues.push(issue(number, request));
            json!({"number": number})
        }
        ["pulls", number, "comments", first, "replies"] => {
            let mut pulls = each(&mut repository["pullRequests"]);
            let pull = pulls.find(|pull| pull["number"].as_u64() == number.parse().ok()).unwrap();
            pull["updatedAt"] = json!(Timestamp::now());
            let mut threads = each(&mut pull["reviewThreads"]);
            let thread =
                threads.find(|thread| thread["comments"][0]["fullDatabaseId"] == first).unwrap();
            let comments = thread["comments"].as_array_mut().unwrap();
            let id = format!("{first}0{}", comments.len());
            let own = json!({"fullDatabaseId": id, "createdAt": Timestamp::now(), "url": null});
            comments.push(merged(merged(comments[0].clone(), by_viewer(request)), own));
            json!({"id": id})
        }
        ["issues", number, "comments"] => {
            let pull = each(&mut repository["pullRequests"])
                .find(|it| it["number"].as_u64() == number.parse().ok())
                .unwrap();
            let own = json!({"fullDatabaseId": format!("{number}99"), "createdAt": Timestamp::now(), "url": null});
            pull["updatedAt"] = json!(Timestamp::now());
            pull["comments"].as_array_mut().unwrap().push(merged(by_viewer(request), own));
            json!({})
        }
        [_, "comments", id] => {
            let mut comments = each(&mut repository["pullRequests"]).flat_map(|pull| {
                pull.as_object_mut().unwrap().iter_mut().flat_map(|(key, list)| match &**key {
                    "comments" => each(list).collect(),
                    "reviewThreads" => {
                        each(list).flat_map(|it| each(&mut it["comments"])).collect()
                    }
                    _ => Vec::new(),
                })
            });
            comments.find(|it| it["fullDatabaseId"] == id).unwrap()["body"] =
                request["body"].clone();
            json!({})
        }
        _ => panic!("no such route: {path}"),
    }
}
