//! What one of Claude Code's own objections to a file takes down.

use std::ops::Range;

use super::file::File;
use super::finding::Finding;
use super::{Rule, Severity};
use crate::claude::{Fault, Loss};
use crate::json::Node;
use crate::wording::{count, series};

impl File<'_> {
    /// A finding for one of Claude Code's own objections, with all that it takes down.
    pub fn report(
        &self,
        rule: &'static Rule,
        fault: &Fault,
        message: impl Into<String>,
    ) -> Finding {
        let own = self.entries_at(fault);
        let stops = if fault.loses >= Loss::Hooks { self.entries() } else { own.clone() };
        let finding = rule.finding(Severity::Error, self.place(&fault.span), message);
        finding.effect(self.cost(fault.loses, own.len())).stops(stops)
    }

    /// The same for a fault that belongs to no hook, even if it stands inside one.
    pub fn report_whole(
        &self,
        rule: &'static Rule,
        fault: &Fault,
        message: impl Into<String>,
    ) -> Finding {
        self.report(rule, fault, message).effect(self.cost(fault.loses, 0))
    }

    /// The entries that a fault is in or above.
    fn entries_at(&self, fault: &Fault) -> Range<usize> {
        let Some(found) = self.find(&fault.span) else { return 0..0 };
        let below = self.entries_in(&found.node.span);
        if !below.is_empty() || fault.loses == Loss::Key {
            return below;
        }
        let is_in_entry = found.parent.get("hooks").is_some_and(Node::is_array)
            || self.entries_in(&found.parent.span).len() == 1
                && found.parent.get("hooks").is_none();
        if is_in_entry && found.parent.is_object() {
            self.entries_in(&found.parent.span)
        } else {
            below
        }
    }

    fn cost(&self, loss: Loss, own: usize) -> String {
        match loss {
            Loss::Everything => "Claude Code refuses to start".into(),
            Loss::Plugin => "Claude Code loads none of this plugin's hooks".into(),
            Loss::Hooks => "Claude Code ignores every hook in this file".into(),
            Loss::File if self.is_frontmatter() => {
                format!("Claude Code ignores every hook of this {}", self.source.scope_name())
            }
            Loss::File => self.cost_of_file(own),
            _ if own == 0 => "Claude Code ignores it".into(),
            _ => never_run(own),
        }
    }

    fn cost_of_file(&self, own: usize) -> String {
        let others = self.hooks.len() - own;
        let noun = if own == 0 { "hook" } else { "other hook" };
        let has = |key| self.source.tree.as_ref().is_some_and(|tree| tree.get(key).is_some());
        let lost = [
            (others > 0).then(|| count(others, noun)),
            has("permissions").then(|| "your permissions".to_owned()),
        ];
        let lost = series(lost.into_iter().flatten());
        let including = if lost.is_empty() { "" } else { ", including " };
        format!("Claude Code ignores this whole file{including}{lost}")
    }
}

pub(super) fn never_run(hooks: usize) -> String {
    if hooks <= 1 {
        "this hook never runs".into()
    } else {
        format!("these {hooks} hooks never run")
    }
}
