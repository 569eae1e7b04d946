//! Programs that run another command: `sudo`, `xargs`, `sh -c`, `ssh`, `docker exec`.

use std::ops::Range;

use super::words::assigned_name;
use super::{Argument, Arguments, listed};

const SHELLS: &str = "sh bash zsh dash ksh ash mksh fish csh tcsh";

/// What a wrapper runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wrapped {
    pub inner: Inner,
    /// It runs on another machine or in a container, where paths mean something else.
    pub elsewhere: bool,
    /// The folder it runs in, if the wrapper names one.
    pub directory: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Inner {
    /// The words from this index on are a command.
    Command(usize),
    /// Shell text to be parsed in its turn, and the words it came from.
    Script { text: String, words: Range<usize> },
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Command,
    /// A command, only after `--`.
    AfterDashes,
    /// Words that it joins and hands to a shell.
    Joined,
    /// Shell text as its first operand, when given `-c`.
    DashC,
    /// Nothing but a `script` option.
    Nothing,
}

/// Option lists are names without dashes, separated by spaces.
struct Wrapper {
    programs: &'static str,
    /// The choices for each word of the subcommand.
    subcommand: &'static [&'static str],
    /// Options with a value, those in `script` and `directory` included.
    valued: &'static str,
    /// Options whose value is shell text.
    script: &'static str,
    directory: &'static str,
    /// Options with which it runs nothing.
    inert: &'static str,
    /// How many operands come before the command.
    operands: usize,
    takes: Takes,
    elsewhere: bool,
}

const fn wrapper(programs: &'static str, valued: &'static str) -> Wrapper {
    Wrapper {
        programs,
        subcommand: &[],
        valued,
        script: "",
        directory: "",
        inert: "",
        operands: 0,
        takes: Takes::Command,
        elsewhere: false,
    }
}

const fn runner(
    programs: &'static str,
    subcommand: &'static [&'static str],
    valued: &'static str,
) -> Wrapper {
    Wrapper { subcommand, ..wrapper(programs, valued) }
}

const fn container(programs: &'static str, subcommand: &'static [&'static str]) -> Wrapper {
    let valued = "e env env-file u user w workdir v volume volumes-from p publish name network net \
        entrypoint mount platform f file project-name project-directory profile H host c context \
        l label m memory cpus h hostname add-host cap-add device restart pull index gpus link";
    Wrapper { operands: 1, elsewhere: true, ..runner(programs, subcommand, valued) }
}

const fn remote(programs: &'static str, valued: &'static str, script: &'static str) -> Wrapper {
    Wrapper { script, takes: Takes::Nothing, elsewhere: true, ..wrapper(programs, valued) }
}

const WRAPPERS: &[Wrapper] = &[
    Wrapper { takes: Takes::DashC, inert: "n", ..wrapper(SHELLS, "o O rcfile init-file") },
    Wrapper { takes: Takes::Joined, ..wrapper("eval", "") },
    Wrapper { takes: Takes::Joined, ..wrapper("watch", "n interval") },
    Wrapper {
        directory: "D chdir",
        inert: "l v",
        ..wrapper("sudo doas pkexec", "u user g group h host p prompt C D chdir R T U")
    },
    Wrapper {
        directory: "C chdir",
        script: "S split-string",
        ..wrapper("env", "u unset C chdir S split-string")
    },
    Wrapper { inert: "v V", ..wrapper("command", "") },
    wrapper("builtin nohup setsid unbuffer chronic caffeinate busybox noglob coproc cross-env", ""),
    wrapper("exec", "a"),
    wrapper("time", "f format o output"),
    wrapper("nice ionice", "n c adjustment class"),
    wrapper("stdbuf", "i o e"),
    wrapper("strace ltrace", "e o p s u"),
    wrapper("xargs", "a arg-file d delimiter E I J L n max-args P max-procs s max-chars"),
    wrapper("parallel", "j jobs n N I"),
    Wrapper { operands: 1, ..wrapper("timeout gtimeout", "k kill-after s signal") },
    Wrapper { operands: 1, ..wrapper("taskset chrt gosu", "") },
    Wrapper { operands: 1, script: "c command", ..wrapper("flock", "c command w wait timeout E") },
    Wrapper {
        script: "c command",
        takes: Takes::AfterDashes,
        ..wrapper("su runuser script", "c command s shell u g")
    },
    Wrapper { script: "run command", takes: Takes::Nothing, ..wrapper("nix-shell", "run command") },
    wrapper("sshpass", "p f"),
    Wrapper { script: "c call", ..wrapper("npx pnpx bunx", "p package c call") },
    wrapper("uvx", "from with p python"),
    runner("npm pnpm yarn bun bundle", &["exec dlx x"], "p package F filter C dir w workspace"),
    Wrapper {
        directory: "directory",
        ..runner(
            "uv poetry pipenv pdm hatch rye pipx conda",
            &["run"],
            "with p python project directory package extra group env-file n name spec",
        )
    },
    Wrapper { operands: 1, ..runner("direnv", &["exec"], "") },
    Wrapper {
        takes: Takes::AfterDashes,
        ..runner("aws-vault mise doppler op infisical dotenvx railway", &["exec run x"], "")
    },
    Wrapper { takes: Takes::AfterDashes, ..wrapper("dotenv", "") },
    Wrapper { operands: 1, elsewhere: true, ..wrapper("chroot", "userspec") },
    Wrapper {
        operands: 1,
        elsewhere: true,
        takes: Takes::Joined,
        ..wrapper("ssh", "B b c D E e F I i J L l m O o p Q R S W w")
    },
    container("docker podman nerdctl docker-compose podman-compose", &["exec run"]),
    container("docker podman nerdctl", &["compose container", "exec run"]),
    Wrapper {
        operands: 1,
        elsewhere: true,
        ..runner("kubectl oc k", &["exec rsh"], "c container n namespace context kubeconfig")
    },
    Wrapper {
        elsewhere: true,
        takes: Takes::Joined,
        ..runner("heroku", &["run"], "a app r remote")
    },
    Wrapper {
        subcommand: &["compute", "ssh"],
        ..remote("gcloud", "command project zone", "command")
    },
    Wrapper {
        subcommand: &["ssh"],
        ..remote("fly flyctl vagrant", "C c command a app", "C c command")
    },
];

/// The name that a command word calls a program by: `/usr/bin/git` and `git.exe` are `git`.
pub fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.strip_suffix(".exe").unwrap_or(name)
}

pub fn is_shell(program: &str) -> bool {
    listed(SHELLS, program)
}

/// Takes one wrapper off a command's words; `None` if they run no other command.
pub fn unwrap<S: AsRef<str>>(words: &[S]) -> Option<Wrapped> {
    let program = program_name(words.first()?.as_ref());
    let mut candidates = WRAPPERS.iter().filter(|wrapper| listed(wrapper.programs, program));
    candidates.find_map(|wrapper| wrapper.open(words))
}

impl Wrapper {
    fn open<S: AsRef<str>>(&self, words: &[S]) -> Option<Wrapped> {
        let (mut directory, mut operands, mut dashes, mut dash_c) = (None, 0, false, false);
        let mut arguments = Arguments::new(&words[1..], self.valued);
        let inner = loop {
            let (index, argument) = arguments.next()?;
            let index = index + 1;
            let script =
                |text: &str| Inner::Script { text: text.to_owned(), words: index..index + 1 };
            match argument {
                Argument::Dashes => dashes = true,
                Argument::Option { name, .. } if listed(self.inert, name) => return None,
                Argument::Option { name, value } if listed(self.script, name) => {
                    break script(value?);
                }
                Argument::Option { name, value } if listed(self.directory, name) => {
                    directory = value
                }
                Argument::Option { name, .. } => dash_c |= name == "c",
                Argument::Operand(word) if operands < self.subcommand.len() + self.operands => {
                    if self.subcommand.get(operands).is_some_and(|choices| !listed(choices, word)) {
                        return None;
                    }
                    operands += 1;
                }
                Argument::Operand(word) => match self.takes {
                    Takes::DashC => break dash_c.then(|| script(word))?,
                    Takes::Joined => {
                        let texts: Vec<&str> = words[index..].iter().map(AsRef::as_ref).collect();
                        break Inner::Script { text: texts.join(" "), words: index..words.len() };
                    }
                    _ if word == "-" || assigned_name(word).is_some() => {}
                    Takes::Command => break Inner::Command(index),
                    Takes::AfterDashes if dashes => break Inner::Command(index),
                    Takes::AfterDashes | Takes::Nothing => {}
                },
            }
        };
        Some(Wrapped { inner, elsewhere: self.elsewhere, directory: directory.map(str::to_owned) })
    }
}
