//! All that an agent may do. Decisions on findings, conventions and gates, explicit rules and
//! writes to GitHub are a person's, and have no tool.

mod conventions;
mod findings;
mod gates;
mod learning;
mod skills;
mod synthesis;
mod verify;

use rmcp::handler::server::tool::ToolRouter;

use crate::Server;
use crate::tool::route;

pub fn all() -> ToolRouter<Server> {
    ToolRouter::new()
        .with_route(route::<findings::GetFindings>())
        .with_route(route::<findings::ReadFinding>())
        .with_route(route::<findings::SearchReviews>())
        .with_route(route::<verify::GetCases>())
        .with_route(route::<verify::RecordVerdicts>())
        .with_route(route::<verify::GetVerification>())
        .with_route(route::<conventions::GetConventions>())
        .with_route(route::<conventions::ReportObservation>())
        .with_route(route::<learning::GetFeedback>())
        .with_route(route::<learning::ProposeConventions>())
        .with_route(route::<gates::LoadGate>())
        .with_route(route::<gates::RecordGate>())
        .with_route(route::<synthesis::Synthesize>())
        .with_route(route::<skills::CheckSkills>())
}
