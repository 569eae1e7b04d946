//! What Claude Code objects to in a file, and what that costs.

use std::fmt;

use super::{Event, Field, VERIFIED_RELEASE};
use crate::text::Span;

/// The most that Claude Code reads as settings.
pub(super) const MAX_SETTINGS_BYTES: usize = 2 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    /// In the source's document; empty when there is none to point at.
    pub span: Span,
    pub loses: Loss,
}

/// What a fault takes down, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Nothing,
    Handler,
    Group,
    /// Everything under one key: an event, `hooks` itself, or a managed setting.
    Key,
    /// Every hook of a managed file, though not its other settings.
    Hooks,
    /// The whole file, permissions included. For a skill or agent, all its hooks.
    File,
    /// Every hook of the plugin, in all its files.
    Plugin,
    /// Claude Code refuses to start. Only managed settings and `--settings` can do this.
    Everything,
}

/// It displays as a clause in the words of `list`. Each variant says what the span covers.
#[derive(Debug, Clone, PartialEq)]
pub enum FaultKind {
    /// No span: a FIFO, a link loop, no permission.
    Unreadable(String),
    /// No span: past Claude Code's limit for settings.
    TooLarge,
    /// No span: UTF-16BE, or a byte order mark in a plugin's hooks file.
    Encoding(&'static str),
    /// The first thing that is not strict JSON (or YAML). The tree may still be there.
    Syntax(String),
    /// The top-level value.
    NotAnObject,
    /// The value of an unrelated key such as `permissions.defaultMode`; for a missing one, the
    /// object that lacks it. `expected` reads "a string", "`true` or `false`".
    Setting { key: String, expected: String, missing: bool },
    /// The key, at the top level or directly in `hooks`, under which hooks do not belong.
    Misplaced(String),
    /// The value of `hooks`.
    HooksNotObject,
    /// The key. Its value may be anything, a comment too.
    UnknownEvent(String),
    /// The event's value.
    EventNotArray,
    /// The item of the event's array.
    GroupNotObject,
    /// The group, which has a handler's fields where `hooks` belongs, or beside it.
    FlatEntry,
    /// The value of the group's `hooks`, or the group if it has none.
    HandlersNotArray,
    /// The matcher's value.
    MatcherNotString,
    /// The matcher's value, with the regex parser's complaint.
    InvalidRegex(String),
    /// The item of the group's `hooks`.
    HandlerNotObject,
    /// The handler.
    MissingField(&'static Field),
    /// The field's value. An unknown `type` is one of these.
    WrongValue(&'static Field),
    /// The key, in a group or a handler.
    UnknownField(String),
}

impl Fault {
    pub(super) fn new(kind: FaultKind, span: &Span, loses: Loss) -> Self {
        Self { kind, span: span.clone(), loses }
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(cause) => write!(f, "it cannot be read: {cause}"),
            Self::TooLarge => write!(f, "it is larger than {} MiB", MAX_SETTINGS_BYTES >> 20),
            Self::Encoding(saved) => write!(f, "it is saved {saved}"),
            Self::Syntax(cause) => f.write_str(cause),
            Self::NotAnObject => f.write_str("it does not hold a JSON object"),
            Self::Setting { key, missing: true, .. } => write!(f, "`{key}` is missing"),
            Self::Setting { key, expected, .. } => write!(f, "`{key}` must be {expected}"),
            Self::Misplaced(key) if Event::named(key).is_some() => {
                write!(f, "`{key}` belongs directly inside `hooks`")
            }
            Self::Misplaced(key) => write!(f, "hooks are not read from under `{key}` here"),
            Self::HooksNotObject => f.write_str("`hooks` must be an object with a key per event"),
            Self::UnknownEvent(name) => match Event::nearest(name) {
                Some(meant) => {
                    write!(f, "`{name}` is not an event: did you mean `{}`?", meant.name)
                }
                None => write!(
                    f,
                    "`{name}` is not an event in Claude Code {VERIFIED_RELEASE}, \
                     though it may be newer than hookman"
                ),
            },
            Self::EventNotArray => f.write_str("an event must hold an array of groups"),
            Self::GroupNotObject => f.write_str("a group must be an object with a `hooks` array"),
            Self::FlatEntry => f.write_str("the entry is flat: a handler goes in a `hooks` array"),
            Self::HandlersNotArray => f.write_str("a group needs a `hooks` array"),
            Self::MatcherNotString => f.write_str("`matcher` must be a string"),
            Self::InvalidRegex(cause) => write!(f, "the matcher is not a valid regex: {cause}"),
            Self::HandlerNotObject => f.write_str("a handler must be an object with a `type`"),
            Self::MissingField(field) => write!(f, "the handler has no `{}`", field.name),
            Self::WrongValue(field) => write!(f, "`{}` must be {}", field.name, field.expect),
            Self::UnknownField(name) => write!(
                f,
                "`{name}` is not a field in Claude Code {VERIFIED_RELEASE}, \
                 though it may be newer than hookman"
            ),
        }
    }
}
