//! hookman lists, tests, repairs and installs Claude Code hooks.
//!
//! Each group of modules imports only from itself and the groups below it; see
//! `docs/architecture.md`.

pub mod cli;

pub mod doctor;

pub mod runtime;
pub mod simulate;

pub mod guard;

pub mod claude;

pub mod audit;
pub mod redact;
pub mod shell;
