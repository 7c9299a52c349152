//! `docket conventions observe`

use std::io::{self, ErrorKind};
use std::path::Path;

use docket_base::read;
use docket_proto::conventions::{Citation, Effect, Intent, ObserveParams, Observed};
use docket_proto::{Error, ErrorCode, Result, counted};
use serde::Deserialize;

use super::{Context, show};
use crate::terminal::{self, PLAIN};
use crate::{Status, connection};

const INPUT_LIMIT: u64 = 1 << 20;
const EXAMPLE: &str = r#"{"text":"…","evidence":[{"file":"src/a.ts","line":8,"snippet":"…"},…]}"#;

#[derive(clap::Args)]
pub struct Args {
    /// The habit in one sentence, or - to read the observation as JSON from standard input
    text: String,

    /// A place that shows it; give two or more files, relative to the project's root
    #[arg(long, short, value_name = "FILE[:LINE[:SNIPPET]]", num_args = 1.., value_parser = citation)]
    evidence: Vec<Citation>,

    /// The agent's session [default: the one that started last]
    #[arg(long, value_name = "ID", alias = "session-id")]
    session: Option<String>,

    /// intentional, or else incidental, framework-imposed or uncertain, which are dropped
    #[arg(long, value_parser = intent)]
    classification: Option<Intent>,
}

#[derive(Default, Deserialize)]
struct ObservationInput {
    text: String,
    #[serde(default)]
    evidence: Vec<Citation>,
    session_id: Option<String>,
    classification: Option<Intent>,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let written = match args.text {
        dash if dash == "-" => from_standard_input()?,
        text => ObservationInput { text, ..ObservationInput::default() },
    };
    let params = ObserveParams::builder()
        .root(context.folder.clone())
        .text(written.text)
        .evidence([written.evidence, args.evidence].concat())
        .maybe_session_id(args.session.or(written.session_id))
        .maybe_classification(args.classification.or(written.classification));
    let observed = connection::call(params.build())?;
    terminal::warn(&observed.warnings);
    show(context, &observed, |screen| {
        screen.line(PLAIN, outcome(&observed));
        observed.similar.iter().for_each(|text| _ = screen.line(PLAIN, format!("Similar: {text}")));
        if !observed.similar.is_empty() {
            screen.line(PLAIN, "If one says the same, use its text from now on. A person can join them with `docket conventions merge`.");
        }
    })
}

fn outcome(Observed { effect, text, observations, sessions, .. }: &Observed) -> String {
    let (observations, sessions) =
        (counted(*observations, "observation"), counted(*sessions, "session"));
    match effect {
        Effect::Created => format!("New candidate: {text}"),
        Effect::Counted => format!("Counted, now {observations} in {sessions}: {text}"),
        Effect::Promoted => format!("Ready for review, with {observations} in {sessions}: {text}"),
        Effect::Reinforced => format!("Already an active convention: {text}"),
        Effect::Suppressed => {
            format!("Not recorded, suppressed by an earlier rejection or retirement: {text}")
        }
        Effect::Dropped => format!("Not recorded, as only intentional habits are: {text}"),
        other => format!("{other}: {text}"),
    }
}

fn from_standard_input() -> Result<ObservationInput> {
    let refuse = |cause: &str| {
        let message = format!("standard input is not an observation: {cause}");
        Error::new(ErrorCode::Usage, message, format!("Send one object: {EXAMPLE}"))
    };
    let unreadable = |cause: io::Error| match cause.kind() {
        ErrorKind::FileTooLarge => refuse(&cause.to_string()),
        _ => Error::io("read", Path::new("standard input"), &cause),
    };
    let bytes = read::stream(&mut io::stdin(), INPUT_LIMIT).map_err(unreadable)?;
    let json = read::decode(&bytes).map_err(unreadable)?;
    serde_json::from_str(&json).map_err(|it| refuse(&it.to_string()))
}

/// The file ends at the first colon that a line number follows, so it may have a drive letter.
fn citation(text: &str) -> Result<Citation, String> {
    let with_line = text.match_indices(':').find_map(|(at, _)| {
        let rest = &text[at + 1..];
        let (lines, snippet) = rest.split_once(':').map_or((rest, None), |(a, b)| (a, Some(b)));
        let first = lines.split('-').next()?.parse().ok()?;
        let cited = Citation::builder().file(text[..at].into()).line(first);
        Some(cited.maybe_snippet(snippet.map(String::from)).build())
    });
    Ok(with_line.unwrap_or_else(|| Citation::builder().file(text.into()).build()))
}

fn intent(text: &str) -> Result<Intent, String> {
    serde_json::from_value(text.into())
        .map_err(|_| "it is intentional, incidental, framework-imposed or uncertain".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_citation_splits_at_its_line() {
        let parts =
            |text| citation(text).map(|it| (it.file.unwrap(), it.line, it.snippet)).unwrap();
        assert_eq!(parts("a.ts"), ("a.ts".into(), None, None));
        assert_eq!(parts("a.ts:3-9"), ("a.ts".into(), Some(3), None));
        assert_eq!(parts(r"C:\a.ts:8:b: 1:2"), (r"C:\a.ts".into(), Some(8), Some("b: 1:2".into())));
    }
}
