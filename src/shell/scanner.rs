//! A position in shell text, and how deeply nested it is.

use super::{MAX_DEPTH, Span, SyntaxError};

pub(super) type Parsed<T> = Result<T, SyntaxError>;

pub(super) struct Scanner<'a> {
    /// The text still to read.
    pub rest: &'a str,
    /// Where `rest` starts in the source.
    pub offset: usize,
    pub depth: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { rest: source, offset: 0, depth: 0 }
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.offset += length;
        taken
    }

    pub fn take_char(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    /// Takes text up to the first byte that `stops`, which must accept ASCII alone or all that is
    /// not ASCII.
    pub fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(stops).unwrap_or(self.rest.len()))
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        // Most tries fail on the first byte, which is quicker to compare alone.
        let found = self.peek() == expected.bytes().next() && self.rest.starts_with(expected);
        if found {
            self.take(expected.len());
        }
        found
    }

    pub fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|choice| self.eat(choice))
    }

    /// Skips spaces, continued lines and a comment.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.peek() == Some(b'#') {
            self.take_until(|byte| byte == b'\n');
        }
    }

    /// Takes `length` bytes, to be read by a scanner of their own.
    pub fn split_off(&mut self, length: usize) -> Self {
        let offset = self.offset;
        Self { rest: self.take(length), offset, depth: self.depth }
    }

    pub fn since(&self, start: usize) -> Span {
        start..self.offset
    }

    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("nested more than {MAX_DEPTH} levels deep");
            return Err(SyntaxError::over_limit(message, self.offset));
        }
        Ok(())
    }

    /// Runs `read` one level down.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.descend()?;
        let result = read(self);
        self.depth = depth;
        result
    }

    /// An error at the next character.
    pub fn unexpected(&self) -> SyntaxError {
        let next = &self.rest[..self.rest.chars().next().map_or(0, char::len_utf8)];
        unexpected(next, self.offset..self.offset + next.len())
    }
}

pub(super) fn unexpected(text: &str, span: Span) -> SyntaxError {
    let message = match text {
        "" => "the text ends in the middle of a command".to_owned(),
        "\n" => "the line ends in the middle of a command".to_owned(),
        _ => format!("unexpected `{}`", text.lines().next().unwrap_or(text)),
    };
    SyntaxError::new(message, span)
}

/// Whether `byte` ends an unquoted word.
pub(super) fn is_boundary(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

/// The text up to the first blank or operator.
pub(super) fn bare_word(text: &str) -> &str {
    &text[..text.bytes().position(is_boundary).unwrap_or(text.len())]
}
