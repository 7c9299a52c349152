//! The audit as one self-contained web page.

mod charts;
mod comment;
mod findings;
mod shell;
pub mod skills;
mod text;

use std::collections::BTreeSet;
use std::path::Path;

use askama::Template;
use docket_proto::{Audit, Error, Finding, Period, Priority, Result, counted};

use self::charts::{Flow, Ranking, Timeline};
use self::findings::Group;
use self::shell::Shell;
pub use self::text::is_web_address;
use super::Report;
use crate::{surest, wording};

#[derive(Template)]
#[template(path = "audit.html")]
struct Page<'a> {
    shell: Shell,
    report: &'a Report,
    audit: &'a Audit,
    surest: Vec<&'a Finding>,
    groups: Vec<Group<'a>>,
    timeline: Option<Timeline>,
    flow: Option<Flow>,
    rankings: Vec<Ranking<'a>>,
}

/// Its audit must have been asked for with details.
pub fn render(report: &Report) -> Result<String> {
    let audit = &report.audit;
    let counted: Vec<_> = audit.findings.iter().filter(|finding| finding.is_counted()).collect();
    let page = Page {
        shell: Shell::new(include_str!("assets/audit.css"), include_str!("assets/audit.js")),
        report,
        audit,
        surest: surest::of(&audit.findings),
        groups: findings::groups(audit),
        timeline: Timeline::new(&counted, audit.window.until),
        flow: Flow::new(&counted, audit.window.until),
        rankings: vec![
            Ranking::new("By owner", "owner", &counted, findings::owner),
            Ranking::new("By folder", "folder", &counted, findings::folder),
            Ranking::new("By deferral phrase", "phrase", &counted, findings::phrase),
        ],
    };
    page.render().map_err(Error::internal)
}

impl Page<'_> {
    fn owed(&self) -> impl Iterator<Item = &Finding> {
        self.audit.findings.iter().filter(|finding| finding.is_owed())
    }

    /// An empty result is only as good as what was read, and says so.
    fn headline(&self) -> String {
        let Audit { complete, counts, coverage, .. } = self.audit;
        let read_all = *complete && coverage.unread_pulls == 0;
        let verb = if counts.valid == 1 { "is" } else { "are" };
        match (counts.valid, read_all) {
            (0, true) => "No review debt was found".into(),
            (0, false) => "No review debt was found in the part that was read".into(),
            (owed, true) => format!("{} {verb} still owed", counted(owed, "review suggestion")),
            (owed, false) => {
                format!("At least {} {verb} still owed", counted(owed, "review suggestion"))
            }
        }
    }

    fn basis(&self) -> String {
        let (Audit { commit, window, .. }, mut sources) = (self.audit, self.report.coverage());
        // The page is for sending on, and its readers have no use for the sender's folders.
        for folder in sources.iter_mut().filter_map(|it| it.snapshots.as_mut()) {
            *folder = Path::new("…").join(folder.file_name().unwrap_or_default());
        }
        wording::basis(&sources, commit.as_deref(), window.until)
    }

    fn period(&self) -> String {
        match self.audit.window.period {
            Period::All => "all-time".into(),
            period => period.to_string(),
        }
    }

    fn carried_over(&self) -> usize {
        self.audit.findings.iter().filter(|it| it.is_counted() && it.carried_over).count()
    }

    fn priorities(&self) -> [(Priority, usize); 3] {
        [Priority::High, Priority::Medium, Priority::Low]
            .map(|priority| (priority, self.owed().filter(|it| it.priority == priority).count()))
    }

    fn oldest(&self) -> Option<(&Finding, String)> {
        let dated = self.owed().filter_map(|finding| Some((finding, finding.deferred_at?)));
        dated.min_by_key(|&(_, time)| time).map(|(finding, time)| (finding, wording::date(time)))
    }

    fn distinct(&self, key: fn(&Finding) -> &str) -> Vec<&str> {
        let all = self.audit.findings.iter().chain(&self.audit.unanswered);
        all.map(key).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn menus(&self) -> Vec<FilterMenu<'_>> {
        let menu = |label, name, choices| FilterMenu { label, name, choices };
        let repositories = (!self.report.repositories.is_empty())
            .then(|| menu("Repository", "repository", self.distinct(findings::repository)));
        let always = [
            menu("Classification", "classification", vec!["VALID", "RESOLVED", "STALE"]),
            menu("Priority", "priority", self.priorities().map(|(it, _)| it.label()).into()),
            menu("Judged by", "judge", self.distinct(|it| it.judged_by.label())),
            menu("Owner", "owner", self.distinct(findings::owner)),
            menu("Folder", "folder", self.distinct(findings::folder)),
            menu("Phrase", "phrase", self.distinct(findings::phrase)),
        ];
        repositories.into_iter().chain(always).collect()
    }
}

/// A filter, which keeps the findings whose `data-NAME` attribute is the choice.
struct FilterMenu<'a> {
    label: &'static str,
    name: &'static str,
    choices: Vec<&'a str>,
}
