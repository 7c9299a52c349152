//! What people wrote, as prose, sentences and terms. Nothing here does I/O.
//!
//! | To | Use |
//! |---|---|
//! | Read what a comment's writer says, without quotations and code | [`prose::own_sentences`] |
//! | Find a comment's headings, lists, tables and folds | [`outline::parts`] |
//! | Tell English from other languages | [`is_foreign`] |
//! | Cut running text into sentences | [`sentences()`] |
//! | Cut a sentence into words, code and references | [`tokens()`] |
//! | Cut any text into words | [`words()`], [`name_parts`] |
//! | Reduce words to terms | [`Vocabulary`] |
//! | Compare texts by their terms | [`TermSet::overlap`], [`TermIndex`], [`Rarity`] |
//! | Keep a regular expression in a static | [`regex()`] |
//! | Read the keys at the top of a file | [`frontmatter`] |

mod built_in;
mod code;
pub mod frontmatter;
mod html;
mod language;
pub mod markup;
pub mod outline;
pub mod prose;
mod sentences;
mod similarity;
mod snip;
pub mod stop_words;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use self::built_in::{BuiltInRegex, byte_regex, free_regex_scratch_space, regex};
pub use self::code::{code_spans, fenced_code, outside_code};
pub use self::language::is_foreign;
pub use self::sentences::sentences;
pub use self::similarity::{Overlap, Rarity, Share, TermIndex};
pub use self::snip::{abridged, first_chars, one_line, some_numbers};
pub use self::terms::{Folding, TermId, TermSet, Vocabulary, lowercase, stem};
pub use self::tokens::{Token, TokenKind, tokens};
pub use self::words::{is_compound, lowercase_words, name_parts, words};
