//! Everything that differs between operating systems. Each file offers the same functions.

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

/// A folder named by an environment variable, if that is an absolute path.
fn folder_in(variable: &str) -> Option<std::path::PathBuf> {
    std::env::var_os(variable).map(std::path::PathBuf::from).filter(|path| path.is_absolute())
}
