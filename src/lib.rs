//! hookman lists, tests, repairs and installs Claude Code hooks.
//!
//! Each group of modules imports only from itself and the groups below it; see
//! `docs/architecture.md`.

pub mod cli;

pub mod doctor;

pub mod install;

pub mod runtime;
pub mod simulate;

pub mod guard;

pub mod claude;

pub mod edit;
pub mod shell;

pub mod audit;
pub mod catalog;
pub mod document;
pub mod git;
pub mod host;
pub mod json;
pub mod options;
pub mod parallel;
pub mod paths;
pub mod platform;
pub mod process;
pub mod redact;
pub mod scope;
pub mod text;
pub mod wording;
