//! Shells and interpreters: where their program comes from.

use super::Invocation;
use super::code::{JAVASCRIPT, PYTHON, Syntax};
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::paths::Access;
use crate::guard::value::{DOWNLOADED, MAYBE_EMPTY, Stream, stream};
use crate::shell::{self, Argument, Arguments, listed};
use crate::text::fits_any;

struct Interpreter {
    programs: &'static str,
    /// Options whose value is the program. With none, it is the first operand.
    inline: &'static str,
    /// All options with a value.
    valued: &'static str,
    syntax: Syntax,
}

const INTERPRETERS: &[Interpreter] = &[
    Interpreter {
        programs: "python python2* python3*",
        inline: "c",
        valued: "c m W X",
        syntax: PYTHON,
    },
    Interpreter {
        programs: "node nodejs bun tsx",
        inline: "e eval print",
        valued: "e eval print r require",
        syntax: JAVASCRIPT,
    },
    Interpreter { programs: "ruby perl", inline: "e E", valued: "e E I r M", syntax: PYTHON },
    Interpreter { programs: "awk gawk mawk", inline: "", valued: "F v f", syntax: PYTHON },
    Interpreter { programs: "php", inline: "r", valued: "r d", syntax: JAVASCRIPT },
];

impl Judge<'_> {
    /// Judges a shell that was given no `-c`: it runs a file, or its input.
    pub(super) fn shell_without_text(&mut self, call: &Invocation<'_>) -> Stream {
        let mut from_input = !shell::is_shell(call.program);
        for (index, argument) in Arguments::new(call.args, "o O") {
            match argument {
                Argument::Option { name: "n" | "version", .. } => return Stream::default(),
                Argument::Option { name, .. } => from_input |= name == "s",
                Argument::Operand(file) if !from_input && !listed("- /dev/stdin", file) => {
                    return self.child_shell(
                        &self.contents(file),
                        &call.args[index + 1..],
                        call.input,
                    );
                }
                _ => break,
            }
        }
        self.child_shell(call.input, &[], &Stream::default())
    }

    /// With no command, `ssh` hands its input to a shell.
    pub(super) fn remote_shell(&mut self, call: &Invocation<'_>) -> Stream {
        self.in_subshell(|this| {
            this.go_elsewhere();
            this.child_shell(call.input, &[], &stream(MAYBE_EMPTY))
        })
    }

    pub(super) fn powershell(&mut self, call: &Invocation<'_>) {
        let is_command = |arg: &String| listed("-c -command", &arg.to_lowercase());
        let command = call.args.iter().position(is_command).map(|at| call.args[at + 1..].join(" "));
        match command.filter(|text| text != "-") {
            Some(text) => self.powershell_line(&text),
            None if call.args.iter().all(|arg| arg.starts_with('-')) => {
                self.powershell_line(call.input)
            }
            None => {}
        }
    }

    pub(super) fn interpreter(&mut self, call: &Invocation<'_>) {
        let Some(interpreter) =
            INTERPRETERS.iter().find(|each| fits_any(each.programs, call.program))
        else {
            return;
        };
        let source = self.program_text(interpreter, call);
        if source.trim_start().starts_with(DOWNLOADED) {
            self.flag(Rule::DownloadToShell);
        } else if self.spend(source.len()) {
            self.calls_in(&source, &interpreter.syntax);
        }
    }

    fn program_text(&mut self, interpreter: &Interpreter, call: &Invocation<'_>) -> Stream {
        for (index, argument) in Arguments::new(call.args, interpreter.valued) {
            match argument {
                Argument::Option { name, value: Some(text) }
                    if listed(interpreter.inline, name) =>
                {
                    return stream(text);
                }
                Argument::Option { name: "m", value } => {
                    if value == Some("json.tool") {
                        call.args[index + 1..]
                            .iter()
                            .for_each(|file| self.access(file, Access::Read));
                    }
                    return Stream::default();
                }
                Argument::Operand("-") | Argument::Dashes => break,
                Argument::Operand(text)
                    if interpreter.inline.is_empty()
                        || call.args[index.saturating_sub(1)] == "-p" =>
                {
                    return stream(text);
                }
                Argument::Operand(file) => return self.contents(file),
                Argument::Option { .. } => {}
            }
        }
        call.input.clone()
    }
}
