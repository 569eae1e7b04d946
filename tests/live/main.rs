//! Drives the real Claude Code against a stand-in API on loopback.
//!
//! `cargo test --features live --test live` needs Linux, `unshare`, `ip`, and either `npm` or
//! `CLAUDE_BIN`. It uses no account and has no network.

#[path = "../support/mod.rs"]
mod support;

#[path = "../cli/conformance/prediction.rs"]
mod prediction;

mod harness;

mod differential;
mod first_run;
mod keys;
mod recorded;
mod repairs;
mod templates;
