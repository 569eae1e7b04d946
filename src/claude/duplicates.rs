//! Which of several identical hooks runs.
//!
//! Claude Code first drops a group that repeats a managed one exactly. Then, among the handlers
//! that match, it runs one of each action, the last. Managed settings and each plugin are separate
//! pools for that second step.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{HandlerType, Hook, HookSet, Matcher, Owner, Plugin, Reason, Verdict, tool};

/// Marks the copies that lose. Without a call, only those that lose on every call they match.
pub(super) fn mark(set: &HookSet, verdicts: &mut [Verdict], all_matched: bool) {
    mark_copies_of_managed_groups(set, verdicts);
    let mut winners: HashMap<_, Winners> = HashMap::new();
    for Verdict { hook, reason } in verdicts.iter_mut().rev().filter(|it| it.reason.is_none()) {
        let winners = winners.entry(identity(set, hook)).or_default();
        let reach = if all_matched { vec![EVERYTHING] } else { hook.reach() };
        match winners.covering(&reach) {
            Some(winner) => *reason = Some(Reason::Duplicate { of: set.index_of(winner) }),
            None => winners.0.extend(reach.into_iter().map(|part| (part, *hook))),
        }
    }
}

const EVERYTHING: &str = "*";

/// The running copies of one action, by what they match.
#[derive(Default)]
struct Winners<'a>(HashMap<&'a str, &'a Hook>);

impl<'a> Winners<'a> {
    fn covering(&self, reach: &[&str]) -> Option<&'a Hook> {
        let each: Option<Vec<_>> = reach.iter().map(|part| self.0.get(part)).collect();
        self.0.get(EVERYTHING).or_else(|| each?.first().copied()).copied()
    }
}

impl Hook {
    /// What it matches, in parts that can be compared: `*`, its names, or its regex whole.
    pub fn reach(&self) -> Vec<&str> {
        match (&self.matcher, self.matcher_text()) {
            (Matcher::All, _) | (_, None | Some(".*")) => vec![EVERYTHING],
            (Matcher::Names(names), _) => {
                names.iter().map(|name| tool::current_name(name)).collect()
            }
            (_, Some(regex)) => vec![regex],
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    is_managed: bool,
    plugin: Option<&'a Plugin>,
    event: &'a str,
    kind: Option<HandlerType>,
    /// The fields that say what it does, and `if`.
    fields: [Option<&'a str>; 3],
    args: Vec<&'a str>,
    input: Option<String>,
}

fn identity<'a>(set: &'a HookSet, hook: &'a Hook) -> Identity<'a> {
    let source = set.source(hook);
    let (first, second) = match hook.kind() {
        Some(HandlerType::Http) => (hook.text("url"), None),
        Some(HandlerType::McpTool) => (hook.text("server"), hook.text("tool")),
        Some(HandlerType::Prompt | HandlerType::Agent) => (hook.text("prompt"), None),
        _ => (hook.command(), hook.text("shell").or(Some("bash"))),
    };
    Identity {
        is_managed: source.owner == Owner::Managed,
        plugin: source.plugin(),
        event: &hook.event_name,
        kind: hook.kind(),
        fields: [first, second, hook.filter()],
        // A leading marker keeps `"args": []`, the exec form, apart from no `args`.
        args: hook.args().map(|args| [vec![""], args].concat()).unwrap_or_default(),
        input: hook.handler.get("input").map(|input| input.to_value().to_string()),
    }
}

fn mark_copies_of_managed_groups(set: &HookSet, verdicts: &mut [Verdict]) {
    let is_managed = |hook: &Hook| set.source(hook).owner == Owner::Managed;
    if !verdicts.iter().any(|verdict| is_managed(verdict.hook)) {
        return;
    }
    let is_same_group = |a: &Verdict, b: &Verdict| {
        (a.hook.source, &a.hook.group_span) == (b.hook.source, &b.hook.group_span)
    };
    let mut managed = HashMap::new();
    // Managed settings come last, so going backwards meets them first.
    for group in verdicts.chunk_by_mut(is_same_group).rev() {
        let mut loaded: Vec<_> = group.iter_mut().filter(|it| it.hook.unloaded.is_none()).collect();
        let hooks: Vec<_> = loaded.iter().map(|verdict| verdict.hook).collect();
        let Some(first) = hooks.first().filter(|it| set.source(it).plugin().is_none()) else {
            continue;
        };
        let handlers: Value = hooks.iter().map(|hook| known_fields(hook)).collect();
        let content = json!([first.event_name, first.matcher_text(), handlers]).to_string();
        if is_managed(first) {
            managed.insert(content, hooks);
        } else if let Some(originals) = managed.get(&content) {
            for (copy, original) in loaded.iter_mut().zip(originals) {
                copy.reason.get_or_insert(Reason::Duplicate { of: set.index_of(original) });
            }
        }
    }
}

fn known_fields(hook: &Hook) -> Value {
    let fields = hook.kind().into_iter().flat_map(HandlerType::fields);
    fields
        .filter_map(|field| Some((field.name, hook.handler.get(field.name)?.to_value())))
        .collect()
}
