//! Refusals in JSON that Claude Code does not act on.

use super::RULE;
use crate::claude::Event;
use crate::doctor::answer::Pair;
use crate::doctor::entry::Entry;
use crate::doctor::finding::Finding;
use crate::doctor::trace::{Condition, Output, Print};
use crate::doctor::unit::Unit;
use crate::shell::listed;

const AS_DECISION: &str = r#"print `{"decision": "block", "reason": ...}`, or exit 2"#;
const AS_PERMISSION: &str = r#"print `{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}`, or exit 2"#;

pub(super) fn wrong_shape(entry: &Entry, unit: &Unit, event: &Event) -> Option<Finding> {
    let refuses =
        |pair: &Pair| pair.value.is_some_and(|it| listed("deny denied block blocked reject", it));
    let decision = unit.pairs("decision").find(refuses);
    let is_decision = decision.is_some();
    let pair = decision.or_else(|| unit.pairs("permissionDecision").find(refuses))?;
    let (message, help) = if is_decision {
        (format!("`{}` is not a `decision`", pair.value?), AS_DECISION)
    } else if event.name != "PreToolUse" {
        (format!("`{}` has no `permissionDecision`", event.name), AS_DECISION)
    } else if !unit.mentions("hookSpecificOutput") {
        ("`permissionDecision` counts only inside `hookSpecificOutput`".into(), AS_PERMISSION)
    } else if !unit.mentions("hookEventName") {
        ("`permissionDecision` needs `hookEventName` beside it".into(), AS_PERMISSION)
    } else {
        (format!("`{}` is not a `permissionDecision`", pair.value?), AS_PERMISSION)
    };
    // Beside a way that works, it is more likely a record for a log.
    let is_the_only_way = unit.refusal().is_none() && !entry.can_block();
    is_the_only_way.then(|| RULE.warning(unit.place(&pair.span), message).help(help))
}

/// A refusal in a field that Claude Code does not have, and nothing else to block with.
pub(super) fn invented(entry: &Entry, unit: &Unit) -> Option<Finding> {
    let refuses = |print: &&Print| {
        let text = print.text.replace([' ', '\\', '"'], "");
        print.output == Output::Stdout
            && ["{block:true", "{blocked:true", "{allow:false"]
                .iter()
                .any(|it| text.starts_with(it))
    };
    let print = unit.trace.prints.iter().find(refuses).filter(|_| !entry.can_block())?;
    Some(
        RULE.warning(unit.place(&print.span), "Claude Code knows no such answer").help(AS_DECISION),
    )
}

/// Good JSON that goes to the wrong stream, or follows other text.
pub(super) fn unheard(unit: &Unit) -> Option<Finding> {
    let refusal = unit.refusal().filter(|_| unit.exit_2().is_none())?.span;
    let answer = unit.print_of(&refusal)?;
    if answer.output == Output::Stderr {
        let finding = RULE.warning(unit.place(&refusal), "this decision goes to standard error");
        return Some(finding.help("print it to standard output, or exit 2"));
    }
    let mut earlier = unit.trace.prints.iter().take_while(|print| print.span != answer.span);
    let banner =
        earlier.find(|print| is_banner(print)).filter(|_| answer.output == Output::Stdout)?;
    let message = "this text comes before the JSON decision, which is then not read";
    Some(RULE.warning(unit.place(&banner.span), message).help("print it to standard error instead"))
}

fn is_banner(print: &Print) -> bool {
    let is_text = print.text.starts_with(|c: char| !c.is_whitespace() && !"{$%-".contains(c));
    is_text && print.output == Output::Stdout && print.condition == Condition::Always
}
