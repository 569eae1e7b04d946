//! Finds the program that a command really runs, through functions and wrappers.

use std::rc::Rc;

use super::powershell;
use crate::guard::judge::{Judge, Shell};
use crate::guard::programs::Invocation;
use crate::guard::value::{DOWNLOADED, MAYBE_EMPTY, Stream, UNKNOWN};
use crate::guard::{Rule, pattern};
use crate::shell::{self, Inner, Wrapped};

impl Judge<'_> {
    /// Judges one command, given as its arguments, and returns what it prints.
    pub fn run(&mut self, words: &[String], input: &Stream) -> Stream {
        self.deeper(size_of_val(words), |this| {
            let translated =
                this.shell.is_powershell.then(|| powershell::equivalent(words, input)).flatten();
            let words = translated.as_deref().unwrap_or(words);
            let Some((name, args)) = words.split_first() else { return Stream::default() };
            // Package runners take `name@version`.
            let program = shell::program_name(name).split('@').next().unwrap_or_default();
            let call = Invocation { program, args, input };
            let is_exempt = |exempt: &String| pattern::matches_whole(exempt, call.program, args);
            if this.policy.exempt_commands.iter().any(is_exempt) {
                return Stream::default();
            }
            this.apply_options(&call);
            this.dispatch(words, &call)
        })
    }

    fn dispatch(&mut self, words: &[String], call: &Invocation<'_>) -> Stream {
        let name = words[0].as_str();
        if name.starts_with(DOWNLOADED) && !name.contains('/') {
            self.flag(Rule::DownloadToShell);
        }
        if let Some(printed) = self.function(name, call).or_else(|| self.builtin(call)) {
            return printed;
        }
        if name.contains('/')
            && let Some(script) = self.written.get(&self.absolute(name)).cloned()
            && script
                .lines()
                .next()
                .is_some_and(|first| !first.starts_with("#!") || first.contains("sh"))
        {
            return self.child_shell(&script, call.args, call.input);
        }
        // An unset `$SUDO` before a command is no word at all.
        if name.chars().eq([MAYBE_EMPTY]) && !call.args.is_empty() {
            return self.run(call.args, call.input);
        }
        if let Some(inner) =
            self.policy.wrappers.iter().find_map(|wrapper| after_wrapper(wrapper, call))
        {
            self.run(inner, call.input);
        }
        match shell::unwrap(words) {
            // These run a builtin such as `cd` in this very shell.
            Some(Wrapped { inner: Inner::Command(start), .. })
                if shell::listed("time builtin command", name) =>
            {
                self.run(&words[start..], call.input)
            }
            Some(wrapped) => {
                let printed = self.in_subshell(|this| this.wrapped(words, wrapped, call));
                self.note_network(call);
                printed
            }
            None => self.program(call),
        }
    }

    fn function(&mut self, name: &str, call: &Invocation<'_>) -> Option<Stream> {
        let body = self.shell.functions.get(name)?.clone();
        // Taken out while it runs, so that a recursive one is judged once.
        let functions = self.shell.functions.clone();
        Rc::make_mut(&mut self.shell.functions).remove(name);
        self.spend(functions.len() * 32);
        self.set_arguments(call.args);
        let printed = self.command(&body, call.input);
        self.shell.functions = functions;
        Some(printed)
    }

    fn set_arguments(&mut self, args: &[String]) {
        for (index, arg) in args.iter().take(9).enumerate() {
            self.set(&(index + 1).to_string(), vec![arg.clone()]);
        }
        if !args.is_empty() {
            self.set("@", args.to_vec());
            self.set("*", args.to_vec());
        }
    }

    /// Judges `text` as a new shell would run it, with `args` as `$1` and on.
    pub fn child_shell(&mut self, text: &str, args: &[String], input: &Stream) -> Stream {
        self.in_subshell(|this| {
            (this.shell.is_powershell, this.shell.refuses_unset) = (false, false);
            this.set_arguments(args);
            this.shell_text(text, input)
        })
    }

    /// Moves to a machine or container of which nothing is known.
    pub fn go_elsewhere(&mut self) {
        let cwd = format!("/{UNKNOWN}/{UNKNOWN}").into();
        self.shell = Shell { cwd, elsewhere: true, ..Shell::default() };
    }

    fn wrapped(&mut self, words: &[String], wrapped: Wrapped, call: &Invocation<'_>) -> Stream {
        if wrapped.elsewhere {
            self.go_elsewhere();
        }
        if let Some(folder) = &wrapped.directory {
            self.change_folder(Some(folder));
        }
        match wrapped.inner {
            Inner::Script { text, words: from } => {
                self.child_shell(&text, words.get(from.end + 1..).unwrap_or_default(), call.input)
            }
            Inner::Command(start) if shell::listed("xargs parallel", call.program) => {
                self.fan_out(&Invocation { args: &words[1..start], ..*call }, &words[start..])
            }
            Inner::Command(start) => {
                for (name, value) in words[1..start].iter().filter_map(|word| word.split_once('='))
                {
                    self.set(name, vec![value.to_owned()]);
                }
                self.run(&words[start..], call.input)
            }
        }
    }

    /// Judges what `xargs` or `parallel` runs. `own` has only that program's own arguments.
    fn fan_out(&mut self, own: &Invocation<'_>, words: &[String]) -> Stream {
        let flags = own.flags("I J a d E L n P s j");
        let placeholder = flags.values("I J replace").next().unwrap_or("{}");
        if let Some(at) = words.iter().position(|word| word == ":::") {
            let items: Vec<_> = words[at + 1..].iter().map(String::as_str).collect();
            return self.run_on_each(&words[..at], placeholder, &items);
        }
        let splits_words = own.program == "xargs" && !flags.has("I replace 0 null d");
        let items = own.input.split(|c| c == '\n' || c == ' ' && splits_words);
        self.run_on_each(
            words,
            placeholder,
            &items.filter(|item| !item.is_empty()).collect::<Vec<_>>(),
        )
    }

    /// Judges a command that gets each of `items` in place of `placeholder`, or else at its end.
    pub fn run_on_each(&mut self, words: &[String], placeholder: &str, items: &[&str]) -> Stream {
        let mut items: Vec<_> =
            items.iter().map(|item| item.replace(MAYBE_EMPTY, &UNKNOWN.to_string())).collect();
        if items.is_empty() {
            items.push(UNKNOWN.to_string());
        }
        if placeholder.is_empty() || !words.iter().any(|word| word.contains(placeholder)) {
            return self.run(&[words, &items].concat(), &Stream::default());
        }
        let mut outputs = Vec::new();
        for item in items {
            let size: usize = words
                .iter()
                .map(|word| word.len() + word.matches(placeholder).count() * item.len())
                .sum();
            if !self.spend(size) {
                break;
            }
            let words: Vec<_> = words.iter().map(|word| word.replace(placeholder, &item)).collect();
            outputs.push(self.run(&words, &Stream::default()));
        }
        self.joined(outputs)
    }
}

/// The command after one of the user's own wrappers: past `--`, or else past any options.
fn after_wrapper<'a>(wrapper: &str, call: &Invocation<'a>) -> Option<&'a [String]> {
    if !pattern::matches(wrapper, call.program, call.args) {
        return None;
    }
    let dashes = call.args.iter().position(|arg| arg == "--").map(|at| at + 1);
    let own_operands = wrapper.split_ascii_whitespace().count() - 1;
    let operands = call.args.iter().enumerate().filter(|(_, arg)| !arg.starts_with('-'));
    let start = dashes.or_else(|| operands.map(|(at, _)| at).nth(own_operands))?;
    Some(&call.args[start..])
}
