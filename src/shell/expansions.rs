//! Reads variables, substitutions and arithmetic.

use super::scanner::{Parsed, Scanner};
use super::words::{closing_bracket, name_length, text};
use super::{Operator, PartKind, Quote, Script, Variable, Word};

impl Scanner<'_> {
    /// Reads `((…))`, unless the brackets turn out to open two subshells.
    pub(super) fn arithmetic(&mut self) -> Parsed<Option<Word>> {
        let inner = self.rest.strip_prefix("((");
        let Some(length) = inner.and_then(closing_bracket) else {
            return Ok(None);
        };
        if !self.rest[2 + length..].starts_with("))") {
            return Ok(None);
        }
        self.take(2);
        let word = self.nested(|this| this.split_off(length).expanding_text())?;
        self.take(2);
        Ok(Some(word))
    }

    /// Reads what a `$` or a backtick starts.
    pub(super) fn expansion(&mut self, quote: Quote) -> Parsed<PartKind> {
        if self.peek() == Some(b'`') {
            return self.nested(Self::backticks).map(PartKind::Substitution);
        }
        let start = self.offset;
        let before = self.rest;
        self.take(1);
        if let Some(word) = self.arithmetic()? {
            return Ok(PartKind::Arithmetic(word));
        }
        if self.peek() == Some(b'(') {
            (self.rest, self.offset) = (before, start);
            return self.substitution().map(PartKind::Substitution);
        }
        if self.eat("{") {
            let variable = self.nested(|this| this.braced_variable(quote))?;
            self.close("}", "${", start)?;
            return Ok(PartKind::Variable(variable));
        }
        Ok(match self.variable_name() {
            name if name.is_empty() => text("$"),
            name => PartKind::Variable(Variable {
                name,
                operator: Operator::None,
                operand: Word::default(),
            }),
        })
    }

    pub(super) fn substitution(&mut self) -> Parsed<Script> {
        let start = self.offset;
        let opener = self.take(2);
        let script = self.nested(|this| this.script(Some(b')')))?;
        self.close(")", opener, start)?;
        Ok(script)
    }

    fn backticks(&mut self) -> Parsed<Script> {
        let start = self.offset;
        self.take(1);
        let (offset, mut body) = (self.offset, String::new());
        loop {
            body.push_str(self.take_until(|byte| byte == b'`' || byte == b'\\'));
            if self.eat("\\`") {
                // A blank in place of the backslash keeps every span in place.
                body.push_str(" `");
            } else if self.eat("\\") {
                body.extend(["\\", self.take_char()]);
            } else {
                self.close("`", "`", start)?;
                return Scanner { rest: &body, offset, depth: self.depth }.script(None);
            }
        }
    }

    fn variable_name(&mut self) -> String {
        let length = match self.peek() {
            Some(byte) if byte.is_ascii_digit() || b"@*#?-$!".contains(&byte) => 1,
            _ => name_length(self.rest),
        };
        self.take(length).to_owned()
    }

    fn braced_variable(&mut self, quote: Quote) -> Parsed<Variable> {
        let has_name = self.rest.get(1..).is_some_and(|rest| name_length(rest) > 0);
        let prefix = if has_name { self.eat_any(&["#", "!"]) } else { None };
        let name = match name_length(self.rest) {
            0 => self.variable_name(),
            length => self.take(length).to_owned(),
        };
        let operator = match (prefix, self.variable_operator()) {
            (None, operator) => operator,
            (Some("#"), Operator::None) => Operator::Length,
            _ => Operator::Extended,
        };
        let start = self.offset;
        let mut parts = Vec::new();
        let stays_quoted =
            quote == Quote::Double && !matches!(operator, Operator::Trim | Operator::Extended);
        if !stays_quoted {
            self.tilde(&mut parts)?;
        }
        while self.peek().is_some_and(|byte| byte != b'}') {
            if stays_quoted && self.peek() != Some(b'"') {
                self.quoted_piece(&mut parts, "$`\\\"}")?;
            } else {
                self.piece(&mut parts)?;
            }
        }
        Ok(Variable { name, operator, operand: Word { parts, span: self.since(start) } })
    }

    fn variable_operator(&mut self) -> Operator {
        const OPERATORS: [(&[&str], Operator); 4] = [
            (&[":-", "-", ":=", "="], Operator::Default),
            (&[":?", "?"], Operator::Required),
            (&[":+", "+"], Operator::Alternative),
            (&["##", "#", "%%", "%"], Operator::Trim),
        ];
        if self.peek() == Some(b'}') {
            return Operator::None;
        }
        let found = OPERATORS.iter().find(|(spellings, _)| self.eat_any(spellings).is_some());
        found.map_or(Operator::Extended, |(_, operator)| *operator)
    }
}
