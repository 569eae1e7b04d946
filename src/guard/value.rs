//! Text whose parts may not be known until the command runs.
//!
//! Each such part is one Unicode noncharacter, so it survives being joined, split, piped and
//! parsed again as the text of `sh -c`.

use std::rc::Rc;

/// Unknown, but not empty.
pub const UNKNOWN: char = '\u{fdd0}';
/// Unknown, and perhaps nothing at all.
pub const MAYBE_EMPTY: char = '\u{fdd1}';
/// Whatever a server sent.
pub const DOWNLOADED: char = '\u{fdd2}';
/// A credential.
pub const SECRET: char = '\u{fdd3}';

/// The marks that can turn out to be empty.
pub const EMPTIABLE: [char; 3] = [MAYBE_EMPTY, DOWNLOADED, SECRET];

/// What a command reads or prints. Shared, since it may be a long heredoc.
pub type Stream = Rc<String>;

pub fn stream(text: impl Into<String>) -> Stream {
    Rc::new(text.into())
}

pub fn is_mark(c: char) -> bool {
    (UNKNOWN..=SECRET).contains(&c)
}

/// Whether `text` holds `mark`; quick on long text.
pub fn holds(text: &str, mark: char) -> bool {
    !text.is_ascii() && text.contains(mark)
}

pub fn readable(text: &str) -> String {
    text.replace(is_mark, "…")
}

/// `text`, on the understanding that nothing unknown in it is empty.
pub fn filled(text: &str) -> String {
    text.replace(EMPTIABLE, UNKNOWN.encode_utf8(&mut [0; 4]))
}
