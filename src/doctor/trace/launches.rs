//! Finds what a command starts, behind wrappers and interpreters.

use super::builtins::is_builtin;
use super::flow::{self, Walker};
use super::interpreters::{self, Input, Language};
use super::{Flow, Folder, Launch, Surroundings, Trace, Via, foreign, is_absolute};
use crate::shell::{self, Inner, PartKind, Quote, Word, listed, program_name};

/// Wrappers that find their command on `PATH`. The others, such as `npx`, bring their own.
const TRANSPARENT: &str =
    "env exec command builtin time timeout gtimeout nice ionice nohup setsid stdbuf xargs flock";

/// Programs whose arguments are text or patterns, however much they look like paths.
const TAKES_TEXT: &str = "grep egrep fgrep rg sed awk jq tr cut say notify-send osascript";

impl Walker<'_> {
    pub fn launch(&mut self, words: &[Word], flow: Flow) {
        let texts: Vec<_> = words.iter().map(|word| word.unquoted(self.source)).collect();
        self.apart(|walker| {
            let (mut start, mut on_path) = (0, true);
            while let Some(next) = walker.layer(&words[start..], &texts[start..], on_path, flow) {
                on_path &= listed(TRANSPARENT, program_name(&texts[start]));
                start += next;
            }
        });
    }

    /// Notes the first program of `words`; returns where the command that it wraps begins.
    fn layer(
        &mut self,
        words: &[Word],
        texts: &[String],
        on_path: bool,
        flow: Flow,
    ) -> Option<usize> {
        let Some(value) = self.value(&words[0]) else {
            // A command that is all in a variable is code as well.
            self.trace.is_approximate |= words[0].parts.len() == 1;
            return None;
        };
        let program = program_name(&value.text);
        self.trace.adapts_to_machine |= program == "uname";
        let is_spliced = words[0]
            .parts
            .iter()
            .any(|part| part.quote == Quote::None && matches!(part.kind, PartKind::Variable(_)));
        if is_spliced && value.text.contains(' ') && !is_absolute(&value.text) {
            return None;
        }
        if !on_path && program.ends_with(".py") {
            self.launch_file(words, Via::Interpreter("uv".into(), words[0].span.clone()), flow);
        } else if value.text.contains(['/', '\\']) {
            self.launch_file(words, Via::Direct, flow);
        } else if on_path && !is_builtin(program) && !program.is_empty() {
            self.trace.launches.push(Launch {
                span: words[0].span.clone(),
                name: value.text.clone(),
                path: None,
                anchor: value.anchor,
                via: Via::Direct,
                arguments: texts[1..].to_vec(),
                folder: self.folder.clone(),
                flow,
            });
        }
        match shell::unwrap(texts) {
            Some(wrapped) if wrapped.elsewhere => None,
            Some(wrapped) => {
                if wrapped.directory.is_some() {
                    self.folder = Folder::Unknown;
                }
                match wrapped.inner {
                    Inner::Command(index) => return Some(index),
                    Inner::Script { text, words: from } if shell::is_shell(program) => {
                        self.quoted_shell(program, &text, &words[from.start], flow);
                    }
                    Inner::Script { .. } => {}
                }
                None
            }
            None => {
                self.arguments(program, words, texts, flow);
                None
            }
        }
    }

    fn arguments(&mut self, program: &str, words: &[Word], texts: &[String], flow: Flow) {
        let mut data = &words[1..];
        match interpreters::input(program, &texts[1..]) {
            Some(Input::File(index)) => {
                let via = Via::Interpreter(program.to_owned(), words[0].span.clone());
                self.launch_file(&data[index..], via, flow);
                data = &data[index + 1..];
            }
            Some(Input::Code(index, language)) if language != Language::Shell => {
                let text = &texts[index + 1];
                let inner = Trace { syntax_error: None, ..foreign::trace(text, language) };
                self.trace.is_approximate |= data[index].literal().is_none();
                self.take_in(inner, text, &data[index]);
            }
            _ => {}
        }
        if !listed(TAKES_TEXT, program) {
            for word in data {
                self.note_path(word);
                self.note_placeholder(word);
            }
        }
    }

    /// Notes the file that the first of `words` names.
    pub fn launch_file(&mut self, words: &[Word], via: Via, flow: Flow) {
        let Some((word, arguments)) = words.split_first() else { return };
        let Some(value) = self.value(word) else { return };
        let Some((path, anchor)) = self.resolve(&value) else { return };
        self.trace.launches.push(Launch {
            span: word.span.clone(),
            name: value.text,
            path: Some(path),
            anchor,
            via,
            arguments: arguments.iter().map(|word| word.unquoted(self.source)).collect(),
            folder: self.folder.clone(),
            flow,
        });
    }

    /// `sh -c TEXT`.
    fn quoted_shell(&mut self, shell: &str, text: &str, word: &Word, flow: Flow) {
        if !listed("sh dash bash", shell) {
            self.trace.imports = true;
            return;
        }
        let surroundings = Surroundings {
            variable: &|name| self.variable(name).filter(|_| name != "0"),
            folder: self.folder.clone(),
            repository: self.surroundings.repository,
        };
        let flow = Flow { instead_of: None, said_before: 0, ..flow };
        let mut inner = flow::trace_within(text, &surroundings, flow, self.nesting + 1);
        if shell == "bash" {
            inner.bashisms.clear();
        }
        // Its parameters are the words after the text, not this shell's.
        inner.reads.retain(|read| !read.name.starts_with(|c: char| c.is_ascii_digit()));
        // This shell has already expanded, and noted, what was not in single quotes.
        if word.literal().is_none() {
            inner.is_approximate = true;
            inner.reads.clear();
            inner.syntax_error = None;
        }
        self.take_in(inner, text, word);
    }

    fn take_in(&mut self, inner: Trace, text: &str, word: &Word) {
        if self.source[word.span.clone()] == format!("'{text}'") {
            let start = word.span.start + 1;
            self.trace.absorb(inner, |span| start + span.start..start + span.end);
        } else {
            self.trace.is_approximate |= !inner.launches.is_empty() || !inner.reads.is_empty();
            self.trace.absorb(inner, |_| word.span.clone());
        }
    }
}
