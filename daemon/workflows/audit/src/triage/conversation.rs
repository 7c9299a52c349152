//! Comments as turns in a conversation: who speaks, and what each sentence does.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use docket_reviews::pull::{Comment, Pull, references};
use docket_text::markup::{self, Kind};
use docket_text::{BuiltInRegex, is_foreign, regex};

use super::bots;
use super::cue::{Cue, Cues};
use super::settings::Settings;
use super::text::prose::{self, Sentence};
use super::text::words::{self, ISSUE, NUMBER, PULL, Word};
use super::wording::STOCK_PHRASES;

static FLAG: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(r"(?-u)^<!--\s*REVIEW-FLAG:(?:\s*severity=(\w+)\s+dimension=(\w+)\s*-->)?")
});
static VERDICT: LazyLock<BuiltInRegex> =
    LazyLock::new(|| regex(r"(?-u)^<!--\s*autoskillit:resolved\s[\w\s=]*verdict=(\w+)"));

#[derive(Clone)]
pub struct Turn<'a> {
    pub comment: &'a Comment,
    /// A bot that wrote the pull request is none: it makes promises as any author does.
    pub is_bot: bool,
    pub is_author: bool,
    pub statements: Vec<Statement<'a>>,
    pub flag: Option<Flag<'a>>,
    /// What a tag or a label says of the outcome, whatever the words around it.
    pub verdict: Option<Verdict>,
}

#[derive(Clone)]
pub struct Statement<'a> {
    pub sentence: Sentence,
    pub cues: Cues,
    /// The stock or team phrase that it holds.
    pub set_phrase: Option<&'a str>,
}

/// A `REVIEW-FLAG` tag. Its values are empty if it does not parse.
#[derive(Clone, Copy)]
pub struct Flag<'a> {
    pub severity: &'a str,
    pub dimension: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Done,
    Refused,
    Deferred,
}

/// Reads comments with a team's settings.
pub struct Reader {
    /// Each as written and as words.
    phrases: Vec<(String, Vec<Word>)>,
    bots: Vec<String>,
}

impl Reader {
    pub fn new(settings: &Settings) -> Self {
        let phrases = STOCK_PHRASES.into_iter().chain(settings.phrases.iter().map(String::as_str));
        let phrases = phrases.map(|phrase| {
            let mut words = words::split(phrase);
            words.retain(|word| !word.is_boundary());
            (phrase.trim().to_owned(), words)
        });
        Self {
            phrases: phrases.filter(|(phrase, _)| !phrase.is_empty()).collect(),
            bots: settings.bots.iter().map(|login| plain_login(login)).collect(),
        }
    }

    pub fn turn<'a>(&'a self, pull: &Pull, comment: &'a Comment) -> Turn<'a> {
        let tags = tags(&comment.body);
        let flag = tags.iter().find_map(|tag| FLAG.get().captures(tag)).map(|found| {
            let value = |group| found.get(group).map_or("", |value| value.as_str());
            Flag { severity: value(1), dimension: value(2) }
        });
        let verdict = tags.iter().find_map(|tag| match &VERDICT.get().captures(tag)?[1] {
            "ACCEPT" => Some(Verdict::Done),
            "REJECT" => Some(Verdict::Refused),
            "DISCUSS" | "INFO" => Some(Verdict::Deferred),
            _ => None,
        });
        Turn { flag, verdict, ..self.passage(pull, comment, &comment.body) }
    }

    /// A turn that says only `text`, which is a part of `comment`.
    pub fn passage<'a>(&'a self, pull: &Pull, comment: &'a Comment, text: &str) -> Turn<'a> {
        let statements = prose::sentences(text).into_iter().map(|sentence| Statement {
            cues: cues(pull, &sentence),
            set_phrase: self.set_phrase(&sentence),
            sentence,
        });
        let statements = statements.collect();
        let mut turn = Turn {
            comment,
            is_bot: false,
            is_author: false,
            statements,
            flag: None,
            verdict: None,
        };
        turn.is_author = turn.is_by(pull.author.as_deref());
        turn.is_bot = self.is_bot(comment) && !turn.is_author;
        turn
    }

    pub fn is_bot(&self, comment: &Comment) -> bool {
        comment.author.as_deref().is_some_and(|login| {
            let plain = plain_login(login);
            login.ends_with("[bot]") || bots::has_login(&plain) || self.bots.contains(&plain)
        })
    }

    fn set_phrase(&self, sentence: &Sentence) -> Option<&str> {
        let held = self.phrases.iter().find(|(text, words)| holds(sentence, text, words));
        held.map(|(text, _)| text.as_str())
    }
}

fn cues(pull: &Pull, sentence @ Sentence { text, words, .. }: &Sentence) -> Cues {
    let mut cues = Cues::of(words);
    if sentence.is_question() {
        return cues;
    }
    let ours = LazyCell::new(|| {
        references::find(text, pull.repository()).iter().map(|it| it.number).collect::<HashSet<_>>()
    });
    let is_ahead = |word: &Word| {
        let written = &text[word.span.clone()];
        let is_new = |key| !pull.title.contains(key) && !pull.body.contains(key);
        match references::find(written, None).first() {
            Some(named) => named.number > pull.number && ours.contains(&named.number),
            None => word.text == ISSUE && references::tracker_keys(written).any(is_new),
        }
    };
    if let Some(at) = words.iter().position(|it| it.is_any(&[NUMBER, PULL, ISSUE]) && is_ahead(it))
    {
        cues.point_ahead(words, at);
    }
    cues
}

fn holds(sentence: &Sentence, text: &str, phrase: &[Word]) -> bool {
    let is_placeholder = |word: &Word| word.text.starts_with(|c: char| c.is_ascii_uppercase());
    // Words would lose an emoji, and take any ticket or login for the one in the phrase.
    if phrase.is_empty() || phrase.iter().any(is_placeholder) {
        return sentence.text.to_lowercase().contains(&text.to_lowercase());
    }
    let mut starts = sentence.words.iter().enumerate().filter(|(_, w)| w.text == phrase[0].text);
    starts.any(|(start, _)| {
        let said = sentence.words[start..].iter().filter(|word| !word.is_boundary());
        let is_same = |(said, own): &(&Word, &Word)| {
            said.text == own.text || said.text.strip_suffix('s') == Some(&own.text)
        };
        said.zip(phrase).take_while(is_same).count() == phrase.len()
    })
}

/// The HTML comments of a body, but for those that it quotes.
fn tags(body: &str) -> Vec<&str> {
    let mut tags = Vec::new();
    let mut is_quoted = false;
    let blocks = if body.contains("<!--") { markup::blocks(body) } else { Vec::new() };
    for (position, block) in blocks.iter().enumerate() {
        if block.kind == Kind::Comment && !is_quoted {
            tags.push(block.source);
        }
        let new_line = block.source.rsplit_once('\n').map(|(_, line)| line);
        if let Some(line) = new_line.or((position == 0).then_some(block.source)) {
            is_quoted = line.trim_start().starts_with('>');
        }
    }
    tags
}

/// One spelling for a login, whichever API it came by.
fn plain_login(login: &str) -> String {
    let login = login.trim().trim_start_matches('@').trim_end_matches("[bot]").to_lowercase();
    if login == "copilot-pull-request-reviewer" { "copilot".to_owned() } else { login }
}

impl Turn<'_> {
    pub fn has(&self, cue: Cue) -> bool {
        self.statements.iter().any(|statement| statement.asserts(cue))
    }

    /// Deleted accounts have no login, and count as different people.
    pub fn is_by(&self, login: Option<&str>) -> bool {
        let logins = self.comment.author.as_deref().zip(login);
        logins.is_some_and(|(own, other)| plain_login(own) == plain_login(other))
    }

    pub fn shares_speaker(&self, other: &Turn) -> bool {
        self.is_by(other.comment.author.as_deref())
    }

    /// Its own sentences, as plain text.
    pub fn text(&self) -> String {
        self.statements.iter().map(|said| &*said.sentence.text).collect::<Vec<_>>().join(" ")
    }

    /// It is in a language that the rules cannot read, and has no tag or set phrase that they can.
    pub fn is_foreign(&self) -> bool {
        let is_marked = self.statements.iter().any(|said| said.set_phrase.is_some());
        !is_marked && self.flag.is_none() && self.verdict.is_none() && is_foreign(&self.text())
    }

    pub fn objects(&self) -> bool {
        let demurs = |said: &Statement| said.mentions(&["but", "however", "though", "although"]);
        self.statements.iter().any(|said| demurs(said) || said.sentence.is_question())
    }

    pub fn refuses(&self) -> bool {
        self.verdict.map_or_else(|| self.has(Cue::Refusal), |said| said == Verdict::Refused)
    }

    pub fn says_done(&self) -> bool {
        let in_words = || self.statements.iter().any(Statement::says_done);
        self.verdict.map_or_else(in_words, |said| said == Verdict::Done)
    }
}

impl Statement<'_> {
    /// Has the cue, and does not merely ask about it.
    pub fn asserts(&self, cue: Cue) -> bool {
        self.cues.has(cue) && !self.sentence.is_question()
    }

    /// Leaving a TODO or filing a ticket is not doing the work.
    pub fn says_done(&self) -> bool {
        self.asserts(Cue::Done)
            && !self.cues.has_any(&[Cue::Todo, Cue::Tracked, Cue::FileTicket, Cue::FutureWork])
    }

    pub fn mentions(&self, words: &[&str]) -> bool {
        self.sentence.words.iter().any(|word| word.is_any(words))
    }
}
