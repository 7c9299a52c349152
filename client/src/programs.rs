//! Whether a program is installed.

use std::path::{Path, PathBuf};

use docket_base::platform;

/// Whether a shell would find a program to run by this name or path.
pub fn can_run(program: &Path) -> bool {
    let is_program = |path: PathBuf| {
        let spellings = [path.with_added_extension(std::env::consts::EXE_EXTENSION), path];
        spellings.iter().any(|path| path.is_file() && platform::is_executable(path))
    };
    let folders = std::env::var_os("PATH").unwrap_or_default();
    (program.is_absolute() && is_program(program.into()))
        || std::env::split_paths(&folders).any(|folder| is_program(folder.join(program)))
}
