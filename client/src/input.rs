//! Reads the document that a command is given.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;

use docket_base::read;
use docket_proto::gates::INPUT_LIMIT;
use docket_proto::{Error, ErrorCode, Result};

use crate::terminal;

/// A reader's answers, which should have this `form`.
pub fn from_a_model<T: serde::de::DeserializeOwned>(
    folder: &Path,
    file: &Path,
    form: &str,
) -> Result<T> {
    let text = read(folder, file)?;
    // Models put a code fence around JSON, even in a file.
    serde_json::from_str(text.trim().trim_start_matches("```json").trim_matches('`')).map_err(
        |cause| {
            let hint = format!("Nothing was recorded. Give one JSON object: {form}.");
            Error::new(ErrorCode::Usage, format!("cannot read the answers: {cause}"), hint)
        },
    )
}

/// `-` is standard input.
pub fn read(folder: &Path, file: &Path) -> Result<String> {
    let (name, source): (_, io::Result<Box<dyn Read>>) = if file == Path::new("-") {
        if io::stdin().is_terminal() {
            terminal::note("Reading from the terminal, until the end of input.");
        }
        (Path::new("standard input"), Ok(Box::new(io::stdin())))
    } else {
        (file, File::open(folder.join(file)).map(|file| Box::new(file) as _))
    };
    let unreadable = |cause: io::Error| {
        let (problem, hint) = match cause.kind() {
            ErrorKind::FileTooLarge => (
                format!("larger than {} MiB", INPUT_LIMIT >> 20),
                "Leave logs and diffs out of it.",
            ),
            ErrorKind::InvalidData => ("not UTF-8 text".into(), "Save it as UTF-8."),
            _ => return Error::io("read", name, &cause),
        };
        Error::new(ErrorCode::Usage, format!("{} is {problem}", name.display()), hint)
    };
    let bytes =
        source.and_then(|mut it| read::stream(&mut it, INPUT_LIMIT as u64)).map_err(unreadable)?;
    Ok(read::decode(&bytes).map_err(unreadable)?.into())
}
