//! The tree that parsing gives. Spans are bytes of the source, on character boundaries.

use super::Span;

/// A list of pipelines.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    pub items: Vec<Item>,
}

/// One pipeline of a list. A lone command is a pipeline of one.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    /// What stands between the item before and this one.
    pub join: Join,
    pub pipeline: Vec<Command>,
    /// Starts with `!`.
    pub negated: bool,
    /// Followed by `&`.
    pub background: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Join {
    /// The start of the list, `;`, `&` or a line break.
    Then,
    And,
    Or,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Simple(Simple),
    Subshell(Script),
    Group(Script),
    /// `if`, each `elif`, then `else` (empty when absent).
    If {
        branches: Vec<Branch>,
        otherwise: Script,
    },
    /// `while` or `until`.
    While(Branch),
    /// `for` or `select`. With `for ((…))`, the variable is empty and the one word is arithmetic.
    For {
        variable: String,
        words: Vec<Word>,
        body: Script,
    },
    Case {
        subject: Word,
        arms: Vec<Arm>,
    },
    /// `keyword` is true for bash's `function name`.
    Function {
        name: String,
        keyword: bool,
        body: Box<Command>,
    },
    /// The words between `[[` and `]]`, less brackets and `&&`, `||`, `<` and `>`.
    Test(Vec<Word>),
    /// `((…))`.
    Arithmetic(Word),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Assignment {
    pub name: String,
    /// Written with `+=`.
    pub appends: bool,
    pub value: Word,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Branch {
    pub condition: Script,
    pub body: Script,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: Script,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Redirect {
    pub fd: Option<u32>,
    /// As written, such as `>>`, `<<-` or `&>`. `|&` is a redirect of the command before it.
    pub operator: &'static str,
    /// A file, a descriptor, or the text of a heredoc or here-string.
    pub target: Word,
    /// Of the operator.
    pub span: Span,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Word {
    pub parts: Vec<Part>,
    /// With its quotes.
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub kind: PartKind,
    pub quote: Quote,
    /// Without the quotes around it.
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quote {
    None,
    /// In single quotes, after a backslash, or in a heredoc with a quoted tag.
    Single,
    /// In double quotes, or in a heredoc with a bare tag.
    Double,
    /// In `$'…'`.
    Dollar,
}

#[derive(Debug, Clone, PartialEq)]
pub enum PartKind {
    /// With its escapes resolved. Braces such as `{a,b}` are text.
    Text(String),
    /// `~`, and the user's name after it if there is one.
    Tilde(String),
    /// An unquoted `*`, `?`, `[…]` or `@(…)`.
    Glob(String),
    Variable(Variable),
    /// `$(…)` or backticks.
    Substitution(Script),
    /// `<(…)` or `>(…)`.
    Process(Script),
    /// `$((…))`.
    Arithmetic(Word),
    /// The `(…)` of `name=(…)`.
    Array(Vec<Word>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub name: String,
    pub operator: Operator,
    /// What follows the operator, such as the default.
    pub operand: Word,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// `$name` or `${name}`.
    None,
    /// `:-`, `-`, `:=` or `=`.
    Default,
    /// `:?` or `?`.
    Required,
    /// `:+` or `+`.
    Alternative,
    /// `#`, `##`, `%` or `%%`.
    Trim,
    /// `${#name}`.
    Length,
    /// Any form that POSIX lacks: `${name/a/b}`, `${name:1}`, `${name[0]}`, `${!name}`.
    Extended,
}

impl Script {
    /// The one simple command that the whole text is, with its redirects.
    pub fn lone_command(&self) -> Option<(&Simple, &[Redirect])> {
        let [Item { pipeline, .. }] = &self.items[..] else { return None };
        match &pipeline[..] {
            [Command { kind: Kind::Simple(simple), redirects, .. }] => Some((simple, redirects)),
            _ => None,
        }
    }
}

impl Simple {
    /// Adds the next word, which may be an assignment as long as no other has come.
    pub(super) fn push(&mut self, word: Word) {
        match self.words.is_empty().then(|| word.assignment()).flatten() {
            Some(assignment) => self.assignments.push(assignment),
            None => self.words.push(word),
        }
    }
}

impl Redirect {
    /// Whether the target is text for the command to read: a heredoc or here-string.
    pub fn is_text(&self) -> bool {
        self.operator.starts_with("<<")
    }

    /// Whether the target is a file that is written.
    pub fn writes(&self) -> bool {
        let is_descriptor = |text: String| text.bytes().all(|b| b.is_ascii_digit() || b == b'-');
        match self.operator {
            ">&" => !self.target.literal().is_some_and(is_descriptor),
            operator => operator.contains('>'),
        }
    }
}

impl Word {
    /// The word's value, if nothing in it is expanded.
    pub fn literal(&self) -> Option<String> {
        let texts = self.parts.iter().map(|part| match &part.kind {
            PartKind::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    /// The word less its quotes, with each expansion as it is written in `source`.
    pub fn unquoted(&self, source: &str) -> String {
        let texts = self.parts.iter().map(|part| match &part.kind {
            PartKind::Text(text) => text,
            _ => source.get(part.span.clone()).unwrap_or_default(),
        });
        texts.collect()
    }

    /// Reads the word as `name=value`, as `export` and its kin do with their arguments.
    pub fn assignment(&self) -> Option<Assignment> {
        let (first, rest) = self.parts.split_first()?;
        let (PartKind::Text(text), Quote::None) = (&first.kind, first.quote) else {
            return None;
        };
        let (name, length) = super::words::assigned_name(text)?;
        let start = first.span.start + length;
        let head = (length < text.len()).then(|| Part {
            kind: PartKind::Text(text[length..].to_owned()),
            quote: Quote::None,
            span: start..first.span.end,
        });
        let parts = head.into_iter().chain(rest.iter().cloned()).collect();
        Some(Assignment {
            name: name.to_owned(),
            appends: text[..length].ends_with("+="),
            value: Word { parts, span: start..self.span.end },
        })
    }
}
