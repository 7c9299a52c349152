//! Works out a run's findings from its file, however the writer arranged it.

use std::collections::HashMap;

use docket_proto::gates::FindingState;

use super::{Ids, Tracked, is_by_docket};
use crate::strays;
use crate::vocabulary::{Word, with_usual_names};
use crate::yaml::{Flaw, Map, Yaml};

/// The lists of one step, in the order in which they take effect.
const LISTS: [&str; 7] = [
    "findings",
    "new_findings",
    "reports",
    "carry_forward_findings",
    "reopened_findings",
    "resolved_findings",
    "unresolved_findings",
];

/// One finding as a list names it.
pub struct Mention<'a> {
    pub list: &'static str,
    /// None for a mapping without one.
    id: Option<&'a str>,
    pub fields: Option<&'a Map>,
}

/// The findings that an entry, or the file's top level, names.
fn mentions<'a>(step: &'a Map, lists: &[&'static str]) -> Result<Vec<Mention<'a>>, Flaw> {
    let mut all = Vec::new();
    // To another writer `reports` may mean anything, and docket's entries only quote a submission's
    // `unresolved_findings`.
    let unread = if is_by_docket(step) { "unresolved_findings" } else { "reports" };
    for &list in lists.iter().filter(|&&list| list != unread) {
        let Some(value) = step.get(list) else { continue };
        let flaw = || Flaw::at(step.line, format!("`{list}` is not a list of findings"));
        let items = match (value.list(), value.map(), value.text()) {
            (Some(items), ..) => items,
            (_, Some(by_id), _) if by_id.iter().all(|(_, it)| it.map().is_some()) => {
                let keyed = by_id.iter().map(|(id, it)| (Some(id.trim()), it.map()));
                all.extend(keyed.map(|(id, fields)| Mention { list, id, fields }));
                continue;
            }
            (_, Some(one), _) if id_of(one).is_some() => std::slice::from_ref(value),
            (.., Some(text)) if text.eq_ignore_ascii_case("none") || text == "0" => &[],
            (.., Some(id)) if id.starts_with(char::is_alphabetic) && !id.contains([' ', ',']) => {
                std::slice::from_ref(value)
            }
            _ => return Err(flaw()),
        };
        for item in items.iter().filter(|item| !item.is_blank()) {
            all.push(match item.map() {
                Some(map) => Mention { list, id: id_of(map), fields: Some(map) },
                None => Mention { list, id: Some(item.text().ok_or_else(flaw)?), fields: None },
            });
        }
    }
    Ok(all)
}

/// The findings that another writer has put under keys of its own.
fn stray_mentions(step: &Map) -> impl Iterator<Item = Mention<'_>> {
    // docket has read what a submission said, and lists it under `reports`.
    let known: Vec<_> =
        LISTS.into_iter().filter(|it| *it != "reports").chain(["gate_entries"]).collect();
    let found = (!is_by_docket(step)).then(|| strays::find(step, &known).findings);
    found.into_iter().flatten().map(|stray| Mention {
        list: if stray.is_closed { "resolved_findings" } else { "new_findings" },
        id: stray.item.text().or(stray.item.map().and_then(id_of)),
        fields: stray.item.map(),
    })
}

fn id_of(finding: &Map) -> Option<&str> {
    finding.text("finding_id").or(finding.text("id"))
}

pub struct Replayed<'a> {
    /// Oldest first.
    pub findings: Vec<Tracked>,
    /// For each entry, what it names and which of `findings` that is.
    pub named: Vec<Vec<(Mention<'a>, usize)>>,
    /// The findings whose status is no known word.
    pub odd_statuses: Vec<String>,
}

pub fn replay<'a>(top: &'a Map, entries: &[&'a Map]) -> Result<Replayed<'a>, Flaw> {
    let all = |step, lists| Ok(stray_mentions(step).chain(mentions(step, lists)?).collect());
    let (listed, summed_up): (_, Vec<_>) = (mentions(top, &LISTS[..1])?, all(top, &LISTS[1..])?);
    let steps: Vec<Vec<_>> =
        entries.iter().map(|entry| all(entry, &LISTS)).collect::<Result<_, Flaw>>()?;
    let mut state = State::default();
    let everything = listed.iter().chain(&summed_up).chain(steps.iter().flatten());
    everything.filter_map(|mention| mention.id).for_each(|id| state.ids.reserve(id));

    for mention in &listed {
        state.apply(mention, None, Authority::Listing);
    }
    state.listed = state.findings.len();
    let last_own = entries.iter().rposition(|entry| is_by_docket(entry));
    let mut named = Vec::new();
    for (at, step) in steps.into_iter().enumerate() {
        let authority = match last_own {
            Some(last) if at > last => Authority::Overriding,
            Some(_) if state.listed > 0 => Authority::Settled,
            _ => Authority::Adding,
        };
        let gate = entries[at].text("gate");
        let found = |mention| state.apply(&mention, gate, authority).map(|at| (mention, at));
        named.push(step.into_iter().filter_map(found).collect());
    }
    // Once docket has written, the top level's `gate` is only that of its last entry.
    let gate = top.text("gate").filter(|_| last_own.is_none());
    for mention in &summed_up {
        state.apply(mention, gate, Authority::Adding);
    }
    Ok(Replayed { findings: state.findings, named, odd_statuses: state.odd_statuses })
}

/// What a mention may do to a finding of the `findings` list. Others it changes freely.
#[derive(Clone, Copy, PartialEq)]
enum Authority {
    /// It is an item of that list.
    Listing,
    /// Nothing: docket had read it when it wrote the list.
    Settled,
    /// Fill in missing fields.
    Adding,
    /// Change its status too: it was written after the list.
    Overriding,
}

/// Title, artifact and line, by which a mapping without an id is known again.
type Description = (String, Option<String>, Option<u32>);

#[derive(Default)]
struct State {
    findings: Vec<Tracked>,
    /// How many of them come from the `findings` list.
    listed: usize,
    by_id: HashMap<String, usize>,
    /// None where a description fits several.
    by_description: HashMap<Description, Option<usize>>,
    ids: Ids,
    odd_statuses: Vec<String>,
}

impl State {
    /// Gives the finding that is meant, if that can be told.
    fn apply(
        &mut self,
        mention: &Mention<'_>,
        gate: Option<&str>,
        authority: Authority,
    ) -> Option<usize> {
        let known = match mention.id {
            Some(id) => self.by_id.get(id).copied(),
            None if authority == Authority::Listing => None,
            None => self.recognise(mention.fields?),
        };
        let is_listed = known.is_some_and(|at| at < self.listed);
        if authority == Authority::Settled && (is_listed || mention.id.is_none()) {
            return known;
        }
        let at = known.unwrap_or_else(|| self.add(mention.id));
        let mut fields = mention.fields.map(with_usual_names).unwrap_or_default();
        fields.take("finding_id", |id| id.text().map(drop));
        // A reviewer's own `status` field never resolved anything, and does not now.
        let stated =
            fields.take("status", FindingState::read).filter(|_| mention.list != "reports");
        let is_odd = fields.has_key("status");
        let resolved_in = fields.text("resolved_in_gate").or(gate).map(str::to_owned);

        let finding = &mut self.findings[at];
        finding.fill(fields);
        finding.first_seen_gate = finding.first_seen_gate.take().or(gate.map(str::to_owned));
        if !is_listed || authority == Authority::Overriding {
            match if is_odd { Some(FindingState::Open) } else { stated } {
                // Of two items with one id, the one that is still open must not be lost.
                Some(FindingState::Resolved)
                    if authority == Authority::Listing && known.is_some() => {}
                Some(FindingState::Resolved) => finding.resolve(resolved_in.as_deref()),
                Some(state) => (finding.state, finding.resolved_in_gate) = (state, None),
                None if mention.list == "resolved_findings" => {
                    finding.resolve(resolved_in.as_deref())
                }
                None => finding.reopen(),
            }
            self.odd_statuses.extend(is_odd.then(|| finding.id.clone()));
        }
        self.describe(at);
        Some(at)
    }

    fn add(&mut self, id: Option<&str>) -> usize {
        let id = id.map_or_else(|| self.ids.next(), str::to_owned);
        self.ids.count(&id);
        self.by_id.insert(id.clone(), self.findings.len());
        self.findings.push(Tracked::new(id, None));
        self.findings.len() - 1
    }

    fn describe(&mut self, at: usize) {
        let Tracked { title: Some(title), artifact, line, .. } = &self.findings[at] else { return };
        for (artifact, line) in [(artifact, *line), (artifact, None), (&None, None)] {
            let only = self.by_description.entry((title.clone(), artifact.clone(), line));
            only.and_modify(|only| *only = only.filter(|&other| other == at)).or_insert(Some(at));
        }
    }

    fn recognise(&self, fields: &Map) -> Option<usize> {
        let mut described = Tracked::new(String::new(), None);
        described.fill(with_usual_names(fields));
        *self.by_description.get(&(described.title?, described.artifact, described.line))?
    }
}

/// The mappings of `gate_entries`. Anything else in that list is kept, and means nothing.
pub fn entries(top: &Map) -> Result<Vec<&Map>, Flaw> {
    let Some(value) = top.get("gate_entries") else { return Ok(Vec::new()) };
    let line = value.map().map_or(top.line, |map| map.line);
    let items = value.list().ok_or(Flaw::at(line, "`gate_entries` is not a list"))?;
    Ok(items.iter().filter_map(Yaml::map).collect())
}
