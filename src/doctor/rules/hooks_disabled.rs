use std::collections::BTreeMap;

use super::{Check, Rule};
use crate::claude::Reason;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::wording::count;

pub(super) static RULE: Rule = Rule {
    name: "hooks-disabled",
    summary: "A setting switches hooks off",
    explanation: "`disableAllHooks` in any file stops the hooks of all the others, and a \
        project's `false` does not undo the user's `true`. In managed settings, \
        `allowManagedHooksOnly` and `strictPluginOnlyCustomization` stop those of users and \
        projects. `allowedHttpHookUrls` stops `http` hooks to other addresses.",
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
    findings.chain(by_environment(exam)).collect()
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
