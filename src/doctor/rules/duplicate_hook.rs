use std::collections::HashMap;

use super::{Check, Rule};
use crate::claude::{Hook, Owner, Reason, SourceKind};
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;

pub(super) static RULE: Rule = Rule {
    name: "duplicate-hook",
    summary: "The same hook is registered twice for the same calls",
    explanation: "Identical handlers run once, and the last copy wins whole: a project's `async` \
        copy turns the user's guard into one that cannot block. Two spellings of one command, \
        such as with and without quotes, both run. Copies in plugins and managed settings are not \
        reported.",
    fix: None,
    check: Check::Files(check),
};

/// Stands for every value of an event's subject.
const EVERYTHING: &str = "*";

fn check(exam: &Exam) -> Vec<Finding> {
    let mut seen: HashMap<_, HashMap<&str, &Entry>> = HashMap::new();
    let mut found = Vec::new();
    for entry in exam.entries.iter().filter(|entry| counts(entry)) {
        let hook = entry.hook;
        let earlier = seen.entry((&hook.event_name, hook.filter(), deed(entry))).or_default();
        let reach = hook.reach();
        let overlap = match reach[..] {
            [EVERYTHING] => earlier.values().min_by_key(|entry| entry.index),
            _ => reach.iter().chain(&[EVERYTHING]).find_map(|part| earlier.get(part)),
        };
        found.extend(overlap.and_then(|first| report(exam, first, entry)));
        earlier.extend(reach.into_iter().map(|part| (part, entry)));
    }
    found
}

fn counts(entry: &Entry) -> bool {
    let (hook, source) = (entry.hook, entry.file.source);
    let hooks = source.tree.as_ref().and_then(|tree| tree.get("hooks"));
    let is_in_hooks = hooks.is_some_and(|hooks| hooks.span.contains(&hook.handler.span.start));
    let is_stray_copy = hook.handler.get("hooks").is_some();
    source.kind == SourceKind::Settings
        && source.owner != Owner::Managed
        && hook.event.is_some()
        && is_in_hooks
        && hook.written_matcher.as_ref().is_none_or(|matcher| matcher.as_str().is_some())
        && !is_stray_copy
        && !matches!(hook.unloaded, Some(Reason::RepeatedKey(_)))
}

/// What a hook does, however it is spelt.
fn deed(entry: &Entry) -> String {
    let script = entry.command().and_then(|command| {
        let (words, launch) = (command.trace.plain_words?, command.trace.launches.last()?);
        let path = launch.path.as_ref().filter(|_| words <= launch.arguments.len() + 2)?;
        Some([&[path.to_string_lossy().into_owned()], &launch.arguments[..]].concat().join("\0"))
    });
    let input = entry.hook.handler.get("input").map(|input| input.to_value());
    script.unwrap_or_else(|| format!("{} {input:?}", entry.hook.action()))
}

fn report(exam: &Exam, first: &Entry, second: &Entry) -> Option<Finding> {
    let (earlier, later) = (first.hook, second.hook);
    let other = exam.set.place(first.file.source, &earlier.handler.span);
    let is_identical = earlier.action() == later.action() && earlier.args() == later.args();
    let is_covered = |one: &Hook, other: &Hook| {
        other.reach() == [EVERYTHING] || one.reach().iter().all(|it| other.reach().contains(it))
    };
    let effect = match is_identical {
        false => "they are spelt differently, so the script runs twice",
        true if later.is_async() && !earlier.is_async() => {
            "only this copy runs, and being `async` it cannot block"
        }
        true if earlier.blocks_on_failure() && !later.blocks_on_failure() => {
            "only this copy runs, without the other's `onFailure`"
        }
        // Each copy has calls of its own, and the shared ones run it once.
        true if !is_covered(earlier, later) && !is_covered(later, earlier) => return None,
        true => "it runs once, with the settings of this copy",
    };
    let span = later.handler.get("command").map_or(&later.handler.span, |command| &command.span);
    let finding = RULE.warning(second.file.place(span), format!("this hook is also at {other}"));
    Some(finding.effect(effect).help("remove one of the two"))
}
