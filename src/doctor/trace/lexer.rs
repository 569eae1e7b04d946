//! Just enough of Python and JavaScript to tell code from comments and strings.
//!
//! Asking the real interpreters would take ten times as long as all the rest of `doctor`.

use super::Language;
use crate::shell::listed;
use crate::text::Span;

pub(super) struct Lexed {
    /// The text with comments blanked; offsets are unchanged.
    pub bare: String,
    /// `bare` with the insides of strings blanked too.
    pub skeleton: String,
    pub unclosed: Option<Span>,
}

/// `text` with the lines that start with `marker` blanked.
pub(super) fn without_comment_lines(text: &str, marker: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with(marker) {
            blank(&mut bare, line);
        } else {
            bare += line;
        }
    }
    bare
}

fn blank(onto: &mut String, text: &str) {
    for line in text.split_inclusive('\n') {
        let end = if line.ends_with('\n') { "\n" } else { "" };
        pad(onto, line.len() - end.len());
        onto.push_str(end);
    }
}

fn pad(onto: &mut String, length: usize) {
    const SPACES: &str = "                                ";
    (0..length)
        .step_by(SPACES.len())
        .for_each(|at| *onto += &SPACES[..SPACES.len().min(length - at)]);
}

pub(super) fn lex(text: &str, language: Language) -> Lexed {
    let is_js = language == Language::JavaScript;
    let [bare, skeleton] = [(); 2].map(|()| String::with_capacity(text.len()));
    let mut lexed = Lexed { bare, skeleton, unclosed: None };
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        if let Some(length) = comment_length(rest, is_js, at == 0) {
            blank(&mut lexed.bare, &rest[..length]);
            blank(&mut lexed.skeleton, &rest[..length]);
            at += length;
            continue;
        }
        let literal = match next {
            '"' | '\'' => Some(string_length(rest, is_js)),
            '`' if is_js => Some(template_length(rest, 0)),
            '/' if is_js && expects_operand(&lexed.skeleton) => regex_length(rest).map(Some),
            _ => None,
        };
        let length = literal.flatten().unwrap_or_else(|| code_length(rest));
        if literal == Some(None) {
            lexed.unclosed = Some(at..at + 1);
            break;
        }
        let is_docstring =
            !is_js && literal.is_some() && length >= 6 && rest[1..].starts_with(next);
        if is_docstring && lexed.skeleton.trim_end_matches([' ', '\t']).ends_with('\n') {
            blank(&mut lexed.bare, &rest[..length]);
        } else {
            lexed.bare += &rest[..length];
        }
        if literal.is_some() {
            let quotes = if is_docstring { 3 } else { 1 };
            lexed.skeleton.extend(std::iter::repeat_n('"', quotes));
            pad(&mut lexed.skeleton, length - 2 * quotes);
            lexed.skeleton.extend(std::iter::repeat_n('"', quotes));
        } else {
            lexed.skeleton += &rest[..length];
        }
        at += length;
    }
    lexed
}

/// The first character, and all after it that cannot start a string, a comment or a regex.
fn code_length(rest: &str) -> usize {
    let may_start_one = |byte| matches!(byte, b'"' | b'\'' | b'`' | b'/' | b'#');
    rest.bytes().skip(1).position(may_start_one).map_or(rest.len(), |at| at + 1)
}

fn comment_length(rest: &str, is_js: bool, at_start: bool) -> Option<usize> {
    if is_js && rest.starts_with("/*") {
        return Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4));
    }
    let is_comment = rest.starts_with(if is_js { "//" } else { "#" });
    (is_comment || at_start && rest.starts_with("#!"))
        .then(|| rest.find('\n').unwrap_or(rest.len()))
}

fn string_length(rest: &str, is_js: bool) -> Option<usize> {
    let bytes = rest.as_bytes();
    let is_triple = !is_js && bytes.starts_with(&[bytes[0]; 3]);
    let closer = &bytes[..if is_triple { 3 } else { 1 }];
    let mut at = closer.len();
    loop {
        match bytes.get(at..)? {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] if !is_triple => return None,
            tail if tail.starts_with(closer) => return Some(at + closer.len()),
            _ => at += 1,
        }
    }
}

/// The length of a template literal, with those nested in its `${…}`.
fn template_length(rest: &str, nesting: usize) -> Option<usize> {
    let bytes = rest.as_bytes();
    let (mut at, mut braces) = (1, 0);
    loop {
        at += match bytes.get(at..)? {
            [b'\\', ..] => 2,
            [b'`', ..] if braces == 0 => return Some(at + 1),
            [b'`', ..] if nesting < 32 => template_length(&rest[at..], nesting + 1)?,
            [b'$', b'{', ..] if braces == 0 => {
                braces = 1;
                2
            }
            [b'"' | b'\'', ..] if braces > 0 => string_length(&rest[at..], true).unwrap_or(1),
            [b'/', ..] if braces > 0 => comment_length(&rest[at..], true, false)
                .or_else(|| regex_length(&rest[at..]).filter(|_| expects_operand(&rest[..at])))
                .unwrap_or(1),
            [brace @ (b'{' | b'}'), ..] if braces > 0 => {
                braces += if *brace == b'{' { 1 } else { -1 };
                1
            }
            _ => 1,
        };
    }
}

/// Whether a `/` after this code starts a regular expression rather than a division.
fn expects_operand(code: &str) -> bool {
    let code = code.trim_end();
    let word = &code[code.trim_end_matches(char::is_alphanumeric).len()..];
    let follows_operator = code.ends_with(|c| "(,=:[!&|?{};+-*%<>~^".contains(c));
    code.is_empty()
        || follows_operator && !code.ends_with("++") && !code.ends_with("--")
        || ends_with_condition(code)
        || listed("return typeof case else in of void yield await", word)
}

/// Whether `code` ends with the `(...)` of an `if` or a `while`.
fn ends_with_condition(code: &str) -> bool {
    const NEARBY: usize = 400;
    let mut open = 0;
    let opener = code.bytes().rev().take(NEARBY).position(|byte| {
        open += i32::from(byte == b')') - i32::from(byte == b'(');
        open <= 0
    });
    let before =
        opener.filter(|_| code.ends_with(')')).map(|back| code[..code.len() - back - 1].trim_end());
    before
        .and_then(|it| it.rsplit(|c: char| !c.is_alphanumeric()).next())
        .is_some_and(|word| listed("if while", word))
}

fn regex_length(rest: &str) -> Option<usize> {
    let (mut at, mut in_class) = (1, false);
    loop {
        match rest.as_bytes().get(at)? {
            b'\\' => at += 1,
            b'\n' => return None,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}

impl Lexed {
    /// An unclosed string or bracket, or in Python a block without its colon.
    pub fn syntax_error(&self, language: Language) -> Option<(Span, String)> {
        if let Some(span) = &self.unclosed {
            return Some((span.clone(), "this string is never closed".into()));
        }
        let mut open = Vec::new();
        let (mut line_start, mut has_colon) = (0, false);
        let marks = self
            .skeleton
            .bytes()
            .map(char::from)
            .enumerate()
            .filter(|(_, c)| matches!(c, '(' | '[' | '{' | ')' | ']' | '}' | ':' | '\n'));
        for (at, c) in marks.chain([(self.skeleton.len(), '\n')]) {
            match c {
                '(' | '[' | '{' => open.push((at, c)),
                ')' | ']' | '}' => match (open.pop(), c) {
                    (Some((_, '(')), ')') | (Some((_, '[')), ']') | (Some((_, '{')), '}') => {}
                    (Some(opener), _) => return Some(never_closed(opener)),
                    (None, _) => return Some((at..at + 1, format!("this `{c}` closes nothing"))),
                },
                ':' => has_colon |= open.is_empty(),
                '\n' if open.is_empty() && language == Language::Python => {
                    let line = self.skeleton[line_start..at].trim_end();
                    if line.ends_with('\\') {
                        continue;
                    }
                    if let Some(error) = python_slip(line, line_start, has_colon) {
                        return Some(error);
                    }
                    (line_start, has_colon) = (at + 1, false);
                }
                _ => {}
            }
        }
        open.pop().map(never_closed)
    }
}

fn never_closed((at, opener): (usize, char)) -> (Span, String) {
    (at..at + 1, format!("this `{opener}` is never closed"))
}

fn python_slip(line: &str, line_start: usize, has_colon: bool) -> Option<(Span, String)> {
    let code = line.trim_start();
    let keyword = code.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    let message = match listed("if elif else for while def class try except finally with", keyword)
    {
        true if !has_colon => format!("this `{keyword}` lacks its `:`"),
        false if code.starts_with("print \"") => "`print` needs brackets in Python 3".to_owned(),
        _ => return None,
    };
    let start = line_start + line.len() - code.len();
    Some((start..start + keyword.len(), message))
}
