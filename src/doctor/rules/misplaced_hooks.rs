use serde_json::{Value, json};

use super::{Check, Rule};
use crate::claude::{Event, Fault, FaultKind, Loss, Reason, SourceKind};
use crate::doctor::Severity;
use crate::doctor::exam::Exam;
use crate::doctor::file::{File, Found};
use crate::doctor::finding::{Finding, Repair, quoted};
use crate::wording::{count, nearest};

pub(super) static RULE: Rule = Rule {
    name: "misplaced-hooks",
    summary: "Hooks are written where Claude Code does not look",
    explanation: "Events belong directly inside the top-level `hooks` of a settings file. \
        `PreToolUse` hooks anywhere else, even under a key such as `disabledHooks`, make Claude \
        Code ignore the whole file. It never reads `.claude/hooks.json`, \
        `.claude/hooks/hooks.json` or hooks in `~/.claude.json`, and it reads a project's \
        `.claude/settings.json` only when started in that very folder.",
    fix: Some(
        "adds a missing `hooks` wrapper, removes a doubled one, and corrects a misspelt one. \
        Hooks are not moved between files.",
    ),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let inside = exam.faults().filter_map(|(file, fault)| in_wrong_key(file, fault));
    inside.chain(exam.unread.iter().filter_map(|file| in_wrong_file(exam, file))).collect()
}

fn in_wrong_key(file: &File, fault: &Fault) -> Option<Finding> {
    let FaultKind::Misplaced(key) = &fault.kind else { return None };
    let (found, tree) = (file.find(&fault.span)?, file.source.tree.as_ref()?);
    let is_top_level = found.parent.span == tree.span;
    let (message, help, repair) = match is_top_level {
        true if Event::nearest(key).is_some() => (
            format!("{} is outside `hooks`", quoted(key)),
            r#"put events inside `"hooks": { ... }`"#,
            wrap(file, found),
        ),
        true if nearest(key, ["hooks"]).is_some() || key == "hook" => (
            format!("hooks are not read from {}", quoted(key)),
            "did you mean `hooks`?",
            file.rename(found.member()?, "hooks"),
        ),
        false if key == "hooks" => {
            ("`hooks` is nested inside `hooks`".to_owned(), "remove one level", lift(file, found))
        }
        _ => (
            format!("hooks are not read from under {}", quoted(key)),
            "put each event directly inside `hooks`; `hookman disable` sets a hook aside safely",
            None,
        ),
    };
    let finding = file.report(&RULE, fault, message).help(help);
    // Under a name of the author's own, hooks are more likely parked than lost.
    let is_certain = fault.loses >= Loss::Hooks || repair.is_some() || Event::named(key).is_some();
    Some(Finding { severity: Severity::error_if(is_certain), ..finding }.repair(repair))
}

/// Gives the event a `hooks` of its own; `duplicate-key` then merges it with any other.
fn wrap(file: &File, found: Found) -> Option<Repair> {
    let member = found.member()?;
    let wrapped = json!({ &member.key: file.whole_value(&member.value)? });
    file.edit(|editor| {
        Some(vec![editor.rename(member, "hooks"), editor.replace(&member.value, &wrapped)])
    })
}

fn lift(file: &File, found: Found) -> Option<Repair> {
    let Value::Object(mut events) = file.whole_value(found.parent)? else { return None };
    let Value::Object(inner) = events.shift_remove("hooks")? else { return None };
    for (event, groups) in inner {
        match events.get_mut(&event) {
            Some(others) => others.as_array_mut()?.extend(groups.as_array()?.clone()),
            None => _ = events.insert(event, groups),
        }
    }
    file.replace(found.parent, &events.into())
}

fn in_wrong_file(exam: &Exam, file: &File) -> Option<Finding> {
    // A plugin under development keeps its hooks in such a file.
    let is_a_plugins = file.source.path.ancestors().nth(2)?.join(".claude-plugin").exists();
    // Cursor and others keep hooks for events of their own.
    let first = file.hooks.iter().find(|hook| {
        Event::nearest(&hook.event_name).is_some() || file.source.kind == SourceKind::Settings
    })?;
    let hooks = count(file.hooks.len(), "hook");
    let key =
        file.source.tree.as_ref()?.member("hooks").map_or(&first.event_span, |it| &it.key_span);
    match file.source.unread.as_ref()? {
        Reason::NeverRead if !is_a_plugins => Some(
            RULE.warning(file.place(key), "Claude Code never reads hooks from this file")
                .effect(format!("its {hooks} will never run"))
                .help("move them under `hooks` in `.claude/settings.json`"),
        ),
        Reason::StartsElsewhere(folder) => {
            let folder = exam.host.route_to(folder);
            let help = match file.source.kind {
                SourceKind::Stray => {
                    "for every project, move them to `~/.claude/settings.json`".into()
                }
                _ => format!(
                    "start Claude Code there, and check them with `hookman -C {folder} doctor`"
                ),
            };
            let message = format!("this file is read only when Claude Code starts in `{folder}`");
            let finding = RULE.warning(file.place(key), message).help(help);
            Some(finding.effect(format!("its {hooks} will not run from this folder")))
        }
        _ => None,
    }
}
