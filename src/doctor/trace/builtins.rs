//! Simple commands, and what the shell's own commands do to its state.

use super::flow::Walker;
use super::{Anchor, Condition, Exit, Flow, Folder, Print, Usage, Via};
use crate::shell::{Bashism, Command, Simple, Word, listed};
use crate::text::Span;

const POSIX: &str = ". : [ alias bg break cd command continue echo eval exec exit export false fg \
    getopts hash jobs kill local printf pwd read readonly return set shift test time times trap \
    true type ulimit umask unalias unset wait";

const BASH_ONLY: &[(&str, &str)] = &[
    ("source", "`source`"),
    ("declare", "`declare`"),
    ("typeset", "`typeset`"),
    ("let", "`let`"),
    ("shopt", "`shopt`"),
    ("mapfile", "`mapfile`"),
    ("readarray", "`readarray`"),
    ("pushd", "`pushd`"),
    ("popd", "`popd`"),
    ("disown", "`disown`"),
    ("compgen", "`compgen`"),
    ("builtin", "`builtin`"),
];

/// zsh's, and those of bash that scripts seldom use.
const RARE: &str = "autoload caller complete dirs emulate enable print setopt unsetopt whence";

pub(super) fn is_builtin(name: &str) -> bool {
    listed(POSIX, name) || listed(RARE, name) || BASH_ONLY.iter().any(|(bash, _)| *bash == name)
}

impl<'a> Walker<'a> {
    pub fn simple(&mut self, simple: &'a Simple, command: &'a Command, flow: Flow) {
        for assignment in &simple.assignments {
            self.read(&assignment.value, Usage::Assigned, flow);
            let value = self.value(&assignment.value).filter(|_| !assignment.appends);
            self.assign(&assignment.name, value, flow);
        }
        let Some((first, arguments)) = simple.words.split_first() else { return };
        let name = first.literal().unwrap_or_default();
        self.note_bashism(&name, &simple.words);
        if name == "[" || name == "test" {
            return self.test(arguments, Usage::Test, flow);
        }
        let is_text = listed("echo printf : export local declare typeset readonly", &name);
        let usage = if is_text { Usage::Text } else { Usage::Argument };
        simple.words.iter().for_each(|word| self.read(word, usage, flow));
        if self.functions.contains_key(name.as_str()) {
            self.said.push(self.text_of(&simple.words));
            return self.call(&name, flow);
        }
        self.has_new_input |= name == "exec" && arguments.is_empty() && flow.is_fed;
        self.trace.exits_on_error |= name == "set" && arguments.iter().any(is_errexit);
        // A function may be called with other input the next time.
        let has_hooks_input = !flow.is_fed && !self.has_new_input && self.function_depth == 0;
        if has_hooks_input && flow.instead_of.is_none() && drains_input(&name, arguments) {
            self.trace.input_reads.push((command.span.clone(), flow.condition));
        }
        match name.as_str() {
            "printf" if self.text_of(arguments).starts_with("-v ") => {
                self.declare(&arguments[1..2.min(arguments.len())], flow)
            }
            // Whatever fails afterwards ends in this exit.
            "trap" if self.text_of(arguments).contains("exit 2") => {
                let (span, message) = (command.span.clone(), self.text_of(arguments));
                self.trace.exits.push(Exit {
                    span,
                    code: Some(2),
                    condition: Condition::Other,
                    message,
                });
            }
            "echo" | "printf" => {
                let is_template =
                    |word: &&Word| word.literal().is_some_and(|text| text.starts_with("{{"));
                arguments.iter().filter(is_template).for_each(|word| self.note_placeholder(word));
                self.print(command.span.clone(), self.text_of(arguments), flow);
            }
            "cat" if arguments.is_empty() => {
                for heredoc in command.redirects.iter().filter(|redirect| redirect.is_text()) {
                    self.print(command.span.clone(), heredoc.target.unquoted(self.source), flow);
                }
            }
            "exit" => self.exit(command.span.clone(), arguments.first(), flow),
            "return" => self.may_have_left = true,
            "cd" | "pushd" | "popd" => self.change_folder(arguments.last(), flow),
            "export" | "local" | "declare" | "typeset" | "readonly" | "let" | "read"
            | "mapfile" | "readarray" | "getopts" => self.declare(arguments, flow),
            "set" if arguments.iter().any(|word| word.literal().is_some_and(|it| it == "--")) => {
                self.assign("1", None, flow);
            }
            "." | "source" => {
                self.trace.imports = true;
                self.launch_file(arguments, Via::Source, flow);
            }
            "eval" => self.trace.imports = true,
            _ if is_probe(&name, arguments) => self.probe(&name, arguments),
            _ => self.launch(&simple.words, flow),
        }
    }

    /// `[`, `test` or `[[`.
    pub fn test(&mut self, words: &'a [Word], usage: Usage, flow: Flow) {
        let mut operator = String::new();
        for word in words {
            self.read(word, if listed("-n -z", &operator) { Usage::Presence } else { usage }, flow);
            if listed("-e -f -x -r -s -d -L", &operator) {
                let path = self.value(word).and_then(|value| self.resolve(&value));
                self.trace.probed.extend(path.map(|(path, _)| path));
                self.note_path(word);
            }
            operator = word.literal().unwrap_or_default();
        }
    }

    fn probe(&mut self, name: &str, arguments: &[Word]) {
        self.trace.probed.insert(name.into());
        for word in arguments {
            match self.value(word) {
                Some(value) if value.text.contains('/') => {
                    self.trace.probed.extend(self.resolve(&value).map(|(path, _)| path));
                }
                Some(value) => _ = self.trace.probed.insert(value.text.into()),
                None => self.trace.adapts_to_machine = true,
            }
        }
    }

    fn declare(&mut self, arguments: &[Word], flow: Flow) {
        for word in arguments {
            if let Some(assignment) = word.assignment() {
                self.assign(&assignment.name, self.value(&assignment.value), flow);
            } else if let Some(name) = word.literal() {
                self.assign(&name, None, flow);
            }
        }
    }

    fn change_folder(&mut self, target: Option<&Word>, flow: Flow) {
        target.inspect(|word| self.note_path(word));
        let value = target.and_then(|word| self.value(word));
        let value = value.filter(|value| value.text != "-" && flow.condition.is_main_path());
        self.folder = match value.and_then(|value| self.resolve(&value)) {
            Some((folder, Anchor::Drifting)) if Folder::Drifting(folder.clone()) == self.folder => {
                return;
            }
            Some((folder, anchor)) if folder.is_dir() => {
                let word = target.filter(|_| anchor == Anchor::Drifting);
                self.trace.relative_moves.extend(word.map(|it| (it.span.clone(), folder.clone())));
                Folder::Fixed(folder)
            }
            _ => Folder::Unknown,
        };
    }

    fn print(&mut self, span: Span, text: String, flow: Flow) {
        self.said.push(text.clone());
        let condition = self.condition(flow);
        self.trace.prints.push(Print { span, text, output: flow.output, condition });
    }

    fn exit(&mut self, span: Span, code: Option<&Word>, flow: Flow) {
        if flow.in_subshell {
            return;
        }
        if flow.is_piped && code.and_then(Word::literal).is_some_and(|code| code == "2") {
            self.trace.lost_exits.push(span.clone());
        }
        let recent = flow.said_before.max(self.said.len().saturating_sub(4));
        self.trace.exits.push(Exit {
            span,
            code: code.and_then(Word::literal).and_then(|code| code.parse().ok()),
            condition: self.condition(flow),
            message: self.said[recent..].join("\n"),
        });
        self.may_have_left = true;
    }

    fn condition(&self, flow: Flow) -> Condition {
        match flow.condition {
            Condition::Always if self.may_have_left => Condition::Other,
            condition => condition,
        }
    }

    fn text_of(&self, words: &[Word]) -> String {
        words.iter().map(|word| word.unquoted(self.source)).collect::<Vec<_>>().join(" ")
    }

    fn note_bashism(&mut self, name: &str, words: &[Word]) {
        let (text, construct) = match name {
            "[" | "test" => ("==", "`==`"),
            "set" => ("pipefail", "`pipefail`"),
            _ => match BASH_ONLY.iter().find(|(bash, _)| *bash == name) {
                Some(builtin) if !self.functions.contains_key(name) => *builtin,
                _ => return,
            },
        };
        let word = words.iter().find(|word| word.literal().is_some_and(|it| it == text));
        self.trace.bashisms.extend(word.map(|word| Bashism { construct, span: word.span.clone() }));
    }
}

/// Whether a command only asks if a program is there.
fn is_probe(name: &str, arguments: &[Word]) -> bool {
    let option = arguments.first().and_then(Word::literal).unwrap_or_default();
    listed("which type hash whence", name)
        || name == "command" && listed("-v -V", &option)
        || !name.contains('/') && arguments.len() == 1 && option == "--version"
}

fn is_errexit(word: &Word) -> bool {
    word.literal().is_some_and(|it| it == "errexit" || it.starts_with('-') && it.contains('e'))
}

fn drains_input(name: &str, arguments: &[Word]) -> bool {
    let is_option =
        |word: &Word| word.literal().is_some_and(|it| listed("-r -c -e -j -er -re -rc -cr", &it));
    match (name, arguments) {
        ("cat", []) => true,
        ("jq", [options @ .., filter]) => {
            options.iter().all(is_option) && filter.literal().is_some_and(|it| it.starts_with('.'))
        }
        _ => false,
    }
}
