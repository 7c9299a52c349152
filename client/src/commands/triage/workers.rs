//! Talks to the daemon on two threads, so that no key waits for it.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use docket_proto::{Choice, EditParams, Finding, FindingDetail, Priority, Result};

use super::Item;
use crate::connection;

/// What one key does to a finding.
#[derive(Clone, PartialEq)]
pub enum Change {
    Decide(Choice, Option<String>),
    Title(String),
    Priority(Priority),
    /// Empty for nobody.
    Assignee(String),
    Queued(bool),
}

pub struct Save {
    pub item: Item,
    pub change: Change,
    /// It takes an earlier change back, and so leaves no edit behind where none is needed.
    pub is_undo: bool,
}

pub enum News {
    Case(usize, Box<Result<FindingDetail>>),
    /// In the order in which they were sent.
    Saved(Box<Result<Finding>>),
}

pub struct Workers {
    /// The cases that are wanted, most urgent first. A later list replaces an earlier one.
    pub wanted: Sender<Vec<(usize, Item)>>,
    pub saves: Sender<Save>,
    pub news: Receiver<News>,
}

impl Workers {
    pub fn start() -> Self {
        let ((wanted, wishes), (saves, to_save), (tell, news)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let tell_case = tell.clone();
        thread::spawn(move || read_cases(&wishes, &tell_case));
        thread::spawn(move || {
            to_save.iter().try_for_each(|it: Save| tell.send(News::Saved(it.send().into())).ok())
        });
        Self { wanted, saves, news }
    }
}

fn read_cases(wishes: &Receiver<Vec<(usize, Item)>>, tell: &Sender<News>) -> Option<()> {
    let mut waiting = Vec::new();
    loop {
        waiting = match wishes.try_iter().last() {
            Some(newer) => newer,
            None if waiting.is_empty() => wishes.recv().ok()?,
            None => waiting,
        };
        if !waiting.is_empty() {
            let (at, item) = waiting.remove(0);
            tell.send(News::Case(at, item.detail().into())).ok()?;
        }
    }
}

impl Change {
    /// Makes `finding` look as it will once the daemon has answered.
    pub fn show_in(&self, finding: &mut Finding) {
        match self {
            Self::Decide(..) => {}
            Self::Title(title) => finding.suggested_title.clone_from(title),
            Self::Priority(priority) => finding.priority = *priority,
            Self::Assignee(login) => {
                finding.assignee = Some(login.clone()).filter(|it| !it.is_empty())
            }
            Self::Queued(queued) => finding.queued = *queued,
        }
    }

    /// The edit that would give back what `finding` has now. None for a decision.
    pub fn opposite(&self, finding: &Finding) -> Option<Self> {
        Some(match self {
            Self::Decide(..) => return None,
            Self::Title(_) => Self::Title(finding.suggested_title.clone()),
            Self::Priority(_) => Self::Priority(finding.priority),
            Self::Assignee(_) => Self::Assignee(finding.assignee.clone().unwrap_or_default()),
            Self::Queued(_) => Self::Queued(finding.queued),
        })
    }
}

impl Save {
    fn send(&self) -> Result<Finding> {
        if let Change::Decide(choice, reason) = &self.change {
            return Ok(self.item.decide(*choice, reason.clone())?.finding);
        }
        if self.is_undo {
            let unedited = self.edit(false)?;
            if self.change.opposite(&unedited).as_ref() == Some(&self.change) {
                return Ok(unedited);
            }
        }
        self.edit(true)
    }

    /// Sets the field, or takes its edit back.
    fn edit(&self, sets: bool) -> Result<Finding> {
        let Item { finding, root, repo } = self.item.clone();
        let mut params = EditParams::builder().root(root).maybe_repo(repo).id(finding.id).build();
        let text = |text: &String| Some(if sets { text.clone() } else { String::new() });
        match &self.change {
            Change::Title(title) => params.title = text(title),
            Change::Assignee(login) => params.assignee = text(login),
            Change::Priority(priority) => {
                (params.priority, params.reset_priority) = (sets.then_some(*priority), !sets)
            }
            Change::Queued(queued) => params.queued = Some(sets && *queued),
            Change::Decide(..) => {}
        }
        Ok(connection::call_quietly(params)?.finding)
    }
}
