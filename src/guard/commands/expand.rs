//! Turns words into the arguments that a program would get.

use super::braces::{MAX_CHOICES, expand_marked, mark_braces};
use super::variables::text_of;
use crate::guard::judge::Judge;
use crate::guard::value::{Stream, UNKNOWN};
use crate::shell::{Part, PartKind, Quote, Word};

impl Judge<'_> {
    /// Globs are left as they are written, for the path policy to follow.
    pub(super) fn expand_all(&mut self, words: &[Word]) -> Vec<String> {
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
            let values = match (&part.kind, part.quote) {
                (PartKind::Text(text), Quote::None) if text.contains(['{', '}']) || has_braces => {
                    has_braces = true;
                    vec![mark_braces(text)]
                }
                (PartKind::Variable(_) | PartKind::Substitution(_), Quote::None)
                    if !self.shell.is_powershell =>
                {
                    split_at_blanks(&self.values(part))
                }
                _ => self.values(part),
            };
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
        if !self.spend(word.span.len()) {
            return text;
        }
        for part in &word.parts {
            let mut values = self.values(part);
            append(&mut text, if values.len() == 1 { values.remove(0) } else { values.join(" ") });
        }
        text
    }

    pub(super) fn values(&mut self, part: &Part) -> Vec<String> {
        let value = match &part.kind {
            PartKind::Text(text) | PartKind::Glob(text) => text.clone(),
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
}

fn split_at_blanks(values: &[String]) -> Vec<String> {
    values.iter().flat_map(|value| value.split_ascii_whitespace()).map(str::to_owned).collect()
}

/// Spares a long heredoc from being copied again.
fn append(text: &mut String, more: String) {
    if text.is_empty() { *text = more } else { text.push_str(&more) }
}
