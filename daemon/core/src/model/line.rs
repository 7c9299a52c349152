//! Single calls with whole prompts, from any number of threads. Nothing is remembered.

use docket_base::escape::printable;
use docket_proto::{Error, ErrorCode, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Handle;

use super::provider::Prompt;
use super::{Profile, Tier, reply};
use crate::job::Job;

const ATTEMPTS: usize = 2;

pub struct Line<'a> {
    job: &'a Job,
    profile: Profile,
    runtime: Handle,
}

pub struct Inquiry<'a> {
    /// docket's own words.
    pub instructions: &'a str,
    /// Other people's words.
    pub data: &'a str,
    /// Of the reply.
    pub schema: Value,
}

impl<'a> Line<'a> {
    /// Tells the user that `cargo` goes to the profile's destination, or asks for leave to send it.
    pub fn open(job: &'a Job, profile: Profile, has_consent: bool, cargo: &str) -> Result<Self> {
        let destination = profile.provider.destination();
        if !has_consent {
            let message = format!("docket needs your consent to send to {destination}: {cargo}.");
            let hint = "Nothing was sent. To agree, run the command again with `--yes`.";
            return Err(Error::new(ErrorCode::ConsentNeeded, message, hint));
        }
        job.notify(format!("Sending to {destination}: {cargo}."));
        Ok(Self { job, profile, runtime: Handle::current() })
    }

    pub fn model(&self) -> &str {
        self.profile.model(Tier::Strong)
    }

    /// `wanted`, or fewer if the profile says so.
    pub fn calls_at_once(&self, wanted: usize) -> usize {
        self.profile.limits.calls_at_once.map_or(wanted, |most| most.min(wanted))
    }

    /// What `accept` makes of the reply, with one more try after a bad one or a timeout. The inner
    /// error says why there is none; the outer one ends the job.
    pub fn ask<T: DeserializeOwned, U>(
        &self,
        Inquiry { instructions, data, schema }: Inquiry<'_>,
        accept: impl Fn(T) -> Option<U>,
    ) -> Result<Result<U, String>> {
        let data = data.split('\n').map(printable).collect::<Vec<_>>().join("\n");
        let prompt = Prompt {
            model: self.model().into(),
            instructions: format!(
                "{instructions}\n\nReply with one JSON object and nothing else. This is its JSON \
                 Schema:\n{schema}"
            ),
            // Some servers take `<|im_end|>` and its like for the end of a turn, even in a message.
            data: data.replace("<|", "&lt;|"),
            schema,
        };
        let _on_this_thread = self.runtime.enter();
        let mut cause = String::new();
        for _ in 0..ATTEMPTS {
            cause = match self.job.wait_for(self.profile.provider.complete(&prompt))? {
                Ok(reply) => match reply::document(&reply.text).and_then(&accept) {
                    Some(answer) => return Ok(Ok(answer)),
                    None if reply.is_cut_off => "the reply was cut off (raise `max_tokens`)".into(),
                    None => "the reply was not in the form asked for".into(),
                },
                Err(failure) if failure.is_timeout => failure.cause,
                Err(failure) => return Ok(Err(failure.cause)),
            };
        }
        Ok(Err(cause))
    }
}
