//! Ranks the later commits by how likely each is to have done the work.
//!
//! Messages and paths pick a short list, and then the diffs of those decide its order.

use std::collections::{BTreeSet, HashMap, HashSet};

use docket_core::git::history::Commit;
use docket_core::lines::NEAR;
use docket_proto::Result;
use docket_proto::verify::Lead;
use docket_reviews::pull::references;
use docket_text::abridged;
use jiff::Timestamp;

use super::hunks::{Bearing, BestHunks, Patches, Target};
use super::mentions::Mention;
use super::messages::{Echo, Query};
use crate::validate::code::Code;
use crate::validate::facts::Facts;
use crate::validate::history::merged_number;
use crate::validate::source::has_name;

const SHORT_LIST: usize = 20;
const STRONGEST: usize = 5;
/// For how many steps after the merge every commit is weighed for a verdict.
pub const STEPS_READ: usize = 1500;
/// More commits of one pull request would crowd out the others.
const MOST_OF_ONE_STEP: usize = 2;
/// A subject with this many of the conversation's terms speaks of the same thing.
const TELLING_TERMS: usize = 2;
/// A follow-up comes within days or within months. Each of those adds a commit's score once more,
/// and half of that gain is gone after this long.
const HALF_LIVES_IN_DAYS: [f64; 2] = [5.0, 120.0];
/// The worth of a diff's terms at which they double a commit's score.
const DOUBLING_WORTH: f64 = 12.0;
/// The reviewed pull request's own commits resemble the conversation whether they mend it or not.
const OWN_PULL_WORTH: f64 = 0.3;
/// How many bytes of hunks each telling lead may show, from the best one down, and each other one.
const HUNK_BYTES: [usize; 5] = [1600, 900, 600, 400, 400];
const HUNK_BYTES_OF_OTHERS: [usize; 5] = [700, 350, 0, 0, 0];
const LONGEST_SUBJECT: usize = 120;

/// What ties a commit to a review, apart from its words. The strongest comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    LinksConversation,
    NamedInReply,
    RemovesNote,
    Adds(String),
    Removes(String),
    ChangesPlace,
    CitesPull,
    Names(String),
    ChangesFile,
}

impl Tie {
    /// By how much it multiplies a commit's score.
    fn weight(&self) -> f64 {
        match self {
            Self::LinksConversation | Self::NamedInReply => 5.0,
            Self::RemovesNote | Self::Adds(_) | Self::Removes(_) => 3.5,
            Self::ChangesPlace | Self::CitesPull => 2.0,
            Self::Names(_) | Self::ChangesFile => 1.5,
        }
    }

    fn phrase(&self) -> String {
        match self {
            Self::LinksConversation => "links this conversation".into(),
            Self::NamedInReply => "is named in the conversation".into(),
            Self::RemovesNote => "removes the note at the place".into(),
            Self::Adds(name) => format!("adds `{name}`"),
            Self::Removes(name) => format!("removes `{name}`"),
            Self::ChangesPlace => "changes the commented code".into(),
            Self::CitesPull => "cites the pull request".into(),
            Self::Names(name) => format!("speaks of `{name}`"),
            Self::ChangesFile => "changes the file".into(),
        }
    }
}

pub struct Ranked<'a> {
    pub commit: &'a Commit,
    echo: Echo,
    ties: Vec<Tie>,
    /// What its date, and being part of the reviewed pull request, do to its score.
    timeliness: f64,
    bearing: Bearing,
    /// Only for those that are shown.
    hunks: BestHunks,
}

impl Ranked<'_> {
    pub fn is_telling(&self) -> bool {
        self.echo.in_subject >= TELLING_TERMS || self.ties.iter().any(|tie| *tie < Tie::ChangesFile)
    }

    pub fn speaks_of_it(&self) -> bool {
        self.echo.in_subject > 0 || self.ties.iter().any(|tie| *tie < Tie::ChangesPlace)
    }

    /// The two best reasons to think that it did the work.
    pub fn why(&self) -> Vec<String> {
        let Self { ties, echo, .. } = self;
        let said = ties
            .iter()
            .filter(|tie| **tie != Tie::ChangesFile || !ties.contains(&Tie::ChangesPlace));
        let echoes = (echo.in_subject > 0).then(|| "shares words with the conversation".into());
        said.map(Tie::phrase).chain(echoes).take(2).collect()
    }

    pub fn score(&self) -> f64 {
        let ties: f64 = self.ties.iter().map(Tie::weight).product();
        let diff = 1.0 + self.bearing.worth / DOUBLING_WORTH;
        (1.0 + self.echo.score) * ties * self.timeliness * diff
    }
}

/// The short list, best first.
pub fn rank<'a>(
    code: &mut Code<'a>,
    patches: &mut Patches,
    facts: &Facts<'a>,
    traced: &[Vec<Mention<'a>>; 2],
) -> Result<Vec<Ranked<'a>>> {
    let later = later_commits(facts, usize::MAX);
    let terms: Vec<_> = later.iter().map(|commit| facts.history.terms(commit)).collect();
    let query = Query::of(facts, &terms);
    let mut ranked = by_message(facts, &query, later, traced)?;
    ranked.truncate(SHORT_LIST);
    let target = Target::of(facts, &query, files_of(facts));
    by_diff(code, patches, facts, &target, &mut ranked)?;
    let mut taken = HashMap::<_, usize>::new();
    let (first, surplus): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|lead| {
        *taken.entry(lead.commit.step).and_modify(|it| *it += 1).or_insert(1) <= MOST_OF_ONE_STEP
    });
    let mut ranked = Vec::from_iter(first.into_iter().chain(surplus));
    for lead in ranked.iter_mut().take(HUNK_BYTES.len()) {
        lead.hunks = target.best_hunks(&patches.of(code, lead.commit)?);
    }
    Ok(ranked)
}

/// The few best after the merge, for a verdict that is kept from one HEAD to the next.
///
/// A commit that touches nothing of the case must not change it, so no term is weighed by how rare
/// it is in history. Far from the merge, only commits that are tied to the review are looked at.
pub fn strongest<'a>(
    code: &mut Code<'a>,
    patches: &mut Patches,
    facts: &Facts<'a>,
) -> Result<Vec<Ranked<'a>>> {
    let Some(landing) = facts.landing else { return Ok(Vec::new()) };
    let tied = ties_of_steps(facts);
    let end = landing.step + STEPS_READ + 1;
    let mut later = later_commits(facts, end);
    later.retain(|it| it.step != landing.step);
    let beyond: BTreeSet<_> = tied.into_keys().filter(|&step| step >= end).collect();
    let beyond = beyond.into_iter().flat_map(|step| facts.history.commits_in(step..step + 1));
    later.extend(beyond.filter(|it| it.parents.len() == 1));
    let query = Query::of(facts, &[]);
    let mut ranked = by_message(facts, &query, later, &Default::default())?;
    // Nor must one that only changes another part of the file.
    ranked.retain(|lead| lead.is_telling() || (lead.echo.in_subject > 0 && !lead.ties.is_empty()));
    ranked.truncate(STRONGEST);
    let target = Target::of(facts, &query, files_of(facts));
    by_diff(code, patches, facts, &target, &mut ranked)?;
    Ok(ranked)
}

/// Those of `later` that have anything to do with the case, best first.
fn by_message<'a>(
    facts: &Facts<'a>,
    query: &Query,
    later: Vec<&'a Commit>,
    [mentions, notes]: &[Vec<Mention<'a>>; 2],
) -> Result<Vec<Ranked<'a>>> {
    let by_step = ties_of_steps(facts);
    let changing = changing(facts, &later)?;
    let named = named_commits(facts);
    let mut ranked = Vec::new();
    for commit in later {
        let mut ties = by_step.get(&commit.step).cloned().unwrap_or_default();
        match changing.contains(&commit.position) {
            true => ties.push(Tie::ChangesFile),
            false => ties.retain(|tie| *tie != Tie::ChangesPlace),
        }
        ties.extend(ties_by_name(mentions, commit));
        ties.extend(named.iter().any(|it| commit.oid.starts_with(it)).then_some(Tie::NamedInReply));
        let removes_note =
            notes.iter().any(|it| matches!(it.turn, Some((by, false)) if by.oid == commit.oid));
        ties.extend(removes_note.then_some(Tie::RemovesNote));
        ties.sort();
        ties.dedup_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b));
        let echo = query.echo(facts.history.terms(commit));
        if echo.in_subject > 0 || !ties.is_empty() {
            let (timeliness, (bearing, hunks)) = (timeliness(facts, commit), Default::default());
            ranked.push(Ranked { commit, echo, ties, timeliness, bearing, hunks });
        }
    }
    ranked.sort_by(|a, b| b.score().total_cmp(&a.score()));
    Ok(ranked)
}

fn by_diff<'a>(
    code: &mut Code<'a>,
    patches: &mut Patches,
    facts: &Facts<'a>,
    target: &Target<'_>,
    ranked: &mut [Ranked<'a>],
) -> Result<()> {
    let commits: Vec<_> = ranked.iter().map(|it| it.commit).collect();
    for (lead, bearing) in ranked.iter_mut().zip(target.bearings(code, patches, &commits)?) {
        lead.bearing = bearing;
        // A merge was followed as a whole, and only the diff tells which of its commits it was.
        if lead.bearing.has_hunks && !facts.history.is_step(lead.commit) {
            lead.ties.retain(|tie| *tie != Tie::ChangesPlace);
        }
        // Writing the commented line is what the review answered, and no answer to the review.
        if lead.bearing.adds_commented_line && is_of_own_pull(facts, lead.commit) {
            lead.ties.retain(|tie| *tie != Tie::ChangesPlace);
            lead.timeliness *= OWN_PULL_WORTH;
        } else if lead.bearing.is_at_place && !lead.ties.contains(&Tie::ChangesPlace) {
            lead.ties.push(Tie::ChangesPlace);
            lead.ties.sort();
        }
    }
    ranked.sort_by(|a, b| b.score().total_cmp(&a.score()));
    Ok(())
}

/// Counted from the comment and not from the merge, as the fix may be in the same pull request.
fn later_commits<'a>(facts: &Facts<'a>, end: usize) -> Vec<&'a Commit> {
    let (raised_at, landed) = (facts.case.raised_at(), facts.landing.map(|it| it.step));
    let is_later = |it: &&Commit| it.time >= raised_at || landed.is_some_and(|step| it.step > step);
    let first = facts.history.steps_during(raised_at..=Timestamp::MAX).start;
    let commits = facts.history.commits_in(first.min(landed.unwrap_or(first))..end);
    commits.filter(|it| it.parents.len() == 1).filter(is_later).collect()
}

/// Each name that the commented file has had.
fn files_of<'f>(facts: &'f Facts<'_>) -> BTreeSet<&'f str> {
    let passed = facts.events().iter().map(|event| &event.path);
    let now = facts.now.iter().map(|place| &place.file.path);
    passed.chain(now).chain(facts.case.anchor().map(|it| &it.path)).map(String::as_str).collect()
}

/// The positions of those of `commits`, which are in order, that change the commented file.
fn changing(facts: &Facts<'_>, commits: &[&Commit]) -> Result<HashSet<usize>> {
    let files = files_of(facts);
    let range =
        commits.first().zip(commits.last()).map_or(0..0, |(first, last)| first.step..last.step + 1);
    let steps = files.iter().flat_map(|file| facts.history.steps_changing(file, range.clone()));
    let steps = steps.collect::<Result<HashSet<_>>>()?;
    let (own, likely): (Vec<_>, Vec<&Commit>) = commits
        .iter()
        .filter(|it| steps.contains(&it.step))
        .partition(|it| facts.history.is_step(it));
    let changes = facts.history.changes_of(&likely)?;
    let changing = likely.into_iter().zip(changes);
    let changing = changing.filter(|(_, all)| all.iter().any(|it| files.contains(&*it.path)));
    Ok(changing.map(|(commit, _)| commit).chain(own).map(|it| it.position).collect())
}

/// What holds for all the commits of a pull request.
fn ties_of_steps(facts: &Facts<'_>) -> HashMap<usize, Vec<Tie>> {
    let (case, own_ids) = (facts.case, facts.case.comment_ids());
    let mut ties: HashMap<_, Vec<_>> = HashMap::new();
    let described = case.related.iter().filter_map(|other| {
        Some((facts.history.landing_of_related(other)?, other.citing_text.as_str()))
    });
    let committed =
        facts.history.citing(case.pull.number, case.pull).into_iter().map(|it| (it, &*it.message));
    for (commit, text) in described.chain(committed) {
        let cited = references::find(text, case.pull.repository());
        let cited = cited.iter().filter(|reference| reference.number == case.pull.number);
        ties.entry(commit.step).or_default().extend(cited.map(|it| match it.comment {
            Some(id) if own_ids.contains(&id) => Tie::LinksConversation,
            _ => Tie::CitesPull,
        }));
    }
    let named =
        case.replies().iter().flat_map(|it| references::find(&it.body, case.pull.repository()));
    for number in named.map(|it| it.number).filter(|&number| number != case.pull.number) {
        let recorded = case.related(number).and_then(|it| facts.history.landing_of_related(it));
        let landing = recorded.or_else(|| facts.history.merge_of(number, None, None));
        landing.into_iter().for_each(|it| ties.entry(it.step).or_default().push(Tie::NamedInReply));
    }
    for event in facts.events().iter().filter(|event| facts.distance(event.effect) <= NEAR) {
        ties.entry(event.step).or_default().push(Tie::ChangesPlace);
    }
    ties
}

/// The hashes that the conversation gives.
pub fn named_commits(facts: &Facts<'_>) -> Vec<String> {
    let comments = facts.case.candidate.origin.spot.conversation(facts.case.pull);
    let words = comments.iter().flat_map(|comment| docket_text::words(&comment.body));
    let hashes = words.filter(|it| it.len() >= 7 && it.bytes().all(|it| it.is_ascii_hexdigit()));
    hashes.map(str::to_lowercase).collect()
}

fn ties_by_name(mentions: &[Mention<'_>], commit: &Commit) -> impl Iterator<Item = Tie> {
    mentions.iter().filter_map(|mention| match mention.turn {
        Some((by, true)) if by.oid == commit.oid => Some(Tie::Adds(mention.name.clone())),
        Some((by, false)) if by.oid == commit.oid => Some(Tie::Removes(mention.name.clone())),
        _ => (mention.is_specific() && has_name(commit.subject(), &mention.name))
            .then(|| Tie::Names(mention.name.clone())),
    })
}

fn is_of_own_pull(facts: &Facts<'_>, commit: &Commit) -> bool {
    facts.landing.is_some_and(|landing| landing.step == commit.step)
}

fn timeliness(facts: &Facts<'_>, commit: &Commit) -> f64 {
    if is_of_own_pull(facts, commit) {
        return OWN_PULL_WORTH;
    }
    let since = facts.landing.map_or(facts.case.raised_at(), |landing| landing.time);
    let days = commit.time.duration_since(since).as_hours().max(0) as f64 / 24.0;
    1.0 + HALF_LIVES_IN_DAYS.iter().map(|half_life| (-days / half_life).exp2()).sum::<f64>()
}

pub fn present(facts: &Facts<'_>, ranked: &[Ranked<'_>]) -> Vec<Lead> {
    let room = ranked.iter().zip(HUNK_BYTES.into_iter().zip(HUNK_BYTES_OF_OTHERS));
    let room = room.map(|(lead, (much, little))| if lead.is_telling() { much } else { little });
    let leads = ranked.iter().zip(room).map(|(lead @ Ranked { commit, bearing, .. }, room)| {
        let is_own = is_of_own_pull(facts, commit);
        let own_part = match bearing.adds_commented_line {
            true => "brought the reviewed code in",
            false => "is part of the reviewed pull request",
        };
        let why: Vec<_> = is_own.then(|| own_part.into()).into_iter().chain(lead.why()).collect();
        let pull = match is_own {
            true => Some(facts.case.pull.number),
            false => merged_number(facts.history.step(commit.step)),
        };
        Lead::builder()
            .commit(&commit.oid)
            .subject(abridged(commit.subject(), LONGEST_SUBJECT))
            .maybe_pr(pull)
            .date(commit.time)
            .why(why.join(", "))
            .hunks(lead.hunks.shown(room))
            .build()
    });
    leads.collect()
}
