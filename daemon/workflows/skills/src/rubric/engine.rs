//! Evaluates the rubric's conditions. A condition is true, false, or beyond a rule's reach.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use docket_proto::skills::{Answer, Category, Citation, Decider, Gate, Rule, reveal};

use super::condition::Condition;
use super::subject::Scope;
use super::{RUBRIC, Row, Subject, cite};

/// One skill's answers, before they are scored.
#[derive(Default)]
pub struct RubricAnswers {
    pub applicability: BTreeMap<Category, String>,
    /// Of the categories that apply.
    pub gates: BTreeMap<Category, BTreeMap<String, Gate>>,
    /// The gates for which none of the usual phrases was found.
    pub unmentioned: BTreeSet<(Category, String)>,
}

/// What a finding rests on, from the firmest. Anyone can write a phrase, or say it in other words.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Basis {
    Structure,
    AbsentPhrase,
    Phrase,
}

#[derive(Clone)]
pub(super) struct Finding {
    holds: Option<bool>,
    basis: Basis,
    why: String,
    evidence: Vec<Citation>,
}

impl Finding {
    pub fn new(holds: bool, why: impl Into<String>) -> Self {
        Self { holds: Some(holds), basis: Basis::Structure, why: why.into(), evidence: Vec::new() }
    }

    pub fn yes(why: impl Into<String>) -> Self {
        Self::new(true, why)
    }

    pub fn no(why: impl Into<String>) -> Self {
        Self::new(false, why)
    }

    /// It holds if there is something to cite.
    pub fn of(citation: Option<Citation>, found: &str, otherwise: &str) -> Self {
        citation.map_or_else(|| Self::no(otherwise), |citation| Self::yes(found).citing(citation))
    }

    pub fn citing(mut self, citation: Citation) -> Self {
        self.evidence.push(citation);
        self
    }

    pub fn resting_on(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }

    /// That material is there does not show that it is any good.
    pub fn unread(self) -> Self {
        let basis = if self.holds == Some(true) { Basis::Phrase } else { self.basis };
        self.resting_on(basis)
    }

    /// That English words are absent from another language's text shows nothing.
    pub fn in_english_only(self, subject: &Subject<'_>) -> Self {
        Self { holds: self.holds.filter(|&holds| holds || !subject.is_foreign), ..self }
    }
}

pub fn assess(subject: &Subject<'_>, excluded: &[Category]) -> RubricAnswers {
    let (mut engine, mut sheet) =
        (Engine { subject, facts: HashMap::new() }, RubricAnswers::default());
    for (&category, section) in &RUBRIC.categories {
        let applies = match &section.applies {
            None => Finding::yes("It always applies."),
            Some(_) if excluded.contains(&category) => {
                Finding::no("It was excluded from this review.")
            }
            Some(condition) => engine.evaluate(condition),
        };
        let place = applies.evidence.first().map(|it| format!(" See {}:{}.", it.file, it.line));
        sheet.applicability.insert(category, reveal(&(applies.why + &place.unwrap_or_default())));
        if applies.holds == Some(true) {
            let gates = section.rows.iter().map(|(id, row)| {
                let finding = engine.answer(row);
                if (finding.holds, finding.basis) == (Some(false), Basis::AbsentPhrase)
                    && row.rule.is_some()
                {
                    sheet.unmentioned.insert((category, id.clone()));
                }
                (id.clone(), gate(row, finding))
            });
            sheet.gates.insert(category, gates.collect());
        }
    }
    sheet
}

pub(super) fn defect(subject: &Subject<'_>, is_wanted: impl Fn(Rule) -> bool) -> Finding {
    let Some(found) = subject.defects.iter().find(|it| is_wanted(it.rule)) else {
        return Finding::no("");
    };
    let citation = Citation::builder().file(&found.file).line(found.line).text(&found.message);
    Finding::yes(format!("It has a `{}` defect.", found.rule)).citing(citation.build())
}

struct Engine<'a> {
    subject: &'a Subject<'a>,
    facts: HashMap<&'static str, Finding>,
}

fn gate(row: &Row, Finding { holds, basis, why, evidence }: Finding) -> Gate {
    let gate = Gate::builder().question(&row.ask).evidence(evidence);
    // A shortcut may go by an absence: with no loop, no loop needs a limit.
    let firm_enough = if row.rule.is_some() { Basis::Structure } else { Basis::AbsentPhrase };
    match holds {
        Some(holds) if basis <= firm_enough => gate
            .answer(if holds { Answer::Yes } else { Answer::No })
            .decided_by(Decider::Rule)
            .justification(reveal(&why))
            .build(),
        _ => gate
            .answer(Answer::NotAssessed)
            .justification(reveal(
                format!("{why} This takes judgment, and so a model.").trim_start(),
            ))
            .build(),
    }
}

impl Engine<'_> {
    fn answer(&mut self, row: &'static Row) -> Finding {
        if let Some(rule) = &row.rule {
            return self.evaluate(rule);
        }
        for (shortcut, answer) in [(&row.yes_if, true), (&row.no_if, false)] {
            let finding = shortcut.as_ref().map(|condition| self.evaluate(condition));
            if let Some(finding) = finding.filter(|finding| finding.holds == Some(true)) {
                return Finding { holds: Some(answer), ..finding };
            }
        }
        Finding { holds: None, ..Finding::no("") }
    }

    fn evaluate(&mut self, condition: &'static Condition) -> Finding {
        let subject = self.subject;
        match condition {
            Condition::Any(parts) => self.combine(parts, true),
            Condition::All(parts) => self.combine(parts, false),
            Condition::Not(inner) => {
                let finding = self.evaluate(inner);
                Finding { holds: finding.holds.map(|holds| !holds), ..finding }
            }
            Condition::Phrases(scope, phrases) => match subject.find(*scope, phrases) {
                Some((words, citation)) => {
                    Finding::yes(format!("Found `{words}` in {}.", scope.describe()))
                        .citing(citation)
                        .resting_on(Basis::Phrase)
                }
                None => {
                    let why = format!("Looked in {} for {}.", scope.describe(), phrases.describe());
                    let is_lacking =
                        matches!(scope, Scope::Description | Scope::Runs | Scope::Tests)
                            && subject.text(*scope).is_empty();
                    if is_lacking {
                        Finding::no(why)
                    } else {
                        Finding::no(why).in_english_only(subject).resting_on(Basis::AbsentPhrase)
                    }
                }
            },
            Condition::Keys(keys) => match keys
                .iter()
                .find_map(|key| Some((key, self.line_of(key)?)))
            {
                Some((key, line)) => Finding::yes(format!("The frontmatter has `{key}`."))
                    .citing(cite(subject.main(), line, 0)),
                None => Finding::no(format!("The frontmatter has no `{}`.", keys.join("` or `"))),
            },
            Condition::Defect(rule) => defect(subject, |it| it == *rule),
            Condition::Row(category, id) => {
                let row = &RUBRIC.categories[category].rows[id];
                let finding = self.answer(row);
                // A model's answer never feeds a rule, so a row left to one does not hold.
                match finding.holds {
                    None if row.rule.is_none() => {
                        Finding::no(format!("No rule shows `{category}.{id}`."))
                            .in_english_only(subject)
                            .resting_on(Basis::AbsentPhrase)
                    }
                    _ => finding,
                }
            }
            Condition::Measure(measure) => measure.take(subject),
            Condition::Fact(name) => self.fact(name),
        }
    }

    /// One part that is `decisive` settles it. Otherwise all of them explain it.
    fn combine(&mut self, parts: &'static [Condition], decisive: bool) -> Finding {
        let mut whole = Finding::new(!decisive, "");
        for part in parts {
            let finding = self.evaluate(part);
            if finding.holds == Some(decisive) {
                return finding;
            }
            whole.holds = whole.holds.and(finding.holds);
            whole.basis = whole.basis.max(finding.basis);
            whole.why.extend([if whole.why.is_empty() { "" } else { " " }, &finding.why]);
            whole.evidence.extend(finding.evidence);
        }
        whole.evidence.dedup();
        whole
    }

    fn fact(&mut self, name: &'static str) -> Finding {
        if let Some(known) = self.facts.get(name) {
            return known.clone();
        }
        let fact = &RUBRIC.facts[name];
        let mut finding = self.evaluate(&fact.rule);
        if let Some(absent) = fact.absent.as_ref().filter(|_| finding.holds != Some(true)) {
            finding.why.clone_from(absent);
        }
        self.facts.insert(name, finding.clone());
        finding
    }

    /// `key` may name one inside another, as in `metadata.version`.
    fn line_of(&self, key: &str) -> Option<usize> {
        let mut path = key.split('.');
        let (document, outer) = (&self.subject.document, path.next()?);
        path.try_fold(document.keys()?.get(outer)?, |value, inner| value.get(inner))?;
        Some(document.line(outer))
    }
}
