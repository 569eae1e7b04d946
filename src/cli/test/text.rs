//! `test` for people: each hook with what it said, then what Claude Code would do.

use std::io::{self, Write};

use anstyle::Style;

use super::{explain_skip, own_result, result};
use crate::claude::{Block, Call, Decision, Ending, Event, Hook, HookSet};
use crate::cli::style::{ACCENT, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::cli::view::hook::{MAX_PROSE_LINES, PLAIN, Printer};
use crate::host::Host;
use crate::redact;
use crate::redact::shown;
use crate::simulate::{Run, Skip, Trial};
use crate::text::printable;
use crate::wording::count;

/// How many lines of a hook's output are shown; `--format json` has all of it.
const MAX_OUTPUT_LINES: usize = 12;

pub(super) fn write(
    out: impl Write,
    set: &HookSet,
    call: &Call,
    trial: &Trial,
    host: &Host,
) -> io::Result<()> {
    let page = &mut Printer::new(out, set);
    page.call_title(call, host)?;
    for run in &trial.runs {
        writeln!(page.out)?;
        write_run(page, run)?;
    }
    if !trial.skipped.is_empty() {
        writeln!(page.out, "\n{}", paint(BOLD, "Not run"))?;
    }
    for skip in &trial.skipped {
        let is_mistake = matches!(&skip.1, Skip::DoesNotFire(reason) if reason.is_mistake());
        let mark = if is_mistake { ("✗", BAD) } else { ("○", WARN) };
        page.hook("  ", mark, DIM, skip.0)?;
        page.reason("    ", mark.1, explain_skip(set, skip))?;
    }
    writeln!(page.out)?;
    // A file too broken to read has no hooks to speak for it.
    for source in set.sources.iter().filter(|it| it.unread.is_none() && it.tree.is_none()) {
        if let Some(fault) = source.rejection() {
            let (file, cause) = (host.display(&source.path), source.describe(fault));
            page.lines(
                "",
                BAD,
                &shown(&format!("No hook of `{file}` runs: {cause}.")),
                MAX_PROSE_LINES,
            )?;
        }
    }
    conclusion(page, call.event, trial)?;
    let is_later =
        |hook: &Hook| hook.event_name == "PostToolUse" && hook.matcher.matches(&call.subject);
    if trial.runs.is_empty() && call.event.name == "PreToolUse" && set.hooks.iter().any(is_later) {
        page.lines(
            "",
            PLAIN,
            "To try the hooks after this call, add `--event PostToolUse`.",
            MAX_PROSE_LINES,
        )?;
    }
    Ok(())
}

fn colour(decision: Decision) -> Style {
    match decision {
        Decision::Block => BAD,
        Decision::Feedback | Decision::Defer | Decision::Ask => WARN,
        Decision::Allow => GOOD,
        Decision::None => PLAIN,
    }
}

fn write_run(page: &mut Printer<impl Write>, run: &Run) -> io::Result<()> {
    let decision = run.answer.decision;
    let mark = match decision {
        Decision::None | Decision::Allow if !run.answer.slips.is_empty() => ("!", WARN),
        Decision::None | Decision::Allow => ("✓", GOOD),
        _ => ("■", colour(decision)),
    };
    page.hook("  ", mark, PLAIN, run.hook)?;
    let time = format!("{} ms", run.elapsed.as_millis());
    let ending = match run.ending {
        Ending::Exit(code) => format!("exit {code} in {time}"),
        Ending::Signal => format!("killed after {time}"),
        Ending::TimedOut => format!("timed out after {time}"),
        Ending::NotStarted(_) => "not started".to_owned(),
    };
    writeln!(page.out, "    {ending}: {}", paint(colour(decision), own_result(&run.answer)))?;
    quote(page, "   ", "stdout", &run.stdout)?;
    quote(page, "   ", "stderr", &run.stderr)?;
    run.answer.slips.iter().try_for_each(|slip| page.remark("    ", WARN, &slip.to_string()))
}

/// Someone else's text, behind a bar that sets it apart from hookman's own.
fn quote(page: &mut Printer<impl Write>, indent: &str, label: &str, text: &str) -> io::Result<()> {
    let text = redact::mask(text.trim_end());
    let [labelled, bare] =
        [label, ""].map(|label| format!("{indent}{} ", paint(ACCENT, format!("{label:>7} │"))));
    let mut lines = text.lines();
    for (number, line) in lines.by_ref().take(MAX_OUTPUT_LINES).enumerate() {
        let leads = [if number == 0 { &labelled } else { &bare }, &bare].map(String::as_str);
        page.lines_behind(leads, PLAIN, &printable(&line.replace('\t', "    ")), MAX_PROSE_LINES)?;
    }
    match lines.count() {
        0 => Ok(()),
        more => writeln!(
            page.out,
            "{indent}{:10}{}",
            "",
            paint(DIM, format!("… and {}", count(more, "more line")))
        ),
    }
}

fn conclusion(page: &mut Printer<impl Write>, event: &Event, trial: &Trial) -> io::Result<()> {
    let decision = trial.decision();
    let effect = match (decision, event.block) {
        (Decision::Block, Block::Stops(effect)) => effect,
        (Decision::Block, _) => "the request is refused",
        (Decision::Feedback, _) => "the tool has already run, so Claude is only told",
        (Decision::Defer, _) => "the call waits for the program that runs Claude Code",
        (Decision::Ask, _) => "you are asked first, and under `claude -p` the call is refused",
        (Decision::Allow, _) => "it goes ahead without asking, unless a permission rule objects",
        _ if trial.runs.is_empty() => "no hook ran",
        _ if event.is_gate() => "your permission rules decide",
        _ => "Claude Code carries on",
    };
    let lead =
        format!("{} ", paint(colour(decision).bold(), format!("Result: {}.", result(trial))));
    let mut effect = format!("{effect}.");
    effect[..1].make_ascii_uppercase();
    page.lines(&lead, PLAIN, &effect, MAX_PROSE_LINES)?;
    for answer in trial.answers() {
        let updated = answer.updated_input.as_ref().filter(|_| decision != Decision::Block);
        let parts = [
            ("reason", answer.reason.clone().filter(|_| answer.decision == decision)),
            ("context", answer.context.clone()),
            ("message", answer.message.clone()),
            ("input", updated.map(|input| format!("is replaced by {input}"))),
            ("stop", answer.stop.as_ref().map(|why| format!("Claude then ends the turn. {why}"))),
        ];
        for (label, text) in parts {
            quote(page, "  ", label, &text.unwrap_or_default())?;
        }
    }
    let untried =
        trial.skipped.iter().filter(|(_, skip)| matches!(skip, Skip::NotACommand)).count();
    if untried > 0 && decision != Decision::Block {
        let note = format!(
            "That leaves out {}, which could decide otherwise.",
            count(untried, "untried hook")
        );
        page.lines("", WARN, &note, MAX_PROSE_LINES)?;
    }
    Ok(())
}
