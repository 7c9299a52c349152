//! Joins the workflows to the socket, and to each other.

use std::sync::Arc;

use docket_core::findings::FindingSource;
use docket_core::job::{Job, Services};
use docket_core::router::Router;
use docket_core::settings::KnownSection;
use docket_proto::WaitParams;
use docket_proto::gates::LoadParams;

use crate::doctor;
use crate::findings::Findings;
use crate::follow::Follower;

/// All that a team's settings may hold.
pub const SECTIONS: &[KnownSection] = &[
    KnownSection::of::<docket_audit::Settings>(),
    KnownSection::of::<docket_audit::triage::Settings>(),
    KnownSection::of::<docket_conventions::Settings>(),
];

/// Where docket's findings come from.
pub fn sources() -> Vec<Box<dyn FindingSource>> {
    vec![
        Box::new(docket_audit::Deferrals),
        Box::new(docket_gates::Runs),
        Box::new(docket_synthesis::Slices),
    ]
}

pub fn router(services: &Arc<Services>, findings: &Arc<Findings>) -> Router {
    let mut router = Router::default();
    docket_reviews::sync::routes(&mut router);
    docket_reviews::known::routes(&mut router);
    docket_audit::routes(&mut router);
    docket_conventions::routes(&mut router);
    docket_gates::routes(&mut router);
    docket_synthesis::routes(&mut router);
    docket_skills::routes(&mut router);
    doctor::routes(&mut router);
    findings.routes(&mut router);

    let list = findings.clone();
    router.on(move |job: &Job, params: &LoadParams| {
        let debt = docket_gates::debt_question(params).map(|question| list.list(job, &question));
        docket_gates::load(job, params, debt)
    });
    let (services, findings) = (services.clone(), findings.clone());
    router.on(move |job: &Job, WaitParams { root, topic, since, .. }: &WaitParams| {
        Follower::new(&services, &findings, root, *topic)?.wait(job, since.as_deref())
    });
    router
}
