//! Follows a command line as a shell would, running nothing, to learn what each program is given.

mod braces;
mod builtins;
mod expand;
mod powershell;
mod redirects;
mod variables;
mod wrappers;

use std::ops::Range;
use std::rc::Rc;

pub use self::braces::expand_braces;
use super::Rule;
use super::danger::looks_dangerous;
use super::judge::Judge;
use super::programs::Effect;
use super::value::{self, MAYBE_EMPTY, SECRET, Stream, UNKNOWN, stream};
use crate::shell::{self, Command, Item, Join, Kind, Script, Simple, Word};

const MAX_COMMAND_BYTES: usize = 1 << 20;
/// Compound commands, functions, wrappers and `sh -c` texts, together.
const MAX_DEPTH: usize = 2 * shell::MAX_DEPTH;

impl Judge<'_> {
    /// Judges the command of a Bash call.
    pub fn command_line(&mut self, text: &str) {
        if text.len() > MAX_COMMAND_BYTES {
            return self.flag_with(
                Rule::OverLimit,
                format!("the limit is {} MiB", MAX_COMMAND_BYTES >> 20),
            );
        }
        let printed = self.shell_text(text, &Stream::default());
        if value::holds(&printed, SECRET) {
            self.quote_command(&[text]);
            self.flag(Rule::PrintSecret);
        }
    }

    /// Judges text that a shell runs, and returns what it prints.
    pub fn shell_text(&mut self, text: &str, input: &Stream) -> Stream {
        if !self.spend(text.len()) {
            return Stream::default();
        }
        match shell::parse(text) {
            Ok(script) => self.script(&script, input),
            Err(error) => {
                if error.over_limit || looks_dangerous(text) {
                    self.quote_command(&[text]);
                    let rule =
                        if error.over_limit { Rule::OverLimit } else { Rule::UnparsedCommand };
                    self.flag_with(rule, error.message);
                } else {
                    self.lines_before(&text[..error.span.start], input);
                }
                stream(MAYBE_EMPTY)
            }
        }
    }

    /// A shell runs the whole lines before a syntax error.
    fn lines_before(&mut self, text: &str, input: &Stream) {
        if let Some((lines, _)) = text.rsplit_once('\n')
            && let Ok(script) = shell::parse(lines)
        {
            self.script(&script, input);
        }
    }

    /// Keeps the start of a command for any reason that quotes it.
    fn quote_command(&mut self, words: &[impl AsRef<str>]) {
        const KEPT_BYTES: usize = 1024;
        let mut quoted = String::new();
        for word in words.iter().map(AsRef::as_ref) {
            let room = KEPT_BYTES.saturating_sub(quoted.len());
            if room == 0 {
                break;
            }
            let quote = if words.len() > 1 && word.contains(' ') && !word.contains('\'') {
                "'"
            } else {
                ""
            };
            quoted.extend([quote, &word[..word.floor_char_boundary(room)], quote, " "]);
        }
        self.command = quoted.trim_end().into();
    }

    /// Runs `judge` on `bytes` of text one level further in, unless that is past the limits.
    fn deeper(&mut self, bytes: usize, judge: impl FnOnce(&mut Self) -> Stream) -> Stream {
        if self.depth == MAX_DEPTH {
            self.flag_with(Rule::OverLimit, format!("nested more than {MAX_DEPTH} levels deep"));
        }
        if self.depth == MAX_DEPTH || !self.spend(bytes) {
            return Stream::default();
        }
        self.depth += 1;
        let printed = judge(self);
        self.depth -= 1;
        printed
    }

    /// Every branch is taken to run, one after another.
    fn script(&mut self, script: &Script, input: &Stream) -> Stream {
        let mut outputs: Vec<Stream> = Vec::new();
        for item in &script.items {
            let printed = self.pipeline(item, input);
            // In `$(a || b)` only one of them gives the value, but a secret is never overlooked.
            let is_spare =
                item.join == Join::Or && outputs.last().is_some_and(|last| is_known(last));
            if !is_spare || value::holds(&printed, SECRET) {
                outputs.push(printed);
            }
        }
        self.joined(outputs)
    }

    /// One output after another, each on lines of its own.
    pub fn joined(&mut self, mut outputs: Vec<Stream>) -> Stream {
        outputs.retain(|output| !output.is_empty());
        if outputs.len() < 2 || !self.spend(outputs.iter().map(|output| output.len()).sum()) {
            return outputs.pop().unwrap_or_default();
        }
        let lines = outputs.iter().flat_map(|output| [output.trim_end_matches('\n'), "\n"]);
        stream(lines.collect::<String>())
    }

    fn pipeline(&mut self, item: &Item, input: &Stream) -> Stream {
        if let [command] = &item.pipeline[..] {
            return self.command(command, input);
        }
        let mut exposed_from = self.findings.len();
        let mut piped = input.clone();
        for command in &item.pipeline {
            let (earlier, files) = (self.findings.len(), self.written.len());
            piped = self.in_subshell(|this| this.command(command, &piped));
            self.apply_effect(exposed_from..earlier);
            // What has reached a file is out, whatever comes next.
            if self.written.len() > files {
                exposed_from = self.findings.len();
            }
        }
        piped
    }

    /// Revises the findings about what was fed to the last program, by what it did with it.
    fn apply_effect(&mut self, fed: Range<usize>) {
        let fed = fed.start.min(self.findings.len())..fed.end.min(self.findings.len());
        match self.effect {
            Effect::HidesValues => {
                let is_exposure = |rule| matches!(rule, Rule::ReadSecret | Rule::DumpEnvironment);
                self.findings.extract_if(fed, |found| is_exposure(found.rule)).for_each(drop);
            }
            Effect::Sends => {
                let reads =
                    self.findings[fed].iter_mut().filter(|found| found.rule == Rule::ReadSecret);
                reads.for_each(|found| found.rule = Rule::UploadSecret);
            }
            Effect::None => {}
        }
    }

    fn command(&mut self, command: &Command, input: &Stream) -> Stream {
        self.deeper(command.span.len(), |this| {
            let words = match &command.kind {
                Kind::Simple(simple) => this.simple_words(simple),
                _ => Vec::new(),
            };
            this.quote_command(&words);
            let quoted = this.command.clone();
            let earlier = this.findings.len();
            let input = this.redirected_input(&command.redirects).unwrap_or_else(|| input.clone());
            let inputs = earlier..this.findings.len();
            let files = this.output_files(&command.redirects);
            (this.command, this.effect) = (quoted, Effect::None);
            let printed = match &command.kind {
                Kind::Simple(_) if words.is_empty() => input,
                Kind::Simple(simple) => this.simple(simple, &words, &input),
                compound => this.compound(compound, &input),
            };
            // Other commands in a compound one may show what its last one hides.
            if !matches!(command.kind, Kind::Simple(_)) {
                this.effect = Effect::None;
            }
            this.apply_effect(inputs);
            for file in &files {
                this.remember(file, &printed);
            }
            if files.is_empty() { printed } else { Stream::default() }
        })
    }

    /// Expands a simple command, and makes its assignments if that is all it has.
    fn simple_words(&mut self, simple: &Simple) -> Vec<String> {
        if simple.words.is_empty() {
            simple.assignments.iter().for_each(|assignment| self.assign(assignment));
        }
        if self.declare(&simple.words) {
            return Vec::new();
        }
        if simple
            .words
            .first()
            .and_then(Word::literal)
            .is_some_and(|name| shell::listed("[ test", &name))
        {
            self.note_tested(&simple.words);
        }
        self.expand_all(&simple.words)
    }

    fn simple(&mut self, simple: &Simple, words: &[String], input: &Stream) -> Stream {
        if simple.assignments.is_empty() || words[0] == "read" {
            return self.run(words, input);
        }
        let variables = self.shell.variables.clone();
        simple.assignments.iter().for_each(|assignment| self.assign(assignment));
        self.quote_command(words);
        let printed = self.run(words, input);
        self.shell.variables = variables;
        printed
    }

    fn compound(&mut self, kind: &Kind, input: &Stream) -> Stream {
        let mut scripts: Vec<&Script> = Vec::new();
        match kind {
            Kind::Subshell(body) => return self.in_subshell(|this| this.script(body, input)),
            Kind::For { variable, words, body } => {
                return self.for_loop(variable, words, body, input);
            }
            Kind::Group(body) => scripts.push(body),
            Kind::While(branch) => scripts.extend([&branch.condition, &branch.body]),
            Kind::If { branches, otherwise } => {
                scripts
                    .extend(branches.iter().flat_map(|branch| [&branch.condition, &branch.body]));
                scripts.push(otherwise);
            }
            Kind::Case { subject, arms } => {
                self.expand_text(subject);
                scripts.extend(arms.iter().map(|arm| &arm.body));
            }
            Kind::Function { name, body, .. } => {
                Rc::make_mut(&mut self.shell.functions)
                    .insert(name.as_str().into(), Rc::new(*body.clone()));
            }
            Kind::Test(words) => {
                self.note_tested(words);
                self.expand_all(words);
            }
            Kind::Arithmetic(word) => _ = self.expand_text(word),
            Kind::Simple(_) => {}
        }
        let outputs = scripts.into_iter().map(|script| self.script(script, input)).collect();
        self.joined(outputs)
    }

    fn for_loop(
        &mut self,
        variable: &str,
        words: &[Word],
        body: &Script,
        input: &Stream,
    ) -> Stream {
        let mut values = self.expand_all(words);
        // One number is as good as another, and a value that is empty is never looped over.
        for value in &mut values {
            if value.chars().all(|c| c.is_ascii_digit() || c == MAYBE_EMPTY) {
                *value = UNKNOWN.to_string();
            }
        }
        values.dedup();
        if values.is_empty() {
            values.push(UNKNOWN.to_string());
        }
        let mut outputs = Vec::new();
        for value in values {
            if !self.spend(0) {
                break;
            }
            self.set(variable, vec![value]);
            outputs.push(self.script(body, input));
        }
        self.joined(outputs)
    }
}

fn is_known(printed: &str) -> bool {
    printed.starts_with(|first| first != MAYBE_EMPTY)
}
