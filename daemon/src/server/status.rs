//! The methods that are about the daemon itself.

use std::sync::Arc;
use std::time::Instant;

use docket_core::index::SCHEMA_VERSION;
use docket_core::job::{Caller, Job, LocalJob, Services};
use docket_core::router::Router;
use docket_proto::handshake::Build;
use docket_proto::{DaemonStatus, PingParams, RefreshParams, StatusParams};
use docket_reviews::collection::Collection;
use jiff::Timestamp;
use tokio_util::task::TaskTracker;

pub fn routes(router: &mut Router, services: &Arc<Services>, build: Build, clients: TaskTracker) {
    let (services, started_at) = (services.clone(), Timestamp::now());
    router.on(|_: &LocalJob, _: &PingParams| Ok(()));
    router.on(move |job: &Job, params: &RefreshParams| {
        let schedule = &services.schedule;
        let earlier =
            schedule.environment_of(&params.root).filter(|_| job.caller != Caller::Client);
        let environment = earlier.as_ref().unwrap_or(&job.environment);
        schedule.note_hook(&params.root, environment, Instant::now());
        Ok(())
    });
    router.on(move |job: &Job, _: &StatusParams| {
        let collections = Collection::all(&job.index.read()?)?;
        let index = job.home().index();
        Ok(DaemonStatus::builder()
            .pid(std::process::id())
            .version(build.to_string())
            .started_at(started_at)
            .socket(job.home().socket().into())
            .index_bytes(index.metadata().map_or(0, |file| file.len()))
            .index(index)
            .schema_version(SCHEMA_VERSION)
            .clients(clients.len())
            .repositories(collections.iter().map(Collection::coverage).collect())
            .build())
    });
}
