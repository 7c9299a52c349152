//! What people wrote, as prose, sentences and terms. Nothing here does I/O.

mod snip;

pub use self::snip::{abridged, first_chars, one_line, some_numbers};
