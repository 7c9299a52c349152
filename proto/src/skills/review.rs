//! A whole review: the defects, and each skill's rating.

use std::path::PathBuf;

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Category, CheckParams, Defect, NotScanned, Profile, Rating, Risk, Urgency, mean};
use crate::ModelRequest;
use crate::json::Time;

/// Reads the user's standing choices for reviews.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PreferencesParams {
    /// The absolute folder where relative paths start.
    pub root: PathBuf,
    /// A file whose `[skills]` table replaces that of the user's config.
    pub config: Option<PathBuf>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Preferences {
    pub mode: Option<Mode>,
    pub out: Option<PathBuf>,
    /// Categories, as the user wrote them.
    pub exclude: Option<Vec<String>>,
    pub dynamic: Option<Dynamic>,
}

/// Finds the defects of agent skills, and rates each in 13 categories. It writes nothing.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewParams {
    /// Which skills, and how to check them.
    pub check: CheckParams,
    /// By default, `parallel`.
    pub mode: Option<Mode>,
    /// The folder that the report will go to, in which no skill is looked for.
    pub out: Option<PathBuf>,
    /// Categories to leave out. Those that always apply stay in, with a warning.
    #[builder(default)]
    #[serde(default)]
    pub exclude: Vec<Category>,
    /// Only recorded: `skills.simulate` runs the dynamic tests.
    pub dynamic: Option<Dynamic>,
    /// Go on even if the skill is itself a reviewer of skills.
    #[builder(default)]
    #[serde(default)]
    pub allow_self_review: bool,
    /// Have a language model answer what no rule can. Consent covers this request alone.
    pub model: Option<ModelRequest>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Review {
    #[schemars(with = "Time")]
    pub generated_at: Timestamp,
    /// The canonical folder, or the URL that was cloned, without its login.
    pub root_path: String,
    /// The name of that folder or repository.
    pub root_name: String,
    pub commit: Option<String>,
    pub self_review: bool,
    pub config: ReviewConfig,
    /// `rules`, or the model's name.
    pub reviewer: String,
    /// The mean of the skills'.
    #[builder(skip)]
    pub overall_score: f64,
    #[builder(skip)]
    pub overall_range: [f64; 2],
    /// The worst of the skills'.
    #[builder(skip = Risk::Low)]
    pub overall_risk_level: Risk,
    #[builder(skip = [Risk::Low; 2])]
    pub overall_risk_range: [Risk; 2],
    #[builder(skip)]
    pub critical_rec_count: usize,
    #[builder(skip)]
    pub important_rec_count: usize,
    /// By file, line and rule.
    pub defects: Vec<Defect>,
    pub suppressed_count: usize,
    pub not_scanned: Vec<NotScanned>,
    /// The skills that could not be rated. Their defects still count.
    pub failed: Vec<Unrated>,
    pub warnings: Vec<String>,
    pub skills: Vec<Rating>,
}

/// The settings that a review ran with.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewConfig {
    pub mode: Mode,
    pub out: Option<PathBuf>,
    pub exclude: Vec<Category>,
    pub dynamic: Dynamic,
    pub profile: Profile,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Unrated {
    pub skill_path: String,
    pub reason: String,
}

/// Has a language model play through scenarios with each skill, as text. Nothing is run.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SimulateParams {
    /// As given to `skills.review`. It must name a model.
    pub review: ReviewParams,
    /// The review's commit. If a URL now gives another, the answer is a `conflict` error.
    pub commit: Option<String>,
    /// Those of the review's skills to test.
    pub skills: Vec<Rating>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Simulated {
    /// In the same order. One whose test failed is unchanged, and has a warning.
    pub skills: Vec<Rating>,
    pub warnings: Vec<String>,
}

labelled! {
    /// How many calls to a model are under way at once. It never changes a result.
    Mode {
        Parallel = "parallel",
        Single = "single",
    }
}

labelled! {
    /// Who picks the skills for dynamic tests.
    Dynamic {
        Auto = "auto",
        Ask = "ask",
    }
}

/// Why the review of a skill that reviews skills deserves less trust.
pub const SELF_REVIEW_WARNING: &str =
    "this skill is itself a reviewer of skills, and a rubric that judges itself is unreliable";

impl Review {
    /// Whether a model read the skills. Otherwise their scores cannot be compared.
    pub fn is_judged(&self) -> bool {
        self.reviewer != "rules"
    }

    /// Works the overall figures out from the skills'.
    pub fn tally(&mut self) {
        let skills = || self.skills.iter();
        self.overall_range = [0, 1].map(|end| mean(skills().map(|it| it.overall_range[end])));
        self.overall_risk_range =
            [0, 1].map(|end| skills().map(|it| it.risk_range[end]).fold(Risk::Low, Risk::max));
        self.overall_score = mean(skills().map(|it| it.overall_score));
        self.overall_risk_level = self.overall_risk_range[0];
        [self.critical_rec_count, self.important_rec_count] =
            [Urgency::Critical, Urgency::Important].map(|urgency| {
                skills()
                    .flat_map(|it| &it.recommendations)
                    .filter(|it| it.priority == urgency)
                    .count()
            });
    }
}
