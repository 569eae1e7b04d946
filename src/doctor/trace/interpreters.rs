//! Programs that run a file of code, and how each is told which.

use std::path::Path;

use crate::shell::{Argument, Arguments, listed};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    /// sh or bash.
    Shell,
    Python,
    JavaScript,
    Other,
}

/// Which argument gives an interpreter its code.
pub(super) enum Input {
    File(usize),
    Code(usize, Language),
}

/// Lists are separated by spaces, and options have no dashes.
struct Interpreter {
    programs: &'static str,
    language: Language,
    extensions: &'static str,
    /// Options that take a value, those in `inline` included.
    valued: &'static str,
    /// Options that supply the code, or move the folder that the file is sought in.
    inline: &'static str,
    /// It also has subcommands, so only a name with one of `extensions` is a file.
    has_subcommands: bool,
}

const fn interpreter(programs: &'static str, extensions: &'static str) -> Interpreter {
    let language = Language::Other;
    Interpreter { programs, language, extensions, valued: "e", inline: "e", has_subcommands: false }
}

const JAVASCRIPT: Interpreter = Interpreter {
    language: Language::JavaScript,
    valued: "e eval p print cwd run r require import loader experimental-loader env-file \
        conditions tsconfig project config",
    inline: "e eval p print cwd run",
    ..interpreter("node nodejs tsx ts-node zx", "js mjs cjs ts mts cts")
};

#[rustfmt::skip]
const INTERPRETERS: &[Interpreter] = &[
    Interpreter { language: Language::Shell, valued: "c o O", inline: "c s n", ..interpreter("sh bash dash", "sh bash") },
    Interpreter { language: Language::Python, valued: "c m W X", inline: "c m", ..interpreter("python pypy py uv", "py") },
    JAVASCRIPT,
    Interpreter { programs: "bun deno", has_subcommands: true, ..JAVASCRIPT },
    Interpreter { valued: "c o", inline: "c s", ..interpreter("zsh ksh fish", "zsh ksh fish") },
    Interpreter { valued: "e E I r M", inline: "e E S", ..interpreter("ruby perl", "rb pl") },
    Interpreter { valued: "r d c", inline: "r", ..interpreter("php", "php") },
    Interpreter { valued: "C", inline: "C", has_subcommands: true, ..interpreter("go", "go") },
    interpreter("lua Rscript osascript elixir", "lua R scpt applescript exs"),
    interpreter("pwsh powershell", "ps1"),
];

fn named(program: &str) -> Option<&'static Interpreter> {
    let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    INTERPRETERS.iter().find(|interpreter| listed(interpreter.programs, unversioned))
}

fn extension(name: &Path) -> &str {
    name.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

impl Language {
    pub fn of_program(program: &str) -> Self {
        named(program).map_or(Self::Other, |interpreter| interpreter.language)
    }

    /// `None` unless the name is that of a script.
    pub fn of_file(path: &Path) -> Option<Self> {
        let owner = INTERPRETERS.iter().find(|each| listed(each.extensions, extension(path)));
        owner.map(|interpreter| interpreter.language)
    }
}

pub(super) fn input(program: &str, arguments: &[String]) -> Option<Input> {
    let interpreter = named(program).filter(|_| program != "uv")?;
    let has_extension = |name: &str| listed(interpreter.extensions, extension(Path::new(name)));
    if interpreter.extensions == "ps1" {
        // PowerShell's options are whole words behind one dash.
        let is_command = |word: &String| listed("-c -command", &word.to_lowercase());
        let mut before_command = arguments.iter().take_while(|word| !is_command(word));
        return before_command.position(|word| has_extension(word)).map(Input::File);
    }
    for (index, argument) in Arguments::new(arguments, interpreter.valued) {
        match argument {
            Argument::Option { name, .. } if listed(interpreter.inline, name) => {
                return listed("c e eval", name)
                    .then_some(Input::Code(index, interpreter.language));
            }
            Argument::Operand("run") if interpreter.has_subcommands => {}
            Argument::Operand(name) => {
                let is_path = name.contains('/') && !interpreter.has_subcommands;
                let is_remote = name.contains("://") || name.starts_with("/dev/");
                return ((has_extension(name) || is_path) && !is_remote)
                    .then_some(Input::File(index));
            }
            _ => {}
        }
    }
    None
}
