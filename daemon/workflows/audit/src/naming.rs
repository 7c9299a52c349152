//! The ids of findings.
//!
//! A thread is named after its first comment. An item of a longer text is named after that text and
//! its own opening words, so that an edit elsewhere neither changes its id nor hands it to another.
//! Release 0.1 named it after its line, and such ids go on meaning what they meant.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use docket_reviews::pull::Pull;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::candidate::{Candidate, Origin, Spot};

/// How many words of its line name an item. A note that is added after them changes nothing.
const OPENING_WORDS: usize = 8;
/// How many further lines tell apart those that read the same.
const LINES_BELOW: usize = 3;

/// One place at which a finding was said.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Telling {
    pub id: String,
    /// Its ids by line, while those lines are where they were.
    pub line_ids: Vec<String>,
    /// Ids that it had before an edit or a deletion that this index saw.
    former_ids: Vec<String>,
    /// The ids that a thread will have if its first comments are deleted.
    pub later_ids: Vec<String>,
    pub raised_at: Timestamp,
}

impl Telling {
    /// Every id that means it.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.id].into_iter().chain(&self.line_ids).chain(&self.former_ids).map(String::as_str)
    }
}

/// The key of each line of a text, now and when it was first read.
struct Keys {
    now: Vec<u32>,
    /// By key, from 1. None if it was never seen to change.
    first_lines: Option<HashMap<u32, u32>>,
}

pub struct Naming<'a> {
    pull: &'a Pull,
    /// By the start of their ids.
    texts: RefCell<HashMap<String, Rc<Keys>>>,
}

impl<'a> Naming<'a> {
    pub fn of(pull: &'a Pull) -> Self {
        Self { pull, texts: RefCell::default() }
    }

    pub fn id(&self, spot: Spot) -> String {
        let start = spot.name(self.pull.number);
        match self.key(spot) {
            Some(key) => format!("{start}-k{key:08x}"),
            None => start,
        }
    }

    /// Its own first.
    pub fn tellings(&self, candidate: &Candidate) -> Vec<Telling> {
        candidate.origins().map(|origin| self.telling(origin)).collect()
    }

    fn telling(&self, &Origin { spot, opens_at, .. }: &Origin) -> Telling {
        let mut telling = Telling {
            id: self.id(spot),
            line_ids: Vec::new(),
            former_ids: Vec::new(),
            later_ids: Vec::new(),
            raised_at: spot.raised_at(self.pull),
        };
        if let Spot::Thread { index, id } = spot {
            let former = self.pull.past.threads.iter().filter(|it| it.0 == id);
            telling.former_ids = former.map(|(_, former)| format!("r{former}")).collect();
            let replies = self.pull.threads[index].comments.iter().skip(1).filter_map(|it| it.id);
            telling.later_ids = replies.map(|reply| format!("r{reply}")).collect();
        }
        let had_line_ids = matches!(spot, Spot::Review { .. } | Spot::Comment { .. });
        for line in opens_at.into_iter().chain(spot.line()).filter(|_| had_line_ids) {
            let Some(first) = self.first_line(spot.on_line(line)) else { continue };
            let ids = if first == line { &mut telling.line_ids } else { &mut telling.former_ids };
            ids.push(format!("{}-{first}", spot.name(self.pull.number)));
        }
        telling
    }

    /// Where the finding `id` was said, if that is in this pull request.
    pub fn spot(&self, id: &str) -> Option<Spot> {
        let (start, rest) = id.split_once('-').unwrap_or((id, ""));
        let renamed = self.pull.past.threads.iter().find(|(_, former)| format!("r{former}") == id);
        let start = renamed.map_or(start.into(), |(now, _)| format!("r{now}"));
        let text = Spot::all(self.pull, 1).find(|spot| spot.name(self.pull.number) == start)?;
        if text.line().is_none() {
            return rest.is_empty().then_some(text);
        }
        let mut lines = (1..=self.keys(text).now.len() as u32).map(|line| text.on_line(line));
        match rest.strip_prefix('k') {
            Some(key) => lines.find(|&it| self.key(it) == u32::from_str_radix(key, 16).ok()),
            None => lines.find(|&it| {
                rest.parse().ok().is_some_and(|line| self.first_line(it) == Some(line))
            }),
        }
    }

    fn key(&self, spot: Spot) -> Option<u32> {
        let at = spot.line()? as usize - 1;
        Some(self.keys(spot).now.get(at).copied().unwrap_or_default())
    }

    /// Where the line stood when its text was first read. None if it came later.
    fn first_line(&self, spot: Spot) -> Option<u32> {
        match &self.keys(spot).first_lines {
            Some(lines) => lines.get(&self.key(spot)?).copied(),
            None => spot.line(),
        }
    }

    fn keys(&self, spot: Spot) -> Rc<Keys> {
        let read = || {
            let edited = match spot {
                Spot::Review { .. } => &self.pull.past.reviews[..],
                Spot::Comment { .. } => &self.pull.past.comments[..],
                _ => &[],
            };
            let first = edited.iter().find(|(id, _)| Some(*id) == spot.comment_id());
            Rc::new(Keys {
                now: keys(&spot.conversation(self.pull)[0].body),
                first_lines: first.map(|(_, text)| keys(text).into_iter().zip(1..).collect()),
            })
        };
        self.texts.borrow_mut().entry(spot.name(self.pull.number)).or_insert_with(read).clone()
    }
}

/// For each line, a hash of as little as tells it from all the others. Ids rest on this: never change it.
fn keys(text: &str) -> Vec<u32> {
    let mut lines: Vec<_> = text.lines().map(words_of).collect();
    lines.extend(lines.is_empty().then(Vec::new));
    let worded: Vec<_> = (0..lines.len()).filter(|&at| !lines[at].is_empty()).collect();
    let with_below = |at: usize| {
        let below = worded[worded.partition_point(|&other| other <= at)..].iter().take(LINES_BELOW);
        let below: Vec<_> = below
            .map(|&it| hash(&lines[it][..lines[it].len().min(OPENING_WORDS)].join(" ")))
            .collect();
        format!("{} {below:?}", lines[at].join(" "))
    };
    let mut keys: Vec<_> = (0..lines.len())
        .map(|at| match &lines[at][..] {
            [] | [_] => hash(&with_below(at)),
            words => hash(&words[..words.len().min(OPENING_WORDS)].join(" ")),
        })
        .collect();
    refine(&mut keys, |at, _| hash(&format!("all {}", lines[at].join(" "))));
    refine(&mut keys, |at, _| hash(&with_below(at)));
    refine(&mut keys, |at, earlier| hash(&format!("{} {earlier}", with_below(at))));
    keys
}

/// Gives each line that shares its key another, from its position and how many such came before it.
fn refine(keys: &mut [u32], finer: impl Fn(usize, usize) -> u32) {
    let mut counts = HashMap::<u32, [usize; 2]>::new();
    keys.iter().for_each(|&key| counts.entry(key).or_default()[0] += 1);
    for (at, key) in keys.iter_mut().enumerate() {
        if let Some([_, earlier]) = counts.get_mut(key).filter(|[all, _]| *all > 1) {
            *key = finer(at, *earlier);
            *earlier += 1;
        }
    }
}

/// Without the number or tick of a list, which change as items come and go.
fn words_of(line: &str) -> Vec<String> {
    let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_sign = |word: &String| word == "x" || word.chars().all(|c| c.is_ascii_digit());
    words.map(str::to_lowercase).skip_while(is_sign).collect()
}

fn hash(text: &str) -> u32 {
    xxh3_64(text.as_bytes()) as u32
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const LIST: &str = "For later:\n1. [ ] Cap the queue\n2. [ ] Retry the upload when the server is away for long";

    #[test]
    fn a_line_keeps_its_key_whatever_happens_around_it() {
        let edited = "Thanks!\r\n\r\nFor later:\r\n1. Log it\r\n2. [x] ~~Cap the queue~~\r\n\
                      3. Retry the upload when the server is away for long (see #9)";
        assert_eq!(keys(LIST)[1..], keys(edited)[4..]);
    }

    #[test]
    fn keys_never_change() {
        assert_eq!(keys(LIST)[1], 1_080_661_768);
    }

    #[test]
    fn lines_that_read_the_same_have_their_own_keys() {
        let item = |title| format!("`4-6`: Potential issue\n\n**{title}**\n\nWhy.\nHow.\n");
        let (two, three) =
            (item("Cap it") + &item("Log it"), item("Test it") + &item("Cap it") + &item("Log it"));
        assert_eq!([0, 6].map(|at| keys(&two)[at]), [6, 12].map(|at| keys(&three)[at]));
        assert_eq!(HashSet::<_>::from_iter(keys(&"Same line\n\n".repeat(20))).len(), 40);
    }
}
