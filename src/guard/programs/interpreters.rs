//! Shells and interpreters: where their program comes from, and the plainest things it can do.

use super::code::{Code, Syntax};
use super::{Effect, Invocation, databases};
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::paths::Access;
use crate::guard::pattern::fits_any;
use crate::guard::value::{DOWNLOADED, MAYBE_EMPTY, Stream, stream};
use crate::shell::{Argument, Arguments, listed};

struct Interpreter {
    programs: &'static str,
    /// Options whose value is the program.
    inline: &'static str,
    /// All options with a value.
    valued: &'static str,
    syntax: Syntax,
}

const HASH: Syntax = Syntax { line_comments: &["#"], escapes: true };
const SLASHES: Syntax = Syntax { line_comments: &["//"], escapes: true };

const INTERPRETERS: &[Interpreter] = &[
    Interpreter {
        programs: "python python2* python3*",
        inline: "c",
        valued: "c m W X",
        syntax: HASH,
    },
    Interpreter {
        programs: "node nodejs bun tsx",
        inline: "e eval p print",
        valued: "e eval p print r require",
        syntax: SLASHES,
    },
    Interpreter { programs: "ruby perl", inline: "e E", valued: "e E I r M", syntax: HASH },
    Interpreter { programs: "php", inline: "r", valued: "r d", syntax: SLASHES },
];

#[derive(Clone, Copy)]
enum Takes {
    ShellText,
    FileToOpen,
    TreeToDelete,
    Sql,
}

/// Functions that are judged when their first argument is a plain string.
const FUNCTIONS: &[(&str, Takes)] = &[
    ("system popen execSync shell_exec check_output check_call run call", Takes::ShellText),
    ("open readFileSync readFile read file_get_contents dotenv_values", Takes::FileToOpen),
    ("rmtree rmSync rm_rf", Takes::TreeToDelete),
    ("execute executescript", Takes::Sql),
];
const ENVIRONMENT_DUMPS: &[&str] = &[
    "print(os.environ)",
    "print(dict(os.environ))",
    "dumps(dict(os.environ)",
    "console.log(process.env)",
    "stringify(process.env)",
    "stringify(process.env,",
];

impl Judge<'_> {
    /// Judges a shell that was given no `-c`: it runs a file, or its input.
    pub(super) fn shell_without_text(&mut self, call: &Invocation<'_>) -> Stream {
        let mut from_input = call.program == "su";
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
        self.effect = Effect::Sends;
        self.in_subshell(|this| {
            this.go_elsewhere();
            this.child_shell(call.input, &[], &stream(MAYBE_EMPTY))
        })
    }

    pub(super) fn powershell(&mut self, call: &Invocation<'_>) {
        let is_command = |arg: &String| listed("-c -command", &arg.to_lowercase());
        if let Some(at) = call.args.iter().position(is_command) {
            self.powershell_line(&call.args[at + 1..].join(" "));
        }
    }

    pub(super) fn interpreter(&mut self, call: &Invocation<'_>) {
        let Some(interpreter) =
            INTERPRETERS.iter().find(|each| fits_any(each.programs, call.program))
        else {
            return;
        };
        let source =
            Arguments::new(call.args, interpreter.valued).find_map(
                |(_, argument)| match argument {
                    Argument::Option { name, value } if listed(interpreter.inline, name) => {
                        Some(stream(value?))
                    }
                    Argument::Option { name: "m", .. } => Some(Stream::default()),
                    Argument::Operand("-") | Argument::Dashes => Some(call.input.clone()),
                    Argument::Operand(file) => Some(self.contents(file)),
                    Argument::Option { .. } => None,
                },
            );
        let source = source.unwrap_or_else(|| call.input.clone());
        if source.trim_start().starts_with(DOWNLOADED) {
            self.flag(Rule::DownloadToShell);
        } else if self.spend(source.len()) {
            self.code(&Code::read(&source, &interpreter.syntax), &source);
        }
    }

    fn code(&mut self, code: &Code<'_>, source: &str) {
        if source.trim() == "process.env"
            || ENVIRONMENT_DUMPS.iter().any(|dump| code.bare.contains(dump))
        {
            self.flag(Rule::DumpEnvironment);
        }
        for (at, _) in code.bare.match_indices("('") {
            let before = &code.bare[..at];
            let name = &before
                [before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len()..];
            let Some((_, takes)) = FUNCTIONS.iter().find(|(names, _)| listed(names, name)) else {
                continue;
            };
            let whole = code
                .string_at(&code.bare[at + 1..])
                .filter(|(_, after)| after.starts_with([')', ',']));
            let Some((argument, after)) = whole else { continue };
            match takes {
                Takes::ShellText => _ = self.child_shell(argument, &[], &Stream::default()),
                Takes::TreeToDelete => self.delete(argument, true),
                Takes::FileToOpen => {
                    let mode = code.string_at(after.trim_start_matches([',', ' ']));
                    let writes = mode.is_some_and(|(mode, _)| listed("w a wb ab w+ r+", mode));
                    self.access(argument, if writes { Access::Write } else { Access::Read });
                }
                Takes::Sql if source.contains(":memory:") => {}
                Takes::Sql => databases::destructive_sql(argument)
                    .into_iter()
                    .for_each(|what| self.flag_with(Rule::DestroyData, what)),
            }
        }
    }
}
