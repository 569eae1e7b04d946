//! The values of words, and the variables they read.

use std::path::{Path, PathBuf};

use super::flow::Walker;
use super::{Anchor, Fallback, Flow, Folder, Output, Read, Substitute, Usage, Value, is_absolute};
use crate::shell::{
    Command, Kind, Operator, Part, PartKind, Quote, Script, Variable, Word, listed,
};

/// No path is longer, and `a=$a$a` would otherwise double a value on every line.
const MAX_VALUE_BYTES: usize = 4096;

impl<'a> Walker<'a> {
    /// Notes the variables that a word reads, and walks the commands in it.
    pub fn read(&mut self, word: &'a Word, usage: Usage, flow: Flow) {
        for part in &word.parts {
            match &part.kind {
                PartKind::Variable(variable) => self.read_variable(part, variable, usage, flow),
                PartKind::Substitution(script) | PartKind::Process(script) => {
                    let flow = Flow {
                        output: Output::Elsewhere,
                        status_lost: true,
                        is_feeding: false,
                        is_fed: flow.is_fed
                            || self.source.as_bytes().get(part.span.start) == Some(&b'>'),
                        ..flow
                    };
                    self.apart(|walker| walker.list(script, Flow { in_subshell: true, ..flow }));
                }
                PartKind::Array(words) => {
                    words.iter().for_each(|word| self.read(word, Usage::Text, flow));
                }
                _ => {}
            }
        }
    }

    fn read_variable(&mut self, part: &Part, variable: &'a Variable, usage: Usage, flow: Flow) {
        let Variable { name, operator, operand } = variable;
        let default = match operator {
            Operator::Default if operand.literal().is_some_and(|it| it.is_empty()) => {
                Substitute::Empty
            }
            Operator::Default if operand.literal().is_some() => Substitute::Constant,
            Operator::Default => Substitute::Computed,
            _ => Substitute::None,
        };
        self.trace.adapts_to_machine |= listed("OSTYPE OS CLAUDE_CODE_REMOTE", name);
        let after_name = self.source[part.span.clone()].split_once(name.as_str());
        if after_name.is_some_and(|(_, rest)| rest.starts_with(":=") || rest.starts_with('=')) {
            self.read(operand, Usage::Presence, Flow { fallback: Fallback::Alternative, ..flow });
            return self.assign(name, self.variable(name), flow);
        }
        let is_parameter = name.starts_with(|c: char| c.is_ascii_digit());
        // Until it is given a value here, `name=$name` reads what came from outside.
        let is_inherited = !self.variables.contains_key(name);
        if is_inherited && !(is_parameter && self.function_depth > 0) {
            self.trace.reads.push(Read {
                name: name.clone(),
                span: part.span.clone(),
                quote: part.quote,
                usage: if *operator == Operator::Alternative { Usage::Presence } else { usage },
                default,
                is_placeholder: false,
            });
        }
        // The operand of a variable that is set is never expanded.
        if self.variable(name).is_none() {
            self.read(operand, Usage::Presence, Flow { fallback: Fallback::Alternative, ..flow });
        }
    }

    pub fn assign(&mut self, name: &str, value: Option<Value>, flow: Flow) {
        self.trace.assigned.insert(name.to_owned());
        self.variables.insert(name.to_owned(), value.filter(|_| flow.condition.is_main_path()));
    }

    /// Walks a command's redirects, and says where its standard output goes.
    pub fn redirects(&mut self, command: &'a Command, flow: Flow) -> Output {
        let mut output = flow.output;
        for redirect in &command.redirects {
            self.read(&redirect.target, Usage::Text, flow);
            self.trace.reads_files |= redirect.operator == "<"
                && !redirect.target.literal().is_some_and(|it| it.starts_with("/dev/"));
            if !redirect.is_text() {
                self.note_path(&redirect.target);
            }
            if redirect.operator.contains('>') && redirect.fd.is_none_or(|fd| fd == 1) {
                output = match (redirect.operator, redirect.target.literal().as_deref()) {
                    (">&", Some("2")) | (_, Some("/dev/stderr")) => Output::Stderr,
                    _ => Output::Elsewhere,
                };
            }
        }
        output
    }

    pub fn note_path(&mut self, word: &Word) {
        if let Some(path) = word.literal().filter(|text| is_absolute(text)) {
            self.trace.paths.push((word.span.clone(), path));
        }
    }

    pub fn note_placeholder(&mut self, word: &Word) {
        let has_own = || self.source.contains("xargs") || self.source.contains("parallel");
        let text =
            word.literal().filter(|text| text.ends_with('}') && !has_own()).unwrap_or_default();
        let inside = ["{{", "${", "{"].iter().find_map(|opener| text.strip_prefix(opener));
        if let Some(path) = inside.map(|it| it.trim_matches(['}', ' '])) {
            self.trace.reads.push(Read {
                name: path.replace('.', "_"),
                span: word.span.clone(),
                quote: Quote::Single,
                usage: Usage::Argument,
                default: Substitute::None,
                is_placeholder: true,
            });
        }
    }

    pub fn variable(&self, name: &str) -> Option<Value> {
        match self.variables.get(name) {
            Some(assigned) => assigned.clone(),
            None if name == "PWD" => self.current_folder(),
            None => (self.surroundings.variable)(name),
        }
    }

    /// A word's value, if it is the same on every run.
    pub fn value(&self, word: &Word) -> Option<Value> {
        // The shell would drop the backslashes of a Windows path, which hides what was meant.
        let written = &self.source[word.span.clone()];
        if is_absolute(written) && written.contains(":\\") {
            return Some(Value { text: written.replace('\\', "/"), anchor: Anchor::Written });
        }
        let mut whole = Value { text: String::new(), anchor: Anchor::Written };
        for part in &word.parts {
            let value = self.value_of_part(part)?;
            if whole.text.is_empty() {
                whole.anchor = value.anchor;
            }
            whole.text += &value.text;
        }
        Some(whole).filter(|value| value.text.len() <= MAX_VALUE_BYTES)
    }

    fn value_of_part(&self, part: &Part) -> Option<Value> {
        match &part.kind {
            PartKind::Text(text) => Some(Value { text: text.clone(), anchor: Anchor::Written }),
            PartKind::Tilde(user) if user.is_empty() => self.variable("HOME"),
            PartKind::Variable(Variable { name, operator, .. }) => match operator {
                Operator::None | Operator::Default | Operator::Required => self.variable(name),
                Operator::Extended if name == "BASH_SOURCE" => self.variable("0"),
                _ => None,
            },
            PartKind::Substitution(script) => self.output_of(script),
            _ => None,
        }
    }

    /// The output of the usual ways to find a folder.
    fn output_of(&self, script: &Script) -> Option<Value> {
        let Kind::Simple(first) = &script.items.first()?.pipeline.last()?.kind else { return None };
        let values: Option<Vec<_>> = first.words.iter().map(|word| self.value(word)).collect();
        let values = values?;
        let texts: Vec<_> = values.iter().map(|value| value.text.as_str()).collect();
        let ends_in_pwd = || {
            let last = script.items.last().and_then(|item| item.pipeline.last());
            last.is_some_and(|last| self.source[last.span.clone()].starts_with("pwd"))
        };
        let folder = match texts[..] {
            ["pwd"] => return self.current_folder(),
            ["git", "rev-parse", "--show-toplevel"] => self.surroundings.repository?,
            ["dirname", .., path] if is_absolute(path) => Path::new(path).parent()?,
            ["cd", .., path] if is_absolute(path) && ends_in_pwd() => Path::new(path),
            _ => return None,
        };
        Some(Value { text: folder.to_str()?.to_owned(), anchor: Anchor::Computed })
    }

    fn current_folder(&self) -> Option<Value> {
        let (text, anchor) = match &self.folder {
            Folder::Drifting(_) => (".", Anchor::Written),
            Folder::Fixed(folder) => (folder.to_str()?, Anchor::Computed),
            Folder::Unknown => return None,
        };
        Some(Value { text: text.to_owned(), anchor })
    }

    /// The file that a value names from the current folder.
    pub fn resolve(&self, value: &Value) -> Option<(PathBuf, Anchor)> {
        let (path, anchor) = match &self.folder {
            _ if is_absolute(&value.text) => (PathBuf::from(&value.text), value.anchor),
            Folder::Drifting(folder) => (folder.join(&value.text), Anchor::Drifting),
            Folder::Fixed(folder) => (folder.join(&value.text), Anchor::Computed),
            Folder::Unknown => return None,
        };
        Some((path.components().collect(), anchor))
    }
}
