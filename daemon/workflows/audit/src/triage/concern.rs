//! A comment or an item without the badges and boilerplate that bots wrap it in.

use docket_text::markup::{self, Kind as BlockKind};
use docket_text::outline::{self, Kind, Part};

use super::bots;
use super::layout::{Head, Label};
use super::marker::{Markers, Marks};

/// Marks and the title sit in a comment's first parts.
const OPENING_PARTS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Concern {
    /// Markdown. A person's is verbatim.
    pub text: String,
    /// The heading or bold line that it opens with.
    pub headline: Option<String>,
    pub marks: Marks,
}

impl Concern {
    /// A passage in a person's own words.
    pub fn plain(text: &str, markers: &Markers) -> Self {
        let blocks = markup::blocks(text).into_iter().filter(|it| it.kind != BlockKind::Comment);
        let text: String = blocks.map(|block| block.source).collect();
        let text: String = text.split_inclusive('\n').filter(|it| !bots::is_footer(it)).collect();
        let text = text.trim().trim_end_matches("---").trim_end().to_owned();
        Self { marks: markers.of_opening(&text), headline: None, text }
    }

    /// The first comment of a thread.
    pub fn of_comment(body: &str, markers: &Markers) -> Self {
        let parts = outline::parts(body);
        let mut concern = Self::plain(body, markers);
        let mut is_laid_out =
            parts.iter().any(|it| it.kind == Kind::Fold && bots::is_aside(&it.text));
        let (mut marks, mut lines) = (Marks::default(), Vec::new());
        let opening = parts.iter().take(OPENING_PARTS).enumerate();
        for (at, part) in opening.filter(|(_, it)| !matches!(it.kind, Kind::Code | Kind::Quote)) {
            let head = Head::read(&part.text, markers);
            let has_icon = part
                .text
                .trim_start_matches(['*', '_', ' '])
                .starts_with(|c: char| !c.is_ascii() && !c.is_alphanumeric());
            let is_first = concern.headline.is_none() && lines.len() == at;
            let is_headline = is_first
                && !head.is_tags()
                && (head.is_bold
                    || matches!(part.kind, Kind::Heading(_))
                    || (is_laid_out && part.kind == Kind::Entry(Some(1))));
            let is_tagged = head.marks.severity.is_some()
                && (head.has_badge || head.is_tags() || (is_first && (has_icon || is_headline)));
            is_laid_out |= is_tagged;
            marks = if is_tagged { marks.or(head.marks) } else { marks };
            concern.headline = concern.headline.or(is_headline.then(|| head.title.clone()));
            if is_tagged || is_headline {
                lines.push((at, head.words));
            }
        }
        if is_laid_out {
            let mut parts = parts;
            for (at, words) in lines {
                let is_entry = matches!(parts[at].kind, Kind::Entry(_));
                parts[at].kind = if is_entry { Kind::Line } else { parts[at].kind };
                parts[at].text = words;
            }
            concern.text = written(&parts, markers);
            concern.marks = marks.or(markers.of_opening(&concern.text));
        }
        concern
    }
}

/// `parts` as Markdown without folds and images. Of an aside, only a suggested change stays.
pub fn written(parts: &[Part], markers: &Markers) -> String {
    let (mut text, mut aside, mut follows_gap) = (String::new(), None, false);
    for part in parts {
        aside = aside.filter(|&depth| part.depth > depth);
        follows_gap |= part.follows_gap;
        let words = || Head::read(&part.text, markers).text;
        let line = match part.kind {
            Kind::Code if aside.is_none() || part.text.starts_with("```suggestion") => {
                part.text.clone()
            }
            _ if aside.is_some() || bots::is_footer(&part.text) => continue,
            Kind::Fold => {
                let is_aside = bots::is_aside(&part.text)
                    || Label::of(&part.text, |_| false) == Some(Label::Aside);
                (aside, follows_gap) = (is_aside.then_some(part.depth), true);
                continue;
            }
            Kind::Heading(level) => format!("{} {}", "#".repeat(level.into()), words()),
            Kind::Entry(None) => format!("- {}", words()),
            Kind::Entry(Some(number)) => format!("{number}. {}", words()),
            Kind::Quote => format!("> {}", part.text),
            Kind::Row | Kind::Header => format!("| {} |", part.text),
            Kind::Line if part.text.contains("![") => words(),
            Kind::Line => part.text.clone(),
            Kind::Code | Kind::Cells | Kind::Rule => continue,
        };
        if !line.is_empty() {
            text.extend([if std::mem::take(&mut follows_gap) { "\n\n" } else { "\n" }, &line]);
        }
    }
    text.trim().to_owned()
}
