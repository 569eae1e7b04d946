//! `test --format json`.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::{explain_skip, own_result, result};
use crate::claude::{Answer, Ending, HookSet};
use crate::cli::view::record::Record;
use crate::cli::view::{masked, masked_value, write_json};
use crate::simulate::{Run, Trial};

#[derive(Serialize)]
struct Report<'a> {
    result: &'a str,
    /// Of the hooks whose decision stands.
    reasons: Vec<String>,
    context: Vec<String>,
    messages: Vec<String>,
    ends_turn: bool,
    hooks: Vec<RunRecord<'a>>,
    not_run: Vec<SkipRecord<'a>>,
    payload: Value,
}

#[derive(Serialize)]
struct RunRecord<'a> {
    #[serde(flatten)]
    hook: Record<'a>,
    exit_code: Option<i32>,
    timed_out: bool,
    duration_ms: u128,
    stdout: String,
    stderr: String,
    result: &'a str,
    updated_input: Option<Value>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct SkipRecord<'a> {
    #[serde(flatten)]
    hook: Record<'a>,
    reason: String,
}

pub(super) fn write(out: &mut impl Write, set: &HookSet, trial: &Trial) -> Result<()> {
    let texts = |pick: &dyn Fn(&Answer) -> Option<&str>| {
        trial.answers().filter_map(pick).map(masked).collect()
    };
    let decision = trial.decision();
    let skip = |skip: &(_, _)| SkipRecord {
        hook: Record::new(set, skip.0),
        reason: masked(&explain_skip(set, skip)),
    };
    let report = Report {
        result: result(trial),
        reasons: texts(&|answer| answer.reason.as_deref().filter(|_| answer.decision == decision)),
        context: texts(&|answer| answer.context.as_deref()),
        messages: texts(&|answer| answer.message.as_deref()),
        ends_turn: trial.answers().any(|answer| answer.stop.is_some()),
        hooks: trial.runs.iter().map(|run| run_record(set, run)).collect(),
        not_run: trial.skipped.iter().map(skip).collect(),
        payload: masked_value(&trial.payload),
    };
    write_json(out, &report)
}

fn run_record<'a>(set: &'a HookSet, run: &Run<'a>) -> RunRecord<'a> {
    RunRecord {
        hook: Record::new(set, run.hook),
        exit_code: if let Ending::Exit(code) = run.ending { Some(code) } else { None },
        timed_out: run.ending == Ending::TimedOut,
        duration_ms: run.elapsed.as_millis(),
        stdout: masked(&run.stdout),
        stderr: masked(&run.stderr),
        result: own_result(&run.answer),
        updated_input: run.answer.updated_input.as_ref().map(masked_value),
        warnings: run.answer.slips.iter().map(|slip| masked(&slip.to_string())).collect(),
    }
}
