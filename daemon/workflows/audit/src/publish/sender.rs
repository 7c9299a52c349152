//! Sends writes one at a time, and says what became of each.

use docket_base::lock::Lock;
use docket_core::job::{Job, Turn, Work};
use docket_proto::{Error, ErrorCode, Result, Write, WriteStatus};
use docket_reviews::github::{self, Address, Client, Delivery, Request};

/// After this many refusals in a row for lack of rights, the rest would only be refused too.
const MOST_DENIALS: usize = 3;

pub struct Sender<'a> {
    pub job: &'a Job,
    pub address: &'a Address,
    pub client: Client<'a>,
    /// `OWNER/NAME` as GitHub spells it now, since a write follows no rename.
    pub name: String,
    pub dry_run: bool,
    pub denials: usize,
    /// Once GitHub cannot be read, nothing can be checked, and so nothing is sent.
    outage: Option<Error>,
    /// One writer at a time, in this daemon and others: the pace is the user's, whatever the repository.
    _alone: (Turn<'a>, Lock),
}

impl<'a> Sender<'a> {
    pub fn new(job: &'a Job, address: &'a Address, name: String, dry_run: bool) -> Result<Self> {
        let turn = job.take_turn(Work("publish", 0))?;
        let client = Client::connect(job, &address.host)?;
        let _alone = (turn, github::lock_for_writing(job, &client)?);
        Ok(Self { job, address, client, name, dry_run, denials: 0, outage: None, _alone })
    }

    /// None if a dry run finds that it would be written.
    pub fn deliver<T>(
        &mut self,
        request: &Request<'_>,
        mut look: impl FnMut(&mut Client<'_>) -> Result<Option<T>>,
    ) -> Result<Option<Delivery<T>>> {
        if let Some(outage) = &self.outage {
            return Err(outage.clone());
        }
        if self.denials >= MOST_DENIALS {
            return Ok(Some(Delivery::Refused(
                403,
                "not tried, as the writes before it were refused".into(),
            )));
        }
        if self.dry_run {
            return Ok(look(&mut self.client)?.map(Delivery::Needless));
        }
        github::deliver(self.job, &mut self.client, (&self.address.host, &self.name), request, look)
            .map(Some)
    }

    /// Records what became of `write`. One that GitHub refuses does not stop the others.
    pub fn conclude<T>(
        &mut self,
        mut write: Write,
        delivery: Result<Option<Delivery<T>>>,
        why_needless: impl FnOnce(T) -> String,
    ) -> Result<Write> {
        const AGAIN: &str = "Run the command again; nothing is written twice.";
        (write.status, write.reason) = match delivery {
            Ok(None) => (WriteStatus::Planned, None),
            Ok(Some(Delivery::Written(_) | Delivery::Recovered(_))) => {
                self.denials = 0;
                tracing::info!(finding = write.finding, issue = write.issue, "wrote to GitHub");
                (WriteStatus::Written, write.reason.take())
            }
            Ok(Some(Delivery::Needless(found))) => {
                (WriteStatus::Skipped, Some(why_needless(found)))
            }
            Ok(Some(Delivery::Refused(status, why))) => {
                let (advice, is_denial) = advice(status, &why);
                self.denials = if is_denial { self.denials + 1 } else { 0 };
                (
                    WriteStatus::Failed,
                    Some(format!("GitHub refused: {}. {advice}", why.trim_end_matches('.'))),
                )
            }
            Ok(Some(Delivery::GaveUp(cause))) => {
                (WriteStatus::Failed, Some(format!("GitHub kept failing: {cause}. {AGAIN}")))
            }
            Err(error) if matches!(error.code, ErrorCode::Unreachable | ErrorCode::BadToken) => {
                let reason = format!("docket could not check GitHub: {error}. {AGAIN}");
                self.outage = Some(error).filter(|error| error.code == ErrorCode::Unreachable);
                (WriteStatus::Failed, Some(reason))
            }
            Err(error) => return Err(error),
        };
        self.job.announce(&write);
        Ok(write)
    }
}

/// The next step after a refusal, and whether it was for lack of rights.
fn advice(status: u16, why: &str) -> (&'static str, bool) {
    let why = why.to_lowercase();
    match status {
        _ if why.contains("locked") => ("Unlock the conversation, or leave it unmarked.", false),
        _ if why.contains("pending review") => {
            ("Submit or discard your pending review on that pull request.", false)
        }
        410 => ("Turn issues on in the repository's settings.", true),
        401 | 403 | 404 => ("Use a token that may write pull requests and issues.", true),
        _ => ("Look at the thread on GitHub.", false),
    }
}
