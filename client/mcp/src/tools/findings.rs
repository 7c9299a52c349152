//! Findings, and what was said in reviews.

use std::path::{Path, PathBuf};

use docket_client::bridge::{call, decision, origin, place, speaker, verdict};
use docket_proto::{
    Changed, Classification, Error, ErrorCode, Evidence, Excerpt, Filter, Finding, JudgedBy,
    ListParams, Message, Period, Result, SearchParams, ShowParams, Sort, Source, ViewerParams,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::answer::{Answer, ITEMS_PER_PAGE, LONGEST_TEXT, Page, first_few};
use crate::tool::Tool;

/// Call this before you change files. Lists what reviews left open on them (promised follow-ups,
/// gate findings and slice findings), most urgent first, at their lines in the working tree.
/// An empty list with warnings is no all-clear. `judged_by: rules` is only a guess.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetFindings {
    /// Files or folders, absolute or relative to the server's folder. With none, the whole project.
    #[serde(default)]
    paths: Vec<PathBuf>,
    /// Only the files that this branch and the working tree have changed.
    #[serde(default)]
    changed: bool,
    /// This priority or a higher one: high, medium or low.
    priority: Option<String>,
    /// The login of whoever raised it, or of the pull request's author.
    author: Option<String>,
    /// The login of its assignee, else of whoever promised, else of the pull request's author.
    owner: Option<String>,
    /// Only those that the user owns.
    #[serde(default)]
    mine: bool,
    /// Only from this pull request.
    pr: Option<u64>,
    /// Only those put off more than this long ago, such as `90d`.
    older_than: Option<Period>,
    /// Only those put off within this time.
    newer_than: Option<Period>,
    source: Option<Source>,
    judged_by: Option<JudgedBy>,
    /// Only those that are queued for filing.
    #[serde(default)]
    queued: bool,
    /// Also possible deferrals, and findings that are closed or silenced.
    #[serde(default)]
    all: bool,
    sort: Option<Sort>,
    /// Only the first so many.
    limit: Option<usize>,
    /// The previous answer's `next_offset`.
    #[serde(default)]
    offset: usize,
}

impl Tool for GetFindings {
    const NAME: &str = "get_findings";
    const TITLE: &str = "Get the open findings on files";

    fn run(self, folder: &Path) -> Result<Answer> {
        let priority =
            self.priority.map(|it| serde_json::from_value(it.to_uppercase().into())).transpose();
        let priority = priority.map_err(|_| {
            Error::new(ErrorCode::Usage, "wrong arguments: `priority`", "Give high, medium or low.")
        })?;
        let viewer = || call(ViewerParams::builder().root(folder.into()).build());
        let filter = Filter::builder()
            .maybe_priority(priority)
            .maybe_author(self.author)
            .maybe_owner(self.mine.then(viewer).transpose()?.or(self.owner))
            .maybe_pr(self.pr)
            .maybe_older_than(self.older_than)
            .maybe_newer_than(self.newer_than)
            .maybe_source(self.source)
            .maybe_judged_by(self.judged_by)
            .queued(self.queued);
        let params =
            ListParams::builder().root(folder.into()).paths(self.paths).filter(filter.build());
        let params = params.all(self.all).maybe_sort(self.sort).maybe_limit(self.limit);
        let changed = self.changed.then(|| Changed::builder().build());
        let list = call(params.maybe_changed(changed).working_lines(true).build())?;
        Ok(Answer::new(&list.warnings)
            .covering(&list.coverage, list.commit.as_deref())
            .with("root", list.root.filter(|root| root != folder))
            .paging(
                "findings",
                Page::of(list.findings.iter().map(outline), self.offset, ITEMS_PER_PAGE),
            ))
    }
}

fn outline(finding: &Finding) -> Value {
    json!({
        "id": finding.id,
        "priority": finding.priority,
        "at": place(finding),
        "from": origin(finding),
        "pending": finding.pending.then_some("its pull request is not merged"),
        "not_owed": (!finding.is_open()).then(|| verdict(finding)),
        "owner": finding.owner,
        "ticket": finding.ticket,
        "assignee": finding.assignee,
        "judged_by": (finding.source == Source::Review).then_some(finding.judged_by),
        "title": finding.suggested_title,
        "concern": finding.reviewer_quote,
    })
}

/// Reads one finding in full: the conversation, the evidence for its verdict, the code as reviewed
/// and as last committed, and the later commits that may have done the work. Call this before you act on a finding, or rely on its title.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadFinding {
    /// An id from get_findings or search_reviews, or a link to a review thread.
    id: String,
    /// The previous answer's `next_offset`, for more of a long conversation.
    #[serde(default)]
    offset: usize,
}

impl Tool for ReadFinding {
    const NAME: &str = "read_finding";
    const TITLE: &str = "Read a finding";

    fn run(self, folder: &Path) -> Result<Answer> {
        let detail = call(ShowParams::builder().root(folder.into()).id(self.id).build())?;
        let (finding, details) = (&detail.finding, &detail.details);
        let mut answer = Answer::new(&detail.warnings).with("verdict", finding.classification);
        if finding.source == Source::Review {
            answer = answer.covering(&[detail.coverage], detail.commit.as_deref());
        }
        if self.offset == 0 {
            let is_review = finding.source == Source::Review;
            let to_close = format!(
                "Put `Fixes {}` in the message of the commit that does the work.",
                finding.id
            );
            let texts = |facts: &[Evidence]| first_few(facts.iter().map(|fact| &fact.text));
            let record = finding.record.as_ref();
            answer = answer
                .with(
                    "to_close",
                    (is_review && finding.classification == Classification::Valid)
                        .then_some(to_close),
                )
                .quoting("finding", outline(finding))
                .quoting("status", is_review.then(|| verdict(finding)))
                .quoting("url", &finding.url)
                .quoting("kept_in", record.map(|record| &record.file))
                .quoting("pull_title", &details.pull_title)
                .quoting("decision", finding.decision.as_ref().map(decision))
                .quoting("evidence", texts(&finding.evidence))
                .quoting("code_then", details.code_then.as_ref().map(code))
                .quoting("code_now", details.code_now.as_ref().map(code))
                .quoting("names", texts(&details.names))
                .quoting("notes", texts(&details.notes))
                .quoting("leads", &detail.leads);
        }
        let parts = details.conversation.iter().flat_map(|it| parts(it, finding.source));
        let parts = parts.collect::<Vec<_>>().into_iter();
        Ok(answer.paging("conversation", Page::of(parts, self.offset, ITEMS_PER_PAGE)))
    }
}

/// A long section loses the lines that are farthest from the place.
fn code(Excerpt { path, first_line, focus_line, lines, .. }: &Excerpt) -> Value {
    let (focus, mut kept) = (focus_line.saturating_sub(*first_line) as usize, 0..lines.len());
    while kept.len() > 1
        && lines[kept.clone()].iter().map(|it| it.len() + 1).sum::<usize>() > LONGEST_TEXT
    {
        if focus.saturating_sub(kept.start) >= kept.end.saturating_sub(focus) {
            kept.start += 1
        } else {
            kept.end -= 1
        }
    }
    json!({ "from": format!("{path}:{}", *first_line as usize + kept.start), "text": lines[kept].join("\n") })
}

/// A long comment comes in several parts, so that all of it can be read.
fn parts(message: &Message, source: Source) -> Vec<Value> {
    let characters: Vec<_> = message.body.chars().collect();
    let part = |(number, text): (usize, &[char])| {
        json!({
            "by": speaker(message.author.as_deref(), source),
            "on": message.created_at.strftime("%F").to_string(),
            "continued": (number > 0).then_some(true),
            "request": message.request.as_ref().filter(|_| number == 0),
            "puts_off": message.deferral.as_ref().filter(|_| number == 0),
            "text": String::from_iter(text),
        })
    };
    characters.chunks(LONGEST_TEXT).enumerate().map(part).collect()
}

/// Searches all that was said in this project's reviews, settled threads too. Call this to learn
/// why code is as it is, or whether an approach was discussed before you propose it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchReviews {
    /// A few words that a conversation must all hold, in any letter case and form.
    query: String,
    /// The login of someone who spoke in it.
    author: Option<String>,
    /// Files or folders that it was about.
    #[serde(default)]
    paths: Vec<PathBuf>,
    pr: Option<u64>,
    /// The previous answer's `next_offset`.
    #[serde(default)]
    offset: usize,
}

impl Tool for SearchReviews {
    const NAME: &str = "search_reviews";
    const TITLE: &str = "Search past reviews";

    fn run(self, folder: &Path) -> Result<Answer> {
        let params = SearchParams::builder().root(folder.into()).text(self.query);
        let params = params.maybe_author(self.author).paths(self.paths).maybe_pr(self.pr);
        let found = call(params.limit(ITEMS_PER_PAGE).offset(self.offset).build())?;
        let hits = found.hits.iter().map(|hit| {
            json!({
                "partial": hit.is_partial.then_some("it lacks some of the words"),
                "finding": hit.finding,
                "pr": hit.pr,
                "pull_title": hit.pull_title,
                "kept_in": hit.record.as_ref().map(|record| &record.file),
                "path": hit.path,
                "by": speaker(hit.author.as_deref(), hit.source),
                "on": hit.created_at.strftime("%F").to_string(),
                "excerpt": hit.excerpt,
                "url": hit.url,
            })
        });
        Ok(Answer::new(&found.warnings)
            .covering(&found.coverage, None)
            .paging("hits", Page::starting(hits, self.offset, found.total)))
    }
}
