//! Reads with a limit, as a file that someone else made may be huge, a pipe or a device.
//!
//! What is over its limit fails with [`ErrorKind::FileTooLarge`], and what is not text with
//! [`ErrorKind::InvalidData`].

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

/// The exact bytes of a regular file.
pub fn bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let length = regular_length(path)?;
    check_size(length, limit)?;
    fill(Vec::with_capacity(length as usize + 1), &mut File::open(path)?, limit)
}

/// All that `source` gives, such as standard input.
pub fn stream(source: &mut dyn Read, limit: u64) -> io::Result<Vec<u8>> {
    fill(Vec::new(), source, limit)
}

/// The first `length` bytes of a regular file of any size.
pub fn start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    regular_length(path)?;
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A regular file's text, through [`decode`].
pub fn text(path: &Path, limit: u64) -> io::Result<String> {
    decode(&bytes(path, limit)?).map(Cow::into_owned)
}

/// Text as editors and shells save it: UTF-8, or UTF-16 after a byte order mark. The mark is dropped.
pub fn decode(bytes: &[u8]) -> io::Result<Cow<'_, str>> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed { Err(not_text()) } else { Ok(text) }
}

/// UTF-8 alone and with any byte order mark kept, for a file that will be written back.
pub fn editable_text(path: &Path, limit: u64) -> io::Result<String> {
    String::from_utf8(bytes(path, limit)?).map_err(|_| not_text())
}

/// With a line feed for each carriage return that stands alone. Every byte keeps its place.
pub fn with_line_feeds(mut text: String) -> String {
    let is_alone = |&(at, _): &(usize, &str)| !text[at + 1..].starts_with('\n');
    for at in text.match_indices('\r').filter(is_alone).map(|(at, _)| at).collect::<Vec<_>>() {
        text.replace_range(at..=at, "\n");
    }
    text
}

/// For a parser that takes bytes, and checks their encoding itself.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)
}

/// Whether `bytes` start with the mark of an encoding other than UTF-8.
pub fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// `limit` is a whole number of MiB.
pub fn check_size(length: u64, limit: u64) -> io::Result<()> {
    if length <= limit {
        return Ok(());
    }
    Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {} MiB", limit >> 20)))
}

/// Fails with [`ErrorKind::InvalidInput`] for anything else, as opening a pipe would wait for ever.
pub(crate) fn regular_length(path: &Path) -> io::Result<u64> {
    match fs::metadata(path)? {
        file if file.is_file() => Ok(file.len()),
        _ => Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file")),
    }
}

fn fill(mut bytes: Vec<u8>, source: &mut dyn Read, limit: u64) -> io::Result<Vec<u8>> {
    source.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

fn not_text() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "it is not UTF-8 text")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        for bytes in
            [&b"\xC3\xA9"[..], b"\xEF\xBB\xBF\xC3\xA9", b"\xFF\xFE\xE9\0", b"\xFE\xFF\0\xE9"]
        {
            assert_eq!(decode(bytes).unwrap(), "é");
        }
    }

    #[test]
    fn latin_1_a_lone_surrogate_and_half_a_unit_are_no_text() {
        for bytes in [&b"\xE9"[..], b"\xFF\xFE\x00\xD8", b"\xFF\xFEa\0b"] {
            assert_eq!(decode(bytes).unwrap_err().kind(), ErrorKind::InvalidData);
        }
    }

    #[test]
    fn only_a_regular_file_within_the_limit_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "four").unwrap();
        assert_eq!(bytes(&path, 4).unwrap(), b"four");
        assert_eq!(start(&path, 3).unwrap(), b"fou");
        assert_eq!(bytes(&path, 3).unwrap_err().kind(), ErrorKind::FileTooLarge);
        assert_eq!(bytes(folder.path(), 4).unwrap_err().kind(), ErrorKind::InvalidInput);
    }

    #[test]
    fn an_endless_stream_ends_at_the_limit() {
        let refusal = stream(&mut io::repeat(b'a'), 1 << 20).unwrap_err();
        assert_eq!(refusal.to_string(), "it is larger than 1 MiB");
    }
}
