//! The commands that change the shell itself.

use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::programs::Invocation;
use crate::guard::value::{EMPTIABLE, MAYBE_EMPTY, SECRET, Stream, UNKNOWN, filled, holds, stream};
use crate::shell::{Word, listed};

impl Judge<'_> {
    /// Makes the assignments of `export A=1` and its kin; false for any other command.
    pub(super) fn declare(&mut self, words: &[Word]) -> bool {
        let name = words.first().and_then(Word::literal);
        if !name.is_some_and(|name| listed("export local declare typeset readonly", &name))
            || !words.iter().any(|word| word.assignment().is_some())
        {
            return false;
        }
        for word in words {
            match word.assignment() {
                Some(assignment) => self.assign(&assignment),
                None => _ = self.expand_text(word),
            }
        }
        true
    }

    /// What a builtin prints; `None` if `call` is to something else.
    pub(super) fn builtin(&mut self, call: &Invocation<'_>) -> Option<Stream> {
        let first = || call.flags("").operands.first().copied();
        match call.program {
            "cd" | "pushd" => self.change_folder(first()),
            "popd" => self.change_folder(Some("-")),
            "pwd" => return Some(stream(format!("{}\n", self.shell.cwd))),
            "set" if call.args.is_empty() => self.flag(Rule::DumpEnvironment),
            "set" => {
                let flags = call.flags("o");
                self.shell.refuses_unset |=
                    flags.has("u") || flags.values("o").any(|name| name == "nounset");
            }
            "export" | "declare" | "typeset" if first().is_none() && !call.flags("").has("f F") => {
                self.flag(Rule::DumpEnvironment);
            }
            "unset" => {
                call.args.iter().for_each(|name| self.set(name, vec![MAYBE_EMPTY.to_string()]))
            }
            "read" => self.read(call),
            "eval" => return Some(self.shell_text(&call.args.join(" "), call.input)),
            "trap" => {
                _ = self
                    .in_subshell(|this| this.shell_text(first().unwrap_or_default(), call.input))
            }
            "source" | "." => {
                let file = first()?;
                self.shell.holds_secrets |= self.is_secret(file);
                let text =
                    if file == "/dev/stdin" { call.input.clone() } else { self.contents(file) };
                return Some(self.shell_text(&text, &Stream::default()));
            }
            _ => return None,
        }
        Some(Stream::default())
    }

    pub fn change_folder(&mut self, folder: Option<&str>) {
        let next = match folder {
            None => self.lookup("HOME").concat(),
            Some("-") if self.shell.previous_cwd.is_empty() => return,
            Some("-") => self.shell.previous_cwd.to_string(),
            // `cd ""` succeeds and stays where it is; `cd /sub` fails, and so stops the list.
            Some(folder) if folder.chars().all(|c| EMPTIABLE.contains(&c)) => folder.to_owned(),
            Some(folder) => filled(folder),
        };
        let next = self.absolute(&next);
        // Every later path starts with this one.
        if self.spend(next.as_os_str().len().pow(2) / 64) {
            self.shell.previous_cwd =
                std::mem::replace(&mut self.shell.cwd, next.to_string_lossy().into());
        }
    }

    /// The first line stands for them all.
    fn read(&mut self, call: &Invocation<'_>) {
        let line =
            call.input.lines().next().filter(|line| !line.is_empty() && !line.contains(EMPTIABLE));
        let fallback = if holds(call.input, SECRET) { SECRET } else { UNKNOWN };
        for name in call.flags("a d n N p t u").operands {
            self.set(name, vec![line.map_or_else(|| fallback.to_string(), str::to_owned)]);
        }
    }
}
