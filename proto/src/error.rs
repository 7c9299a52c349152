//! Errors as they cross the socket: a code for programs, a cause and a next step for people.

use std::{fmt, io, path::Path};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    Usage,
    Config,
    Io,
    Git,
    NoRepository,
    NoRemote,
    NoToken,
    BadToken,
    UnknownRepository,
    /// GitHub could not be reached, or gave no usable answer.
    Unreachable,
    BadSnapshot,
    UnknownFinding,
    /// No convention, run, review or skill has that name.
    NotFound,
    /// A file of the project cannot be understood, and was left as it is.
    BadFile,
    /// Another writer got there first, or keeps changing the file.
    Conflict,
    /// Nothing was sent to a language model, as the user has not agreed to that yet.
    ConsentNeeded,
    Index,
    /// The daemon restarts with a new index, so the request may be sent again.
    DamagedIndex,
    Daemon,
    Internal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Error {
    pub code: ErrorCode,
    /// The cause.
    pub message: String,
    /// The next step.
    pub hint: String,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    /// A file operation failed; `action` is a verb such as "read".
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        let hint = match cause.kind() {
            io::ErrorKind::StorageFull => "Free some disk space and try again.",
            io::ErrorKind::NotFound => "Check the spelling of the path.",
            _ => "Check the path and its permissions.",
        };
        Self::new(ErrorCode::Io, format!("cannot {action} {}: {cause}", path.display()), hint)
    }

    /// A write would have gone through `link`, which a repository may have shipped.
    pub fn symbolic_link(link: &Path) -> Self {
        let message =
            format!("{} is a symbolic link, and docket writes through none", link.display());
        let hint = format!("Replace it with a {}.", if link.is_file() { "file" } else { "folder" });
        Self::new(ErrorCode::Io, message, hint)
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        let hint = "This is a bug in docket. Please report it, with `docket daemon logs`.";
        Self::new(ErrorCode::Internal, format!("internal error: {cause}"), hint)
    }

    /// Whether it would meet any other part of the same request too.
    pub fn ends_the_request(&self) -> bool {
        matches!(self.code, ErrorCode::DamagedIndex | ErrorCode::Daemon)
    }

    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
