//! Refusals that end in some exit code other than 2.

use super::{RULE, is_refusal};
use crate::claude::Event;
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::follow::is_installed;
use crate::doctor::trace::{Condition, Exit, Fallback, Launch};
use crate::doctor::unit::Unit;
use crate::shell::{listed, program_name};

/// Words that make a command a check of the project.
const CHECKS: &str = "test tests check lint typecheck type-check clippy vet pytest jest vitest \
    mocha eslint tsc mypy pyright flake8 pylint rspec rubocop phpunit shellcheck golangci-lint \
    gitleaks";

/// Programs that take a check's name as an argument.
const RUNNERS: &str = "npm pnpm yarn bun npx bunx deno cargo go uv uvx poetry python python3 ruff \
    biome bundle composer mix dotnet gradle mvn swift make just task turbo nx";

/// What a script says when it cannot do its own job, where exit 1 is right.
const OWN_TROUBLE: &str =
    "not found,required,install,usage,missing,pars,invalid,unknown,unexpected";

/// A guard whose exit code the command drops, as with `|| true` or a pipe.
pub(super) fn dropped(entry: &Entry) -> Option<Finding> {
    let command = entry.command()?;
    let passes_it_on =
        command.mentions("$?") || command.mentions("set -") || command.exit_2().is_some();
    let has_alternative = command.trace.launches.iter().any(|it| it.flow.instead_of.is_some());
    if passes_it_on || has_alternative {
        return None;
    }
    let blocks_by_exit = |run: &&Run| {
        let is_meant = |exit: &Exit| is_refusal(&exit.message) || entry.is_on("PreToolUse");
        run.is_started_by_command()
            && run.unit.exit_2().is_some_and(is_meant)
            && run.unit.refusal().is_none()
    };
    let mut guards = entry.runs.iter().filter(blocks_by_exit).filter_map(|run| entry.caller(run));
    let (_, launch) = guards.find(|(_, launch)| launch.flow.status_lost)?;
    let message = "this script blocks by exiting 2, but the command drops its exit code";
    let help = "make the script the last thing in the command, with no `||` or pipe after it";
    Some(RULE.warning(command.place(&launch.span), message).help(help))
}

/// An `exit 2` in a piped loop, which is a shell of its own.
pub(super) fn in_pipeline(unit: &Unit) -> Option<Finding> {
    let is_passed_on = ["$?", "PIPESTATUS", "lastpipe", "ERR"].iter().any(|it| unit.mentions(it))
        || unit.trace.exits.iter().any(|exit| exit.code.is_none());
    let stops_on_error = unit.trace.exits_on_error
        || unit
            .script()
            .and_then(|it| it.shebang.as_ref())
            .is_some_and(|it| it.arguments.iter().any(|word| word.starts_with("-e")));
    let span = unit.trace.lost_exits.first().filter(|_| !is_passed_on && !stops_on_error)?;
    let finding = RULE.warning(unit.place(span), "in a loop after `|`, `exit` ends only the loop");
    Some(finding.help("write `done || exit 2`"))
}

/// An `exit 1` that is evidently meant to block.
pub(super) fn wrong(entry: &Entry, event: &Event) -> Option<Finding> {
    // Any failure stops a worktree from being made.
    if entry.hook.blocks_on_failure() || event.name == "WorktreeCreate" {
        return None;
    }
    // A caller that exits 2 itself may be turning the script's failure into that.
    let is_translated = |run: &&Run| {
        let mut exits = entry.caller(run).into_iter().flat_map(|(caller, _)| &caller.trace.exits);
        exits.any(|exit| matches!(exit.code, Some(2) | None))
    };
    let knows_better = entry.can_block();
    let (unit, exit) = entry.runs.iter().filter(|run| !is_translated(run)).find_map(|run| {
        let mut failures =
            run.unit.trace.exits.iter().filter(|it| !matches!(it.code, None | Some(0 | 2)));
        Some((
            &run.unit,
            failures.find(|exit| is_meant_to_block(&run.unit, exit, event, knows_better))?,
        ))
    })?;
    let finding =
        RULE.warning(unit.place(&exit.span), format!("exit code {} does not block", exit.code?));
    Some(finding.help("exit 2, with the reason on standard error"))
}

/// `knows_better` if the hook blocks properly elsewhere, so that only plain words will do.
fn is_meant_to_block(unit: &Unit, exit: &Exit, event: &Event, knows_better: bool) -> bool {
    let message = exit.message.to_lowercase();
    let is_own_trouble = OWN_TROUBLE.split(',').any(|words| message.contains(words));
    if knows_better || message.contains("warn") {
        return is_refusal(&message)
            && message.contains("blocked")
            && !is_own_trouble
            && unit.refusal().is_none();
    }
    let follows_a_match = exit.condition == Condition::Pattern && !is_own_trouble;
    let follows_a_check = message.contains("fail") && unit.trace.launches.iter().any(is_check);
    is_refusal(&message) || event.is_gate() && (follows_a_match || follows_a_check)
}

/// Tests or a linter whose own exit code is the hook's.
pub(super) fn of_a_check(entry: &Entry, event: &Event) -> Option<Finding> {
    let severity = match event.name {
        _ if entry.hook.blocks_on_failure() || entry.hook.is_async() => return None,
        "PreToolUse" => Severity::Warning,
        "Stop" | "SubagentStop" | "TaskCompleted" => Severity::Note,
        _ => return None,
    };
    let decides = |run: &&Run| entry.caller(run).is_none_or(|(_, launch)| is_decisive(launch));
    let (unit, launch) = entry.runs.iter().filter(decides).find_map(|run| {
        // make exits 2 when a target fails, which does block.
        let mut launches = run.unit.trace.launches.iter().filter(|launch| launch.name != "make");
        Some((&run.unit, launches.find(|launch| is_decisive(launch) && is_check(launch))?))
    })?;
    let line = quoted(&[std::slice::from_ref(&launch.name), &launch.arguments].concat().join(" "));
    let message = format!("only exit code 2 blocks, and checks such as {line} fail with 1");
    let help = "to make it a gate, follow it with `>&2 || exit 2`, or use `hookman add gate`";
    let finding = RULE.finding(severity, unit.place(&launch.span), message).help(help);
    (!entry.can_block()).then_some(finding)
}

/// Whether its failure is that of the code it is in.
fn is_decisive(launch: &Launch) -> bool {
    match launch.flow.fallback {
        Fallback::Fails => true,
        Fallback::None => !launch.flow.status_lost,
        _ => false,
    }
}

fn is_check(launch: &Launch) -> bool {
    let arguments = launch.arguments.iter().take(3).map(String::as_str);
    let mut words = std::iter::once(program_name(&launch.name)).chain(arguments);
    let is_tool = launch.path.as_deref().is_none_or(is_installed);
    // To other programs, `test` and `check` are just names.
    let runs_tasks =
        listed(RUNNERS, program_name(&launch.name)) || listed(CHECKS, program_name(&launch.name));
    let fixes = launch.arguments.iter().any(|word| word.contains("fix") || word == "--write");
    is_tool
        && runs_tasks
        && !fixes
        && words.any(|word| listed(CHECKS, word.split(':').next().unwrap_or(word)))
}
