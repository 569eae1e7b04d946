#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod quick_start;

use std::ffi::OsString;
use std::process::ExitCode;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    match args.split_first() {
        // Hooks run before every tool call and answer by exit code, so clap stays out of it.
        Some((command, rest)) if command == "run" && !asks_for_help(rest) => {
            hookman::runtime::run(rest)
        }
        _ => hookman::cli::main(),
    }
}

fn asks_for_help(args: &[OsString]) -> bool {
    args.iter().any(|arg| arg == "--help" || arg == "-h")
}
