//! What a command or script would do, worked out without running it.
//!
//! A trace records facts and judges nothing. Where a value depends on the run it is left out, so
//! that rules stay silent about what cannot be known.

mod builtins;
mod flow;
mod foreign;
mod interpreters;
mod launches;
mod lexer;
mod words;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use interpreters::Language;

use crate::shell::{self, Bashism, Quote};
use crate::text::Span;

#[derive(Debug, Default)]
pub struct Trace {
    pub launches: Vec<Launch>,
    /// Other absolute paths that are used: arguments, redirects and the targets of `cd`.
    pub paths: Vec<(Span, String)>,
    /// Each `cd` to a folder that is relative to wherever Claude is.
    pub relative_moves: Vec<(Span, PathBuf)>,
    pub reads: Vec<Read>,
    /// Each command that reads all of the hook's standard input.
    pub input_reads: Vec<(Span, Condition)>,
    /// Some file is redirected into a command.
    pub reads_files: bool,
    /// `set -e`, in any spelling.
    pub exits_on_error: bool,
    pub exits: Vec<Exit>,
    /// Each `exit 2` that ends only a loop in a pipeline, whose status is then dropped.
    pub lost_exits: Vec<Span>,
    pub prints: Vec<Print>,
    /// Bash-only constructs outside any text handed to bash itself.
    pub bashisms: Vec<Bashism>,
    pub syntax_error: Option<(Span, String)>,
    /// Every variable given a value anywhere.
    pub assigned: HashSet<String>,
    /// Programs, and full paths, whose presence is tested anywhere.
    pub probed: HashSet<PathBuf>,
    /// Tests for a program whose name is computed, or for the kind of machine.
    pub adapts_to_machine: bool,
    /// Sources or evaluates other code, which may define anything.
    pub imports: bool,
    /// Some of it is read again as code, so it cannot safely be edited through its spans.
    pub is_approximate: bool,
    /// A script that is not shell, and has no branches.
    pub is_straight: bool,
    /// How many words it has, if it is one command without assignments or redirects.
    pub plain_words: Option<usize>,
    /// The text with its comments blanked.
    pub bare_text: String,
}

/// What is known before the text starts.
pub struct Surroundings<'a> {
    pub variable: &'a dyn Fn(&str) -> Option<Value>,
    pub folder: Folder,
    pub repository: Option<&'a Path>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Folder {
    /// Wherever Claude is at the time; at first, this folder.
    Drifting(PathBuf),
    Fixed(PathBuf),
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Value {
    pub text: String,
    pub anchor: Anchor,
}

/// Where the start of a path comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    /// It is spelt out.
    Written,
    /// Claude's current folder.
    Drifting,
    /// `$CLAUDE_PROJECT_DIR`.
    Project,
    /// Any other variable, or a command's output.
    Computed,
}

/// A program or script that is started.
#[derive(Debug, Clone)]
pub struct Launch {
    pub span: Span,
    /// As it reaches the system, with variables expanded.
    pub name: String,
    /// `None` for a name that is looked up on `PATH`.
    pub path: Option<PathBuf>,
    pub anchor: Anchor,
    pub via: Via,
    /// As written.
    pub arguments: Vec<String>,
    pub folder: Folder,
    pub flow: Flow,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Via {
    /// The system runs the file, which takes the run bit.
    Direct,
    /// This program, named at this span, reads the file.
    Interpreter(String, Span),
    /// `.` or `source`.
    Source,
}

/// The circumstances under which a command runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Flow {
    pub condition: Condition,
    pub fallback: Fallback,
    /// The launch after whose failure this runs.
    pub instead_of: Option<usize>,
    /// Its exit code cannot become that of the whole.
    pub status_lost: bool,
    pub output: Output,
    /// It is in a substitution, whose output becomes text.
    pub in_subshell: bool,
    /// Its standard input is a pipe or a redirect, rather than the hook's.
    pub is_fed: bool,
    /// Its output goes to the next command of a pipeline.
    pub is_feeding: bool,
    /// It is in a loop or group that is part of a pipeline, so that `exit` ends only that.
    is_piped: bool,
    /// It is the condition of an `if` or a `while`.
    is_tested: bool,
    /// How many messages had been printed when this branch began.
    said_before: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Condition {
    #[default]
    Always,
    /// After `&&` and a command that is expected to succeed.
    Success,
    /// When some text does, or does not, match a pattern.
    Pattern,
    Other,
}

/// What `||` does about a failure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Fallback {
    #[default]
    None,
    /// Fails in its own way: `|| exit 1`.
    Fails,
    /// `|| exit 2`.
    Blocks,
    /// Carries on: `|| true`.
    Ignored,
    /// Tries another program.
    Alternative,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Output {
    #[default]
    Stdout,
    Stderr,
    Elsewhere,
}

/// A use of a variable.
#[derive(Debug, Clone)]
pub struct Read {
    pub name: String,
    pub span: Span,
    pub quote: Quote,
    pub usage: Usage,
    pub default: Substitute,
    /// A whole word such as `{{name}}` or `'${name}'`, which no shell expands.
    pub is_placeholder: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// In a program's name or arguments.
    Argument,
    /// In the operands of `[` or `test`.
    Test,
    /// Only to see whether it is set.
    Presence,
    /// In the value of another variable.
    Assigned,
    /// In a message or a pattern, where spaces do no harm.
    Text,
}

/// What stands in for an unset variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Substitute {
    None,
    Empty,
    Constant,
    Computed,
}

#[derive(Debug, Clone)]
pub struct Exit {
    pub span: Span,
    /// `None` when it is computed.
    pub code: Option<u8>,
    pub condition: Condition,
    /// What is printed just before.
    pub message: String,
}

#[derive(Debug, Clone)]
pub struct Print {
    pub span: Span,
    pub text: String,
    pub output: Output,
    pub condition: Condition,
}

impl Trace {
    pub fn of(text: &str, language: Language, surroundings: &Surroundings) -> Self {
        match language {
            Language::Shell => flow::trace(text, surroundings),
            other => foreign::trace(text, other),
        }
    }

    /// A trace of nothing but any syntax error, which takes half the time.
    pub fn of_syntax(text: &str, language: Language) -> Self {
        let syntax_error = match language {
            Language::Shell => shell::parse(text)
                .err()
                .filter(|error| !error.over_limit)
                .map(|error| (error.span, error.message)),
            Language::Other => None,
            _ => lexer::lex(text, language).syntax_error(language),
        };
        Self { syntax_error, ..Self::default() }
    }

    /// Whether the text checks for what it launches, and so expects that it may be absent.
    pub fn probes(&self, launch: &Launch) -> bool {
        match &launch.path {
            Some(path) => path.ancestors().any(|path| self.probed.contains(path)),
            None => self.probed.contains(Path::new(&launch.name)),
        }
    }

    /// Takes in the trace of quoted code; `place` gives each of its spans in this text.
    fn absorb(&mut self, inner: Self, place: impl Fn(&Span) -> Span) {
        let first = self.launches.len();
        self.launches.extend(inner.launches.into_iter().map(|mut launch| {
            launch.span = place(&launch.span);
            launch.flow.instead_of = launch.flow.instead_of.map(|index| first + index);
            if let Via::Interpreter(_, span) = &mut launch.via {
                *span = place(span);
            }
            launch
        }));
        self.paths.extend(inner.paths.into_iter().map(|(span, path)| (place(&span), path)));
        let moves = inner.relative_moves.into_iter();
        self.relative_moves.extend(moves.map(|(span, folder)| (place(&span), folder)));
        self.reads.extend(inner.reads.into_iter().map(|it| Read { span: place(&it.span), ..it }));
        self.exits.extend(inner.exits.into_iter().map(|it| Exit { span: place(&it.span), ..it }));
        let prints = inner.prints.into_iter();
        self.prints.extend(prints.map(|it| Print { span: place(&it.span), ..it }));
        let bashisms = inner.bashisms.into_iter();
        self.bashisms.extend(bashisms.map(|it| Bashism { span: place(&it.span), ..it }));
        let syntax_error = inner.syntax_error.map(|(span, message)| (place(&span), message));
        self.syntax_error = self.syntax_error.take().or(syntax_error);
        self.assigned.extend(inner.assigned);
        self.probed.extend(inner.probed);
        self.adapts_to_machine |= inner.adapts_to_machine;
        self.imports |= inner.imports;
        self.is_approximate |= inner.is_approximate;
    }
}

impl Launch {
    /// Whether it is `sh -c` or the like.
    pub fn runs_quoted_code(&self) -> bool {
        let is_dash_c = |word: &String| word.starts_with('-') && word.ends_with('c');
        shell::is_shell(shell::program_name(&self.name)) && self.arguments.iter().any(is_dash_c)
    }
}

impl Read {
    /// Whether the code allows for the variable being unset.
    pub fn is_optional(&self) -> bool {
        self.default != Substitute::None || self.usage == Usage::Presence
    }
}

impl Condition {
    /// Whether a run in which nothing fails gets here.
    pub fn is_main_path(self) -> bool {
        matches!(self, Self::Always | Self::Success)
    }
}

/// Whether a path starts at a root, on any system: settings travel between them.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}
