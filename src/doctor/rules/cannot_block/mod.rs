mod exit_code;
mod json;

use super::{Check, Rule};
use crate::claude::{Block, Event};
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::trace::{Condition, Exit};
use crate::doctor::unit::Unit;
use crate::text::Span;

pub(super) static RULE: Rule = Rule {
    name: "cannot-block",
    summary: "A hook is written to block, in a way that does not",
    explanation: "Only exit code 2, or JSON on standard output in the right shape, blocks a call. \
        These all let it through: `exit 1`; a bare `npm test`, which exits 1 when it fails; an \
        `async` hook; `|| true` after a guard; `exit 2` in a piped loop; \
        `\"block\": true`; `\"decision\": \"deny\"`; a `permissionDecision` \
        without `hookSpecificOutput` and `hookEventName`; and JSON after a line of other text. \
        After `PostToolUse` the call has already run.",
    fix: None,
    check: Check::Files(check),
};

/// How messages say that something is being refused.
const REFUSALS: &str = "block,denied,deny,refus,reject,forbid,prohibit,dangerous,protected,\
    not allowed,not permitted,disallow,do not ,don't ";

/// Where those words say something else.
const NOT_REFUSALS: [&str; 4] = ["non-block", "not block", "don't block", "permission denied"];

fn check(exam: &Exam) -> Vec<Finding> {
    exam.entries.iter().filter_map(report).collect()
}

fn report(entry: &Entry) -> Option<Finding> {
    let event = entry.hook.event?;
    if !matches!(event.block, Block::Stops(_)) {
        return on_wrong_event(entry, event);
    }
    let finding = in_background(entry)
        .or_else(|| entry.units().find_map(json::unheard))
        .or_else(|| entry.units().find_map(|unit| json::wrong_shape(entry, unit, event)))
        .or_else(|| entry.units().find_map(exit_code::in_pipeline))
        .or_else(|| entry.units().find_map(|unit| json::invented(entry, unit)))
        .or_else(|| exit_code::dropped(entry))
        .or_else(|| exit_code::wrong(entry, event))
        .or_else(|| exit_code::of_a_check(entry, event))?;
    let what = if event.is_gate() { "the call goes ahead" } else { "Claude Code carries on" };
    Some(finding.effect(format!("{what} all the same")))
}

fn is_refusal(message: &str) -> bool {
    let message = NOT_REFUSALS.iter().fold(message.to_lowercase(), |text, it| text.replace(it, ""));
    REFUSALS.split(',').any(|words| message.contains(words))
}

/// Such a hook is meant to exit 2, which wakes Claude.
fn wakes_claude(entry: &Entry) -> bool {
    entry.hook.handler.get("asyncRewake").is_some()
}

fn in_background(entry: &Entry) -> Option<Finding> {
    let member =
        entry.hook.handler.member("async").filter(|it| it.value.as_bool() == Some(true))?;
    let refuses = |unit: &Unit| unit.exit_2().is_some() || unit.refusal().is_some();
    let tries = entry.hook.blocks_on_failure() || entry.units().any(refuses);
    (tries && !wakes_claude(entry)).then(|| {
        RULE.error(entry.file.place(&member.span()), "this hook tries to block, but is `async`")
            .help("remove `async`, so that Claude Code waits for the answer")
    })
}

fn on_wrong_event(entry: &Entry, event: &Event) -> Option<Finding> {
    // A script that looks at which event it got may serve others too, and `behavior` does count.
    let is_aware =
        |unit: &&Unit| unit.mentions("hook_event_name") || unit.pairs("behavior").count() > 0;
    let mut units = entry.units().filter(|unit| !is_aware(unit) && !wakes_claude(entry));
    let (unit, span) = units.find_map(|unit| Some((unit, vain_refusal(unit, event)?)))?;
    let (effect, help) = match event.block {
        _ if event.is_gate() => (
            "the permission prompt appears as usual",
            r#"answer with `"decision": {"behavior": "deny"}`, or use `PreToolUse`"#,
        ),
        Block::TellsClaude => ("the tool call has already run", "move the hook to `PreToolUse`"),
        _ => (
            "Claude Code carries on all the same",
            "use an event that can block, such as `PreToolUse` or `UserPromptSubmit`",
        ),
    };
    let message = format!("a `{}` hook cannot block this way", event.name);
    Some(RULE.warning(unit.place(&span), message).effect(effect).help(help))
}

fn vain_refusal(unit: &Unit, event: &Event) -> Option<Span> {
    let refuses = |exit: &&Exit| match event.block {
        // Exit 2 is also the way to give Claude feedback after the fact.
        Block::TellsClaude => {
            exit.condition == Condition::Pattern && exit.message.to_lowercase().contains("blocked")
        }
        _ => is_refusal(&exit.message) || event.is_gate(),
    };
    let exit = unit.trace.exits.iter().filter(|exit| exit.code == Some(2)).find(refuses);
    let denial = unit.pairs("permissionDecision").find(|pair| pair.value == Some("deny"));
    denial.map(|pair| pair.span).or(exit.map(|exit| exit.span.clone()))
}
