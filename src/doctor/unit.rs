//! A piece of code that a hook runs: its command, or a script. Maps between the code and its file.

use std::sync::Arc;

use serde_json::Value;

use super::exec_form::ExecForm;
use super::file::File;
use super::finding::{Place, Repair};
use super::script::Script;
use super::trace::{Language, Trace};
use crate::document::Document;
use crate::edit::{self, Splice};
use crate::json::Node;
use crate::shell;
use crate::text::Span;

pub(super) struct Unit<'a> {
    pub origin: Origin<'a>,
    /// What the trace's spans point into.
    pub text: String,
    pub language: Language,
    /// It is read by `sh`, whatever its author had in mind.
    pub is_under_sh: bool,
    pub trace: Trace,
    pub document: Arc<Document>,
    pub owner: Option<Arc<str>>,
}

pub(super) enum Origin<'a> {
    /// The `command` of a handler in shell form.
    Command(&'a Node),
    Exec(ExecForm<'a>),
    Script(Arc<Script>),
}

impl<'a> Unit<'a> {
    pub fn exec_form(&self) -> Option<&ExecForm<'a>> {
        match &self.origin {
            Origin::Exec(form) => Some(form),
            _ => None,
        }
    }

    pub fn script(&self) -> Option<&Script> {
        match &self.origin {
            Origin::Script(script) => Some(script),
            _ => None,
        }
    }

    pub fn place(&self, span: &Span) -> Place {
        let span = self.exact_span(span).unwrap_or_else(|| match &self.origin {
            Origin::Command(node) => node.span.clone(),
            Origin::Exec(form) => {
                let piece = form.pieces.iter().rfind(|piece| piece.span.start <= span.start);
                piece.map_or(0..0, |piece| piece.node.span.clone())
            }
            Origin::Script(_) => 0..0,
        });
        Place { document: self.document.clone(), span, owner: self.owner.clone() }
    }

    fn exact_span(&self, span: &Span) -> Option<Span> {
        match &self.origin {
            Origin::Script(script) => {
                Some(script.saved_offset(span.start)..script.saved_offset(span.end))
            }
            Origin::Exec(_) => None,
            Origin::Command(node) => {
                let written = &self.document.text[node.span.clone()];
                let inside = |offset| {
                    if written.starts_with('"') {
                        offset_in_json_string(written, offset)
                    } else {
                        Some(written.find(&self.text)? + offset)
                    }
                };
                Some(node.span.start + inside(span.start)?..node.span.start + inside(span.end)?)
            }
        }
    }

    /// A repair that changes parts of a command in shell form.
    pub fn edit_command(&self, file: &File, splices: Vec<Splice>) -> Option<Repair> {
        let Origin::Command(node) = self.origin else { return None };
        if self.trace.is_approximate {
            return None;
        }
        if file.is_frontmatter() || !self.document.text[node.span.start..].starts_with('"') {
            return file.replace(node, &edit::splice(&self.text, splices).into());
        }
        let in_json = splices.into_iter().map(|splice| {
            let string = Value::from(splice.text).to_string();
            Some(Splice::new(self.exact_span(&splice.span)?, &string[1..string.len() - 1]))
        });
        Some(Repair::Edit(self.document.clone(), in_json.collect::<Option<_>>()?))
    }

    /// How a path below the folder in `variable` is written in this form of command.
    pub fn spelling(&self, variable: &str, rest: &str) -> String {
        let rest = if rest.is_empty() { String::new() } else { format!("/{rest}") };
        match &self.origin {
            Origin::Exec(_) => format!("${{{variable}}}{rest}"),
            _ if rest.is_empty() || shell::quote(&rest) == rest => format!("\"${variable}\"{rest}"),
            _ => {
                let escape = |text: String, c| text.replace(c, &format!("\\{c}"));
                format!("\"${variable}{}\"", ['\\', '"', '$', '`'].into_iter().fold(rest, escape))
            }
        }
    }

    /// A repair that makes the word at `span` such a path.
    pub fn respell(&self, file: &File, span: &Span, variable: &str, rest: &str) -> Option<Repair> {
        let spelling = self.spelling(variable, rest);
        let Origin::Exec(form) = &self.origin else {
            return self.edit_command(file, vec![Splice::new(span.clone(), spelling)]);
        };
        let piece = form.pieces.iter().find(|piece| piece.span == *span && piece.slip.is_none())?;
        let is_substituted = crate::claude::PLACEHOLDERS.contains(&variable);
        file.replace(piece.node, &spelling.into())
            .filter(|_| is_substituted && !self.trace.is_approximate)
    }
}

/// Where the byte at `offset` of a string's value is in the string as written, quotes included.
fn offset_in_json_string(written: &str, offset: usize) -> Option<usize> {
    let (mut at, mut decoded) = (1, 0);
    while decoded < offset {
        let (written_length, length) = match written.as_bytes().get(at..)? {
            [b'\\', b'u', ..] => {
                let unit = u32::from_str_radix(written.get(at + 2..at + 6)?, 16).ok()?;
                // Half of a surrogate pair stands for half of four bytes.
                (6, char::from_u32(unit).map_or(2, char::len_utf8))
            }
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        at += written_length;
        decoded += length;
    }
    (at < written.len() && written.is_char_boundary(at)).then_some(at)
}
