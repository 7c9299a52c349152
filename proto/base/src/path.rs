use std::io;
use std::path::{Path, PathBuf};

pub trait PathExt {
    /// Absolute and without links, as git spells it. On Windows, `canonicalize` gives `\\?\C:\…`,
    /// which equals no path that git prints.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl PathExt for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
