//! How one skill fares against the rubric.

use std::collections::BTreeMap;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Kind, Status};

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rating {
    pub skill_name: String,
    pub skill_path: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub status: Status,
    pub applicable_categories: Vec<Category>,
    pub na_categories: Vec<Category>,
    /// Why each category applies, or does not.
    pub applicability: BTreeMap<Category, String>,
    pub static_scores: BTreeMap<Category, Score>,
    /// The categories that only dynamic tests could raise further.
    pub static_ceiling_hit: Vec<Category>,
    pub dynamic_recommended: bool,
    pub dynamic_scores: Option<BTreeMap<Category, DynamicScore>>,
    /// A model's account of what would happen. Nothing was run.
    #[builder(default)]
    pub dynamic_test_results: Vec<ScenarioResult>,
    /// Out of 10: the mean of the categories' scores. Without a model it is no ranking.
    pub overall_score: f64,
    /// Low and high: with all that was not assessed taken against the skill, and in its favour.
    pub overall_range: [f64; 2],
    /// The best case.
    pub risk_level: Risk,
    /// Best and worst.
    pub risk_range: [Risk; 2],
    pub risk_rationale: String,
    /// The files that the model did not get.
    #[builder(default)]
    pub not_sent: Vec<String>,
    /// The most pressing first.
    pub recommendations: Vec<Recommendation>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Score {
    /// The high end of the range, but at most 3 for tests or run records that nobody has read.
    pub score: u8,
    pub score_range: [u8; 2],
    /// The most that reading alone can give.
    pub static_ceiling: u8,
    pub blockers_triggered: Vec<String>,
    pub issues: Vec<String>,
    /// By id: `BLOCKER-1` is a fault, `CG-1` is worth 2 points and `QG-1` is worth 1.
    pub gates: BTreeMap<String, Gate>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Gate {
    pub question: String,
    pub answer: Answer,
    pub decided_by: Option<Decider>,
    pub justification: String,
    pub evidence: Vec<Citation>,
}

#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Citation {
    pub file: String,
    pub line: usize,
    pub text: String,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Recommendation {
    pub priority: Urgency,
    pub category: Category,
    pub gate: String,
    pub text: String,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DynamicScore {
    pub score: u8,
    pub score_range: [u8; 2],
    pub scenarios_run: usize,
    pub pass_count: usize,
    pub fail_count: usize,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct ScenarioResult {
    pub scenario_id: String,
    pub category: Category,
    /// The situation that was put to the model.
    pub scenario: String,
    pub result: Grade,
    pub observed: String,
    pub explanation: String,
}

labelled! {
    Category {
        Scope = "scope",
        Trigger = "trigger_invocation",
        Prompt = "prompt_quality",
        Logic = "decision_logic",
        Tools = "tool_integration",
        Composability = "composability",
        Context = "context_memory",
        Tests = "test_coverage",
        Reliability = "proven_reliability",
        Safety = "safety_security",
        Output = "output_quality",
        Performance = "performance_cost",
        Autonomy = "autonomy_boundaries",
    }
}

labelled! {
    /// The mildest sorts first.
    Risk {
        Low = "low",
        Medium = "medium",
        High = "high",
        Critical = "critical",
    }
}

labelled! {
    Answer {
        Yes = "yes",
        No = "no",
        NotAssessed = "not_assessed",
    }
}

labelled! {
    Decider {
        Rule = "rule",
        Model = "model",
    }
}

labelled! {
    /// The most pressing sorts first.
    Urgency {
        Critical = "critical",
        Important = "important",
        Suggested = "suggested",
    }
}

labelled! {
    Grade {
        Pass = "PASS",
        Partial = "PARTIAL",
        Fail = "FAIL",
    }
}

impl Category {
    pub const ALL: [Self; 13] = {
        use Category::*;
        [
            Scope,
            Trigger,
            Prompt,
            Logic,
            Tools,
            Composability,
            Context,
            Tests,
            Reliability,
            Safety,
            Output,
            Performance,
            Autonomy,
        ]
    };

    /// By its key, written with `_` or `-`.
    pub fn parse(name: &str) -> Option<Self> {
        let key = name.trim().to_lowercase().replace('-', "_");
        Self::ALL.into_iter().find(|category| category.label() == key)
    }

    /// Its short name, as over a column.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Scope => "Scope",
            Self::Trigger => "Trigger",
            Self::Prompt => "Prompt",
            Self::Logic => "Logic",
            Self::Tools => "Tools",
            Self::Composability => "Compose",
            Self::Context => "Context",
            Self::Tests => "Tests",
            Self::Reliability => "Reliability",
            Self::Safety => "Safety",
            Self::Output => "Output",
            Self::Performance => "Perf",
            Self::Autonomy => "Autonomy",
        }
    }

    /// It weighs more in the risk.
    pub const fn is_core(self) -> bool {
        matches!(self, Self::Scope | Self::Trigger | Self::Safety)
    }

    /// It tells how well a skill is proven, and not what it does.
    pub const fn is_about_proof(self) -> bool {
        matches!(self, Self::Tests | Self::Reliability)
    }

    /// It applies to some skills only, and may be excluded.
    pub const fn is_optional(self) -> bool {
        use Category::*;
        matches!(self, Logic | Tools | Composability | Context | Performance | Autonomy)
    }
}

impl Gate {
    /// Whether the answer to the row `id` counts against the skill.
    pub fn is_against(&self, id: &str) -> bool {
        self.answer == if id.starts_with("BLOCKER") { Answer::Yes } else { Answer::No }
    }
}

impl Rating {
    /// Low and high, after any dynamic tests. None if the category does not apply.
    pub fn range(&self, category: Category) -> Option<[u8; 2]> {
        let dynamic = self.dynamic_scores.as_ref().and_then(|scores| scores.get(&category));
        Some(dynamic.map_or(self.static_scores.get(&category)?.score_range, |it| it.score_range))
    }
}

/// The mean of scores, to two decimals.
pub fn mean(scores: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = scores.len().max(1) as f64;
    (scores.sum::<f64>() * 100.0 / count).round() / 100.0
}
