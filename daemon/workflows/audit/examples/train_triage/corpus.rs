//! Labelled threads, as the model sees them.

use std::collections::HashMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use docket_audit::triage::model::{Lead, Model, Ruling};
use docket_audit::triage::{Settings, Triage};
use docket_proto::Confidence;
use docket_reviews::pull::Pull;
use docket_reviews::pull::shape::PullNode;
use serde::Deserialize;

use crate::fit::Weights;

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
    /// What triage gives with the weights that it was compiled with.
    pub as_built: Option<Confidence>,
}

#[derive(Deserialize)]
struct Row {
    id: Option<u64>,
    label: Option<String>,
}

impl Set {
    pub fn read(labels: &Path, snapshots: &Path) -> Result<Self, Box<dyn Error>> {
        let name = labels.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let labels = read_labels(labels)?;
        let triage = Triage::new(&Settings::default());
        let mut examples = Vec::new();
        for entry in fs::read_dir(snapshots)? {
            let path = entry?.path();
            let pull = read_pull(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            let candidates = triage.candidates(&pull);
            for thread in &pull.threads {
                let Some(&is_deferred) = labels.get(&thread.id()) else { continue };
                let listed = candidates.iter().find(|candidate| {
                    let mut origins = candidate.duplicates.iter().chain([&candidate.origin]);
                    origins.any(|origin| origin.spot.thread_id() == Some(thread.id()))
                });
                let (leads, unworded) = triage.weigh(&pull, thread);
                examples.push(Example {
                    pull: pull.number,
                    thread: thread.id(),
                    is_deferred,
                    leads,
                    unworded,
                    as_built: listed.map(|candidate| candidate.confidence),
                });
            }
        }
        examples.sort_by_key(|example| example.thread);
        Ok(Self { name, examples })
    }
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

fn read_pull(path: &Path) -> Result<Pull, Box<dyn Error>> {
    Ok(serde_json::from_slice::<PullNode>(&fs::read(path)?)?.try_into()?)
}

impl Example {
    pub fn judge(&self, weights: &Weights) -> Option<Confidence> {
        let worded = Model { weights }.best(&self.leads).map(|(_, confidence)| confidence);
        worded.into_iter().chain(self.unworded).min()
    }

    /// With no model, every lead is listed, and only a ruling makes it sure.
    pub fn judge_by_rules(&self) -> Option<Confidence> {
        let worded = self.leads.iter().map(|lead| match lead.ruling {
            Ruling::Certain => Confidence::High,
            Ruling::Plain => Confidence::Medium,
            Ruling::Open | Ruling::Possible | Ruling::Doubtful => Confidence::Low,
        });
        worded.chain(self.unworded).min()
    }
}
