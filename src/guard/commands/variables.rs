//! What variables hold.

use std::path::Path;
use std::rc::Rc;

use crate::guard::judge::Judge;
use crate::guard::value::{MAYBE_EMPTY, SECRET, UNKNOWN};
use crate::redact;
use crate::shell::{Assignment, Operator, Part, PartKind, Variable, Word, listed};

/// A shell always sets these.
const ALWAYS_SET: &str =
    "$ ? # 0 RANDOM PPID UID EUID SECONDS LINENO HOSTNAME USER LOGNAME PATH BASH_SOURCE";

impl Judge<'_> {
    pub(super) fn variable(
        &mut self,
        Variable { name, operator, operand }: &Variable,
    ) -> Vec<String> {
        let values = self.lookup(name);
        let other = self.expand_text(operand);
        if !self.spend(size(&values)) {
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
        // A subshell's first assignment copies the table.
        let copied = if Rc::strong_count(&self.shell.variables) > 1 {
            self.shell.variables.len() * 32
        } else {
            0
        };
        if self.spend(size(&values) + copied) {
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

pub fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn size(values: &[String]) -> usize {
    size_of_val(values) + values.iter().map(String::len).sum::<usize>()
}
