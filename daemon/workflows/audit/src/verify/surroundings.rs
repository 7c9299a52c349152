//! What was said elsewhere in the pull request, where a finding's own comments lean on it.

use docket_proto::verify::Remark;
use docket_reviews::pull::{Comment, Pull, references};
use docket_text::abridged;

use crate::candidate::Spot;
use crate::finding::Checked;
use crate::naming::Naming;
use crate::transcript::speaker;

/// In characters.
const LONGEST: usize = 450;
const MOST_OF_A_KIND: usize = 3;

/// A comment on the whole pull request often answers those before it, without repeating them.
pub fn before(pull: &Pull, checked: &Checked) -> Vec<Remark> {
    let (Spot::Review { .. } | Spot::Comment { .. }) = checked.spot else { return Vec::new() };
    let own = &checked.spot.conversation(pull)[0];
    let mut earlier: Vec<_> =
        pull.all_comments().filter(|it| it.created_at <= own.created_at && *it != own).collect();
    earlier.sort_by_key(|it| it.created_at);
    let last = &earlier[earlier.len().saturating_sub(MOST_OF_A_KIND)..];
    last.iter().map(|comment| remark(pull, comment, "earlier")).collect()
}

/// The comments that it links to, and the last word of threads that raise the same concern.
pub fn after(pull: &Pull, checked: &Checked) -> Vec<Remark> {
    let own = checked.spot.conversation(pull);
    let links =
        own.iter().flat_map(|it| references::find(&it.body, None)).filter_map(|it| it.comment);
    let linked = links
        .filter_map(|id| pull.all_comments().find(|it| it.id == Some(id) && !own.contains(it)));
    let linked =
        linked.take(MOST_OF_A_KIND).map(|comment| remark(pull, comment, "in a linked comment"));

    let naming = Naming::of(pull);
    let repeats = checked.finding.aliases.iter().filter_map(|id| naming.spot(id));
    let last_words = repeats
        .filter(|spot| spot.thread_id().is_some())
        .filter_map(|spot| spot.conversation(pull).last().cloned());
    linked
        .chain(
            last_words
                .take(MOST_OF_A_KIND)
                .map(|it| remark(pull, &it, "in another thread on the same point")),
        )
        .collect()
}

fn remark(pull: &Pull, comment: &Comment, place: &str) -> Remark {
    let own_words =
        comment.body.lines().filter(|line| !line.starts_with('>')).collect::<Vec<_>>().join("\n");
    let text = abridged(&own_words.replace(['⟦', '⟧'], ""), LONGEST);
    Remark::builder().by(format!("{}, {place}", speaker(pull, comment))).text(text).build()
}
