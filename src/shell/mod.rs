//! Shell text as commands and words: the one parser behind `if` filters, `doctor` and the guard.
//!
//! `rable` supplies bash's grammar. It gives no positions inside words, stops looking into
//! substitutions two levels down and is slow on long text, so it is handed an outline of the
//! source in which each word, redirect and heredoc is a short placeholder.

mod arguments;
mod bashisms;
mod expansions;
mod grammar;
mod outline;
mod redirects;
mod scanner;
mod tree;
mod walk;
mod words;
mod wrappers;

use std::borrow::Cow;
use std::fmt;

pub use arguments::{Argument, Arguments, listed};
pub use bashisms::{Bashism, bashisms};
pub use tree::{
    Arm, Assignment, Branch, Command, Item, Join, Kind, Operator, Part, PartKind, Quote, Redirect,
    Script, Simple, Variable, Word,
};
pub use wrappers::{Inner, Wrapped, is_shell, program_name, unwrap};

use crate::text::Span;

/// How deeply substitutions and compound commands may nest.
pub const MAX_DEPTH: usize = 32;

/// Parses `source` as bash, which takes in POSIX sh. Spans are byte ranges of `source`.
pub fn parse(source: &str) -> Result<Script, SyntaxError> {
    scanner::Scanner::new(source).script(None)
}

/// Writes `text` as one word that a POSIX shell reads back unchanged.
pub fn quote(text: &str) -> Cow<'_, str> {
    // No command line can hold a NUL, so there is nothing safer to write for one.
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(text).unwrap_or_default()
}

/// Why some text could not be parsed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
    /// The text may be valid, but is past hookman's limits on nesting or length.
    pub over_limit: bool,
}

impl SyntaxError {
    fn new(message: String, span: Span) -> Self {
        Self { message, span, over_limit: false }
    }

    fn unclosed(opener: &str, start: usize) -> Self {
        Self::new(format!("`{opener}` is never closed"), start..start + opener.len())
    }

    fn over_limit(message: String, at: usize) -> Self {
        Self { message, span: at..at, over_limit: true }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

#[cfg(test)]
mod tests;
