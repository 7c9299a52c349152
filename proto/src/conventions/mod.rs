//! Conventions: learned habits, approved by a person.
//!
//! Entries have no id: a method names one by its text, in any letter case and spacing, with or
//! without a final full stop. Times are text, as other tools write the same files.

mod entries;
mod gathering;
mod learning;
mod reading;
mod review;
mod session;
mod status;

pub use entries::*;
pub use gathering::*;
pub use learning::*;
pub use reading::*;
pub use review::*;
pub use session::*;
pub use status::*;

use crate::Method;

/// How many active conventions reach the agent.
pub const CONVENTION_CAP: usize = 50;

methods! {
    "conventions.list": ConventionsParams => Conventions;
    "conventions.status": PipelineParams => Pipeline;
    "conventions.history": HistoryParams => History;
    "conventions.queue": QueueParams => Queue;
    "conventions.decide": RulingParams => Change;
    "conventions.unreject": UnrejectParams => Change;
    "conventions.add": AddRuleParams => AddedRule;
    "conventions.learn": LearnParams => Learned;
    "conventions.next": FeedbackParams => FeedbackBatch;
    "conventions.propose": ProposeParams => Proposed;
    "conventions.retire": RetireParams => Revised;
    "conventions.merge": MergeParams => Revised;
    "conventions.deliver": DeliverParams => Delivery;
    "conventions.reset": ResetParams => Reset;
    "conventions.start_session": StartSessionParams => StartedSession;
    "conventions.back_up": BackUpParams => BackedUp;
    "conventions.end_session": EndSessionParams => EndedSession;
}

impl Method for ObserveParams {
    const NAME: &str = "conventions.observe";
    const MAY_REPEAT: bool = false;
    type Answer = Observed;
}

impl Method for ToolUseParams {
    const NAME: &str = "conventions.log_tool_use";
    const MAY_REPEAT: bool = false;
    type Answer = ();
}
