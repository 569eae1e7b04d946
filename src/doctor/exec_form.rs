//! Handlers with `args`, which no shell reads, as the shell text that their author meant.

use std::path::Path;

use crate::claude::{PLACEHOLDERS, fill_placeholders};
use crate::json::Node;
use crate::shell::{self, listed};
use crate::text::Span;

pub(super) struct ExecForm<'a> {
    pub text: String,
    /// `command`, then each of `args`.
    pub pieces: Vec<Piece<'a>>,
}

pub(super) struct Piece<'a> {
    pub node: &'a Node,
    /// In the shell text.
    pub span: Span,
    pub slip: Option<Slip>,
}

/// Something written for a shell that is not there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slip {
    /// Several words, or quotes, in `command`.
    CommandLine,
    Variable,
    Tilde,
    Operator,
}

impl<'a> ExecForm<'a> {
    pub fn read(
        command: &'a Node,
        args: &'a Node,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let mut form = Self { text: String::new(), pieces: Vec::new() };
        let mut previous = None;
        for node in std::iter::once(command).chain(args.items()) {
            let written = node.as_str().map_or_else(|| node.to_value().to_string(), str::to_owned);
            let slip = match previous.replace(written.clone()) {
                None if is_command_line(&written, &variable) => Some(Slip::CommandLine),
                Some(option) if listed("-c -e -lc -ec -Command --eval", &option) => None,
                _ => slip_in(&written),
            };
            if !form.text.is_empty() {
                form.text.push(' ');
            }
            let start = form.text.len();
            form.text += &as_shell(&written, slip);
            form.pieces.push(Piece { node, span: start..form.text.len(), slip });
        }
        form
    }

    pub fn first_slip(&self) -> Option<(&Node, Slip)> {
        self.pieces.iter().find_map(|piece| Some((piece.node, piece.slip?)))
    }
}

/// Tells `script.sh --fast` from a path with a space in it.
fn is_command_line(command: &str, variable: impl Fn(&str) -> Option<String>) -> bool {
    let is_file = |text: &str| Path::new(&fill_placeholders(text, &variable)).is_file();
    let has_words = command.split_once(char::is_whitespace).is_some_and(|(first, rest)| {
        !first.contains(['/', '\\'])
            || !rest.contains(['/', '\\'])
            || is_file(first)
            || slip_in(first).is_some()
    });
    (has_words || command.contains(['"', '\'', ';', '|', '&', '>'])) && !is_file(command)
}

fn slip_in(word: &str) -> Option<Slip> {
    if listed("| || && > >> < 2>&1", word) {
        return Some(Slip::Operator);
    }
    if word.starts_with("~/") {
        return Some(Slip::Tilde);
    }
    let value = word.split_once('=').filter(|_| word.starts_with('-')).map_or(word, |(_, it)| it);
    let after_dollar = value.strip_prefix('"').unwrap_or(value).strip_prefix('$')?;
    let is_variable = match after_dollar.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        Some((name, _)) => {
            value.starts_with('"')
                || !PLACEHOLDERS.contains(&name) && !name.starts_with("user_config.")
        }
        None => after_dollar.starts_with(|c: char| c.is_ascii_uppercase()),
    };
    is_variable.then_some(Slip::Variable)
}

fn as_shell(word: &str, slip: Option<Slip>) -> String {
    let expanding = |text: &str| {
        let escaped = text.replace('\\', "\\\\").replace('`', "\\`").replace("$(", "\\$(");
        format!("\"{}\"", escaped.replace('"', ""))
    };
    match slip {
        Some(Slip::CommandLine | Slip::Operator) => word.to_owned(),
        Some(Slip::Variable) => expanding(word),
        Some(Slip::Tilde) => format!("\"$HOME\"{}", shell::quote(&word[1..])),
        None => literal_but_for_placeholders(word),
    }
}

fn literal_but_for_placeholders(word: &str) -> String {
    let quote =
        |text: &str| if text.is_empty() { String::new() } else { shell::quote(text).into() };
    let substituted = |name: &str| PLACEHOLDERS.contains(&name) || name.starts_with("user_config.");
    let mut text = String::new();
    let mut copied = 0;
    for (at, _) in word.match_indices("${") {
        let name = word[at + 2..].split_once('}').map(|(name, _)| name);
        if let Some(name) = name.filter(|name| substituted(name) && at >= copied) {
            let variable = name.replace("user_config.", "CLAUDE_PLUGIN_OPTION_");
            text += &format!("{}\"${{{variable}}}\"", quote(&word[copied..at]));
            copied = at + name.len() + 3;
        }
    }
    if copied == 0 { shell::quote(word).into() } else { text + &quote(&word[copied..]) }
}
