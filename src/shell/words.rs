//! Reads a word into its parts: quotes, escapes and globs.

use super::scanner::{Parsed, Scanner, is_boundary};
use super::{Part, PartKind, Quote, SyntaxError, Word};

/// Keeps the search for a closing bracket short, so that unclosed ones cannot add up.
const LOOKAHEAD: usize = 1024;

impl Scanner<'_> {
    /// Reads an unquoted word, which is empty at a blank or an operator.
    pub(super) fn word(&mut self) -> Parsed<Word> {
        let start = self.offset;
        let mut parts = Vec::new();
        if let Some((_, length)) = assigned_name(self.rest) {
            parts.push(self.part(Quote::None, |this| Ok(text(this.take(length))))?);
            if self.peek() == Some(b'(') {
                parts.push(self.part(Quote::None, |this| this.nested(Self::array))?);
            }
        }
        self.tilde(&mut parts)?;
        loop {
            if self.rest.starts_with("<(") || self.rest.starts_with(">(") {
                let read = |this: &mut Self| this.substitution().map(PartKind::Process);
                parts.push(self.part(Quote::None, read)?);
            } else if self.peek().is_none_or(is_boundary) {
                return Ok(Word { parts, span: self.since(start) });
            } else {
                self.piece(&mut parts)?;
            }
        }
    }

    /// Reads all that is left as text in which only `$`, backticks and `\` are special.
    pub(super) fn expanding_text(mut self) -> Parsed<Word> {
        let start = self.offset;
        let mut parts = Vec::new();
        while !self.rest.is_empty() {
            self.quoted_piece(&mut parts, "$`\\")?;
        }
        Ok(Word { parts, span: self.since(start) })
    }

    fn part(
        &mut self,
        quote: Quote,
        read: impl FnOnce(&mut Self) -> Parsed<PartKind>,
    ) -> Parsed<Part> {
        let start = self.offset;
        let kind = read(self)?;
        Ok(Part { kind, quote, span: self.since(start) })
    }

    pub(super) fn tilde(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let Some(after) = self.rest.strip_prefix('~') else {
            return Ok(());
        };
        let rest =
            after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-.".contains(c));
        if rest.bytes().next().is_none_or(|byte| is_boundary(byte) || b"/:}".contains(&byte)) {
            let length = self.rest.len() - rest.len();
            let read = |this: &mut Self| Ok(PartKind::Tilde(this.take(length)[1..].to_owned()));
            parts.push(self.part(Quote::None, read)?);
        }
        Ok(())
    }

    /// Reads one piece of an unquoted word.
    pub(super) fn piece(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let start = self.offset;
        if self.eat("\\\n") {
            return Ok(());
        }
        if self.eat("\"") || self.eat("$\"") {
            return self.double_quoted(parts);
        }
        let part = if self.eat("'") {
            let part =
                self.part(Quote::Single, |this| Ok(text(this.take_until(|b| b == b'\''))))?;
            self.close("'", "'", start)?;
            part
        } else if self.eat("$'") {
            let part = self.part(Quote::Dollar, |this| Ok(PartKind::Text(this.dollar_quoted())))?;
            self.close("'", "$'", start)?;
            part
        } else if self.rest.len() > 1 && self.eat("\\") {
            let kind = text(self.take_char());
            Part { kind, quote: Quote::Single, span: self.since(start) }
        } else {
            self.part(Quote::None, Self::unquoted)?
        };
        push(parts, part);
        Ok(())
    }

    fn unquoted(&mut self) -> Parsed<PartKind> {
        if matches!(self.peek(), Some(b'$' | b'`')) {
            return self.expansion(Quote::None);
        }
        if let Some(length) = glob_length(self.rest) {
            return Ok(PartKind::Glob(self.take(length).to_owned()));
        }
        let first = self.take_char();
        let rest = self.take_until(|byte| is_boundary(byte) || b"\\'\"$`*?[@!+}".contains(&byte));
        Ok(PartKind::Text([first, rest].concat()))
    }

    fn double_quoted(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let start = self.offset;
        if self.peek() == Some(b'"') {
            parts.push(self.part(Quote::Double, |_| Ok(text("")))?);
        }
        while self.peek().is_some_and(|byte| byte != b'"') {
            self.quoted_piece(parts, "$`\\\"")?;
        }
        self.close("\"", "\"", start - 1)
    }

    /// Reads one piece of text in which only the `special` characters count or can be escaped.
    pub(super) fn quoted_piece(&mut self, parts: &mut Vec<Part>, special: &str) -> Parsed<()> {
        let is_special = |byte: u8| {
            matches!(byte, b'$' | b'`' | b'\\' | b'"' | b'}') && special.as_bytes().contains(&byte)
        };
        let part = self.part(Quote::Double, |this| match this.rest.as_bytes() {
            [b'$' | b'`', ..] => this.expansion(Quote::Double),
            [b'\\', b'\n', ..] => Ok(text(&this.take(2)[2..])),
            [b'\\', next, ..] if is_special(*next) => Ok(text(&this.take(2)[1..])),
            [b'\\', ..] => Ok(text(this.take(1))),
            _ => Ok(text(this.take_until(is_special))),
        })?;
        push(parts, part);
        Ok(())
    }

    fn dollar_quoted(&mut self) -> String {
        let mut value = String::new();
        loop {
            value.push_str(self.take_until(|byte| byte == b'\'' || byte == b'\\'));
            if !self.eat("\\") {
                return value;
            }
            match self.take_char() {
                "n" => value.push('\n'),
                "t" => value.push('\t'),
                "r" => value.push('\r'),
                same @ ("'" | "\"" | "\\") => value.push_str(same),
                other => value.extend(["\\", other]),
            }
        }
    }

    pub(super) fn close(&mut self, closer: &str, opener: &str, start: usize) -> Parsed<()> {
        if self.eat(closer) { Ok(()) } else { Err(SyntaxError::unclosed(opener, start)) }
    }

    fn array(&mut self) -> Parsed<PartKind> {
        let start = self.offset;
        self.take(1);
        let words = self.words_until(")", "\n")?;
        self.close(")", "(", start)?;
        Ok(PartKind::Array(words))
    }

    /// Reads words as far as `closer` or the end, passing over the `ignored` characters.
    pub(super) fn words_until(&mut self, closer: &str, ignored: &str) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        loop {
            self.skip_blanks();
            match self.peek() {
                None => return Ok(words),
                Some(_) if self.rest.starts_with(closer) => return Ok(words),
                Some(byte) if ignored.as_bytes().contains(&byte) => _ = self.take(1),
                Some(_) => words.push(self.required_word()?),
            }
        }
    }

    pub(super) fn required_word(&mut self) -> Parsed<Word> {
        let word = self.word()?;
        if word.span.is_empty() { Err(self.unexpected()) } else { Ok(word) }
    }
}

pub(super) fn text(value: &str) -> PartKind {
    PartKind::Text(value.to_owned())
}

/// Adds `part`, joining it to text that it continues.
fn push(parts: &mut Vec<Part>, part: Part) {
    if let Some(last) = parts.last_mut()
        && (last.quote, last.span.end) == (part.quote, part.span.start)
        && let (PartKind::Text(before), PartKind::Text(more)) = (&mut last.kind, &part.kind)
    {
        before.push_str(more);
        last.span.end = part.span.end;
    } else {
        parts.push(part);
    }
}

pub(super) fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// The name in a leading `name=`, `name+=` or `name[0]=`, and the length of all of that.
pub(super) fn assigned_name(text: &str) -> Option<(&str, usize)> {
    let (name, mut rest) = text.split_at(name_length(text));
    if let Some(index) = rest.strip_prefix('[') {
        rest = index[name_length(index)..].strip_prefix(']')?;
    }
    let rest = rest.strip_prefix("+=").or_else(|| rest.strip_prefix('='))?;
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit());
    is_name.then_some((name, text.len() - rest.len()))
}

fn glob_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'*' | b'?' | b'@' | b'!' | b'+', b'(', ..] => Some(closing_bracket(&text[2..])? + 3),
        [b'*' | b'?', ..] => Some(1),
        [b'[', rest @ ..] => {
            let ends = |byte: &u8| is_boundary(*byte) || b"[]\\'\"$`".contains(byte);
            let end = rest.iter().take(LOOKAHEAD).position(ends)?;
            (end > 0 && rest[end] == b']').then_some(end + 2)
        }
        _ => None,
    }
}

/// Where the `)` is that closes a bracket opened just before `text`.
pub(super) fn closing_bracket(text: &str) -> Option<usize> {
    let mut open = 1;
    text.bytes().take(LOOKAHEAD).position(|byte| {
        open += i32::from(byte == b'(') - i32::from(byte == b')');
        open == 0
    })
}
