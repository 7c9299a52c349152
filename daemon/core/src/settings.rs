//! Settings files. Each workflow declares the [`Section`]s that it owns.
//!
//! A team's settings come with the repository, so no section of them may name an endpoint, a token
//! or a command.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use docket_base::read;
use docket_proto::{Error, ErrorCode, Result};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

/// The team's settings, from a project's root.
pub const TEAM_FILE: &str = ".docket/config.toml";
const SIZE_LIMIT: u64 = 1 << 20;

/// One table of a settings file.
pub trait Section: DeserializeOwned + Default {
    const NAME: &str;
}

/// A [`Section`] that the team's file may hold.
pub struct KnownSection {
    name: &'static str,
    check: fn(&Spanned<DeValue<'_>>) -> Result<(), toml::de::Error>,
}

impl KnownSection {
    pub const fn of<S: Section>() -> Self {
        Self { name: S::NAME, check: |value| deserialize::<S>(value).map(drop) }
    }
}

/// A team's settings, with every section checked.
pub struct TeamSettings(SettingsFile);

impl TeamSettings {
    pub(crate) fn load(root: &Path, known: &[KnownSection]) -> Result<Self> {
        let file = SettingsFile::read(&root.join(TEAM_FILE))?;
        for (name, value) in &file.tables()? {
            let Some(section) = known.iter().find(|it| it.name == name.get_ref()) else {
                let names: Vec<_> = known.iter().map(|it| format!("`{}`", it.name)).collect();
                let fault = format!("unknown field `{name}`, expected one of {}", names.join(", "));
                return Err(file.fault(Some(name.span()), &fault));
            };
            (section.check)(value).map_err(|cause| file.malformed(&cause))?;
        }
        Ok(Self(file))
    }

    pub fn section<S: Section>(&self) -> Result<S> {
        let tables = self.0.tables()?;
        let section = tables.get(S::NAME).map(deserialize).transpose();
        Ok(section.map_err(|cause| self.0.malformed(&cause))?.unwrap_or_default())
    }
}

/// A whole TOML file of settings, or the defaults if there is none.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let file = SettingsFile::read(path)?;
    toml::from_str(&file.text).map_err(|cause| file.malformed(&cause))
}

fn deserialize<S: Section>(value: &Spanned<DeValue<'_>>) -> Result<S, toml::de::Error> {
    S::deserialize(ValueDeserializer::from(value.clone()))
}

struct SettingsFile {
    path: PathBuf,
    /// Empty if there is no such file.
    text: String,
}

impl SettingsFile {
    fn read(path: &Path) -> Result<Self> {
        let text = read::text(path, SIZE_LIMIT).or_else(|cause| match cause.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(String::new()),
            _ => Err(Error::io("read", path, &cause)),
        })?;
        Ok(Self { path: path.into(), text })
    }

    fn tables(&self) -> Result<DeTable<'_>> {
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|cause| self.malformed(&cause))
    }

    fn malformed(&self, cause: &toml::de::Error) -> Error {
        self.fault(cause.span(), cause.message())
    }

    fn fault(&self, span: Option<Range<usize>>, message: &str) -> Error {
        let before = &self.text.as_bytes()[..span.map_or(0, |span| span.start)];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let message = format!("{}:{line}: {message}", self.path.display());
        Error::new(ErrorCode::Config, message, "Correct that line, or remove it.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Paint {
        coats: u8,
    }

    impl Section for Paint {
        const NAME: &str = "paint";
    }

    /// The section, or the error's message from its line number on.
    fn paint(text: &str) -> Result<Paint, String> {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir(root.path().join(".docket")).unwrap();
        std::fs::write(root.path().join(TEAM_FILE), text).unwrap();
        let settings = TeamSettings::load(root.path(), &[KnownSection::of::<Paint>()]);
        let settings =
            settings.map_err(|it| it.message.split_once("toml:").unwrap().1.to_owned())?;
        Ok(settings.section().unwrap())
    }

    #[test]
    fn a_section_is_read_or_has_its_defaults() {
        assert_eq!(paint("paint.coats = 2"), Ok(Paint { coats: 2 }));
        assert_eq!(paint(""), Ok(Paint { coats: 0 }));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        let unknown = "2: unknown field `piant`, expected one of `paint`";
        assert_eq!(paint("\n[piant]\ncoats = 2").unwrap_err(), unknown);
        assert!(paint("[paint]\n\ncoat = 2").unwrap_err().starts_with("3: unknown field `coat`"));
    }
}
