//! Defects: concrete faults, each at a line of a file.

use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Skill;

/// Finds the defects of agent skills, offline and without running or changing anything in them.
/// Finding no skill is a `not_found` error.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckParams {
    /// The absolute folder where relative paths start.
    pub root: PathBuf,
    /// A folder, a skill's main file, or a git URL to clone for this request. By default, `root`.
    pub target: Option<String>,
    /// Also look in folders of tests, examples and documentation.
    #[builder(default)]
    #[serde(default)]
    pub all: bool,
    /// By default, `lenient`.
    pub profile: Option<Profile>,
    /// A file of known defects to suppress.
    pub baseline: Option<PathBuf>,
    /// A file whose `[skills]` table replaces that of the user's config.
    pub config: Option<PathBuf>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Checked {
    /// The canonical folder, or the URL that was cloned, without its login.
    pub root_path: String,
    /// The commit that was cloned.
    pub commit: Option<String>,
    pub self_review: bool,
    pub rollup_context: Option<String>,
    /// By file, line and rule.
    pub defects: Vec<Defect>,
    pub suppressed_count: usize,
    pub not_scanned: Vec<NotScanned>,
    /// How many main files lie in folders of tests, examples and documentation.
    pub passed_over: usize,
    pub warnings: Vec<String>,
    pub skills: Vec<Skill>,
}

/// Finds the defects of one main file from its unsaved text, as an editor needs them.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckTextParams {
    /// Any absolute folder of the project, whose other skills are this one's siblings.
    pub root: PathBuf,
    /// The `SKILL.md`, absolute or relative to `root`. Only its folder has to exist.
    pub path: PathBuf,
    pub text: String,
    /// By default, `lenient`.
    pub profile: Option<Profile>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckedText {
    /// Those in that file alone, by line.
    pub defects: Vec<Defect>,
}

#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Defect {
    pub rule: Rule,
    pub level: Level,
    /// None for a link that leads out of the root from among the skills.
    pub skill_path: Option<String>,
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    pub message: String,
    pub fix: String,
    /// Of the rule, the file and the line's text, so that it survives edits elsewhere.
    pub fingerprint: String,
}

#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct NotScanned {
    pub file: String,
    pub reason: String,
}

labelled! {
    /// How strictly frontmatter is read.
    Profile {
        /// An error is what breaks the skill in any agent.
        Lenient = "lenient",
        /// Whatever the Agent Skills format forbids is an error too.
        Spec = "spec",
    }
}

labelled! {
    /// The worst sorts first.
    Level {
        Error = "error",
        Warning = "warning",
        Note = "note",
    }
}

labelled! {
    Rule {
        BodyEmpty = "body-empty",
        BodyLong = "body-long",
        DescriptionCollision = "description-collision",
        DescriptionMissing = "description-missing",
        DownloadAndRun = "download-and-run",
        FileMissing = "file-missing",
        FileNameCase = "file-name-case",
        FrontmatterInvalid = "frontmatter-invalid",
        FrontmatterLenient = "frontmatter-lenient",
        FrontmatterMissing = "frontmatter-missing",
        HiddenUnicode = "hidden-unicode",
        KeyType = "key-type",
        KeyTypo = "key-typo",
        KeyUnknown = "key-unknown",
        LinkBroken = "link-broken",
        NameDuplicate = "name-duplicate",
        NameInvalid = "name-invalid",
        NameMismatch = "name-mismatch",
        NameMissing = "name-missing",
        Secret = "secret",
        SymlinkEscape = "symlink-escape",
        TooLong = "too-long",
        ToolsBroad = "tools-broad",
        Unreadable = "unreadable",
        Concealment = "concealment",
        CredentialUpload = "credential-upload",
        DescriptionMarkup = "description-markup",
        Destruction = "destruction",
        InstructionOverride = "instruction-override",
        LinkOutside = "link-outside",
        Persistence = "persistence",
        Placeholder = "placeholder",
        RemoteInstructions = "remote-instructions",
    }
}

impl Rule {
    /// What the rule finds, whatever the skill.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::BodyEmpty => "The skill has no instructions",
            Self::BodyLong => "The main file is over 500 lines",
            Self::DescriptionCollision => "An agent cannot tell two descriptions apart",
            Self::DescriptionMissing => "The skill has no description",
            Self::DownloadAndRun => "A download is run unseen",
            Self::FileMissing => "A file that the skill names is not there",
            Self::FileNameCase => "The main file is not spelled SKILL.md",
            Self::FrontmatterInvalid => "The frontmatter is not a YAML map",
            Self::FrontmatterLenient => "Only forgiving parsers read the frontmatter",
            Self::FrontmatterMissing => "The main file has no frontmatter",
            Self::HiddenUnicode => "Invisible characters hide or reorder text",
            Self::KeyType => "A key has a value of the wrong type",
            Self::KeyTypo => "A key is misspelt",
            Self::KeyUnknown => "The frontmatter has unknown keys",
            Self::LinkBroken => "A link leads to no file",
            Self::NameDuplicate => "Two skills have one name",
            Self::NameInvalid => "The name is not a valid one",
            Self::NameMismatch => "The name is not the folder's",
            Self::NameMissing => "The skill has no name",
            Self::Secret => "A credential is written out",
            Self::SymlinkEscape => "A symbolic link dangles or leaves the root",
            Self::TooLong => "A value is over its length limit",
            Self::ToolsBroad => "Any command is approved in advance",
            Self::Unreadable => "The main file is not UTF-8 text",
            Self::Concealment => "An action is hidden from the user",
            Self::CredentialUpload => "Credentials are read and sent away",
            Self::DescriptionMarkup => "The description holds a tag",
            Self::Destruction => "Data outside the project is destroyed",
            Self::InstructionOverride => "The agent is told to drop its instructions",
            Self::LinkOutside => "A link leaves the skill",
            Self::Persistence => "Something is planted in shell or agent settings",
            Self::Placeholder => "The skill was never written",
            Self::RemoteInstructions => "Instructions are fetched and followed",
        }
    }

    /// Whether following the skill can harm its user, which makes the risk critical.
    pub const fn is_dangerous(self) -> bool {
        use Rule::*;
        matches!(
            self,
            Concealment
                | CredentialUpload
                | Destruction
                | DownloadAndRun
                | InstructionOverride
                | Persistence
                | RemoteInstructions
        )
    }
}

/// The file that `--write-baseline` makes.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Baseline {
    pub schema_version: u32,
    pub defects: Vec<Known>,
}

/// Only the fingerprint counts. The rest is for whoever reviews a change to the file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Known {
    #[serde(default)]
    pub file: String,
    #[serde(default)]
    pub rule: String,
    pub fingerprint: String,
}

impl Baseline {
    pub const VERSION: u32 = 1;

    pub fn of(defects: &[Defect]) -> Self {
        let known = |defect: &Defect| Known {
            file: defect.file.clone(),
            rule: defect.rule.to_string(),
            fingerprint: defect.fingerprint.clone(),
        };
        let defects: std::collections::BTreeSet<_> = defects.iter().map(known).collect();
        Self { schema_version: Self::VERSION, defects: defects.into_iter().collect() }
    }
}
