//! The state of one sitting: what is shown, what was answered, and what is still being saved.

use std::collections::{HashMap, VecDeque};

use docket_proto::{Choice, Error, FindingDetail, Result};

use super::workers::{Change, News, Save, Workers};
use super::{Item, Tally};
use crate::wording;

/// How many cases after the current one are fetched ahead, and how many are kept.
const READ_AHEAD: usize = 3;
const MOST_CASES: usize = 100;

pub struct Row {
    pub item: Item,
    /// The decision of this sitting.
    pub answer: Option<(Choice, Option<String>)>,
    is_seen: bool,
    /// What a filter looks in, in lower case.
    words: String,
}

pub struct Sitting {
    pub rows: Vec<Row>,
    /// The rows that the filter lets through, and the position among them of the current one.
    pub shown: Vec<usize>,
    pub cursor: usize,
    pub filter: String,
    pub cases: HashMap<usize, Result<FindingDetail>>,
    /// The last thing that happened, or went wrong.
    pub message: Result<String, String>,
    /// Every answer that could not be saved.
    pub failures: Vec<Error>,
    /// Goes up when the text of a case may have changed.
    pub version: u64,
    /// For each answer, its row and the change that takes it back.
    undo: Vec<(usize, Change)>,
    /// The same for each save under way.
    saving: VecDeque<(usize, Change)>,
    has_edits: bool,
    workers: Workers,
}

impl Row {
    fn new(item: Item) -> Self {
        Self { words: words_of(&item), item, answer: None, is_seen: false }
    }

    pub fn is_decided(&self) -> bool {
        self.answer.is_some() || self.item.finding.queued
    }

    /// Gives the change that takes it back.
    fn apply(&mut self, change: &Change) -> Change {
        let back = change.opposite(&self.item.finding).unwrap_or_else(|| {
            let (choice, reason) = self.answer.clone().unwrap_or((Choice::Reopen, None));
            Change::Decide(choice, reason)
        });
        change.show_in(&mut self.item.finding);
        if let Change::Decide(choice, reason) = change {
            self.answer = (*choice != Choice::Reopen).then(|| (*choice, reason.clone()));
        }
        back
    }
}

fn words_of(Item { finding, .. }: &Item) -> String {
    let optional = [&finding.owner, &finding.repository, &finding.ticket]
        .map(|it| it.as_deref().unwrap_or_default());
    let (place, pull) = (wording::place(finding), wording::pull(finding));
    let own = [
        &*finding.id,
        &finding.suggested_title,
        finding.priority.label(),
        &place,
        &pull,
        &finding.reviewer_quote,
    ];
    [&own[..], &optional].concat().join("\n").to_lowercase()
}

impl Sitting {
    pub fn new(items: Vec<Item>) -> Self {
        let mut sitting = Self {
            shown: (0..items.len()).collect(),
            rows: items.into_iter().map(Row::new).collect(),
            cursor: 0,
            filter: String::new(),
            cases: HashMap::new(),
            message: Ok(String::new()),
            failures: Vec::new(),
            version: 0,
            undo: Vec::new(),
            saving: VecDeque::new(),
            has_edits: false,
            workers: Workers::start(),
        };
        sitting.go_to(0);
        sitting
    }

    /// None if the filter lets nothing through.
    pub fn current(&self) -> Option<usize> {
        self.shown.get(self.cursor).copied()
    }

    pub fn item(&self) -> Option<&Item> {
        self.current().map(|at| &self.rows[at].item)
    }

    pub fn go_to(&mut self, position: usize) {
        self.cursor = position.min(self.shown.len().saturating_sub(1));
        let near = &self.shown[self.cursor..self.shown.len().min(self.cursor + 1 + READ_AHEAD)];
        near.first().into_iter().for_each(|&at| self.rows[at].is_seen = true);
        if self.cases.len() > MOST_CASES {
            self.cases.retain(|at, _| near.contains(at));
        }
        let lacking = near.iter().filter(|at| !matches!(self.cases.get(at), Some(Ok(_))));
        let _ =
            self.workers.wanted.send(lacking.map(|&at| (at, self.rows[at].item.clone())).collect());
    }

    pub fn set_filter(&mut self, filter: &str) {
        let (current, lower) = (self.current(), filter.to_lowercase());
        let admits =
            |at: &usize| lower.split_whitespace().all(|word| self.rows[*at].words.contains(word));
        (self.shown, self.filter) = ((0..self.rows.len()).filter(admits).collect(), filter.into());
        self.go_to(self.shown.iter().position(|&at| Some(at) == current).unwrap_or(0));
    }

    /// Answers the current finding. After a decision, goes to the next that has none.
    pub fn answer(&mut self, change: Change) {
        let Some(at) = self.current() else { return };
        self.message = Ok(format!("{}: {}", self.rows[at].item.finding.id, describe(&change)));
        let moves_on = matches!(change, Change::Decide(..) | Change::Queued(true));
        let back = self.save(at, change, false);
        self.undo.push((at, back));
        let mut later = (self.cursor..self.shown.len()).chain(0..self.cursor);
        match later.find(|&position| !self.rows[self.shown[position]].is_decided()) {
            Some(next) if moves_on => self.go_to(next),
            None if moves_on => {
                self.message = Ok("That was the last. q quits, and u takes it back.".into())
            }
            _ => {}
        }
    }

    pub fn undo(&mut self) {
        let Some((at, back)) = self.undo.pop() else {
            return self.message = Ok("Nothing to undo.".into());
        };
        self.save(at, back, true);
        if !self.shown.contains(&at) {
            self.set_filter("");
        }
        self.go_to(self.shown.iter().position(|&it| it == at).unwrap_or(0));
        self.message = Ok(format!("{}: undone", self.rows[at].item.finding.id));
    }

    fn save(&mut self, at: usize, change: Change, is_undo: bool) -> Change {
        let back = self.rows[at].apply(&change);
        self.has_edits |= !matches!(change, Change::Decide(..));
        let _ = self.workers.saves.send(Save { item: self.rows[at].item.clone(), change, is_undo });
        self.saving.push_back((at, back.clone()));
        self.version += 1;
        back
    }

    /// Whether news from the daemon is due.
    pub fn is_waiting(&self) -> bool {
        !self.saving.is_empty() || self.current().is_some_and(|at| !self.cases.contains_key(&at))
    }

    /// Takes in what the daemon has answered, and says whether there was anything.
    pub fn listen(&mut self) -> bool {
        let all: Vec<_> = self.workers.news.try_iter().collect();
        all.into_iter().map(|news| self.hear(news)).count() > 0
    }

    fn hear(&mut self, news: News) {
        self.version += 1;
        let (outcome, (at, back)) = match news {
            News::Case(at, case) => return drop(self.cases.insert(at, *case)),
            News::Saved(outcome) => {
                (*outcome, self.saving.pop_front().expect("each save is answered once"))
            }
        };
        let is_latest = self.saving.iter().all(|it| it.0 != at);
        let row = &mut self.rows[at];
        match outcome {
            Ok(finding) if is_latest => {
                row.item.finding = finding;
                row.words = words_of(&row.item);
            }
            Ok(_) => {}
            Err(error) => {
                if is_latest {
                    row.apply(&back);
                }
                let own = self.undo.iter().rposition(|it| *it == (at, back.clone()));
                own.into_iter().for_each(|position| drop(self.undo.remove(position)));
                let message = format!("{} was not saved: {error}", row.item.finding.id);
                self.message = Err(format!("{message}. {}", error.hint));
                self.failures.push(Error::new(error.code, message, error.hint));
            }
        }
    }

    /// Waits until every answer is saved.
    pub fn finish(&mut self) {
        while !self.saving.is_empty()
            && let Ok(news) = self.workers.news.recv()
        {
            self.hear(news);
        }
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally { has_edits: self.has_edits, ..Tally::default() };
        for Row { item, answer, is_seen, .. } in &self.rows {
            match answer {
                Some((choice, _)) => tally.note(*choice, item.finding.id.clone()),
                None if *is_seen => tally.kept.push(item.finding.id.clone()),
                None => tally.unseen += 1,
            }
        }
        tally
    }
}

pub fn describe(change: &Change) -> String {
    match change {
        Change::Decide(Choice::Confirm, _) => "confirmed as owed".into(),
        Change::Decide(Choice::Done, _) => "done".into(),
        Change::Decide(Choice::Snooze { days }, _) => format!("snoozed for {days} days"),
        Change::Decide(_, reason) => {
            format!("dismissed: {}", reason.as_deref().unwrap_or_default())
        }
        Change::Title(_) => "has a new title".into(),
        Change::Priority(priority) => format!("is now {priority}"),
        Change::Assignee(login) if login.is_empty() => "has no assignee".into(),
        Change::Assignee(login) => format!("assigned to {login}"),
        Change::Queued(true) => "queued for filing".into(),
        Change::Queued(false) => "no longer queued".into(),
    }
}
