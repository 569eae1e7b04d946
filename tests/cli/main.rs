//! Drives the binary as a user does.

#[path = "../support/mod.rs"]
mod support;

mod add;
mod conformance;
mod doctor;
mod faults;
mod guard;
mod init;
#[cfg(target_os = "linux")]
mod killed;
mod list;
mod log;
mod manage;
mod manual;
mod run;
mod sequences;
mod slips;
mod terminal;
mod test;
mod undo;
mod uninstall;
mod update;
