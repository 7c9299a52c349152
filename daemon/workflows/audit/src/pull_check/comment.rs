//! docket's one comment on a pull request.

use docket_proto::{Finding, PullCheck, Result, Target, Write, WriteStatus};
use docket_reviews::github::{self, Client, Delivery, Request};
use docket_reviews::pull::{CHECK_TAG, Comment};

use crate::publish::quoting::{bullets, code, inline, linked_title};
use crate::publish::sender::Sender;

/// Of each list. It keeps the comment readable, and within GitHub's limit.
const MOST_LISTED: usize = 20;
const CURRENT: &str = "The comment says that already.";

/// `fork` is the commit in which older findings have their lines.
pub fn markdown(check: &PullCheck, fork: Option<&str>, has_gaps: bool) -> String {
    let state = |it: &Finding| match (&it.ticket, &it.judgment) {
        _ if check.untracked.contains(&it.id) => "**no ticket or decision yet**".into(),
        (Some(ticket), _) if ticket.starts_with('#') => format!("tracked in {ticket}"),
        (Some(ticket), _) => format!("tracked in {}", inline(ticket)),
        (None, judgment) => judgment.as_ref().map(|it| it.kind.to_string()).unwrap_or_default(),
    };
    let place = |it: &Finding| {
        let code = code(it, fork).map(|code| format!("{code}, ")).unwrap_or_default();
        format!("{code}{} from #{}", it.priority, it.pr.unwrap_or_default())
    };
    let mut blocks = vec!["### Review debt".to_owned()];
    let mut add = |heading: &str,
                   findings: &[Finding],
                   remark: &dyn Fn(&Finding) -> String,
                   advice: Option<&str>| {
        let listed = findings.iter().take(MOST_LISTED);
        let items = listed.map(|it| format!("{} (`{}`): {}", linked_title(it), it.id, remark(it)));
        let more = findings.len().checked_sub(MOST_LISTED).filter(|it| *it > 0);
        if !findings.is_empty() {
            blocks.extend([
                format!("**{heading}**"),
                bullets(items.chain(more.map(|it| format!("and {it} more")))),
            ]);
            blocks.extend(advice.map(String::from));
        }
    };
    let to_track = "Do the work here, name its issue in a reply, or run `docket file ID --post` or `docket dismiss ID`.";
    add(
        "Put off in this pull request",
        &check.deferred,
        &state,
        (!check.untracked.is_empty()).then_some(to_track),
    );
    let to_close = "If this does the work, put `Fixes ID` in its description.";
    add("Owed next to these changes", &check.touched, &place, Some(to_close));
    add("Closed by this pull request", &check.settled, &place, None);
    if is_empty(check) {
        blocks.push(
            "docket found nothing that this pull request puts off, touches or closes.".into(),
        );
    }
    if has_gaps {
        blocks.push(
            "docket could not read everything, so there may be more. The run's warnings say why."
                .into(),
        );
    }
    blocks.join("\n\n")
}

fn is_empty(check: &PullCheck) -> bool {
    [&check.deferred, &check.touched, &check.settled].iter().all(|it| it.is_empty())
}

/// None if there is no comment, and nothing to say.
pub fn keep(sender: &mut Sender<'_>, check: &PullCheck) -> Result<Option<Write>> {
    let (name, pr, body) =
        (sender.name.clone(), check.pr, format!("{CHECK_TAG}\n{}", check.markdown));
    let live = |client: &mut Client<'_>| -> Result<Option<Comment>> {
        let all = github::live_remarks(client, &name, pr)?.into_iter();
        let tagged = all.filter(|it| it.body.starts_with(CHECK_TAG) && it.is_by_the_team());
        Ok(tagged.min_by_key(|it| !it.by_viewer))
    };
    let old = live(&mut sender.client)?;
    let request = match old.as_ref().and_then(|it| it.id) {
        Some(id) => Request::EditComment { id, body: &body },
        None if is_empty(check) => return Ok(None),
        None => Request::Comment { pull: pr, body: &body },
    };
    let is_current = |it: &Comment| it.body.trim_end() == body;
    let look = |client: &mut Client<'_>| {
        Ok(live(client)?.filter(|it| old.is_none() || is_current(it)).map(|_| CURRENT))
    };
    let delivery = match old.as_ref().is_some_and(is_current) {
        true => Ok(Some(Delivery::Needless(CURRENT))),
        false => sender.deliver(&request, look),
    };
    let write = Write::builder().finding("").target(Target::Comment { pr }).body(&body);
    let write = write.maybe_replaces(old.map(|it| it.body)).status(WriteStatus::Planned).build();
    sender.conclude(write, delivery, String::from).map(Some)
}
