//! Turns words into the arguments that a program would get.

use std::path::Path;
use std::rc::Rc;

use crate::guard::judge::Judge;
use crate::guard::value::{MAYBE_EMPTY, SECRET, Stream, UNKNOWN};
use crate::redact;
use crate::shell::{Assignment, Operator, Part, PartKind, Quote, Variable, Word, listed};

/// How many words one brace expression is followed to.
const MAX_CHOICES: usize = 256;
/// Stand in for unquoted `{`, `,` and `}` until braces are expanded.
const BRACES: [char; 3] = ['\u{e010}', '\u{e011}', '\u{e012}'];
/// A shell always sets these.
const ALWAYS_SET: &str =
    "$ ? # 0 RANDOM PPID UID EUID SECONDS LINENO HOSTNAME USER LOGNAME PATH BASH_SOURCE";

impl Judge<'_> {
    /// Globs are left as they are written, for the path policy to follow.
    pub(super) fn expand_all(&mut self, words: &[Word]) -> Vec<String> {
        if words.first().is_some_and(|first| matches!(&first.parts[..], [Part { kind: PartKind::Text(name), .. }] if listed("[ test", name))) {
            self.note_tested(words);
        }
        let mut arguments = Vec::with_capacity(words.len());
        for word in words {
            self.expand(word, &mut arguments);
        }
        arguments
    }

    fn expand(&mut self, word: &Word, arguments: &mut Vec<String>) {
        let mut fields = vec![String::new()];
        let mut has_braces = false;
        for part in &word.parts {
            let mut values = self.values(part);
            match (&part.kind, part.quote) {
                (PartKind::Text(text), Quote::None) if text.contains(['{', ',', '}']) => {
                    has_braces = true;
                    values = vec![mark_braces(text)];
                }
                (PartKind::Variable(_) | PartKind::Substitution(_), Quote::None)
                    if !self.shell.is_powershell =>
                {
                    values = values
                        .iter()
                        .flat_map(|value| value.split_ascii_whitespace())
                        .map(str::to_owned)
                        .collect();
                }
                _ => {}
            }
            let mut values = values.into_iter();
            if let (Some(last), Some(first)) = (fields.last_mut(), values.next()) {
                append(last, first);
            }
            fields.extend(values);
        }
        let is_quoted = word.parts.iter().any(|part| part.quote != Quote::None);
        for field in fields.into_iter().filter(|field| is_quoted || !field.is_empty()) {
            if !has_braces {
                arguments.push(field);
            } else if self.spend(field.len() * MAX_CHOICES) {
                arguments.extend(expand_marked(field));
            }
        }
    }

    /// Expands a word that is not split: a heredoc, a redirect's file or an assigned value.
    pub(super) fn expand_text(&mut self, word: &Word) -> String {
        let mut text = String::new();
        for part in &word.parts {
            let mut values = self.values(part);
            append(&mut text, if values.len() == 1 { values.remove(0) } else { values.join(" ") });
        }
        text
    }

    fn values(&mut self, part: &Part) -> Vec<String> {
        let value = match &part.kind {
            PartKind::Text(text) | PartKind::Glob(text) => {
                let is_affordable = text.len() < 256 || self.spend(text.len());
                if is_affordable { text.clone() } else { String::new() }
            }
            PartKind::Tilde(user) if user.is_empty() => text_of(&self.places.host.home),
            PartKind::Tilde(user) => text_of(&self.places.host.home.with_file_name(user)),
            PartKind::Variable(variable) => return self.variable(variable),
            PartKind::Array(words) => return self.expand_all(words),
            PartKind::Substitution(script) => {
                let printed = self.in_subshell(|this| this.script(script, &Stream::default()));
                let is_affordable = self.spend(printed.len());
                if is_affordable {
                    printed.trim_end_matches('\n').to_owned()
                } else {
                    String::new()
                }
            }
            PartKind::Process(script) => {
                let printed = self.in_subshell(|this| this.script(script, &Stream::default()));
                let file = format!("/dev/fd/{}", 63 + self.written.len());
                self.remember(&file, &printed);
                file
            }
            PartKind::Arithmetic(word) => {
                self.expand_text(word);
                UNKNOWN.to_string()
            }
        };
        vec![value]
    }

    fn variable(&mut self, Variable { name, operator, operand }: &Variable) -> Vec<String> {
        let values = self.lookup(name);
        let other = self.expand_text(operand);
        let size: usize = values.iter().map(|value| value.len() + size_of::<String>()).sum();
        if size > 256 && !self.spend(size) {
            return Vec::new();
        }
        let is_unset = matches!(&values[..], [value] if value.chars().all(|c| c == MAYBE_EMPTY));
        let is_secret = matches!(&values[..], [value] if value.contains(SECRET));
        let one = |mark: char| vec![mark.to_string()];
        match operator {
            Operator::None => values.to_vec(),
            Operator::Default if is_unset && !other.is_empty() => vec![other],
            Operator::Required if is_unset => {
                self.set(name, one(UNKNOWN));
                one(UNKNOWN)
            }
            Operator::Default | Operator::Required => values.to_vec(),
            Operator::Alternative => vec![other],
            Operator::Extended if matches!(other.as_str(), "[@]" | "[*]") => values.to_vec(),
            Operator::Trim if other == "/" => values.to_vec(),
            Operator::Trim | Operator::Extended if is_unset || is_secret => one(MAYBE_EMPTY),
            Operator::Trim | Operator::Extended | Operator::Length => one(UNKNOWN),
        }
    }

    pub fn lookup(&self, name: &str) -> Rc<[String]> {
        if let Some(values) = self.shell.variables.get(name) {
            return values.clone();
        }
        let host = self.places.host;
        // Only folders are taken from the environment, so that no secret can reach a reason.
        let folder =
            host.var(name).map(Path::new).filter(|path| path.has_root() && !self.shell.elsewhere);
        let value = match name {
            "HOME" | "USERPROFILE" => text_of(&host.home),
            "SHELL" | "BASH" => "/bin/sh".to_owned(),
            "PWD" => self.shell.cwd.to_string(),
            "OLDPWD" if !self.shell.previous_cwd.is_empty() => self.shell.previous_cwd.to_string(),
            "TMPDIR" | "TEMP" | "TMP" => folder.map_or_else(|| "/tmp".to_owned(), text_of),
            _ if listed(ALWAYS_SET, name) => UNKNOWN.to_string(),
            _ if name.len() > 3 && redact::is_secret_name(name) => SECRET.to_string(),
            _ if let Some(folder) = folder => text_of(folder),
            _ if self.shell.holds_secrets => SECRET.to_string(),
            _ if self.shell.refuses_unset => UNKNOWN.to_string(),
            _ => MAYBE_EMPTY.to_string(),
        };
        Rc::new([value])
    }

    pub(super) fn assign(&mut self, Assignment { name, appends, value }: &Assignment) {
        let values = match &value.parts[..] {
            [array @ Part { kind: PartKind::Array(_), .. }] => {
                let earlier = self
                    .shell
                    .variables
                    .get(name.as_str())
                    .filter(|_| *appends)
                    .map(|values| values.to_vec());
                [earlier.unwrap_or_default(), self.values(array)].concat()
            }
            _ if *appends => vec![self.lookup(name).concat() + &self.expand_text(value)],
            _ => match self.expand_text(value) {
                text if text.is_empty() => vec![MAYBE_EMPTY.to_string()],
                text => vec![text],
            },
        };
        self.set(name, values);
    }

    pub(super) fn set(&mut self, name: &str, values: Vec<String>) {
        let size: usize = values.iter().map(|value| value.len() + size_of::<String>()).sum();
        // A subshell's first assignment copies the table.
        let copied = if Rc::strong_count(&self.shell.variables) > 1 {
            self.shell.variables.len() * 32
        } else {
            0
        };
        if self.spend(size + copied) {
            Rc::make_mut(&mut self.shell.variables).insert(name.into(), values.into());
        }
    }

    /// What a test looks at is taken to have been checked: a variable for being empty, a file for
    /// being there.
    pub(super) fn note_tested(&mut self, words: &[Word]) {
        for pair in words.windows(2) {
            if let (Some("-f" | "-e"), Some(file)) =
                (pair[0].literal().as_deref(), pair[1].literal())
            {
                self.shell.tested_file = Some(self.absolute(&file).into());
            }
            if pair[0].literal().is_some_and(|test| listed("-n -z -d", &test))
                && let [Part { kind: PartKind::Variable(Variable { name, .. }), .. }] =
                    &pair[1].parts[..]
                && *self.lookup(name) == [MAYBE_EMPTY.to_string()]
            {
                self.set(name, vec![UNKNOWN.to_string()]);
            }
        }
    }
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Spares a long heredoc from being copied again.
fn append(text: &mut String, more: String) {
    if text.is_empty() { *text = more } else { text.push_str(&more) }
}

/// Each word that `a{b,c}` stands for.
pub fn expand_braces(text: &str) -> Vec<String> {
    expand_marked(mark_braces(text))
}

fn mark_braces(text: &str) -> String {
    text.chars().map(|c| "{,}".find(c).map_or(c, |which| BRACES[which])).collect()
}

fn expand_marked(text: String) -> Vec<String> {
    let [open, comma, close] = BRACES;
    let (mut pending, mut words) = (vec![text], Vec::new());
    for _ in 0..MAX_CHOICES {
        let Some(text) = pending.pop() else { break };
        let innermost =
            text.split_once(close).and_then(|(head, after)| Some((head.rsplit_once(open)?, after)));
        match innermost {
            Some(((before, inside), after)) if inside.contains(comma) => {
                pending.extend(
                    inside
                        .rsplit(comma)
                        .take(MAX_CHOICES)
                        .map(|choice| [before, choice, after].concat()),
                );
                pending.truncate(MAX_CHOICES);
            }
            Some(((before, inside), after)) if inside.contains("..") => {
                pending.push(format!("{before}{UNKNOWN}{after}"))
            }
            Some(((before, inside), after)) => pending.push(format!("{before}{{{inside}}}{after}")),
            None => words.push(text),
        }
    }
    let unmark = |word: &String| word.replace(open, "{").replace(comma, ",").replace(close, "}");
    words.iter().chain(&pending).map(unmark).collect()
}
