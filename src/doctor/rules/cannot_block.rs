use super::{Check, Rule};
use crate::claude::{Block, Event};
use crate::doctor::Severity;
use crate::doctor::answer::is_refusal;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::follow::is_installed;
use crate::doctor::trace::{Condition, Exit, Fallback, Launch, Output};
use crate::doctor::unit::Unit;
use crate::shell::{listed, program_name};

pub(super) static RULE: Rule = Rule {
    name: "cannot-block",
    summary: "A hook is written to block, in a way that does not",
    explanation: "Only exit code 2, or JSON on standard output in the right shape, blocks a call. \
        These all let it through: `exit 1`; a bare `npm test`, which exits 1 when it fails; an \
        `async` hook; `|| true` after a guard; `\"decision\": \"deny\"`; a `permissionDecision` \
        without `hookSpecificOutput` and `hookEventName`; and JSON after a line of other text. \
        After `PostToolUse` the call has already run.",
    fix: None,
    check: Check::Files(check),
};

/// Words that make a command a check of the project.
const CHECKS: &str = "test tests check lint typecheck type-check clippy vet pytest jest vitest \
    mocha eslint tsc mypy pyright flake8 pylint rspec rubocop phpunit shellcheck golangci-lint gitleaks";

/// What a script says when it cannot do its own job, where exit 1 is right.
const OWN_TROUBLE: [&str; 10] = [
    "not found",
    "required",
    "install",
    "usage",
    "missing",
    "pars",
    "invalid",
    "unknown",
    "unexpected",
    "warn",
];

fn check(exam: &Exam) -> Vec<Finding> {
    let findings = exam.entries.iter().filter_map(|entry| {
        let event = entry.hook.event?;
        if !matches!(event.block, Block::Stops(_)) {
            return wrong_event(entry, event);
        }
        let finding = in_background(entry)
            .or_else(|| entry.units().find_map(|unit| wrong_json(entry, unit, event)))
            .or_else(|| swallowed(entry))
            .or_else(|| wrong_code(entry, event))
            .or_else(|| bare_check(entry, event))?;
        let effect = if event.is_gate() {
            "the call goes ahead all the same"
        } else {
            "Claude Code carries on all the same"
        };
        Some(finding.effect(effect))
    });
    findings.collect()
}

fn in_background(entry: &Entry) -> Option<Finding> {
    // `asyncRewake` is meant to exit 2, which wakes Claude.
    let member =
        entry.hook.handler.member("async").filter(|it| it.value.as_bool() == Some(true))?;
    let tries = entry.hook.blocks_on_failure()
        || entry.units().any(|unit| unit.exit_2().is_some() || unit.refusal().is_some());
    (tries && entry.hook.handler.get("asyncRewake").is_none()).then(|| {
        RULE.error(entry.file.place(&member.span()), "this hook tries to block, but is `async`")
            .help("remove `async`, so that Claude Code waits for the answer")
    })
}

fn wrong_json(entry: &Entry, unit: &Unit, event: &Event) -> Option<Finding> {
    let shape = r#"print `{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}`, or exit 2"#;
    if let Some(refusal) = unit.refusal().filter(|_| unit.exit_2().is_none()) {
        return unheard(unit, &refusal.span);
    }
    let is_refusing = |value: Option<&str>| {
        value.is_some_and(|it| listed("deny denied block blocked reject", it))
    };
    let decision = unit.pairs("decision").find(|pair| is_refusing(pair.value));
    let permission = unit.pairs("permissionDecision").find(|pair| is_refusing(pair.value));
    let (span, message, help) = match (decision, permission) {
        _ if entry.can_block() => return None,
        (Some(pair), _) => (
            pair.span,
            format!("`{}` is not a `decision`", pair.value?),
            r#"write `"decision": "block"`, or exit 2"#,
        ),
        (_, Some(pair)) if event.name != "PreToolUse" => (
            pair.span,
            format!("`{}` has no `permissionDecision`", event.name),
            r#"print `{"decision": "block", "reason": ...}`, or exit 2"#,
        ),
        (_, Some(pair)) if !unit.mentions("hookSpecificOutput") => (
            pair.span,
            "`permissionDecision` counts only inside `hookSpecificOutput`".into(),
            shape,
        ),
        (_, Some(pair)) if !unit.mentions("hookEventName") => {
            (pair.span, "`permissionDecision` needs `hookEventName` beside it".into(), shape)
        }
        (_, Some(pair)) => {
            (pair.span, format!("`{}` is not a `permissionDecision`", pair.value?), shape)
        }
        (None, None) => return None,
    };
    Some(RULE.warning(unit.place(&span), message).help(help))
}

/// Good JSON that goes to the wrong stream, or follows other text.
fn unheard(unit: &Unit, refusal: &crate::text::Span) -> Option<Finding> {
    let answer = unit.print_of(refusal)?;
    if answer.output == Output::Stderr {
        let finding =
            RULE.warning(unit.place(refusal), "this decision is printed to standard error");
        return Some(finding.help("print it to standard output, or exit 2"));
    }
    let banner =
        unit.trace.prints.iter().take_while(|print| print.span != answer.span).find(|print| {
            let is_text =
                print.text.starts_with(|c: char| !c.is_whitespace() && !"{$%-".contains(c));
            print.output == Output::Stdout && print.condition == Condition::Always && is_text
        })?;
    let finding = RULE.warning(
        unit.place(&banner.span),
        "this text comes before the JSON decision, which is then not read",
    );
    Some(finding.help("print it to standard error instead"))
}

fn swallowed(entry: &Entry) -> Option<Finding> {
    let command = entry
        .command()
        .filter(|it| !it.mentions("$?") && !it.mentions("set -") && it.exit_2().is_none())?;
    let launch = entry.runs.iter().find_map(|run| {
        let (_, launch) = entry.caller(run).filter(|_| matches!(run.caller, Some((0, _))))?;
        let refuses = run
            .unit
            .exit_2()
            .is_some_and(|exit| is_refusal(&exit.message) || entry.is_on("PreToolUse"));
        let is_replaced =
            command.trace.launches.iter().any(|other| other.flow.instead_of.is_some());
        (launch.flow.status_lost && refuses && !is_replaced && run.unit.refusal().is_none())
            .then_some(launch)
    })?;
    let finding = RULE.warning(
        command.place(&launch.span),
        "this script blocks by exiting 2, but the command drops its exit code",
    );
    Some(
        finding
            .help("make the script the last thing in the command, with no `||` or pipe after it"),
    )
}

fn wrong_code(entry: &Entry, event: &Event) -> Option<Finding> {
    // A failure is what stops a worktree from being made.
    if entry.hook.blocks_on_failure() || event.name == "WorktreeCreate" {
        return None;
    }
    let can_block = entry.can_block();
    let is_meant_to_block = |unit: &Unit, exit: &Exit| {
        let message = exit.message.to_lowercase();
        let is_own_trouble = OWN_TROUBLE.iter().any(|words| message.contains(words));
        let follows_a_check = message.contains("fail") && unit.trace.launches.iter().any(is_check);
        let follows_a_match = exit.condition == Condition::Pattern && !is_own_trouble;
        match can_block {
            true => {
                unit.refusal().is_none()
                    && is_refusal(&message)
                    && message.contains("blocked")
                    && !is_own_trouble
            }
            false => {
                is_refusal(&message) || event.is_gate() && (follows_a_match || follows_a_check)
            }
        }
    };
    // A caller that exits 2 itself may be turning the script's failure into that.
    let is_translated = |run: &&Run| {
        entry.caller(run).is_some_and(|(caller, _)| {
            caller.trace.exits.iter().any(|it| matches!(it.code, Some(2) | None))
        })
    };
    let (unit, exit) = entry.runs.iter().filter(|run| !is_translated(run)).find_map(|run| {
        let mut failures = run
            .unit
            .trace
            .exits
            .iter()
            .filter(|exit| exit.code.is_some_and(|code| code != 0 && code != 2));
        Some((&run.unit, failures.find(|exit| is_meant_to_block(&run.unit, exit))?))
    })?;
    let message = format!("exit code {} does not block", exit.code?);
    Some(
        RULE.warning(unit.place(&exit.span), message)
            .help("exit 2, with the reason on standard error"),
    )
}

/// Whether it runs tests or a linter, which fail with exit code 1.
fn is_check(launch: &Launch) -> bool {
    let arguments = launch.arguments.iter().take(3).map(String::as_str);
    let mut words = std::iter::once(program_name(&launch.name)).chain(arguments);
    let fixes = launch.arguments.iter().any(|word| word.contains("fix") || word == "--write");
    let is_tool =
        launch.path.as_deref().is_none_or(is_installed) && !listed("grep jq mkdir", &launch.name);
    is_tool && !fixes && words.any(|word| listed(CHECKS, word.split(':').next().unwrap_or(word)))
}

/// A check whose own exit code is the hook's.
fn bare_check(entry: &Entry, event: &Event) -> Option<Finding> {
    let severity = match event.name {
        _ if entry.hook.blocks_on_failure() || entry.hook.is_async() => return None,
        "PreToolUse" => Severity::Warning,
        "Stop" | "SubagentStop" | "TaskCompleted" => Severity::Note,
        _ => return None,
    };
    let is_decisive = |launch: &Launch| match launch.flow.fallback {
        Fallback::Fails => true,
        Fallback::None => !launch.flow.status_lost,
        _ => false,
    };
    let mut runs =
        entry.runs.iter().filter(|run| entry.caller(run).is_none_or(|it| is_decisive(it.1)));
    let (unit, launch) = runs.find_map(|run| {
        // make exits 2 when a target fails, which does block.
        let mut launches = run.unit.trace.launches.iter().filter(|launch| launch.name != "make");
        Some((&run.unit, launches.find(|launch| is_decisive(launch) && is_check(launch))?))
    })?;
    let line = quoted(&[std::slice::from_ref(&launch.name), &launch.arguments].concat().join(" "));
    let message = format!("only exit code 2 blocks, and checks such as {line} fail with 1");
    let help = "to make it a gate, follow it with `>&2 || exit 2`, or use `hookman add gate`";
    (!entry.can_block())
        .then(|| RULE.finding(severity, unit.place(&launch.span), message).help(help))
}

fn wrong_event(entry: &Entry, event: &Event) -> Option<Finding> {
    // A script that looks at which event it got may serve others too.
    let mut units = entry.units().filter(|unit| !unit.mentions("hook_event_name"));
    let (unit, span) = units.find_map(|unit| {
        let denial = unit.pairs("permissionDecision").find(|pair| pair.value == Some("deny"));
        let refuses = |exit: &&Exit| match event.block {
            // Exit 2 is also the way to give Claude feedback after the fact.
            Block::TellsClaude => {
                exit.condition == Condition::Pattern
                    && exit.message.to_lowercase().contains("blocked")
            }
            _ => is_refusal(&exit.message) || event.is_gate(),
        };
        let exit = unit.trace.exits.iter().filter(|exit| exit.code == Some(2)).find(refuses);
        Some((unit, denial.map(|pair| pair.span).or(exit.map(|exit| exit.span.clone()))?))
    })?;
    let (effect, help) = match event.block {
        _ if unit.pairs("behavior").next().is_some()
            || entry.hook.handler.get("asyncRewake").is_some() =>
        {
            return None;
        }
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
    let finding =
        RULE.warning(unit.place(&span), format!("a `{}` hook cannot block this way", event.name));
    Some(finding.effect(effect).help(help))
}
