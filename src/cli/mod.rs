//! The command line: flags, prompts and printing, a file per command.

mod add;
mod change;
mod checkup;
mod completing;
mod diff;
mod doctor;
mod init;
mod installed;
mod list;
mod log;
mod manage;
mod prompt;
mod slips;
mod style;
mod templates;
mod test;
mod undo;
mod uninstall;
mod update;
mod vet;
mod view;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use self::manage::Verb;
use crate::host::Host;
use crate::scope::Scope;
use crate::{claude, runtime};

const EXAMPLES: &str = "\
Examples:
  hookman init                       install a guard, a formatter and a log
  hookman doctor --fix               repair hooks that fail silently
  hookman list --command 'git push'  see which hooks that would fire";

/// List, test, repair and install Claude Code hooks
#[derive(Parser)]
#[command(version = version(), after_help = EXAMPLES, max_term_width = 100)]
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
#[command(defer = true)]
enum Command {
    /// Choose hook templates and install them
    Init(init::Args),
    /// Show the hooks that Claude Code loads, and why one will not run
    List(list::Args),
    /// Find and repair broken hooks
    Doctor(doctor::Args),
    /// Run the hooks for a made-up call and say what Claude Code would do
    Test(test::Args),
    /// Show the templates, and where they are installed
    Templates(templates::Args),
    /// Install templates, or add a hook of your own
    Add(add::Args),
    /// Remove a template or a hook
    #[command(after_help = "Examples:\n  hookman remove logger\n  hookman remove 3fa9c1")]
    Remove(manage::Args),
    /// Switch a template or a hook off, keeping it for later
    #[command(after_help = "Examples:\n  hookman disable formatter\n  hookman disable 3fa9c1")]
    Disable(manage::Args),
    /// Switch a disabled template or hook on again
    #[command(after_help = "Examples:\n  hookman enable formatter\n  hookman enable 3fa9c1")]
    Enable(manage::Args),
    /// Move a template or a hook to another scope
    #[command(
        after_help = "Examples:\n  hookman move logger --to local\n  hookman move 3fa9c1 --to project"
    )]
    Move {
        /// The scope to move it to
        #[arg(long, value_name = "SCOPE")]
        to: Scope,
        #[command(flatten)]
        args: manage::Args,
    },
    /// Refresh installed templates from this hookman
    Update(update::Args),
    /// Remove every template, keeping logs, options and your own hooks
    Uninstall(uninstall::Args),
    /// Take back the last change that hookman made
    Undo(undo::Args),
    /// Read the audit log
    Log(log::Args),
    /// Run a template on the payload on standard input, as its script does
    #[command(after_help = "Example:\n  hookman run guard <payload.json")]
    Run {
        /// The template's name, then `--scope SCOPE` if it is not the project's
        #[arg(required = true, allow_hyphen_values = true, value_name = "TEMPLATE")]
        words: Vec<OsString>,
    },
    /// Print shell completions
    #[command(after_help = "Example:\n  hookman completions zsh >~/.zfunc/_hookman")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let is_command = |word: &str| Command::has_subcommand(word);
    let cli = Cli::try_parse().unwrap_or_else(|error| slips::with_tip(error, is_command).exit());
    style::choose_color(cli.color);
    dispatch(&cli).unwrap_or_else(|error| style::report_failure(&error))
}

fn dispatch(cli: &Cli) -> Result<ExitCode> {
    let host = &Host::detect(cli.start.as_deref())?;
    match &cli.command {
        Command::Init(args) => init::run(args, host),
        Command::List(args) => list::run(args, host),
        Command::Doctor(args) => doctor::run(args, host),
        Command::Test(args) => test::run(args, host),
        Command::Templates(args) => templates::run(args, host),
        Command::Add(args) => add::run(args, host),
        Command::Remove(args) => manage::run(Verb::Remove, args, host),
        Command::Disable(args) => manage::run(Verb::Disable, args, host),
        Command::Enable(args) => manage::run(Verb::Enable, args, host),
        Command::Move { to, args } => manage::run(Verb::Move(*to), args, host),
        Command::Update(args) => update::run(args, host),
        Command::Uninstall(args) => uninstall::run(args, host),
        Command::Undo(args) => undo::run(args, host),
        Command::Log(args) => log::run(args, host),
        Command::Run { words } => {
            std::env::set_current_dir(&host.start)?;
            Ok(runtime::run(words))
        }
        Command::Completions { shell } => print_completions(*shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    // Gathered first, as the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "hookman", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

fn version() -> &'static str {
    let (own, verified) = (env!("CARGO_PKG_VERSION"), claude::VERIFIED_RELEASE);
    format!("{own} (verified against Claude Code {verified})").leak()
}
