//! Where each name of a conversation stood at the merge and stands now, and who changed that.

use std::collections::HashSet;

use docket_core::git::history::{Change, Commit};
use docket_core::git::look_up::Match;
use docket_core::parallel;
use docket_proto::{Evidence, EvidenceKind, Result, counted};
use docket_text::{abridged, is_compound};

use crate::validate::clues::named;
use crate::validate::code::Code;
use crate::validate::facts::Facts;
use crate::validate::locate::CodeLocation;
use crate::validate::search::MOST_FILES;
use crate::validate::source::{has_name, is_name_char, is_remark};

const MOST_SHOWN: usize = 8;
/// How often a name is followed from one file into another.
const MOST_MOVES: usize = 4;
const LONGEST_LINE: usize = 100;

pub struct Mention<'a> {
    pub name: String,
    /// None if the merge is not in HEAD's history.
    then: Option<Sighting>,
    now: Sighting,
    /// The commit that added it (true) or removed it, in the tree or else in the commented file.
    pub turn: Option<(&'a Commit, bool)>,
}

/// A name in one version of the tree.
struct Sighting {
    files: usize,
    lines: usize,
    /// The nearest to the place, or else the first in code.
    best: Option<Match>,
    is_in_commented_file: bool,
    /// A longer name that it is part of, if it stands nowhere alone.
    within: Option<String>,
}

/// The names that are worth showing, those that changed first; and one entry for each of `notes`.
pub fn trace<'a>(
    code: &mut Code<'a>,
    facts: &Facts<'a>,
    notes: &[&str],
    head: &str,
) -> Result<[Vec<Mention<'a>>; 2]> {
    let names = facts.asks.names.iter().chain(&facts.asks.snippets).map(String::as_str);
    let names: Vec<_> = names.chain(notes.iter().copied()).collect();
    let merge = facts.landing.map(|landing| facts.history.step(landing.step));
    let checkout = code.checkout;
    let (then, now) = parallel::both(
        || merge.map(|merge| checkout.grep(&merge.oid, &names, None)),
        || checkout.grep(head, &names, None),
    );

    let mut mentions = Vec::new();
    for name in names {
        let mut mention = Mention {
            name: name.into(),
            then: then.as_ref().map(|all| Sighting::of(name, all, facts.merged.as_ref())),
            now: Sighting::of(name, &now, facts.now.as_ref()),
            turn: None,
        };
        if let Some((merge, (path, is_added, may_move))) = merge.zip(mention.change()) {
            let turning = Turning { name, is_added, may_move };
            let commit = turning.find(code, path.into(), merge.step)?;
            mention.turn = commit.map(|commit| (commit, is_added));
        }
        mentions.push(mention);
    }
    let notes = mentions.split_off(mentions.len() - notes.len());
    let comments = facts.case.candidate.origin.spot.conversation(facts.case.pull);
    let is_login = |name: &str| comments.iter().any(|it| it.body.contains(&format!("@{name}")));
    // A name that is still all over the tree shows nothing. Nor does a login, or sample code.
    mentions.retain(|Mention { name, then, now, turn }| {
        let was_never_there = now.files + then.as_ref().map_or(0, |it| it.files) == 0;
        let is_no_code = was_never_there && (is_login(name) || is_snippet(name));
        !is_no_code && (turn.is_some() || now.files < MOST_FILES)
    });
    mentions.sort_by_key(|it| (it.turn.is_none(), !it.is_specific()));
    mentions.truncate(MOST_SHOWN);
    Ok([mentions, notes])
}

fn is_snippet(name: &str) -> bool {
    !name.chars().all(is_name_char)
}

impl Sighting {
    fn of(name: &str, all: &[Match], place: Option<&CodeLocation>) -> Self {
        let own: Vec<_> = all.iter().filter(|it| has_name(&it.text, name)).collect();
        let distance = |found: &Match| {
            let place = place.filter(|place| place.file.path == found.path);
            place.map(|place| place.line_number().unwrap_or(1).abs_diff(found.line))
        };
        let rank = |it: &&&Match| (distance(it).unwrap_or(u32::MAX), is_remark(&it.text));
        let best = own.iter().min_by_key(rank).map(|&it| it.clone());
        let words = all.iter().flat_map(|it| it.text.split(|c| !is_name_char(c)));
        let within = words.take_while(|_| own.is_empty()).find(|word| word.contains(name));
        Self {
            within: within.map(String::from),
            files: own.iter().map(|it| &it.path).collect::<HashSet<_>>().len(),
            lines: own.len(),
            is_in_commented_file: best.as_ref().and_then(distance).is_some(),
            best,
        }
    }

    fn phrase(&self) -> String {
        let Some(Match { path, line, .. }) = &self.best else { return "nowhere".into() };
        match (self.lines, self.files) {
            (1, _) => format!("only at {path}:{line}"),
            (lines, 1) => format!("on {lines} lines, all in {path}"),
            (lines, files) => {
                format!("on {lines} lines of {}, such as {path}:{line}", counted(files, "file"))
            }
        }
    }
}

impl Mention<'_> {
    pub fn at_head(&self) -> Option<&Match> {
        self.now.best.as_ref()
    }

    /// Whether it is one thing's name, and not a word.
    pub fn is_specific(&self) -> bool {
        (is_compound(&self.name) || is_snippet(&self.name)) && self.now.files < MOST_FILES
    }

    /// The file in which it came (true) or went, and whether that holds for the whole tree.
    fn change(&self) -> Option<(&str, bool, bool)> {
        let (then, now) = (self.then.as_ref()?, &self.now);
        let (sighting, is_added, in_tree) = match (then.files, now.files) {
            (0, 0) => return None,
            (0, _) => (now, true, true),
            (_, 0) => (then, false, true),
            _ if !is_compound(&self.name) && !is_snippet(&self.name) => return None,
            _ if now.is_in_commented_file && !then.is_in_commented_file => (now, true, false),
            _ if then.is_in_commented_file && !now.is_in_commented_file => (then, false, false),
            _ => return None,
        };
        Some((&sighting.best.as_ref()?.path, is_added, in_tree))
    }

    pub fn evidence(&self) -> Evidence {
        let (name, now) = (&self.name, self.now.phrase());
        let mut text = match &self.then {
            Some(then) if then.files + self.now.files == 0 => {
                format!("`{name}` is nowhere in the code, and was not at the merge.")
            }
            Some(then) if (then.files, then.lines) == (self.now.files, self.now.lines) => {
                format!("`{name}` is {now}, as often as at the merge.")
            }
            Some(then) => format!("`{name}` is {now}; at the merge it was {}.", then.phrase()),
            None => format!("`{name}` is {now}."),
        };
        text.extend(self.now.within.as_ref().map(|longer| format!(" It is part of `{longer}`.")));
        if let Some(((commit, is_added), (path, _, in_tree))) = self.turn.zip(self.change()) {
            let (verb, direction) = if is_added { ("Added", "to") } else { ("Removed", "from") };
            let file = if in_tree { String::new() } else { format!(" {direction} {path}") };
            text += &format!(" {verb}{file} by {}.", named(commit));
        }
        let best = self.now.best.as_ref();
        if let Some(found) = best.filter(|_| self.is_specific()) {
            text += &format!(" Line {} reads: {}", found.line, abridged(&found.text, LONGEST_LINE));
        }
        Evidence::builder()
            .kind(EvidenceKind::Name)
            .text(text)
            .maybe_commit(self.turn.map(|(commit, _)| &commit.oid))
            .maybe_path(best.map(|it| &it.path))
            .maybe_line(best.map(|it| it.line))
            .build()
    }
}

/// The search for the commit that added or removed a name.
struct Turning<'n> {
    name: &'n str,
    is_added: bool,
    /// Coming from or going to another file does not count as that.
    may_move: bool,
}

impl Turning<'_> {
    fn find<'a>(
        &self,
        code: &mut Code<'a>,
        mut path: String,
        merged: usize,
    ) -> Result<Option<&'a Commit>> {
        let mut steps = merged + 1..code.history.step_count();
        for _ in 0..MOST_MOVES {
            let Some(step) = self.step_in(code, &path, steps.clone())? else { break };
            let Some(other) = self.other_home(code, step)?.filter(|_| self.may_move) else {
                return self.commit_in(code, step, &path).map(Some);
            };
            path = other;
            steps = if self.is_added { steps.start..step } else { step + 1..steps.end };
        }
        Ok(None)
    }

    fn holds(&self, code: &mut Code<'_>, blob: Option<&String>) -> Result<bool> {
        let source = blob.map(|blob| code.source(blob)).transpose()?.flatten();
        Ok(source.is_some_and(|source| has_name(source.text(), self.name)))
    }

    fn is_turn(&self, code: &mut Code<'_>, change: &Change) -> Result<bool> {
        Ok(self.holds(code, change.after.as_ref())? == self.is_added
            && self.holds(code, change.before.as_ref())? != self.is_added)
    }

    /// By bisection, as a file can have hundreds of versions.
    fn step_in(
        &self,
        code: &mut Code<'_>,
        path: &str,
        steps: std::ops::Range<usize>,
    ) -> Result<Option<usize>> {
        let (mut versions, mut from) = (Vec::new(), steps.start);
        while let Some((step, change)) = code.next_change(path, from)?.filter(|it| it.0 < steps.end)
        {
            versions.push((step, change));
            from = step + 1;
        }
        let (mut low, mut high) = (0, versions.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.holds(code, versions[middle].1.after.as_ref())? == self.is_added {
                true => high = middle,
                false => low = middle + 1,
            }
        }
        let Some((step, change)) = versions.get(low) else { return Ok(None) };
        Ok(self.is_turn(code, change)?.then_some(*step))
    }

    /// A file that had the name before `step` added it, or has it after `step` removed it.
    fn other_home(&self, code: &mut Code<'_>, step: usize) -> Result<Option<String>> {
        const MOST_CHANGES: usize = 200;
        for change in code.changes_in(step)?.iter().take(MOST_CHANGES) {
            let blob = if self.is_added { &change.before } else { &change.after };
            if self.holds(code, blob.as_ref())? {
                return Ok(Some(change.path.clone()));
            }
        }
        Ok(None)
    }

    /// Which of the commits that `step` merged it was.
    fn commit_in<'a>(&self, code: &mut Code<'a>, step: usize, path: &str) -> Result<&'a Commit> {
        let commits = &code.history.brought_by(step);
        for (&commit, changes) in commits.iter().zip(code.history.changes_of(commits)?) {
            if let Some(change) = changes.iter().find(|change| change.path == path)
                && self.is_turn(code, change)?
            {
                return Ok(commit);
            }
        }
        Ok(code.history.step(step))
    }
}
