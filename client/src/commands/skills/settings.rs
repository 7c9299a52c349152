//! The four settings of a review: from flags, else the user's config, else a question.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use docket_base::escape::printable;
use docket_proto::skills::{Category, DEFAULT_OUT, Dynamic, Mode, PreferencesParams};
use docket_proto::{Error, ErrorCode, Result};

use super::{Context, SharedArgs, report_folder};
use crate::{connection, output, terminal};

#[derive(clap::Args)]
pub(super) struct SettingFlags {
    /// How many model calls to make at once [default: parallel]
    #[arg(long)]
    mode: Option<ModeFlag>,
    /// The folder for the report [default: docs/review in the reviewed folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Leave out any of decision-logic, tool-integration, composability, context-memory,
    /// performance-cost and autonomy-boundaries
    #[arg(long, value_name = "CATEGORIES", value_delimiter = ',')]
    exclude: Option<Vec<String>>,
    /// With --model, who picks the skills for dynamic tests [default: ask]
    #[arg(long)]
    dynamic: Option<DynamicFlag>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ModeFlag {
    /// In batches of 20 skills
    Parallel,
    /// One skill at a time
    Single,
}

#[derive(Clone, Copy, ValueEnum)]
enum DynamicFlag {
    /// Test all that are recommended
    Auto,
    /// List them, and ask
    Ask,
}

pub(super) struct Settings {
    pub mode: Mode,
    /// Absolute, and shown to be writable.
    pub out: PathBuf,
    pub exclude: Vec<Category>,
    pub dynamic: Dynamic,
}

impl SettingFlags {
    pub fn settle(
        &self,
        context: &Context,
        common: &SharedArgs,
        may_ask: bool,
        has_model: bool,
    ) -> Result<Settings> {
        let params = PreferencesParams::builder().root(context.folder.clone());
        let saved = connection::call_quietly(params.maybe_config(common.config.clone()).build())?;
        // These two concern only a model.
        let mode =
            self.mode.map(Mode::from).or(saved.mode).or((!has_model).then_some(Mode::Parallel));
        let dynamic = self
            .dynamic
            .map(Dynamic::from)
            .or(saved.dynamic)
            .or((!has_model).then_some(Dynamic::Ask));
        let exclude = self.exclude.as_ref().or(saved.exclude.as_ref());
        let exclude = exclude.map(|names| categories(&names.join(","))).transpose()?;
        let reviewed = common.reviewed_folder(context);
        let base = reviewed.as_deref().unwrap_or(&context.folder);
        let writable = |folder: PathBuf, untrusted: Option<&Path>| {
            output::refuse_reviewed_links(&context.folder, untrusted, &folder)
                .map_err(|error| error.with_hint(report_folder::NAME_ANOTHER))?;
            report_folder::probe(&folder).map(|()| folder)
        };
        let named = |path: &Path| writable(context.folder.join(path), reviewed.as_deref());
        let usual = |path: &Path| writable(base.join(path), path.is_relative().then_some(base));
        let out = self.out.as_deref().map(named).or_else(|| saved.out.as_deref().map(usual));

        if may_ask && (mode.is_none() || out.is_none() || exclude.is_none() || dynamic.is_none()) {
            terminal::note("Press Enter to keep a default. `--yes` keeps them all.");
        }
        let mode = settle(mode.map(Ok), may_ask, "Mode, parallel or single [parallel]", |reply| {
            choice(reply, ModeFlag::Parallel).map(Mode::from)
        })?;
        let question =
            format!("Report folder [{}]", printable(&base.join(DEFAULT_OUT).to_string_lossy()));
        let out = settle(out, may_ask, &question, |reply| match reply {
            "" => usual(DEFAULT_OUT.as_ref()),
            path => named(path.as_ref()),
        })?;
        let question = format!("Exclude any of {} [none]", optional());
        let exclude = settle(exclude.map(Ok), may_ask, &question, categories)?;
        let dynamic =
            settle(dynamic.map(Ok), may_ask, "Dynamic tests, auto or ask [ask]", |reply| {
                choice(reply, DynamicFlag::Ask).map(Dynamic::from)
            })?;
        Ok(Settings { mode, out, exclude, dynamic })
    }
}

/// What was `given`, or else a reply that `read` accepts. An empty reply means the default.
fn settle<T>(
    mut given: Option<Result<T>>,
    may_ask: bool,
    question: &str,
    read: impl Fn(&str) -> Result<T>,
) -> Result<T> {
    loop {
        match given {
            Some(Err(error)) if terminal::can_ask() => terminal::warn(&[error.message]),
            Some(outcome) => return outcome,
            None if may_ask => {}
            None => {
                given = Some(read(""));
                continue;
            }
        }
        let unanswered =
            || Error::new(ErrorCode::Usage, "no answer came", "`--yes` keeps the defaults.");
        given = Some(read(&terminal::ask(&format!("{question}: ")).ok_or_else(unanswered)?));
    }
}

fn choice<T: ValueEnum>(reply: &str, default: T) -> Result<T> {
    match reply {
        "" => Ok(default),
        _ => T::from_str(reply, true).map_err(|_| {
            Error::new(ErrorCode::Usage, format!("{reply:?} is not one of the choices"), "")
        }),
    }
}

fn categories(list: &str) -> Result<Vec<Category>> {
    let names = list.split([',', ' ']).filter(|name| !name.is_empty() && *name != "none");
    let unknown = |name| {
        let hint = format!("Choose from: {}.", optional());
        Error::new(ErrorCode::Usage, format!("there is no category named {name:?}"), hint)
    };
    names.map(|name| Category::parse(name).ok_or_else(|| unknown(name))).collect()
}

fn optional() -> String {
    let optional = Category::ALL.into_iter().filter(|category| category.is_optional());
    optional.map(|category| category.label().replace('_', "-")).collect::<Vec<_>>().join(", ")
}

impl From<ModeFlag> for Mode {
    fn from(flag: ModeFlag) -> Self {
        match flag {
            ModeFlag::Parallel => Self::Parallel,
            ModeFlag::Single => Self::Single,
        }
    }
}

impl From<DynamicFlag> for Dynamic {
    fn from(flag: DynamicFlag) -> Self {
        match flag {
            DynamicFlag::Auto => Self::Auto,
            DynamicFlag::Ask => Self::Ask,
        }
    }
}
