//! Reads redirects, and the bodies of heredocs.

use super::scanner::{Parsed, Scanner};
use super::{Part, PartKind, Quote, Redirect, Word};

/// Longest first, so that none hides another.
const OPERATORS: &[&str] =
    &["<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">"];

/// A heredoc whose body starts on the next line.
pub(super) struct Heredoc {
    tag: String,
    quoted: bool,
    indented: bool,
}

impl Scanner<'_> {
    /// Reads a redirect, if one is next. A heredoc's target is its tag until the body is read.
    pub(super) fn redirect(&mut self) -> Parsed<Option<(Redirect, Option<Heredoc>)>> {
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        match &self.rest.as_bytes()[digits..] {
            [b'<' | b'>', b'(', ..] => return Ok(None),
            [b'<' | b'>', ..] => {}
            [b'&', b'>', ..] if digits == 0 => {}
            _ => return Ok(None),
        }
        let fd = self.take(digits).parse().ok();
        let start = self.offset;
        let operator = self.eat_any(OPERATORS).ok_or_else(|| self.unexpected())?;
        let span = self.since(start);
        self.skip_blanks();
        let before = self.rest;
        let target = self.required_word()?;
        let heredoc = matches!(operator, "<<" | "<<-").then(|| Heredoc {
            tag: target.literal().unwrap_or_else(|| before[..target.span.len()].to_owned()),
            quoted: target.parts.iter().any(|part| part.quote != Quote::None),
            indented: operator == "<<-",
        });
        Ok(Some((Redirect { fd, operator, target, span }, heredoc)))
    }

    /// Reads a heredoc's body and its closing line. Like a shell, it accepts the end of the text
    /// in that line's place, and `TAG)` inside a substitution.
    pub(super) fn heredoc_body(
        &mut self,
        heredoc: &Heredoc,
        in_substitution: bool,
    ) -> Parsed<Word> {
        let (mut length, mut closing_length) = (0, 0);
        for line in self.rest.split_inclusive('\n') {
            let bare = if heredoc.indented { line.trim_start_matches('\t') } else { line };
            match bare.strip_prefix(&heredoc.tag) {
                Some("" | "\n") => closing_length = line.len(),
                Some(after) if in_substitution && after.starts_with(')') => {
                    closing_length = line.len() - after.len();
                }
                _ => {
                    length += line.len();
                    continue;
                }
            }
            break;
        }
        let body = self.split_off(length);
        self.take(closing_length);
        if !heredoc.quoted {
            return body.expanding_text();
        }
        let span = body.offset..body.offset + length;
        let kind = PartKind::Text(body.rest.to_owned());
        Ok(Word { parts: vec![Part { kind, quote: Quote::Single, span: span.clone() }], span })
    }
}
