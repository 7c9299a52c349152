//! Labelled threads, as the model sees them.

use std::collections::HashMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use docket_audit::triage::model::{Lead, Model};
use docket_audit::triage::{Settings, Triage};
use docket_audit::weights::Weights;
use docket_proto::Confidence;
use docket_reviews::pull::shape::PullNode;
use docket_reviews::pull::{Comment, Pull, Thread};
use serde::Deserialize;

use crate::fit::Case;

/// Invented threads teach wording, and say less about how often it means something.
const WORTH_OF_INVENTED: f32 = 0.4;
/// The sign that absorbs their far higher share of deferrals. No real thread has it.
pub const INVENTED: &str = "Invented";

pub struct Set {
    pub name: String,
    pub examples: Vec<Example>,
}

pub struct Example {
    pub pull: u64,
    pub thread: u64,
    pub is_deferred: bool,
    pub leads: Vec<Lead>,
    /// What the signals that need no model give.
    pub unworded: Option<Confidence>,
    pub is_invented: bool,
}

#[derive(Deserialize)]
struct Row {
    id: Option<u64>,
    label: Option<String>,
}

impl Set {
    pub fn read(labels: &Path, snapshots: &Path) -> Result<Self, Box<dyn Error>> {
        let name = name_of(labels);
        let labels = read_labels(labels)?;
        let triage = Triage::new(&Settings::default());
        let mut examples = Vec::new();
        for pull in read_pulls(snapshots)? {
            let labelled = pull.threads.iter().filter_map(|it| Some((it, *labels.get(&it.id())?)));
            examples.extend(
                labelled
                    .map(|(thread, is_deferred)| Example::of(&triage, &pull, thread, is_deferred)),
            );
        }
        examples.sort_by_key(|example| example.thread);
        Ok(Self { name, examples })
    }

    /// A file with one whole thread a line.
    pub fn invented(path: &Path) -> Result<Self, Box<dyn Error>> {
        let (triage, mut examples) = (Triage::new(&Settings::default()), Vec::new());
        for (line, number) in fs::read_to_string(path)?.lines().zip(1..) {
            let Invented { label, comments } = serde_json::from_str(line)?;
            let comments = comments.into_iter().map(|(role, body)| {
                let author = Some(if role == "bot" { "review[bot]".into() } else { role });
                Comment { id: Some(number), author, body, ..Comment::default() }
            });
            let thread = Thread {
                is_resolved: Some(true),
                comments: comments.collect(),
                ..Thread::default()
            };
            let pull = Pull { number: 100, author: Some("author".into()), ..Pull::default() };
            let mut example = Example::of(&triage, &pull, &thread, label == "deferred");
            example.leads.iter_mut().for_each(|lead| lead.signs.push((INVENTED.into(), 1.0)));
            examples.push(Example { pull: number, is_invented: true, ..example });
        }
        Ok(Self { name: "invented".into(), examples })
    }
}

#[derive(Deserialize)]
struct Invented {
    label: String,
    comments: Vec<(String, String)>,
}

fn read_labels(path: &Path) -> Result<HashMap<u64, bool>, Box<dyn Error>> {
    let mut labels = HashMap::new();
    for line in fs::read_to_string(path)?.lines() {
        let row: Row = serde_json::from_str(line)?;
        if let (Some(id), Some(label @ ("deferred" | "no"))) = (row.id, row.label.as_deref()) {
            labels.insert(id, label == "deferred");
        }
    }
    Ok(labels)
}

pub fn name_of(labels: &Path) -> String {
    labels.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn read_pulls(snapshots: &Path) -> Result<Vec<Pull>, Box<dyn Error>> {
    let paths = fs::read_dir(snapshots)?.map(|entry| Ok::<_, Box<dyn Error>>(entry?.path()));
    let read =
        |path: PathBuf| Ok(read_pull(&path).map_err(|it| format!("{}: {it}", path.display()))?);
    paths.map(|path| read(path?)).collect()
}

fn read_pull(path: &Path) -> Result<Pull, Box<dyn Error>> {
    Ok(serde_json::from_slice::<PullNode>(&fs::read(path)?)?.try_into()?)
}

impl Example {
    fn of(triage: &Triage, pull: &Pull, thread: &Thread, is_deferred: bool) -> Self {
        let (leads, unworded) = triage.weigh(pull, thread);
        Self {
            pull: pull.number,
            thread: thread.id(),
            is_deferred,
            leads,
            unworded,
            is_invented: false,
        }
    }

    pub fn judge(&self, weights: &Weights) -> Option<Confidence> {
        let worded = Model(weights).best(&self.leads).map(|(_, confidence)| confidence);
        worded.into_iter().chain(self.unworded).min()
    }

    pub fn case(&self) -> Case<'_> {
        let worth = if self.is_invented { WORTH_OF_INVENTED } else { 1.0 };
        let alternatives = self.leads.iter().map(|lead| &lead.signs).collect();
        Case { is_so: self.is_deferred, worth, alternatives }
    }
}
