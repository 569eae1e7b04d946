//! The ways in which a hook fails quietly.

use std::fmt;
use std::time::Duration;

use super::Ending;
use super::output::holds_answer;
use crate::claude::{Block, Event, Expect};

/// What a user starts to notice when it is added to every tool call.
const SLOW: Duration = Duration::from_millis(100);

/// What a shell or interpreter says when it exits 2 without having run the script.
const START_FAILURES: &[&str] = &["can't open file", "cannot open", "Can't open", "yntax error"];

/// It displays as a sentence for the hook's author. A bare `&str` is the event's name.
#[derive(Debug, Clone, PartialEq)]
pub enum Slip {
    /// An exit code other than 0 or 2, on an event that could have been blocked or not.
    Failed {
        code: i32,
        could_block: bool,
    },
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
    Slow,
}

impl Slip {
    pub(super) fn of_exit_2(event: &Event, stderr: &str) -> Option<Self> {
        if event.block == Block::Nothing {
            return Some(Self::CannotBlock(event.name));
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
            &Ending::Exit(code) => {
                Self::Failed { code, could_block: event.block != Block::Nothing }
            }
            Ending::Signal => Self::Killed,
            Ending::TimedOut => Self::TimedOut,
            Ending::NotStarted(cause) => Self::NotStarted(cause.clone()),
        })
    }

    /// A hook that Claude waits for before each tool call has to be quick.
    pub fn of_duration(event: &Event, elapsed: Duration) -> Option<Self> {
        (event.name == "PreToolUse" && elapsed > SLOW).then_some(Self::Slow)
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed { code, could_block: true } => {
                write!(f, "exit {code} is only an error, and Claude is not told: exit 2 to block")
            }
            Self::Failed { code, .. } => write!(f, "exit {code} is an error, and has no effect"),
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
