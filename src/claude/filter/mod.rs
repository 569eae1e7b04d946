//! A handler's `if`: one permission rule, tried against a tool call.

mod bash;
mod commands;
mod path;

use std::cell::OnceCell;

pub(super) use path::without_dots;

use super::{Call, tool};
use crate::host::Host;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Filter<'a> {
    /// As written. Text that is not `Tool(pattern)` is all taken for a tool's name.
    pub tool: &'a str,
    /// `None` for any call of the tool: `Bash`, `Bash()`, `Bash(*)`.
    pub pattern: Option<&'a str>,
}

impl<'a> Filter<'a> {
    pub fn parse(rule: &'a str) -> Self {
        match rule.strip_suffix(')').and_then(|rule| rule.split_once('(')) {
            Some((tool, "" | "*")) => Self { tool, pattern: None },
            Some((tool, pattern)) => Self { tool, pattern: Some(pattern) },
            None => Self { tool: rule, pattern: None },
        }
    }

    /// Whether its tool can be narrowed by a pattern. On any other, a pattern never matches.
    pub fn tool_takes_pattern(&self) -> bool {
        tool::takes_command(self.tool)
            || tool::file_field(self.tool).is_some()
            || matches!(self.tool, "Grep" | "Glob")
    }
}

/// Tries filters against one call, whose command is parsed at most once.
pub(super) struct Trial<'a> {
    call: &'a Call,
    host: &'a Host,
    commands: OnceCell<commands::Reading>,
}

impl<'a> Trial<'a> {
    pub fn new(call: &'a Call, host: &'a Host) -> Self {
        Self { call, host, commands: OnceCell::new() }
    }

    /// Whether `filter` lets the call through when it is taken for a call of `tool`.
    pub fn passes(&self, filter: Filter, tool: &str) -> bool {
        if tool::current_name(filter.tool) != tool {
            return false;
        }
        let Some(pattern) = filter.pattern else { return true };
        let input = |field| self.call.input[field].as_str().unwrap_or_default();
        if tool::takes_command(tool) {
            let reading = self.commands.get_or_init(|| commands::read(input("command"), self.host));
            bash::matches(pattern, reading)
        } else if let Some(field) = tool::file_field(tool) {
            path::matches(pattern, input(field).as_ref(), self.host)
        } else {
            filter.tool_takes_pattern() && wildcard_matches(pattern, input("pattern"))
        }
    }
}

/// Whether all of `text` fits `pattern`, in which `*` is any run of characters and `\*` a star.
pub(super) fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let protected = pattern.replace("\\*", "\0");
    let mut pieces = protected.split('*').map(|piece| piece.replace('\0', "*"));
    let Some(rest) = pieces.next().and_then(|first| text.strip_prefix(&first)) else {
        return false;
    };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let after = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
    let used = pieces.try_fold(0, |used, piece| Some(used + after(&rest[used..], &piece)?));
    used.is_some_and(|used| rest[used..].ends_with(&last))
}
