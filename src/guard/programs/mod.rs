//! What each program does with its arguments and its input.

mod calls;
mod catalog;
mod code;
mod databases;
mod files;
mod filters;
mod find;
mod git;
mod interpreters;
mod network;
mod system;
mod transfers;

use super::judge::Judge;
use super::value::{SECRET, Stream, stream};
use super::{Rule, pattern};
use crate::shell::{self, Argument, Arguments, listed};

/// With one of these, a command only says what it would do.
const REHEARSALS: &str = "--help -help --dry-run --dry-run=client --dry-run=server --dry-run=true \
    --dryrun --what-if --pretend";

/// To others, `-h` is a host or a size.
const HELP_BY_H: &str = "kubectl helm terraform tofu pulumi az gh hookman";
/// These take a tool's name where a subcommand of their own could be, as in `pnpm prisma`.
const LAUNCHERS: &str = "pnpm yarn bun microk8s k3s minikube";

#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    /// Without its folder.
    pub program: &'a str,
    pub args: &'a [String],
    pub input: &'a Stream,
}

pub struct Flags<'a> {
    options: Vec<(&'a str, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
    /// How many of the operands come before `--`, if it is there.
    pub before_dashes: Option<usize>,
}

/// What the last program did with what was piped into it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Effect {
    #[default]
    None,
    /// It shows only names, a count or a checksum.
    HidesValues,
    /// It sends it to another machine.
    Sends,
}

impl<'a> Invocation<'a> {
    /// `valued` lists the options that take a value, without dashes.
    pub fn flags(&self, valued: &'a str) -> Flags<'a> {
        let mut flags = Flags { options: Vec::new(), operands: Vec::new(), before_dashes: None };
        for (_, argument) in Arguments::new(self.args, valued) {
            match argument {
                Argument::Option { name, value } => flags.options.push((name, value)),
                Argument::Operand(operand) => flags.operands.push(operand),
                Argument::Dashes => flags.before_dashes = Some(flags.operands.len()),
            }
        }
        flags
    }

    fn is_any(&self, patterns: &str) -> bool {
        pattern::any_matches(patterns, self.program, self.args)
    }

    fn is_rehearsal(&self) -> bool {
        self.args
            .iter()
            .take_while(|arg| *arg != "--")
            .any(|arg| listed(REHEARSALS, arg) || arg == "-h" && listed(HELP_BY_H, self.program))
    }
}

impl<'a> Flags<'a> {
    /// Whether any of the options in `names` is given.
    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| listed(names, name))
    }

    /// The arguments with each option apart, and only the values of long ones kept.
    fn spelled_out(&self) -> Vec<String> {
        let options = self.options.iter().map(|(name, value)| match value {
            _ if name.len() == 1 => format!("-{name}"),
            Some(value) => format!("--{name}={value}"),
            None => format!("--{name}"),
        });
        let operands =
            self.operands.iter().map(|operand| operand.trim_start_matches('-').to_owned());
        operands.chain(options).collect()
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.options
            .iter()
            .filter(move |(name, _)| listed(names, name))
            .filter_map(|(_, value)| *value)
    }
}

impl Judge<'_> {
    /// Judges a program that is no wrapper, and returns what it prints.
    pub fn program(&mut self, call: &Invocation<'_>) -> Stream {
        if call.program != "echo" && call.is_rehearsal() {
            return filters::unknown_output(call);
        }
        self.note_network(call);
        self.file_operands(call);
        match call.program {
            "git" => return self.git(call),
            "find" | "fd" | "fdfind" => return self.find(call),
            "curl" | "wget" | "http" | "https" | "xh" | "fetch" => return self.download(call),
            "env" | "printenv" => return self.environment(call),
            "ssh" => return self.remote_shell(call),
            "pwsh" | "powershell" => self.powershell(call),
            name if shell::is_shell(name) || listed("su sudo doas", name) => {
                return self.shell_without_text(call);
            }
            _ => {}
        }
        if let Some(printed) = self.filter(call) {
            return printed;
        }
        self.interpreter(call);
        self.database(call);
        self.system_tool(call);
        self.look_up(call);
        if call.is_any(catalog::PRINT_CREDENTIALS) {
            stream(SECRET)
        } else if call.is_any(catalog::LIST_EVERYTHING) {
            // Whatever takes this list acts on everything, as it would with that option.
            stream("--all")
        } else {
            filters::unknown_output(call)
        }
    }

    /// Applies the catalog, to `call` and to a tool that it launches by name.
    fn look_up(&mut self, call: &Invocation<'_>) {
        let launched = call.args.split_first().filter(|_| listed(LAUNCHERS, call.program));
        let launched = launched.map(|(program, args)| Invocation { program, args, ..*call });
        for call in launched.iter().chain([call]) {
            for (rule, patterns, exceptions) in catalog::STOPPED {
                let is_spared = || {
                    call.is_any(exceptions)
                        || call.is_any(catalog::READING)
                        || *rule == Rule::DestroyData && self.is_in_test_mode(call)
                };
                if call.is_any(patterns) && !is_spared() {
                    self.flag(*rule);
                }
            }
        }
    }

    /// Whether a framework is told to use its test database, which its tests rebuild anyway.
    fn is_in_test_mode(&self, call: &Invocation<'_>) -> bool {
        let is_set = |name| self.lookup(name).concat() == "test";
        ["RAILS_ENV", "MIX_ENV"].into_iter().any(is_set)
            || call.args.iter().any(|arg| listed("RAILS_ENV=test --env=test --env=testing", arg))
    }

    /// Applies the user's own list of commands, to wrappers as well as to what they run.
    pub fn apply_options(&mut self, call: &Invocation<'_>) {
        let is_listed = |listed: &&String| pattern::matches(listed, call.program, call.args);
        if let Some(listed) = self.policy.stopped_commands.iter().find(is_listed) {
            self.flag_with(Rule::ListedCommand, format!("`{listed}`"));
        }
    }
}
