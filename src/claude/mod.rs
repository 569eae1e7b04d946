//! Claude Code's rules: which files it reads, what it accepts in them, and which hooks it starts.
//!
//! [`HookSet::load`] reads every [`Source`] and lists every [`Hook`] written in one, well-formed or
//! not. What Claude Code objects to is a [`Fault`] of its source. [`HookSet::verdicts`] then says of
//! each hook that it runs, or gives the first [`Reason`] that it does not.

mod answer;
mod call;
mod discover;
mod duplicates;
mod entries;
mod environment;
mod event;
mod fault;
mod filter;
mod handler;
mod hook;
mod keys;
mod matcher;
mod parked;
mod reason;
mod set;
mod source;
mod switches;
pub mod tool;
mod url;
mod verdict;
mod yaml;

pub use answer::{Answer, Decision, Ending, Slip};
pub use call::Call;
pub use discover::{Inputs, MANAGED_FOLDER};
pub use environment::{PLACEHOLDERS, fill_placeholders};
pub use event::{Block, EVENTS, Event, Subject};
pub use fault::{Fault, FaultKind, Loss};
pub use filter::Filter;
pub use handler::{Expect, Field, HandlerType};
pub use hook::Hook;
pub use matcher::Matcher;
pub use reason::Reason;
pub use set::HookSet;
pub use source::{Owner, Plugin, Source, SourceKind};
pub use switches::Switch;
pub use verdict::Verdict;

/// The release of Claude Code whose behaviour this module was checked against.
pub const VERIFIED_RELEASE: &str = "2.1.358";
