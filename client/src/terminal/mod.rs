//! All output. Results go to standard output and the rest to standard error.

mod screen;
pub mod table;

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use docket_base::escape::printable;
use docket_proto::{Error, Result};
use serde::Serialize;

pub use self::screen::{Line, Screen};

/// The version of the documents that `--json` prints. New keys do not change it.
const SCHEMA_VERSION: u32 = 1;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const PLACE: Style = AnsiColor::Cyan.on_default();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const ALARM: Style = AnsiColor::Red.on_default().bold();

pub fn is_interactive() -> bool {
    std::io::stdout().is_terminal()
}

/// In columns. None unless standard output is a terminal.
pub fn width() -> Option<usize> {
    let columns = || ratatui::crossterm::terminal::size().ok().map(|(columns, _)| columns.into());
    is_interactive().then(|| columns().filter(|it| *it > 0).unwrap_or(80))
}

/// Whether a person is there to answer a question.
pub fn can_ask() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// One line of standard input, trimmed. None at its end.
pub fn ask(question: &str) -> Option<String> {
    let _ = write!(anstream::stderr(), "{BOLD}{question}{BOLD:#}");
    Some(std::io::stdin().lines().next()?.ok()?.trim().into())
}

/// Likewise on a terminal, with `text` filled in to be edited.
pub fn edit(question: &str, text: &str) -> Option<String> {
    let config = rustyline::Config::builder().behavior(rustyline::Behavior::PreferTerm).build();
    let text = printable(&text.replace(['\n', '\t'], " "));
    let line = rustyline::DefaultEditor::with_config(config)
        .ok()?
        .readline_with_initial(question, (&text, ""));
    Some(line.ok()?.trim().into())
}

pub fn confirm(question: &str) -> bool {
    let answer = ask(&format!("{question} [y/N] ")).unwrap_or_default();
    ["y", "yes"].contains(&answer.to_lowercase().as_str())
}

pub fn print_json(body: &impl Serialize) -> Result<()> {
    print_text(&json(body)?)
}

/// The document that `--json` prints.
pub fn json(body: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Document<T> {
        schema_version: u32,
        #[serde(flatten)]
        body: T,
    }

    let document = Document { schema_version: SCHEMA_VERSION, body };
    Ok(serde_json::to_string_pretty(&document).map_err(Error::internal)? + "\n")
}

/// For a document in a format of its own, which has escaped what it quotes.
pub fn print_text(text: &str) -> Result<()> {
    write_out(std::io::stdout(), text.as_bytes())
}

fn write_out(mut out: impl Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // A reader such as `head` has all that it wanted.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write to", Path::new("standard output"), &cause))
        }
        _ => Ok(()),
    }
}

fn tell(style: Style, label: &str, text: &str) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{}", printable(text));
}

pub fn note(text: &str) {
    tell(PLAIN, "", text);
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| tell(CAUTION, "warning: ", warning));
}

pub fn error(error: &Error) {
    tell(ALARM, "error: ", &error.message);
    tell(BOLD, "hint: ", &error.hint);
}
