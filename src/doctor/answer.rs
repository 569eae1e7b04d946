//! How a hook's code talks to Claude Code: its input, its exit codes, and the JSON that it prints.

use super::entry::Entry;
use super::trace::{Exit, Launch, Output, Print};
use super::unit::Unit;
use crate::shell::listed;
use crate::text::Span;

/// A JSON key and its text value, as they appear in code in any language.
pub(super) struct Pair<'a> {
    pub span: Span,
    /// `None` when it is computed.
    pub value: Option<&'a str>,
}

impl Unit<'_> {
    pub fn mentions(&self, word: &str) -> bool {
        self.trace.bare_text.contains(word)
    }

    /// Whether it seems to read its standard input.
    pub fn reads_input(&self) -> bool {
        let filters_it =
            |launch: &Launch| listed("jq cat", &launch.name) && launch.arguments.len() <= 2;
        ["stdin", "readFileSync(0", "read ", "$(cat)", "$(cat -"].iter().any(|it| self.mentions(it))
            || self.trace.launches.iter().any(filters_it)
    }

    /// Each `"key": "value"`, under any quoting, and each assignment to such a key.
    pub fn pairs(&self, key: &'static str) -> impl Iterator<Item = Pair<'_>> {
        let text = &*self.trace.bare_text;
        let is_quote = |c| matches!(c, '"' | '\'' | '\\');
        crate::text::places_of(key, text).filter_map(move |start| {
            if text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_') {
                return None;
            }
            let after_key = text[start + key.len()..].trim_start_matches(is_quote);
            let rest = match after_key.trim_start().strip_prefix(':') {
                Some(rest) => rest,
                None => after_key.strip_prefix(']')?.trim_start().strip_prefix("= ")?,
            };
            let written = rest.trim_start();
            let value = written.trim_start_matches(is_quote);
            let length = value.find(|c: char| !c.is_alphanumeric()).unwrap_or(value.len());
            let is_constant =
                value.len() < written.len() || listed("false False", &value[..length]);
            let end = text.len() - value.len() + length;
            Some(Pair {
                span: start..end,
                value: Some(&value[..length]).filter(|it| is_constant && !it.is_empty()),
            })
        })
    }

    pub fn exit_2(&self) -> Option<&Exit> {
        self.trace.exits.iter().find(|exit| exit.code == Some(2))
    }

    /// JSON that refuses, in a shape that Claude Code honours.
    pub fn refusal(&self) -> Option<Pair<'_>> {
        let is_nested = self.mentions("hookSpecificOutput") && self.mentions("hookEventName");
        let permission = self.pairs("permissionDecision").filter(|_| is_nested);
        let mut refusals = permission
            .chain(self.pairs("behavior"))
            .filter(|it| matches!(it.value, Some("deny" | "ask")));
        refusals.next().or_else(|| self.pairs("decision").find(|it| it.value == Some("block")))
    }

    /// The command that prints what is written at `span`.
    pub fn print_of(&self, span: &Span) -> Option<&Print> {
        self.trace.prints.iter().find(|print| print.span.contains(&span.start))
    }

    /// Whether it might block in some way that cannot be read off its text.
    fn may_block_unseen(&self) -> bool {
        let is_nested = self.mentions("hookSpecificOutput") && self.mentions("hookEventName");
        self.trace.exits.iter().any(|exit| exit.code.is_none())
            || self.trace.bare_text.contains("return 2")
            || self.pairs("decision").any(|pair| pair.value.is_none())
            || is_nested && self.pairs("permissionDecision").any(|pair| pair.value.is_none())
            || self.pairs("continue").any(|pair| matches!(pair.value, Some("false" | "False")))
    }
}

impl Entry<'_> {
    /// Whether any of its code has a way to block that works.
    pub fn can_block(&self) -> bool {
        self.units().any(|unit| {
            let is_heard =
                |pair: Pair| unit.print_of(&pair.span).is_none_or(|it| it.output != Output::Stderr);
            unit.exit_2().is_some()
                || unit.refusal().is_some_and(is_heard)
                || unit.may_block_unseen()
        })
    }
}
