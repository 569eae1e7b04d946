use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::trace::Condition;

pub(super) static RULE: Rule = Rule {
    name: "stop-loop",
    summary: "A `Stop` hook never lets Claude stop",
    explanation: "Blocking `Stop` sends Claude back to work, and the hook then fires again. One \
        that always blocks costs eight more rounds on every turn, until Claude Code overrules it. \
        The input has `stop_hook_active: true` from the second round on. A hook that blocks only \
        on some condition and ignores that field gets a note.",
    fix: None,
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let stops = exam
        .entries
        .iter()
        .filter(|entry| entry.is_on("Stop SubagentStop") && !entry.hook.is_async());
    stops.filter_map(report).collect()
}

fn report(entry: &Entry) -> Option<Finding> {
    let is_aware = entry
        .units()
        .any(|unit| unit.mentions("stop_hook_active") || unit.mentions("stopHookActive"));
    if is_aware || entry.hook.handler.get("once").is_some() && entry.file.is_frontmatter() {
        return None;
    }
    let (run, span, condition) = entry.runs.iter().find_map(|run| {
        let by_exit = run.unit.exit_2().map(|exit| (exit.span.clone(), exit.condition));
        let by_json = || {
            let span = run.unit.pairs("decision").find(|pair| pair.value == Some("block"))?.span;
            let unprinted =
                if run.unit.trace.is_straight { Condition::Always } else { Condition::Other };
            let condition = run.unit.print_of(&span).map_or(unprinted, |print| print.condition);
            Some((span, condition))
        };
        let (span, condition) = by_exit.or_else(by_json)?;
        Some((run, span, condition))
    })?;
    let is_always = condition == Condition::Always
        && entry.caller(run).is_none_or(|(_, launch)| {
            launch.flow.condition.is_main_path() && !launch.flow.status_lost
        })
        && run.is_needed;
    let (severity, message, effect) = match is_always {
        true => (
            Severity::Error,
            "this blocks every stop",
            "Claude is sent back eight times on every turn",
        ),
        false => (
            Severity::Note,
            "this blocks a stop without looking at `stop_hook_active`",
            "if Claude cannot meet the condition, it is sent back eight times",
        ),
    };
    let finding = RULE.finding(severity, run.unit.place(&span), message).effect(effect);
    let harm = is_always.then_some("never lets Claude stop");
    Some(
        finding
            .hazard(entry.index, harm)
            .help("exit 0 when the input's `stop_hook_active` is true"),
    )
}
