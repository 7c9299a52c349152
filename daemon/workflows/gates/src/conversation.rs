//! What was said of each finding of a run: its reports and dispositions, in order.

use std::collections::{HashMap, HashSet};

use docket_proto::Message;
use docket_proto::gates::GateStatus;
use jiff::Timestamp;

use super::run::{Mention, Run, Tracked, is_by_docket, status_of, time_of};
use super::vocabulary::with_usual_names;
use super::yaml::{Map, Yaml};

/// One for each finding, and never empty. What has no time of its own gets the next one that the
/// file gives, or else `changed`, when the file was written: it was said no later than that.
pub fn conversations(run: &Run, changed: Timestamp) -> Vec<Vec<Message>> {
    let by_id: HashMap<_, _> =
        run.findings.iter().enumerate().map(|(at, it)| (&*it.id, at)).collect();
    let history: Vec<_> = run.history().collect();
    let mut times = vec![changed; history.len() + 1];
    for (at, (entry, _)) in history.iter().enumerate().rev() {
        times[at] = time_of(entry).unwrap_or(times[at + 1]);
    }

    let mut all: Vec<Vec<Message>> = run.findings.iter().map(|_| Vec::new()).collect();
    let mut is_introduced = vec![false; all.len()];
    for ((entry, named), &time) in history.iter().zip(&times) {
        if is_by_docket(entry) && status_of(entry) == Some(GateStatus::Blocked) {
            continue;
        }
        let gate = entry.text("gate").unwrap_or("a gate");
        let reviewers = reviewers(entry);
        let mut say = |at: usize, author: Option<&str>, body: String| {
            all[at].push(message(author.or(reviewers.as_deref()), time, body));
        };
        let mut stated = HashSet::new();
        for (Mention { list, fields, .. }, at) in named {
            let Some(fields) = fields.filter(|_| *list != "resolved_findings") else { continue };
            let mut told = Tracked::new(String::new(), None);
            told.fill(with_usual_names(fields));
            if told.title.is_some() {
                say(*at, fields.text("reviewer"), report(&told, gate));
                is_introduced[*at] = true;
            }
            let superseded = fields.get("supersedes").and_then(Yaml::texts).unwrap_or_default();
            for &old in superseded.iter().filter_map(|id| by_id.get(&**id)) {
                stated.insert(old);
                say(
                    old,
                    fields.text("reviewer"),
                    format!("Superseded by {} at {gate}.", run.findings[*at].id),
                );
            }
        }
        let listed = entry.get("prior_findings").and_then(Yaml::list).unwrap_or_default();
        for item in listed.iter().filter_map(Yaml::map) {
            let Some(&at) = item.text("finding_id").and_then(|id| by_id.get(id)) else { continue };
            let status = item.text("status").unwrap_or("open");
            let note = item.text("note").map(|note| format!("\n\n{note}")).unwrap_or_default();
            stated.insert(at);
            say(at, None, format!("Listed as {status} at {gate}.{note}"));
        }
        for (_, at) in
            named.iter().filter(|(it, at)| it.list == "resolved_findings" && !stated.contains(at))
        {
            say(*at, None, format!("Listed as resolved at {gate}."));
        }
    }
    for (at, finding) in run.findings.iter().enumerate().filter(|(at, _)| !is_introduced[*at]) {
        let time = all[at].first().map_or(times[0], |first| first.created_at);
        let body = report(finding, finding.first_seen_gate.as_deref().unwrap_or("a gate"));
        all[at].insert(0, message(finding.reported_by.first().map(|it| &**it), time, body));
    }
    all
}

fn message(author: Option<&str>, time: Timestamp, body: String) -> Message {
    Message::builder().maybe_author(author.map(Into::into)).created_at(time).body(body).build()
}

fn reviewers(entry: &Map) -> Option<String> {
    let listed = entry.get("reviewers")?.list()?.iter();
    let names: Vec<_> =
        listed.filter_map(|it| it.text().or_else(|| it.map()?.text("name"))).collect();
    (!names.is_empty()).then(|| names.join(", "))
}

fn report(finding: &Tracked, gate: &str) -> String {
    let title = finding.title.as_deref().unwrap_or("(no title)");
    let place = finding.place().map(|place| format!(", in {place}")).unwrap_or_default();
    let mut body =
        format!("{title}\n\nReported at {gate} with severity {}{place}.", finding.severity());
    for (key, label) in
        [("description", ""), ("detail", ""), ("recommendation", "Recommendation: ")]
    {
        body.extend(finding.rest.text(key).map(|text| format!("\n\n{label}{text}")));
    }
    body
}
