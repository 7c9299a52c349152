//! What an index has seen of a pull request that GitHub no longer shows.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Comment, Pull};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Past {
    /// By id, the text that each edited review had when it was first read.
    pub reviews: Vec<(u64, String)>,
    /// The same, for comments on the pull request.
    pub comments: Vec<(u64, String)>,
    /// A thread's id, and one that it had before its first comment was deleted.
    pub threads: Vec<(u64, u64)>,
}

impl Past {
    /// That of `old`, once `new` has taken its place.
    pub fn after(mut old: Pull, new: &Pull) -> Self {
        let mut past = std::mem::take(&mut old.past);
        let reviews = [&old, new].map(|pull| pull.reviews.iter().map(|it| &it.comment).collect());
        note_edits(&mut past.reviews, reviews);
        note_edits(&mut past.comments, [&old, new].map(|pull| pull.comments.iter().collect()));

        let replies = old
            .threads
            .iter()
            .flat_map(|it| it.comments.iter().skip(1).map(|reply| (reply.id, it.id())));
        let former_ids: HashMap<_, _> = replies.collect();
        for id in new.threads.iter().map(|thread| thread.id()) {
            if let Some(&former) = former_ids.get(&Some(id)) {
                past.threads.iter_mut().filter(|it| it.0 == former).for_each(|it| it.0 = id);
                past.threads.push((id, former));
            }
        }
        past
    }
}

fn note_edits(known: &mut Vec<(u64, String)>, [old, new]: [Vec<&Comment>; 2]) {
    let present: HashMap<_, _> = new.iter().map(|it| (it.id, &it.body)).collect();
    for Comment { id, body, .. } in old {
        let is_edited = present.get(id).is_some_and(|&now| now != body);
        if let Some(id) = id.filter(|id| is_edited && known.iter().all(|it| it.0 != *id)) {
            known.push((id, body.clone()));
        }
    }
}
