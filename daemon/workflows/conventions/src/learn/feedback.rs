//! Which threads are a reviewer's feedback, and whether the author took it.

use std::sync::LazyLock;

use docket_reviews::pull::{Comment, Pull, Thread};
use docket_text::BuiltInRegex;

use super::{pattern, prose};

/// Later sentences explain, or stray.
const MOST_SENTENCES: usize = 6;
/// Review bots that some archives record without `[bot]`.
const BOTS: [&str; 6] =
    ["copilot", "coderabbit", "gemini-code-assist", "github-actions", "greptile", "sourcery-ai"];

const DEEDS: &str = "done|fixed|addressed|updated|changed|removed|added|renamed|moved|dropped|\
    applied|replaced|reverted|switched|corrected|resolved";
static DID: LazyLock<BuiltInRegex> = LazyLock::new(|| pattern(&format!("^(?:{DEEDS})\\b")));
static AGREES: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    pattern(&format!(
        "\\b(?:{DEEDS}|will (?:do|fix)|agreed?|(?:good|nice) (?:catch|point|idea|call)|makes sense\
         |you(?:'re| are) right|thanks?|thx|ok|okay|sure|indeed|yes|yep|yeah|oops)\\b|👍|:\\+1:"
    ))
});
static OBJECTS: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    pattern(
        "^no\\b|\\b(?:disagree|(?:not|don't) (?:sure|think|agree)|i(?:'d| would) rather|kept|leaving\
         |(?:i'll|will|let's|to) (?:keep|leave)|won't|can't|cannot|intentional(?:ly)?|on purpose\
         |by design|not (?:needed|necessary|worth|done|fixed|changed)|no need|overkill)\\b",
    )
});
static HEDGES: LazyLock<BuiltInRegex> = LazyLock::new(|| pattern("\\b(?:but|however)\\b"));
static WITHDRAWS: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    pattern("\\b(?:never ?mind|nvm|my (?:bad|mistake)|disregard|i was wrong|ignore (?:me|my))\\b")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acceptance {
    /// The author said so, or said nothing and the thread was resolved.
    Shown,
    /// The author said nothing, and the commented lines changed before the merge.
    Implied,
    /// It was merged, and nothing shows that the point was refused. Only a reader can tell more.
    Unopposed,
}

/// The comment that opens a thread, when a person other than the author wrote it.
pub struct Feedback {
    pub sentences: Vec<String>,
    pub acceptance: Option<Acceptance>,
    /// Anyone can comment on a public repository, but a stranger does not get to word its rules.
    pub may_be_quoted: bool,
}

impl Feedback {
    /// As far as rules can tell.
    pub fn plain_acceptance(&self) -> Option<Acceptance> {
        self.acceptance.filter(|it| *it != Acceptance::Unopposed)
    }

    pub fn of(pull: &Pull, thread: &Thread) -> Option<Self> {
        let opening = thread.comments.first()?;
        if is_by_a_bot(opening) || opening.author == pull.author {
            return None;
        }
        let mut sentences = prose::sentences(&opening.body);
        sentences.truncate(MOST_SENTENCES);
        let is_a_stranger = matches!(
            opening.association.as_deref(),
            Some("NONE" | "FIRST_TIMER" | "FIRST_TIME_CONTRIBUTOR" | "MANNEQUIN")
        );
        let acceptance = acceptance(pull, thread, opening);
        Some(Self { sentences, acceptance, may_be_quoted: !is_a_stranger })
    }
}

fn acceptance(pull: &Pull, thread: &Thread, opening: &Comment) -> Option<Acceptance> {
    let said = |comment: &Comment| prose::sentences(&comment.body).join(" ");
    let (by_reviewer, by_others): (Vec<_>, Vec<_>) =
        thread.comments.iter().partition(|comment| comment.author == opening.author);
    if by_reviewer.last().is_some_and(|last| WITHDRAWS.get().is_match(&said(last))) {
        return None;
    }
    // Where a snapshot does not name the author, it is whoever answered.
    let answerer = || by_others.iter().find(|it| !is_by_a_bot(it))?.author.as_ref();
    let author = pull.author.as_ref().or_else(answerer);
    let replies = by_others.iter().filter(|comment| comment.author.as_ref() == author);
    let replies: Vec<_> = replies.map(|reply| said(reply)).collect();
    if let Some(last) = replies.last() {
        let objects = OBJECTS.get().is_match(last);
        let agreed = replies.iter().any(|reply| AGREES.get().is_match(reply))
            && !objects
            && !HEDGES.get().is_match(last);
        let unopposed = (!objects).then_some(Acceptance::Unopposed);
        return (agreed || DID.get().is_match(last)).then_some(Acceptance::Shown).or(unopposed);
    }
    if pull.merged_at.is_some_and(|merged| opening.created_at > merged) {
        return None;
    }
    let has_lost_its_line = thread.anchor.line.is_none() && thread.anchor.original_line.is_some();
    match (thread.is_resolved, thread.is_outdated.unwrap_or(has_lost_its_line)) {
        (Some(true), _) => Some(Acceptance::Shown),
        (_, true) => Some(Acceptance::Implied),
        (is_resolved, false) => is_resolved.is_none().then_some(Acceptance::Unopposed),
    }
}

fn is_by_a_bot(comment: &Comment) -> bool {
    let login = comment.author.as_deref().unwrap_or_default().to_lowercase();
    ["[bot]", "-bot", "_bot", "-robot"].iter().any(|ending| login.ends_with(ending))
        || BOTS.iter().any(|name| login.starts_with(name))
}
