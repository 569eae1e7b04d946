//! The programs that a shell command runs on this machine, however it is wrapped.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::shell::{self, Assignment, Command, Inner, Kind, PartKind};
use crate::text::Span;

/// How many times a command may be wrapped in the text of another.
const MAX_NESTING: usize = 8;
const MKTEMP: &str = "$(mktemp";

#[derive(Debug)]
pub struct Invocation {
    pub words: Vec<String>,
    /// The files that its redirects write.
    pub outputs: Vec<String>,
    /// Where it runs, relative to where the whole command starts.
    pub folder: PathBuf,
}

impl Invocation {
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |word| shell::program_name(word))
    }
}

/// Wrappers are listed too, each before what it runs, and so are redirects, with no words.
pub fn invocations(text: &str) -> Vec<Invocation> {
    let mut found = Vec::new();
    read_script(text, Path::new(""), 0, &mut found);
    found
}

fn read_script(text: &str, start: &Path, depth: usize, found: &mut Vec<Invocation>) {
    let Some(script) = shell::parse(text).ok().filter(|_| depth < MAX_NESTING) else {
        // PowerShell, or a command that was cut short: its words are the best there is.
        let pieces = text.split([';', '&', '|', '\n', '(', ')', '{', '}']);
        return found.extend(pieces.map(|piece| Invocation {
            words: piece.split_whitespace().map(str::to_owned).collect(),
            outputs: piece.split('>').skip(1).map(|file| file.trim().to_owned()).collect(),
            folder: start.to_owned(),
        }));
    };
    // Each shell that is open at this point of the text, with its current folder.
    let mut shells = vec![(0..usize::MAX, start.to_owned())];
    let mut is_temporary = HashMap::new();
    script.walk(&mut |command| {
        shells.retain(|(span, _)| span.end > command.span.start);
        let Some((_, folder)) =
            shells.iter_mut().rfind(|(span, _)| span.contains(&command.span.start))
        else {
            return;
        };
        let outputs = command.redirects.iter().filter(|redirect| redirect.writes());
        let outputs = outputs.map(|redirect| redirect.target.unquoted(text));
        let outputs: Vec<_> = outputs.filter(|file| !file.starts_with("/dev/")).collect();
        if !outputs.is_empty() {
            found.push(Invocation { words: Vec::new(), outputs, folder: folder.clone() });
        }
        if let Kind::Simple(simple) = &command.kind {
            let words: Vec<_> = simple.words.iter().map(|word| word.unquoted(text)).collect();
            for Assignment { name, value, .. } in &simple.assignments {
                is_temporary.insert(name.clone(), value.unquoted(text).starts_with(MKTEMP));
            }
            let is_made_afresh = |target: &str| {
                let name = target.strip_prefix('$').map(|it| it.trim_matches(['{', '}']));
                target.starts_with(MKTEMP)
                    || name.and_then(|it| is_temporary.get(it)) == Some(&true)
            };
            match (words.first().map(String::as_str), words.get(1..).and_then(<[_]>::last)) {
                (Some("cd" | "pushd"), Some(target)) if is_made_afresh(target) => {
                    *folder = std::env::temp_dir();
                }
                (Some("cd" | "pushd"), Some(target)) => *folder = moved(folder, target, start),
                (Some("popd" | "pushd"), _) => *folder = start.to_owned(),
                _ => {}
            }
            if words.first().is_some_and(|word| shell::is_shell(shell::program_name(word))) {
                for heredoc in command.redirects.iter().filter(|redirect| redirect.is_text()) {
                    read_script(&heredoc.target.unquoted(text), folder, depth + 1, found);
                }
            }
            read_words(words, folder.clone(), depth, found);
        }
        let folder = folder.clone();
        shells.extend(subshells(command).into_iter().map(|span| (span, folder.clone())));
    });
}

fn read_words(words: Vec<String>, folder: PathBuf, depth: usize, found: &mut Vec<Invocation>) {
    let wrapped = shell::unwrap(&words).filter(|wrapped| !wrapped.elsewhere && depth < MAX_NESTING);
    found.push(Invocation { words: words.clone(), outputs: Vec::new(), folder: folder.clone() });
    let Some(wrapped) = wrapped else { return };
    let folder = folder.join(wrapped.directory.unwrap_or_default());
    match wrapped.inner {
        Inner::Command(index) => read_words(words[index..].to_vec(), folder, depth + 1, found),
        Inner::Script { text, .. } => read_script(&text, &folder, depth + 1, found),
    }
}

/// The folder after a `cd`. One that only the shell could work out is taken to be `start`.
fn moved(folder: &Path, target: &str, start: &Path) -> PathBuf {
    const LONGEST_PATH: usize = 4096;
    match target == "-" || target.contains(['$', '`']) || folder.as_os_str().len() > LONGEST_PATH {
        true => start.to_owned(),
        false if target.starts_with('~') => target.into(),
        false => folder.join(target),
    }
}

/// The parts of `command` whose `cd` does not outlast them.
fn subshells(command: &Command) -> Vec<Span> {
    let mut spans = Vec::new();
    if matches!(command.kind, Kind::Subshell(_)) {
        spans.push(command.span.clone());
    }
    for word in command.words() {
        word.walk(&mut |part| {
            if matches!(part.kind, PartKind::Substitution(_) | PartKind::Process(_)) {
                spans.push(part.span.clone());
            }
        });
    }
    spans
}
