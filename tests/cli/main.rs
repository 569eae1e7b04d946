//! Drives the binary as a user does.

#[path = "../support/mod.rs"]
mod support;

mod conformance;
mod doctor;
mod guard;
mod list;
mod log;
mod run;
mod test;
