//! What is particular to review bots, from `wording/bots.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use docket_proto::Severity;
use serde::Deserialize;

use super::wording::embed;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Bot {
    /// GraphQL and some archives give these without `[bot]`.
    logins: Vec<String>,
    critical: Vec<String>,
    warning: Vec<String>,
    info: Vec<String>,
    /// Parts of the titles of folds that speak to a machine, or of how the bot works.
    asides: Vec<String>,
    /// How the lines start that it adds to every comment.
    footers: Vec<String>,
}

fn all() -> impl Iterator<Item = &'static Bot> {
    static BOTS: LazyLock<BTreeMap<String, Bot>> =
        LazyLock::new(|| toml::from_str(embed!("bots.toml")).expect("the file of bots is valid"));
    BOTS.values()
}

/// `login` is in lower case, without `[bot]`.
pub fn has_login(login: &str) -> bool {
    all().flat_map(|bot| &bot.logins).any(|own| own == login)
}

/// `mark` is in lower case, without its decoration.
pub fn severity(mark: &str) -> Option<Severity> {
    let mut levels = all().flat_map(|Bot { critical, warning, info, .. }| {
        [(Severity::Critical, critical), (Severity::Warning, warning), (Severity::Info, info)]
    });
    levels.find(|(_, marks)| marks.iter().any(|own| own == mark)).map(|(severity, _)| severity)
}

/// A finding's title may hold the same words, but it says more, or names code.
pub fn is_aside(title: &str) -> bool {
    const MOST_WORDS_BEFORE: usize = 1;
    const MOST_WORDS_AFTER: usize = 4;
    let title = title.to_lowercase();
    let count = |text| docket_text::words(text).filter(|word| *word != "a").count();
    let has_file = title.split('.').skip(1).any(|it| it.starts_with(char::is_alphabetic));
    let mut parted = all().flat_map(|bot| &bot.asides).filter_map(|part| title.split_once(part));
    !has_file
        && !title.contains('`')
        && parted.any(|(before, after)| {
            count(before) <= MOST_WORDS_BEFORE && count(after) <= MOST_WORDS_AFTER
        })
}

pub fn is_footer(line: &str) -> bool {
    let line = line.trim_start_matches("<sub>").trim_start_matches("<sup>");
    let line = line.trim_start_matches(['>', ' ', '_', '*', '-', '[', '✅']);
    all().flat_map(|bot| &bot.footers).any(|start| line.starts_with(start))
}
