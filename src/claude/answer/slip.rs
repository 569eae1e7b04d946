//! The ways in which a hook fails quietly.

use std::fmt;
use std::time::Duration;

use super::Ending;
use super::output::holds_answer;
use crate::claude::{Block, Event, Expect, Hook};

/// What a user starts to notice when it is added to every tool call.
const SLOW: Duration = Duration::from_millis(100);

/// What a shell or interpreter says when it exits 2 without having run the script.
const START_FAILURES: &[&str] = &["can't open file", "cannot open", "Can't open", "yntax error"];

/// How Python and Node report an error that nothing caught.
const CRASHES: &[&str] = &["Traceback (most recent call last)", "\nNode.js v"];

/// It displays as a sentence for the hook's author. A bare `&str` is the event's name.
#[derive(Debug, Clone, PartialEq)]
pub enum Slip {
    /// An exit code other than 0 or 2, and what 2 would have done.
    Failed(i32, Block),
    /// The same, after an error that the script did not expect.
    Crashed,
    Killed,
    TimedOut,
    NotStarted(String),
    FailedClosed,
    BlocksByAccident,
    CannotBlock(&'static str),
    Background,
    TextBeforeJson,
    TextAfterJson,
    JsonOnStderr,
    NotJson(String),
    WrongValue(&'static str, Expect),
    NoEventName(&'static str),
    OtherEvent(&'static str),
    /// This field belongs in `hookSpecificOutput`.
    TopLevel(&'static str),
    NoPermissionDecision(&'static str),
    ReasonOnStdout,
    /// JSON with none of the fields of an answer.
    NoKnownField,
    ReasonMisnamed,
    /// `updatedInput` lacks this field of the tool's.
    PartialInput(&'static str),
    Slow,
}

impl Slip {
    pub(super) fn of_exit_2(event: &Event, stdout: &str, stderr: &str) -> Option<Self> {
        if event.block == Block::Nothing {
            return Some(Self::CannotBlock(event.name));
        }
        if stderr.trim().is_empty() && !stdout.trim().is_empty() && !holds_answer(stdout) {
            return Some(Self::ReasonOnStdout);
        }
        let first_line = stderr.lines().next().unwrap_or_default();
        let is_from_interpreter = first_line.split(':').next().is_some_and(|program| {
            let name = crate::shell::program_name(program);
            crate::shell::is_shell(name) || name.starts_with("python")
        });
        let is_accident =
            is_from_interpreter && START_FAILURES.iter().any(|it| first_line.contains(it));
        is_accident.then_some(Self::BlocksByAccident)
    }

    pub(super) fn of_ending(event: &Event, ending: &Ending, stderr: &str) -> Option<Self> {
        Some(match ending {
            Ending::Exit(0) if holds_answer(stderr) => Self::JsonOnStderr,
            Ending::Exit(0 | 2) => return None,
            Ending::Exit(126) => Self::NotStarted("the script is not executable".to_owned()),
            Ending::Exit(127) => Self::NotStarted("a script or program was not found".to_owned()),
            Ending::Exit(_) if CRASHES.iter().any(|sign| stderr.contains(sign)) => Self::Crashed,
            &Ending::Exit(code) => Self::Failed(code, event.block),
            Ending::Signal => Self::Killed,
            Ending::TimedOut => Self::TimedOut,
            Ending::NotStarted(cause) => Self::NotStarted(cause.clone()),
        })
    }

    /// A hook that Claude waits for before each tool call has to be quick. One with an `if` or a
    /// long timeout is meant to take its time. `crowding` is how many hooks shared each core.
    pub fn of_duration(
        event: &Event,
        hook: &Hook,
        elapsed: Duration,
        crowding: u32,
    ) -> Option<Self> {
        let is_meant = hook.is_async() || hook.filter().is_some() || hook.timeout() > Some(60.0);
        (event.name == "PreToolUse" && !is_meant && elapsed > SLOW * crowding).then_some(Self::Slow)
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(code, Block::Stops(_)) => write!(
                f,
                "exit {code} is only an error, and Claude is not told: exit 2 to block, if that is meant"
            ),
            Self::Failed(code, Block::TellsClaude) => {
                write!(f, "exit {code} is only an error, and Claude is not told: exit 2 to tell it")
            }
            Self::Failed(code, Block::Nothing) => {
                write!(f, "exit {code} is an error, and has no effect")
            }
            Self::Crashed => f.write_str("it crashed, so it decided nothing"),
            Self::ReasonOnStdout => {
                f.write_str("after exit 2 Claude is shown only stderr: print the reason with `>&2`")
            }
            Self::NoKnownField => {
                f.write_str("Claude Code knows no field of this JSON, so it has no effect")
            }
            Self::ReasonMisnamed => {
                f.write_str("Claude is not given this reason: name it `permissionDecisionReason`")
            }
            Self::PartialInput(field) => write!(
                f,
                "`updatedInput` replaces all of the input, so without `{field}` the call fails"
            ),
            Self::Killed => f.write_str("it was killed by a signal, and decided nothing"),
            Self::TimedOut => f.write_str("it timed out, so all that it printed is discarded"),
            Self::NotStarted(cause) => {
                write!(f, "it could not start: {cause}; see `hookman doctor`")
            }
            Self::FailedClosed => f.write_str("it failed, and its failure counts as a block"),
            Self::BlocksByAccident => f.write_str(
                "the exit 2 is its interpreter's, not the script's, so it blocks everything that \
                 it matches; see `hookman doctor`",
            ),
            Self::CannotBlock("PermissionRequest") => f.write_str(
                "PermissionRequest is refused only by `hookSpecificOutput.decision.behavior`",
            ),
            Self::CannotBlock(event) => write!(f, "{event} cannot be blocked"),
            Self::Background => f.write_str("an `async` hook cannot block: nothing waits for it"),
            Self::TextBeforeJson => f.write_str(
                "text comes before the JSON, so the JSON is ignored: send the banner to stderr",
            ),
            Self::TextAfterJson => f.write_str(
                "text comes after the JSON, so the JSON is ignored: send that text to stderr",
            ),
            Self::JsonOnStderr => f.write_str("JSON on stderr is ignored: print it to stdout"),
            Self::NotJson(cause) => write!(f, "the output is ignored as invalid JSON: {cause}"),
            Self::WrongValue(field, expect) => {
                write!(f, "all of the JSON is ignored, because `{field}` must be {expect}")
            }
            Self::NoEventName(event) => write!(
                f,
                "all of the JSON is ignored, because `hookSpecificOutput` lacks \
                 `\"hookEventName\": \"{event}\"`"
            ),
            Self::OtherEvent(event) => {
                write!(f, "`hookSpecificOutput` is ignored: its `hookEventName` must be `{event}`")
            }
            Self::TopLevel(field) => {
                write!(f, "`{field}` is ignored at the top level: put it in `hookSpecificOutput`")
            }
            Self::NoPermissionDecision(event) => write!(f, "{event} ignores `permissionDecision`"),
            Self::Slow => write!(
                f,
                "it is slower than {} ms, and Claude waits for it before every matching call",
                SLOW.as_millis()
            ),
        }
    }
}
