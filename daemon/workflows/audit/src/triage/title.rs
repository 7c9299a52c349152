//! A title that says what was put off, to somebody who never saw the review.
//!
//! A request that stands alone is the title. One that leans on its surroundings gets the remark
//! that it follows. Where there is no request, the most telling sentences are quoted as they are.

use std::cmp::Reverse;

use docket_text::abridged;
use docket_text::prose::has_address;

use super::clause::{Clause, FULL_SUBSTANCE, SOME_SUBSTANCE};
use super::point::Point;
use super::subject::Subject;
use super::text::capitalised;
use super::text::prose::{self, Sentence};
use super::text::words::CODE;
use super::topic::Topic;
use super::{phrasing, request};

/// In characters, without the place.
const LONGEST: usize = 190;
/// A remark is put before a request only while the title stays this short.
const USUAL: usize = 150;
/// In words. Shorter bold text is a label, such as "Potential issue".
const SHORTEST_HEADLINE: usize = 3;
/// Further down, a sentence leans on those before it.
const SENTENCES_READ: usize = 6;
/// More words make a sentence no clearer.
const AMPLE_SUBSTANCE: usize = 7;

/// The heading or bold line with which bots open a finding.
pub fn headline(text: &str) -> Option<String> {
    let sentence = prose::sentences(text).into_iter().next()?;
    let title = abridged(sentence.text.trim_end_matches(['.', ':']), LONGEST);
    (sentence.word_count() >= SHORTEST_HEADLINE).then(|| capitalised(&title))
}

pub fn of_point(point: &Point, subject: &Subject) -> String {
    let phrasing = &point.phrasing;
    if let Some(change) = subject.suggested_change().filter(|_| !phrasing.asks) {
        return subject.with_file(&format!("{}. {change}", phrasing.text));
    }
    if phrasing.stands_alone {
        return subject.with_name(&phrasing.text);
    }
    let room = USUAL.saturating_sub(phrasing.text.chars().count());
    let remarks = point.leans_on.iter().enumerate().filter_map(|(distance, sentence)| {
        let clause = request::after_hedges(sentence);
        let is_fit = clause.substance() >= FULL_SUBSTANCE
            && (clause.has_any(&[CODE]) || !(clause.is_personal() || clause.has_any(&["which"])));
        let text = clause.written(room).filter(|_| is_fit)?;
        Some((worth(sentence, &clause).saturating_sub(distance), capitalised(&text)))
    });
    match remarks.min_by_key(|(worth, _)| Reverse(*worth)) {
        Some((_, remark)) => {
            let stop = if remark.ends_with('?') { "" } else { "." };
            subject.with_line(&format!("{remark}{stop} {}", phrasing.text))
        }
        None if phrasing.is_full && !phrasing.points => subject.with_name(&phrasing.text),
        None => subject.with_line(&phrasing.text),
    }
}

/// For a concern that words no request. `deferral` are the sentences that put it off.
pub fn quoting(concern: &[Sentence], deferral: &[Sentence], subject: &Subject) -> String {
    let others = deferral.iter().filter(|said| concern.iter().all(|it| it.text != said.text));
    let said: Vec<_> = concern.iter().take(SENTENCES_READ).chain(others).collect();
    let worths: Vec<_> = said.iter().map(|it| worth(it, &Clause::statement(it, 1))).collect();
    let mut ranked: Vec<_> = (0..said.len()).collect();
    ranked.sort_by_key(|&at| Reverse(worths[at].saturating_sub(at.min(SOME_SUBSTANCE))));
    let best = ranked.first().map_or(0, |&at| worths[at]);
    if let Some(change) = subject
        .suggested_change()
        .filter(|_| worths.first().is_none_or(|&it| it < AMPLE_SUBSTANCE) || concern.is_empty())
    {
        return subject.with_file(&change);
    }

    // The opening sentence mostly names what the others call "it".
    if let Some(opening) = ranked.iter().skip(1).position(|&at| at == 0) {
        ranked[1..opening + 2].rotate_right(1);
    }
    let (mut kept, mut room) = (Vec::new(), LONGEST);
    for at in ranked {
        let length = shown(said[at]).chars().count();
        let is_worthwhile = at == 0 || worths[at] >= FULL_SUBSTANCE || best < FULL_SUBSTANCE;
        if kept.is_empty() || (length < room && is_worthwhile) {
            room = room.saturating_sub(length);
            kept.push(at);
        }
    }
    kept.sort_unstable();
    let texts: Vec<_> = kept.iter().map(|&at| format!("\"{}\"", excerpt(said[at]))).collect();
    let quote = texts.join(" ");
    match (texts.is_empty(), best < FULL_SUBSTANCE) {
        (true, _) => subject.with_line("A comment without words"),
        (_, true) => subject.with_line(&quote),
        _ if kept.iter().any(|&at| phrasing::points(said[at])) => subject.with_line(&quote),
        _ => subject.with_name(&quote),
    }
}

/// How much a sentence tells of the code, rather than of the review and its people.
fn worth(sentence: &Sentence, clause: &Clause) -> usize {
    const WISHES: [&str; 9] =
        ["should", "could", "useful", "better", "nice", "worth", "want", "prefer", "suggest"];
    let asks =
        request::asked(sentence).is_some() || sentence.words.iter().any(|it| it.is_any(&WISHES));
    let merits = [clause.has_any(&[CODE]), Topic::is_in(sentence), asks, asks, asks];
    let worth =
        clause.substance().min(AMPLE_SUBSTANCE) + merits.into_iter().filter(|&it| it).count();
    let flaws = [
        sentence.text.ends_with(':'),
        sentence.text.starts_with('('),
        sentence.words[1].is_any(&["then", "which", "but", "and", "although", "so", "also", "on"]),
    ];
    let worth = worth.saturating_sub(SOME_SUBSTANCE * flaws.into_iter().filter(|&it| it).count());
    match clause.has_any(&["commit", "thanks", "sorry", "pr", "review", "issue", "nevermind"]) {
        true => worth / 2,
        false => worth,
    }
}

/// A sentence that is too long loses its opening, as the point of a long one mostly comes late.
fn excerpt(sentence: &Sentence) -> String {
    let text = shown(sentence);
    let joints = [": ", ", so ", ", but "].iter().filter_map(|joint| Some(text.find(joint)? + 2));
    let start =
        joints.min().filter(|&at| text.chars().count() > LONGEST && text.len() - at > USUAL / 2);
    abridged(&start.map_or(text.clone(), |at| format!("…{}", &text[at..])), LONGEST)
}

/// Without the addresses of its links, unless it says nothing else.
fn shown(sentence: &Sentence) -> String {
    let words: Vec<_> = sentence.text.split(' ').filter(|it| !has_address(it)).collect();
    if words.is_empty() { sentence.text.clone() } else { words.join(" ") }
}

/// The sentence that best says why the concern matters. `request` is the last resort.
pub fn reason(concern: &[Sentence], request: Option<&Sentence>) -> Option<String> {
    const CAUSAL: [&str; 14] = [
        "because",
        "otherwise",
        "since",
        "so",
        "cause",
        "causes",
        "leads",
        "lead",
        "means",
        "risk",
        "breaks",
        "fails",
        "confusing",
        "avoid",
    ];
    let told = concern.iter().take(SENTENCES_READ).filter_map(|sentence| {
        let clause = Clause::statement(sentence, 1);
        let is_causal = sentence.words.iter().skip(2).any(|word| word.is_any(&CAUSAL));
        let is_remark =
            request.is_none_or(|it| it.text != sentence.text) && !sentence.is_question();
        let merits = (Topic::is_defect_in(sentence), is_causal, is_remark);
        (worth(sentence, &clause) >= FULL_SUBSTANCE).then_some((Reverse(merits), sentence))
    });
    told.min_by_key(|(merits, _)| *merits).map(|(_, it)| it).or(request).map(shown)
}
