//! Gives a thread its one marker, and edits that when the verdict changes.

use docket_proto::{Error, Publish, Result, Target, Write};
use docket_reviews::github::{self, Client, Delivery, Request};

use super::sender::Sender;
use crate::marker;
use crate::view::View;

const MARKED: &str = "The thread has a marker already.";

impl Sender<'_> {
    /// None if `options` leave it out.
    pub(super) fn mark(
        &mut self,
        view: &View<'_>,
        mut draft: Write,
        options: &Publish,
    ) -> Result<Option<Write>> {
        let Target::Marker { pr, comment_id } = draft.target else { return Ok(None) };
        let View { collection, source, config, .. } = view;
        let pull = collection.pull(source, pr)?.unwrap_or_default();
        let thread = pull.threads.iter().find(|thread| thread.id() == comment_id);
        let thread =
            thread.ok_or_else(|| Error::internal(format!("#{pr} has no thread {comment_id}")))?;

        let body = &*draft.body;
        let outdated =
            marker::editable(&thread.comments, config).filter(|it| it.body.trim() != body);
        let request = match outdated.and_then(|it| it.id) {
            Some(id) => Some(Request::EditReply { id, body }),
            None if marker::is_marked(&thread.comments, config) => None,
            None if options.without_acknowledging && body.ends_with(marker::ACKNOWLEDGED) => {
                return Ok(None);
            }
            None => Some(Request::Reply { pull: pr, comment: comment_id, body }),
        };
        let look = |client: &mut Client<'_>| {
            let Some(live) = github::live_comments(client, thread)? else {
                return Ok(Some("The thread was deleted."));
            };
            let is_needless = match outdated {
                Some(old) => !live.iter().any(|it| (it.id, &it.body) == (old.id, &old.body)),
                None => marker::is_marked(&live, config),
            };
            Ok(is_needless.then_some(MARKED))
        };
        let delivery = match request {
            None => Ok(Some(Delivery::Needless(MARKED))),
            // A plan rests on the sync that came just before it.
            Some(_) if self.dry_run => Ok(None),
            Some(request) => self.deliver(&request, look),
        };
        draft.replaces = outdated.map(|it| it.body.clone());
        self.conclude(draft, delivery, String::from).map(Some)
    }
}
