//! `docketd` with one more source of findings, to show all that a source takes.
//!
//! Each line of `.notes/open.tsv` is a note: a label, a path, a line and a title.

use std::path::Path;

use docket_core::findings::{FileFindings, FileSource};
use docket_core::job::LocalJob;
use docket_proto::{
    Classification, Confidence, Details, Dimension, Finding, Priority, Record, Result, Severity,
    Signal, Source,
};
use sha2::{Digest, Sha256};

const FILE: &str = ".notes/open.tsv";

struct Notes;

impl FileSource for Notes {
    const KIND: Source = Source::Other;
    const ID_LETTER: char = 'n';
    const FOLDERS: &[&str] = &[".notes"];
    const HOW_TO_CLOSE: &str = "Delete its line.";

    fn read(&self, _: &LocalJob, project: &Path) -> Result<FileFindings> {
        let mut found = FileFindings::default();
        let Ok(text) = std::fs::read_to_string(project.join(FILE)) else { return Ok(found) };
        found.files = 1;
        for (number, line) in (1..).zip(text.lines()) {
            match note(number, line) {
                Some(finding) => found.findings.push((finding, Details::default())),
                None => found.warnings.push(format!("{FILE}:{number} is no note.")),
            }
        }
        Ok(found)
    }
}

fn note(number: u32, text: &str) -> Option<Finding> {
    let [label, path, line, title] = text.split('\t').collect::<Vec<_>>()[..] else { return None };
    let finding = Finding::builder()
        .id(format!("n{:.10x}", Sha256::digest(label)))
        .source(Notes::KIND)
        .signal(Signal::Reported)
        .confidence(Confidence::High)
        .classification(Classification::Valid)
        .verdict_confidence(Confidence::High)
        .priority(Priority::Medium)
        .severity(Severity::Unknown)
        .dimension(Dimension::Unknown)
        .path(path)
        .line(line.parse().ok()?)
        .suggested_title(title)
        .reviewer_quote(title)
        .impact("")
        .record(Record::builder().name("notes").label(label).file(FILE).line(number).build());
    Some(finding.build())
}

fn main() -> std::process::ExitCode {
    let mut sources = docket_daemon::sources();
    sources.push(Box::new(Notes));
    docket_daemon::main(sources)
}
