//! How much of a shell command Claude Code understands when it tries an `if` rule.
//!
//! It reads only what it can be sure of. Past that it fails open, and the hook runs.

use std::collections::HashMap;

use crate::host::Host;
use crate::shell::{
    self, Command, Inner, Item, Join, Kind, Operator, Part, PartKind, Quote, Script, Simple, Word,
};

pub(super) enum Reading {
    /// Every command, as written and with its words unquoted, with and without its wrappers.
    Whole(Vec<String>),
    /// The same, of a lone command with an argument that cannot be known.
    NamesOnly(Vec<String>),
    /// Every rule matches.
    Unclear,
}

/// Programs whose arguments are a command in their turn.
const WRAPPERS: &str = "builtin chrt command doas env exec flock ionice ltrace nice noglob nohup \
    setsid stdbuf strace sudo taskset time timeout unbuffer watch xargs";

/// Variables that are harmless inside a longer string, though their values are not known.
const SHELL_VARIABLES: &str = "? $ ! # 0 - PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID \
    PPID RANDOM SECONDS LINENO TMPDIR";

/// Stands for text that is only known when the command runs.
const UNKNOWN: &str = "\u{fffd}";

pub(super) fn read(source: &str, host: &Host) -> Reading {
    let Ok(script) = shell::parse(source) else { return Reading::Unclear };
    let home = host.home.to_string_lossy().into_owned();
    let reader = |guesses| Reader {
        source,
        guesses,
        variables: HashMap::from([("HOME".to_owned(), home.clone())]),
        commands: Vec::new(),
    };
    let (mut exact, mut guessing) = (reader(false), reader(true));
    if exact.script(&script).is_some() {
        Reading::Whole(exact.commands)
    } else if is_lone_command(&script) && guessing.script(&script).is_some() {
        Reading::NamesOnly(guessing.commands)
    } else {
        Reading::Unclear
    }
}

fn is_lone_command(script: &Script) -> bool {
    let Some((simple, redirects)) = script.lone_command() else { return false };
    let name = simple.words.first().and_then(Word::literal);
    redirects.is_empty()
        && simple.assignments.is_empty()
        && name
            .is_some_and(|name| !is_wrapper(&name) && !["printf", "export", "["].contains(&&*name))
}

fn is_wrapper(word: &str) -> bool {
    shell::listed(WRAPPERS, shell::program_name(word))
}

/// Each method gives `None` for what Claude Code does not follow.
struct Reader<'a> {
    source: &'a str,
    /// Whether an argument may be wholly unknown.
    guesses: bool,
    variables: HashMap<String, String>,
    commands: Vec<String>,
}

impl Reader<'_> {
    fn script(&mut self, script: &Script) -> Option<()> {
        for item in &script.items {
            if item.join == Join::Or {
                self.variables.retain(|name, _| name == "HOME");
            }
            item.pipeline.iter().try_for_each(|command| self.command(command))?;
        }
        Some(())
    }

    /// Between parentheses, it does not follow a `;` or `&`.
    fn parenthesised(&mut self, script: &Script) -> Option<()> {
        let is_separated = |item: &Item| {
            let after = item.pipeline.last().and_then(|last| self.source.get(last.span.end..));
            item.background || after.is_some_and(|text| text.trim_start().starts_with(';'))
        };
        if script.items.iter().any(is_separated) { None } else { self.script(script) }
    }

    fn command(&mut self, command: &Command) -> Option<()> {
        for redirect in &command.redirects {
            let is_heredoc = redirect.is_text() && redirect.operator != "<<<";
            let is_followed = if is_heredoc {
                is_quoted_heredoc(&redirect.target)
            } else {
                !self.word(&redirect.target)?.contains(UNKNOWN)
            };
            (is_followed && matches!(command.kind, Kind::Simple(_))).then_some(())?;
        }
        match &command.kind {
            Kind::Simple(simple) => self.simple(simple),
            Kind::Subshell(body) => self.parenthesised(body),
            Kind::If { branches, otherwise } => {
                let mut scripts = branches.iter().flat_map(|each| [&each.condition, &each.body]);
                scripts.try_for_each(|script| self.script(script))?;
                self.script(otherwise)
            }
            Kind::While(branch) => self.script(&branch.condition).and(self.script(&branch.body)),
            Kind::For { words, body, .. } => {
                words.iter().try_for_each(|word| self.value(word).map(drop))?;
                self.script(body)
            }
            Kind::Test(words) => {
                let words: Vec<_> = words.iter().map(|it| self.word(it)).collect::<Option<_>>()?;
                self.commands.push(format!("[[ {} ]]", words.join(" ")));
                Some(())
            }
            Kind::Group(_) | Kind::Case { .. } | Kind::Function { .. } | Kind::Arithmetic(_) => {
                None
            }
        }
    }

    fn simple(&mut self, simple: &Simple) -> Option<()> {
        let exports = simple.words.first().and_then(Word::literal).is_some_and(|it| it == "export");
        let read = if exports { Self::value } else { Self::word };
        let words: Vec<_> = simple.words.iter().map(|it| read(self, it)).collect::<Option<_>>()?;
        for assignment in &simple.assignments {
            let value = self.value(&assignment.value)?;
            if words.is_empty() {
                self.variables.insert(assignment.name.clone(), value);
            }
        }
        let Some(last) = simple.words.last() else { return Some(()) };
        if exports {
            let pairs = words[1..].iter().filter_map(|word| word.split_once('='));
            self.variables.extend(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
        let start = match simple.assignments.first() {
            Some(first) => first.value.span.start.saturating_sub(first.name.len() + 1),
            None => simple.words[0].span.start,
        };
        let written = self.source.get(start..last.span.end).filter(|it| !it.contains(['$', '`']));
        self.commands.extend(written.map(str::to_owned));
        self.unwrap(&words);
        Some(())
    }

    fn unwrap(&mut self, mut words: &[String]) {
        for _ in 0..shell::MAX_DEPTH {
            self.commands.push(words.join(" "));
            let wraps = words.first().is_some_and(|name| is_wrapper(name));
            match shell::unwrap(words).filter(|_| wraps).map(|wrapped| wrapped.inner) {
                Some(Inner::Command(start)) => words = &words[start..],
                Some(Inner::Script { text, .. }) => return self.commands.push(text),
                None => return,
            }
        }
    }

    /// An argument. What is unknown may only be part of a longer, quoted string.
    fn word(&mut self, word: &Word) -> Option<String> {
        let text = self.value(word)?;
        let is_quoted = word.parts.iter().all(|part| part.quote != Quote::None);
        let is_substring = is_quoted && !text.replace(UNKNOWN, "").trim().is_empty();
        let is_guessable = self.guesses
            && match &word.parts[..] {
                [Part { kind: PartKind::Variable(_), quote, .. }] => *quote == Quote::None,
                parts => !parts.iter().any(|part| matches!(part.kind, PartKind::Variable(_))),
            };
        let is_followed = !text.contains(UNKNOWN) || is_substring || is_guessable;
        (is_followed && !self.is_obscure(word)).then_some(text)
    }

    /// Brace expansion, an escaped space, or zsh's `=command`.
    fn is_obscure(&self, word: &Word) -> bool {
        let bare = word.parts.iter().filter(|part| part.quote == Quote::None);
        let bare: String = bare.filter_map(|part| self.source.get(part.span.clone())).collect();
        let braced = bare.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}'));
        let written = self.source.get(word.span.clone()).unwrap_or_default();
        braced.is_some_and(|(inside, after)| {
            inside.contains(',') || [inside, after].iter().any(|it| it.contains(".."))
        }) || written.contains("\\ ") && !written.contains(['"', '\''])
            || written.strip_prefix('=').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    }

    fn value(&mut self, word: &Word) -> Option<String> {
        word.parts.iter().map(|part| self.part(part, word.parts.len() == 1)).collect()
    }

    fn part(&mut self, part: &Part, is_alone: bool) -> Option<String> {
        let written = self.source.get(part.span.clone()).unwrap_or_default();
        match &part.kind {
            _ if part.quote == Quote::Dollar => None,
            PartKind::Text(text) => Some(text.clone()),
            PartKind::Tilde(_) | PartKind::Glob(_) => Some(written.to_owned()),
            PartKind::Arithmetic(sum) => {
                sum.literal().filter(|sum| !sum.contains(char::is_alphabetic))?;
                Some(written.to_owned())
            }
            PartKind::Variable(variable) => {
                (variable.operator == Operator::None && !written.starts_with("${")).then_some(())?;
                let is_bare = part.quote == Quote::None;
                match self.variables.get(&variable.name) {
                    Some(value) => (!is_bare || !value.contains([' ', '*'])).then(|| value.clone()),
                    None => {
                        let is_shells = shell::listed(SHELL_VARIABLES, &variable.name);
                        (is_shells || self.guesses && is_bare && is_alone).then(|| UNKNOWN.into())
                    }
                }
            }
            PartKind::Substitution(script) => match heredoc_text(script) {
                Some(text) if part.quote == Quote::Double => Some(text),
                _ if self.guesses && !is_lone_command(script) => None,
                _ => self.parenthesised(script).map(|()| UNKNOWN.to_owned()),
            },
            PartKind::Process(_) | PartKind::Array(_) => None,
        }
    }
}

fn is_quoted_heredoc(body: &Word) -> bool {
    !body.parts.is_empty() && body.parts.iter().all(|part| part.quote == Quote::Single)
}

/// The text of `cat <<'EOF'`, which is how Claude writes a commit message.
fn heredoc_text(script: &Script) -> Option<String> {
    let (simple, redirects) = script.lone_command()?;
    let ([name], [redirect]) = (&simple.words[..], redirects) else { return None };
    let is_cat = name.literal()? == "cat" && redirect.is_text();
    let text =
        redirect.target.literal().filter(|_| is_cat && is_quoted_heredoc(&redirect.target))?;
    Some(text.trim_end().to_owned())
}
