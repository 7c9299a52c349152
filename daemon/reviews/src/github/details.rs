//! Reads pull requests whole: every list to its end.

use docket_proto::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::client::Client;
use super::query::{self, List, Style, Wanted};
use crate::pull::shape::{CommentNode, Connection, PullNode};
use crate::pull::{Comment, Pull, Thread};

/// About how many objects one answer should hold, to stay well inside GitHub's ten seconds.
const BATCH_WEIGHT: usize = 1200;
const BATCH_PULLS: usize = 64;

/// The leading pull requests that fit in one query; at least one, if there is any.
pub fn batch(waiting: &[Wanted], style: Style) -> &[Wanted] {
    let mut weight = 0;
    let fitting = waiting.iter().take(style.scaled(BATCH_PULLS)).take_while(|wanted| {
        // A thread is an object, its opening and about two comments.
        weight += 1 + 4 * wanted.threads.min(100) + wanted.remarks.min(200);
        weight <= style.scaled(BATCH_WEIGHT)
    });
    &waiting[..fitting.count().max(1).min(waiting.len())]
}

#[derive(Deserialize)]
struct InRepository<T> {
    repository: Option<Owned<T>>,
}

#[derive(Deserialize)]
struct Owned<T> {
    owner: Option<Paged<T>>,
}

#[derive(Deserialize)]
struct Paged<T> {
    page: Connection<T>,
}

/// Fetches the pages that `node` lacks.
pub fn complete(client: &mut Client<'_>, repository: &str, mut node: PullNode) -> Result<Pull> {
    let number = node.number;
    finish_list(client, repository, number, List::Threads, &mut node.review_threads)?;
    finish_list(client, repository, number, List::Reviews, &mut node.reviews)?;
    finish_list(client, repository, number, List::Comments, &mut node.comments)?;
    for thread in node.review_threads.iter_mut() {
        let id = thread.id.as_deref().unwrap_or_default();
        finish(client, &mut thread.comments, |client, after| replies(client, id, after))?;
    }
    // Few need it, so a server without that field answers all other syncs as it would anyway.
    if node.closes_by_a_late_edit() {
        let (mut data, _) =
            client.ask::<Value>(|style| query::editor(repository, number, style))?;
        node.set_editor(data.pointer_mut("/repository/owner/editor").map(Value::take));
    }
    Pull::try_from(node).map_err(|cause| client.unreachable(&format!("in #{number}, {cause}")))
}

/// A thread's published comments as they are this moment. None if it was deleted.
pub fn live_comments(client: &mut Client<'_>, thread: &Thread) -> Result<Option<Vec<Comment>>> {
    let id = thread.node_id.as_deref().unwrap_or_default();
    let Some(Paged { mut page }) = replies(client, id, None)? else { return Ok(None) };
    finish(client, &mut page, |client, after| replies(client, id, after))?;
    Ok(Some(page.into_published()))
}

/// The comments on a pull request as they are this moment.
pub fn live_remarks(
    client: &mut Client<'_>,
    repository: &str,
    number: u64,
) -> Result<Vec<Comment>> {
    let (data, _): (InRepository<CommentNode>, _) =
        client.ask(|style| query::more(repository, number, List::Comments, None, style))?;
    let first = data.repository.and_then(|repository| repository.owner);
    let Paged { mut page } =
        first.ok_or_else(|| client.unreachable(&format!("it left out #{number}")))?;
    finish_list(client, repository, number, List::Comments, &mut page)?;
    Ok(page.into_published())
}

fn replies(
    client: &mut Client<'_>,
    thread: &str,
    after: Option<&str>,
) -> Result<Option<Paged<CommentNode>>> {
    let (data, _): (Owned<_>, _) = client.ask(|style| query::more_replies(thread, after, style))?;
    Ok(data.owner)
}

fn finish_list<T: DeserializeOwned>(
    client: &mut Client<'_>,
    repository: &str,
    number: u64,
    list: List,
    connection: &mut Connection<T>,
) -> Result<()> {
    finish(client, connection, |client, after| {
        let (data, _): (InRepository<T>, _) =
            client.ask(|style| query::more(repository, number, list, after, style))?;
        Ok(data.repository.and_then(|repository| repository.owner))
    })
}

fn finish<T>(
    client: &mut Client<'_>,
    connection: &mut Connection<T>,
    fetch: impl Fn(&mut Client<'_>, Option<&str>) -> Result<Option<Paged<T>>>,
) -> Result<()> {
    while connection.has_more() {
        // Part of a list is never stored as the whole. The next sync reads it again.
        match fetch(client, connection.end_cursor())? {
            Some(Paged { page }) if page.end_cursor() != connection.end_cursor() => {
                connection.append(page)
            }
            _ => return Err(client.unreachable("a list changed while it was being read")),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_is_bounded_by_count_and_weight_but_never_empty() {
        let size = |threads, count, halvings| {
            let waiting = vec![Wanted { number: 1, threads, remarks: 0 }; count];
            batch(&waiting, Style { halvings, ..Style::default() }).len()
        };
        assert_eq!(size(0, 100, 0), 64);
        assert_eq!(size(0, 100, 2), 16);
        assert_eq!(size(500, 100, 0), 2);
        assert_eq!(size(500, 100, Style::SMALLEST), 1);
        assert_eq!(size(0, 0, 0), 0);
    }
}
