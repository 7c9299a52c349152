//! The text of each GraphQL query.
//!
//! GitHub prices what is asked for, not what exists. So lists are first read shallowly, with
//! counts, and each pull request is then asked for with room for just its own threads.

use serde_json::Value;

const RATE_LIMIT: &str = "rateLimit { cost remaining resetAt }";
const PAGE_INFO: &str = "pageInfo { hasNextPage endCursor }";
const NEWEST_FIRST: &str = "orderBy: {field: UPDATED_AT, direction: DESC}";
const WRITING: &str = "author { __typename login } authorAssociation viewerDidAuthor body url";
/// None of these is a list, so they cost no points.
const LAST_EDIT: &str =
    "lastEditedAt mergedBy { __typename login } authorAssociation viewerDidAuthor";
const ISSUE: &str = "number title state stateReason updatedAt";
const BRANCHES: &str = "number state headRefName headRefOid baseRefName baseRefOid";
const COUNTS: &str = "reviewThreads { totalCount } reviews { totalCount } comments { totalCount }";
const MERGED_COUNT: &str = "merged: pullRequests(states: MERGED) { totalCount }";

/// How much to ask for at once, and what this server and token can answer.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub halvings: u32,
    pub full_ids: bool,
    pub issues: bool,
    pub editors: bool,
    pub commits: bool,
    pub parent: bool,
    pub viewer: bool,
    /// Of each listed pull request's threads, reviews and comments.
    pub counts: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            halvings: 0,
            full_ids: true,
            issues: true,
            editors: true,
            commits: true,
            parent: true,
            viewer: true,
            counts: true,
        }
    }
}

impl Style {
    /// At this many halvings, every page holds one entry.
    pub const SMALLEST: u32 = 6;

    pub fn scaled(self, full_size: usize) -> usize {
        (full_size >> self.halvings).max(1)
    }

    fn page(self, after: Option<&str>) -> String {
        page(self.scaled(100), after)
    }

    fn commit(self, field: &str) -> String {
        if self.commits { format!("{field} {{ oid }}") } else { String::new() }
    }

    fn comment(self) -> String {
        let id = if self.full_ids { "fullDatabaseId" } else { "databaseId" };
        format!("{id} {WRITING}")
    }
}

/// A page of one of a repository's lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Page<'a> {
    pub size: usize,
    pub after: Option<&'a str>,
}

/// A pull request to read whole.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub number: u64,
    pub threads: usize,
    /// Reviews and conversation comments.
    pub remarks: usize,
}

/// One of the lists under a pull request.
#[derive(Clone, Copy)]
pub enum List {
    Threads,
    Reviews,
    Comments,
}

/// What one request asks of a repository.
#[derive(Clone, Copy, Default)]
pub struct Listing<'a> {
    /// A name to resolve as well, to notice a rename or a change of fork.
    pub identify: Option<&'a str>,
    pub pulls: Option<Page<'a>>,
    /// `OPEN` or `MERGED`, to list only those.
    pub state: Option<&'a str>,
    pub issues: Option<Page<'a>>,
    pub details: &'a [Wanted],
}

/// JSON's escapes are GraphQL's too.
fn quoted(text: &str) -> Value {
    text.into()
}

fn page(size: usize, after: Option<&str>) -> String {
    let after = after.map(|cursor| format!(", after: {}", quoted(cursor)));
    format!("first: {size}{}", after.unwrap_or_default())
}

fn repository(name_with_owner: &str) -> String {
    let (owner, name) = name_with_owner.split_once('/').unwrap_or_default();
    format!("repository(owner: {}, name: {})", quoted(owner), quoted(name))
}

fn identity_field(name: &str, style: Style) -> String {
    let fields = format!("id nameWithOwner {MERGED_COUNT}");
    let parent = if style.parent { format!("parent {{ {fields} }}") } else { String::new() };
    let viewer = if style.viewer { "viewer { login }" } else { "" };
    format!("{viewer} identity: {} {{ {fields} {parent} }}", repository(name))
}

pub fn identity(name: &str, style: Style) -> String {
    format!("query Identity {{ {RATE_LIMIT} {} }}", identity_field(name, style))
}

/// Asks nothing of any repository.
pub fn budget() -> String {
    format!("query Budget {{ {RATE_LIMIT} }}")
}

/// The branches of pull request `number`, as `repository.one`.
pub fn branches(name: &str, number: u64) -> String {
    let field = format!("one: pullRequest(number: {number}) {{ {BRANCHES} }}");
    format!("query Branches {{ {RATE_LIMIT} {} {{ nameWithOwner {field} }} }}", repository(name))
}

/// The same for the last pull requests from a branch of that name, as `repository.some.nodes`.
pub fn from_branch(name: &str, branch: &str) -> String {
    let arguments = format!("first: 20, headRefName: {}, {NEWEST_FIRST}", quoted(branch));
    let field = format!("some: pullRequests({arguments}) {{ nodes {{ {BRANCHES} }} }}");
    format!("query Branches {{ {RATE_LIMIT} {} {{ nameWithOwner {field} }} }}", repository(name))
}

/// Each as `repository.iNUMBER`.
pub fn issues(name: &str, numbers: impl Iterator<Item = u64>) -> String {
    let fields: String =
        numbers.map(|it| format!("i{it}: issue(number: {it}) {{ ...Ticket }} ")).collect();
    format!(
        "query Issues {{ {RATE_LIMIT} {} {{ {fields} }} }} fragment Ticket on Issue {{ {ISSUE} {WRITING} }}",
        repository(name)
    )
}

pub fn listing(name: &str, listing: &Listing<'_>, style: Style) -> String {
    let mut fields = vec!["id".to_owned()];
    if let Some(Page { size, after }) = listing.pulls {
        let states = listing.state.map(|state| format!(", states: {state}")).unwrap_or_default();
        let counts = if style.counts { COUNTS } else { "" };
        fields.push(format!(
            "pullRequests({}, {NEWEST_FIRST}{states}) {{ totalCount {PAGE_INFO} nodes {{ \
             number title url state updatedAt {counts} }} }}",
            page(style.scaled(size), after)
        ));
    }
    if let Some(Page { size, after }) = listing.issues.filter(|_| style.issues) {
        fields.push(format!(
            "issues({}, {NEWEST_FIRST}) {{ totalCount {PAGE_INFO} nodes {{ {ISSUE} {WRITING} }} }}",
            page(style.scaled(size), after)
        ));
    }
    fields.extend(listing.details.iter().map(|wanted| {
        let threads = page(wanted.threads.clamp(1, style.scaled(100)), None);
        let number = wanted.number;
        format!("p{number}: pullRequest(number: {number}) {{ ...Pull reviewThreads({threads}) {{ ...Threads }} }}")
    }));

    let mut fragments = String::new();
    if !listing.details.is_empty() {
        fragments = format!(
            "fragment Pull on PullRequest {{ number title body url state updatedAt mergedAt \
             baseRefName author {{ __typename login }} {} {LAST_EDIT} {} {} }} \
             fragment Threads on PullRequestReviewThreadConnection {{ {} }}",
            style.commit("mergeCommit"),
            list_field(List::Reviews, None, style),
            list_field(List::Comments, None, style),
            threads_selection(style),
        );
    }
    format!(
        "query Listing {{ {RATE_LIMIT} {} {} {{ {} }} }} {fragments}",
        listing.identify.map(|name| identity_field(name, style)).unwrap_or_default(),
        repository(name),
        fields.join(" "),
    )
}

/// A further page of a pull request's list, as `repository.owner.page`.
pub fn more(name: &str, number: u64, list: List, after: Option<&str>, style: Style) -> String {
    format!(
        "query More {{ {RATE_LIMIT} {} {{ owner: pullRequest(number: {number}) {{ page: {} }} }} }}",
        repository(name),
        list_field(list, after, style),
    )
}

/// Who last edited a description, as `repository.owner.editor`, if the server tells.
pub fn editor(name: &str, number: u64, style: Style) -> String {
    format!(
        "query Editor {{ {RATE_LIMIT} {} {{ owner: pullRequest(number: {number}) {{ number {} }} }} }}",
        repository(name),
        if style.editors { "editor { __typename login }" } else { "" },
    )
}

/// A further page of a thread's comments, as `owner.page`.
pub fn more_replies(thread: &str, after: Option<&str>, style: Style) -> String {
    format!(
        "query Replies {{ {RATE_LIMIT} owner: node(id: {}) {{ \
         ... on PullRequestReviewThread {{ page: {} }} }} }}",
        quoted(thread),
        replies_field(after, style),
    )
}

fn list_field(list: List, after: Option<&str>, style: Style) -> String {
    let (page, comment) = (style.page(after), style.comment());
    match list {
        List::Threads => format!("reviewThreads({page}) {{ {} }}", threads_selection(style)),
        List::Reviews => {
            format!("reviews({page}) {{ {PAGE_INFO} nodes {{ {comment} state submittedAt }} }}")
        }
        List::Comments => {
            format!("comments({page}) {{ {PAGE_INFO} nodes {{ {comment} createdAt }} }}")
        }
    }
}

fn threads_selection(style: Style) -> String {
    format!(
        "{PAGE_INFO} nodes {{ id isResolved isOutdated opening: comments(first: 1) {{ nodes {{ \
         path line originalLine originalStartLine {} diffHunk }} }} {} }}",
        style.commit("originalCommit"),
        replies_field(None, style)
    )
}

fn replies_field(after: Option<&str>, style: Style) -> String {
    let (page, comment) = (style.page(after), style.comment());
    format!("comments({page}) {{ {PAGE_INFO} nodes {{ {comment} state createdAt }} }}")
}
