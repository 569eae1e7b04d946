//! A handler's `if`: one permission rule, tried against a tool call.

mod bash;
mod commands;
mod path;

use std::cell::OnceCell;

use super::{Call, Reason, tool};
use crate::host::Host;
use crate::text;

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
        tool::main_field(self.tool).is_some()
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

    /// Why `filter` holds its hook back when the call is taken for one of `tool`, if it does.
    pub fn reason_against(&self, filter: Filter, tool: &str) -> Option<Reason> {
        let miss = || Some(Reason::Filter(Some(tool.to_owned())));
        if tool::current_name(filter.tool) != tool {
            return miss();
        }
        let pattern = filter.pattern?;
        let Some(field) = tool::main_field(tool) else { return miss() };
        let Some(value) = self.call.input[field].as_str() else {
            return Some(Reason::FilterNeeds(field));
        };
        let passes = match field {
            "command" => bash::matches(
                pattern,
                self.commands.get_or_init(|| commands::read(value, self.host)),
            ),
            "pattern" => wildcard_matches(pattern, value),
            _ => path::matches(pattern, value.as_ref(), self.host),
        };
        if passes { None } else { miss() }
    }
}

/// Whether all of `text` fits `pattern`, in which `*` is any run of characters and `\*` a star.
pub(super) fn wildcard_matches(pattern: &str, text: &str) -> bool {
    text::fits(&pattern.replace("\\*", "\0"), &text.replace('*', "\0"))
}
