//! What a heading, a cell or a tag says of the items that it stands over or beside.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::triage::text::words::{self, COMMIT, ISSUE, NUMBER, PULL, Word};
use crate::triage::wording::{self, Lexicon, embed};

/// In bytes. Anything longer is a sentence.
const LONGEST: usize = 90;

/// Words that a label may have without saying more.
const FILLER: &str = "\
    a accepted additional all and are as be been before but by can changes code comment comments \
    current deliberately do does due feedback few finding for found from has have here i important \
    in intentionally is issue it item items latest leaving left list main moved my new not notes now of \
    on open or other our planned points possible potential pr push reason reasons recommended \
    remain review reviews round separately some still suggested task tasks that the these thing \
    things this to up valid we what will with work am";

static LEXICON: LazyLock<Lexicon<Label>> =
    LazyLock::new(|| wording::signs(&[embed!("layout/labels.toml")]));

/// Of two labels in one text, the earlier counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Label {
    Deferred,
    /// Not done here, with no word on whether it ever will be.
    Left,
    Declined,
    Done,
    Doubted,
    Unposted,
    Findings,
    Aside,
}

impl Label {
    /// None unless `text` is a label and nothing more. `is_mark` knows the words of severity.
    pub fn of(text: &str, is_mark: impl Fn(&str) -> bool) -> Option<Self> {
        let words = (text.len() <= LONGEST).then(|| words::split(text))?;
        let (label, labelled) = Self::among(&words)?;
        // "Follow-up to #7" looks back.
        let may_refer = !words
            .windows(2)
            .any(|it| it[0].text == "followup" && it[1].is_any(&["to", "of", "on", "for", "from"]));
        let is_idle = |word: &Word| {
            word.is_boundary()
                || FILLER.split_whitespace().any(|own| own == word.text)
                || !word.text.contains(char::is_alphabetic)
                || (may_refer && word.is_any(&[COMMIT, ISSUE, NUMBER, PULL]))
                || is_mark(&word.text)
        };
        words
            .iter()
            .zip(labelled)
            .all(|(word, labelled)| labelled || is_idle(word))
            .then_some(label)
    }

    /// The label that some of `words` make, and which those are.
    pub fn among(words: &[Word]) -> Option<(Self, Vec<bool>)> {
        let hits: Vec<_> = LEXICON.find(words).collect();
        let (mut labels, mut labelled) = (Vec::new(), vec![false; words.len()]);
        for hit in &hits {
            let own = &hit.words;
            let mut longer = hits.iter().map(|it| &it.words).filter(|it| it.len() > own.len());
            if !longer.any(|other| other.start <= own.start && own.end <= other.end) {
                labels.push(hit.value);
                labelled[own.clone()].fill(true);
            }
        }
        let is_mixed = labels.contains(&Self::Deferred)
            && labels.iter().any(|it| matches!(it, Self::Declined | Self::Done));
        Some((if is_mixed { Self::Left } else { labels.into_iter().min()? }, labelled))
    }

    /// Whether it says what became of an item.
    pub fn is_fate(self) -> bool {
        self <= Self::Done
    }
}

#[cfg(test)]
mod tests {
    use super::Label::*;
    use super::*;

    #[test]
    fn a_label_has_no_other_telling_words() {
        for (text, label) in [
            ("⏭️ Deferred to a follow-up PR", Some(Deferred)),
            ("Tracked in #7", Some(Deferred)),
            ("Fixed in a follow-up commit", Some(Done)),
            ("Not fixed", Some(Left)),
            ("Deferred / declined", Some(Left)),
            ("Follow-up to #7", None),
            ("Fixed-size buffer overflows", None),
            ("Deferred promise never resolves", None),
        ] {
            assert_eq!(Label::of(text, |_| false), label, "{text}");
        }
    }
}
