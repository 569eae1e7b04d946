use std::collections::HashMap;

use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::exam::Exam;
use crate::doctor::file::File;
use crate::doctor::finding::{Finding, Repair, quoted};
use crate::edit::json::Fragment;
use crate::json::{Kind, Member, Node};

pub(super) static RULE: Rule = Rule {
    name: "duplicate-key",
    summary: "A key appears twice in one object",
    explanation: "Of a repeated key only the last counts. Pasting a second `\"hooks\"` or \
        `\"PreToolUse\"` into a file therefore drops everything under the first, with no message.",
    fix: Some(
        "merges the two values. Two different matchers or commands in one entry are left to you.",
    ),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let mut found = Vec::new();
    for file in &exam.files {
        if let Some(tree) = &file.source.tree {
            visit(file, tree, false, &mut found);
        }
    }
    found
}

fn visit(file: &File, node: &Node, in_hooks: bool, found: &mut Vec<Finding>) {
    let members = node.members();
    for member in members {
        visit(file, &member.value, in_hooks || member.key == "hooks", found);
    }
    node.items().iter().for_each(|item| visit(file, item, in_hooks, found));
    if !node.repeats_a_key() {
        return;
    }
    let mut seen = HashMap::new();
    let with_earlier =
        |(index, member): (usize, &Member)| Some((seen.insert(member.key.clone(), index)?, index));
    let mut repeats: Vec<_> = members.iter().enumerate().filter_map(with_earlier).collect();
    repeats.retain(|&(_, later)| !super::unknown_field::is_annotation(&members[later].key));
    // Two matchers mean two groups run together, and merging their handlers would mix them up.
    let is_ambiguous = in_hooks
        && repeats.iter().any(|&(earlier, later)| clash(&members[earlier], &members[later]));
    for (earlier, later) in repeats {
        let repair = if is_ambiguous { None } else { merge(file, node, earlier, later) };
        found.push(report(file, &members[earlier], &members[later]).repair(repair));
    }
}

fn report(file: &File, earlier: &Member, later: &Member) -> Finding {
    let is_same = earlier.value.to_value() == later.value.to_value();
    let lost = if is_same { 0..0 } else { file.entries_in(&earlier.value.span) };
    let line = file.document.line(earlier.key_span.start);
    let (severity, effect) = match lost.len() {
        _ if is_same => (Severity::Note, "the two values are the same, so nothing is lost".into()),
        0 => (Severity::Warning, format!("the value on line {line} is dropped")),
        1 => (Severity::Error, format!("the value on line {line} is dropped: its hook never runs")),
        hooks => (
            Severity::Error,
            format!("the value on line {line} is dropped: its {hooks} hooks never run"),
        ),
    };
    let message = format!("the key {} is repeated", quoted(&later.key));
    RULE.finding(severity, file.place(&later.key_span), message)
        .effect(effect)
        .help("merge the two under one key")
        .stops(lost)
}

fn clash(earlier: &Member, later: &Member) -> bool {
    let (first, second) = (&earlier.value, &later.value);
    let can_join = first.is_object() && second.is_object()
        || first.is_array() && second.is_array() && later.key != "args";
    !can_join && !is_empty(first) && !is_empty(second) && first.to_value() != second.to_value()
}

fn is_empty(node: &Node) -> bool {
    let is_container = node.is_array() || node.is_object();
    node.kind == Kind::Null || is_container && node.items().len() + node.members().len() == 0
}

/// Moves the later value's contents into the earlier; what then repeats inside is merged next.
fn merge(file: &File, object: &Node, earlier: usize, later: usize) -> Option<Repair> {
    let members = object.members();
    let (first, second) = (&members[earlier].value, &members[later].value);
    let text = &file.document.text;
    file.edit(|editor| {
        if is_empty(second) || first.to_value() == second.to_value() {
            return Some(vec![editor.remove(object, later)]);
        }
        if is_empty(first) || clash(&members[earlier], &members[later]) {
            // Claude Code has been using the later value, so that one stays.
            let loses_hooks = !file.entries_in(&first.span).is_empty();
            return (!loses_hooks).then(|| vec![editor.remove(object, earlier)]);
        }
        let moved = match (second.members(), second.items()) {
            (members @ [head, ..], _) => {
                let rest = &text[head.value.span.start..members.last()?.value.span.end];
                editor.insert_member(first, usize::MAX, &head.key, Fragment::Verbatim(rest))
            }
            (_, items) => {
                let all = &text[items.first()?.span.start..items.last()?.span.end];
                editor.insert_item(first, usize::MAX, Fragment::Verbatim(all))
            }
        };
        Some(vec![moved, editor.remove(object, later)])
    })
}
