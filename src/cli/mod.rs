//! The command line: flags, prompts and printing, a file per command.

mod change;
mod diff;
mod doctor;
mod list;
mod log;
mod style;
mod test;
mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ColorChoice, Parser, Subcommand};

use crate::host::Host;

/// List, test, repair and install Claude Code hooks
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    /// Act as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR", display_order = 100)]
    start: Option<PathBuf>,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t, display_order = 100)]
    color: ColorChoice,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show the hooks that Claude Code loads, where each comes from, and why one will not run
    List(list::Args),
    /// Find and repair broken hooks
    Doctor(doctor::Args),
    /// Run the hooks for a made-up call and say what Claude Code would do
    Test(test::Args),
    /// Read the audit log
    Log(log::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    style::choose_color(cli.color);
    dispatch(&cli).unwrap_or_else(|error| style::report_failure(&error))
}

fn dispatch(cli: &Cli) -> Result<ExitCode> {
    let host = &Host::detect(cli.start.as_deref())?;
    match &cli.command {
        Command::List(args) => list::run(args, host),
        Command::Doctor(args) => doctor::run(args, host),
        Command::Test(args) => test::run(args, host),
        Command::Log(args) => log::run(args, host),
    }
}
