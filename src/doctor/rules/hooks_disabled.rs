use std::collections::BTreeMap;

use super::{Check, Rule};
use crate::claude::Reason;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Severity};
use crate::wording::count;

pub(super) static RULE: Rule = Rule {
    name: "hooks-disabled",
    summary: "A setting switches hooks off",
    explanation: "`disableAllHooks` in any file stops the hooks of all the others, and a \
        project's `false` does not undo the user's `true`. In managed settings, \
        `allowManagedHooksOnly` and `strictPluginOnlyCustomization` stop those of users and \
        projects. `allowedHttpHookUrls` stops `http` hooks to other addresses. A template \
        that `HOOKMAN_SKIP` names gets a note.",
    fix: None,
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let mut stopped = BTreeMap::new();
    for entry in &exam.entries {
        if let Some(switch) = &entry.hook.switched_off {
            stopped.entry((switch.source, switch.span.start)).or_insert((switch, 0)).1 += 1;
        }
    }
    let findings = stopped.into_values().filter_map(|(switch, hooks)| {
        let source = &exam.set.sources[switch.source];
        let file = exam.files.iter().find(|file| std::ptr::eq(file.source, source))?;
        let help = match switch.key {
            "allowedHttpHookUrls" => "add the hook's address to the list",
            _ => "remove the setting to turn them back on",
        };
        let member = file.find(&switch.span)?.member()?;
        let finding = RULE
            .warning(file.place(&member.span()), format!("`{}` switches hooks off", switch.key));
        Some(finding.effect(format!("{} will not run", count(hooks, "hook"))).help(help))
    });
    findings.chain(by_environment(exam)).chain(exam.entries.iter().filter_map(skipped)).collect()
}

fn by_environment(exam: &Exam) -> Option<Finding> {
    let mut stopped = exam.entries.iter().filter_map(|entry| match entry.hook.unloaded {
        Some(Reason::Mode(variable)) => Some((entry, variable)),
        _ => None,
    });
    let (first, variable) = stopped.next()?;
    let message = format!("`{variable}` in the environment switches hooks off");
    let finding = RULE.warning(first.file.place(&first.hook.event_span), message);
    let effect = format!("{} will not run", count(stopped.count() + 1, "hook"));
    Some(finding.effect(effect).help("unset it before starting Claude Code"))
}

fn skipped(entry: &Entry) -> Option<Finding> {
    let name = entry.units().find_map(|unit| unit.script()?.installed.as_ref())?.template.name;
    entry
        .environment
        .variable("HOOKMAN_SKIP")
        .filter(|list| list.text.split(',').any(|it| it == name))?;
    let (place, message) = (
        entry.file.place(&entry.hook.handler.span),
        format!("`HOOKMAN_SKIP` switches `{name}` off"),
    );
    let finding =
        RULE.finding(Severity::Note, place, message).effect("its script starts, and does nothing");
    Some(
        finding
            .help("take the name out of that variable to turn it back on")
            .caused_by(name.to_owned()),
    )
}
