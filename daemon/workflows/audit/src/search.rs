//! "Did we discuss this before?": searches every indexed conversation.

use std::cmp::Reverse;

use docket_core::findings::Query;
use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Result, SearchHit, SearchResults, Source, Stage};
use docket_reviews::pull::{Comment, Pull, Thread};

use super::indexed::Indexed;
use crate::config::Config;

pub fn search(
    job: &Job,
    checkout: &Checkout<'_>,
    repo: Option<&str>,
    query: &Query,
    limit: usize,
) -> Result<SearchResults> {
    let config = Config::load(job, &checkout.root)?;
    let indexed = Indexed::open(job, checkout, &config, repo)?;
    let mut hits = Vec::new();
    let pulls = indexed.pulls()?;
    for (done, (number, view)) in pulls.iter().enumerate() {
        job.advance(Stage::Search, done, Some(pulls.len()))?;
        hits.extend(
            view.collection.pull(&view.source, *number)?.iter().flat_map(|it| hits_in(query, it)),
        );
    }
    hits.sort_by_key(|hit| Reverse((hit.is_exact, hit.created_at, hit.pr, hit.comment_id)));
    let total = hits.len();
    hits.truncate(limit);
    for hit in &mut hits {
        let Some((pull, comment)) = hit.pr.zip(hit.comment_id) else { continue };
        hit.finding = indexed.view_of(pull)?.find(&format!("r{comment}"))?.map(|it| it.finding.id);
    }
    Ok(SearchResults::builder()
        .hits(hits)
        .total(total)
        .coverage(indexed.coverage())
        .warnings(indexed.warnings())
        .build())
}

fn hits_in(query: &Query, pull: &Pull) -> Vec<SearchHit> {
    let threads = pull.threads.iter().map(|thread| (Some(thread), &thread.comments[..]));
    let alone = pull.reviews.iter().map(|review| &review.comment).chain(&pull.comments);
    let conversations = threads.chain(alone.map(|comment| (None, std::slice::from_ref(comment))));
    conversations.filter_map(|(thread, comments)| hit(query, pull, thread, comments)).collect()
}

fn hit(
    query: &Query,
    pull: &Pull,
    thread: Option<&Thread>,
    comments: &[Comment],
) -> Option<SearchHit> {
    let path = thread.map(|thread| &*thread.anchor.path);
    let found = query.find(comments.iter().map(|comment| &*comment.body), path)?;
    let best = &comments[found.index];
    let hit = SearchHit::builder()
        .source(Source::Review)
        .pr(pull.number)
        .pull_title(pull.title.clone())
        .maybe_comment_id(thread.map(Thread::id))
        .maybe_path(path.map(String::from))
        .maybe_author(best.author.clone())
        .created_at(best.created_at)
        .excerpt(found.excerpt)
        .is_exact(found.is_exact)
        .maybe_url(best.url.clone().or_else(|| pull.url.clone()));
    Some(hit.build())
}
