//! Script paths in a hook's command: finding them, and spelling them for a scope.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Entry, Target};
use crate::edit::{Splice, splice};
use crate::paths::without_dots;
use crate::scope::Scope;
use crate::shell::{self, Kind, PartKind, Word};
use crate::text::Span;

/// An argument with one of these endings is taken for a script that the command runs.
const SCRIPT_ENDINGS: &str = "sh bash zsh fish py js mjs cjs ts mts rb pl php lua ps1";

/// A word of a command that can be read as a path without running anything.
pub struct PathWord {
    pub span: Span,
    /// Relative if it was written so.
    pub path: PathBuf,
    is_program: bool,
    /// The program of its command is a shell.
    follows_shell: bool,
    /// The whole text is one command, which runs this word, directly or through a shell.
    pub is_all_that_runs: bool,
}

/// `path` as one shell word that finds it wherever `target`'s hooks run.
pub fn spell(target: &Target, path: &Path) -> Result<String> {
    let host = target.host;
    let home = ("\"$HOME\"", &host.home);
    let anchors = match target.scope {
        Scope::Project => vec![("\"$CLAUDE_PROJECT_DIR\"", &target.project), home],
        Scope::User => vec![("\"${CLAUDE_CONFIG_DIR:-$HOME/.claude}\"", &host.config_dir), home],
        // They also load from subfolders and worktrees, where `CLAUDE_PROJECT_DIR` differs.
        Scope::Local => Vec::new(),
    };
    let anchored =
        anchors.iter().find_map(|(word, folder)| Some((word, path.strip_prefix(folder).ok()?)));
    let rest = anchored.map_or(path, |(_, rest)| rest).to_str();
    let rest = rest.with_context(|| {
        format!("`{}` is not UTF-8, so settings cannot name it", path.display())
    })?;
    let rest = rest.replace(std::path::MAIN_SEPARATOR, "/");
    Ok(match anchored {
        Some((word, _)) => format!("{word}/{}", shell::quote(&rest)),
        None => shell::quote(&rest).into_owned(),
    })
}

/// The command for a hook of the user's own, and the scripts it starts directly.
/// One word is shell text; several are a program and its arguments.
pub fn portable_command(target: &Target, words: &[String]) -> Result<(String, Vec<PathBuf>)> {
    let command = match words {
        [text] if !target.host.start.join(text).is_file() => text.clone(),
        words => shell_line(words),
    };
    ensure!(!command.trim().is_empty(), "the command after `--` is empty");
    let scripts = scripts_in(target, &command, &target.host.start);
    let programs = scripts.iter().filter(|word| word.is_program).map(|word| word.path.clone());
    Ok((respell(target, &command, &scripts)?, programs.collect()))
}

/// An entry written for `from`, with its scripts spelt for `to`.
pub fn relocate(entry: &Entry, from: &Target, to: &Target) -> Result<Entry> {
    let Some(command) = entry.command() else { return Ok(entry.clone()) };
    let Some(args) = entry.handler["args"].as_array() else {
        return Ok(entry.with_command(respell(
            to,
            command,
            &scripts_in(from, command, &from.project),
        )?));
    };
    let mut moved =
        entry.with_command(relocate_exec_word(command, from, to).unwrap_or(command.to_owned()));
    for (index, arg) in args.iter().enumerate() {
        let script = arg.as_str().filter(|arg| has_script_ending(Path::new(arg)));
        if let Some(spelt) = script.and_then(|script| relocate_exec_word(script, from, to)) {
            moved.handler["args"][index] = spelt.into();
        }
    }
    Ok(moved)
}

/// In the exec form there is no quoting, and one variable.
fn relocate_exec_word(word: &str, from: &Target, to: &Target) -> Option<String> {
    const PROJECT: &str = "${CLAUDE_PROJECT_DIR}/";
    let inside = word.strip_prefix(PROJECT).filter(|_| from.scope != Scope::User);
    let path = inside.map_or_else(|| PathBuf::from(word), |rest| from.project.join(rest));
    match path.strip_prefix(&to.project) {
        _ if !path.is_absolute() || !path.is_file() => None,
        Ok(rest) if to.scope == Scope::Project => Some(format!("{PROJECT}{}", rest.to_str()?)),
        _ => Some(path.to_str()?.to_owned()),
    }
}

fn has_script_ending(path: &Path) -> bool {
    path.extension()
        .and_then(|ending| ending.to_str())
        .is_some_and(|ending| shell::listed(SCRIPT_ENDINGS, ending))
}

fn respell(target: &Target, command: &str, scripts: &[PathWord]) -> Result<String> {
    let spelt = |word: &PathWord| Ok(Splice::new(word.span.clone(), spell(target, &word.path)?));
    Ok(splice(command, scripts.iter().map(spelt).collect::<Result<Vec<_>>>()?))
}

/// Words as one line of shell. A leading `NAME=value` and a lone `&&`, `||` or `|` keep their meaning.
fn shell_line(words: &[String]) -> String {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let mut starts_command = true;
    let spelt = words.iter().map(|word| match word.split_once('=') {
        Some((name, value)) if starts_command && is_name(name) => {
            format!("{name}={}", quote_argument(value))
        }
        _ => {
            starts_command = shell::listed("&& || |", word);
            if starts_command { word.clone() } else { quote_argument(word) }
        }
    });
    spelt.collect::<Vec<_>>().join(" ")
}

/// People quote a folder's variable to keep their own shell from expanding it; it stays a variable.
fn quote_argument(word: &str) -> String {
    for variable in ["$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}", "$HOME", "${HOME}"] {
        match word.strip_prefix(variable) {
            Some("") => return format!("\"{variable}\""),
            Some(rest) if rest.starts_with('/') => {
                return format!("\"{variable}\"{}", shell::quote(rest));
            }
            _ => {}
        }
    }
    shell::quote(word).into_owned()
}

/// The existing scripts that `command` runs, with relative ones taken from `folder`.
fn scripts_in(target: &Target, command: &str, folder: &Path) -> Vec<PathWord> {
    let mut words = path_words(target, command);
    let changes_folder = words.iter().any(|word| word.is_program && word.path == Path::new("cd"));
    words.retain(|word| {
        let is_run = word.is_program && word.path.components().count() > 1
            || !word.is_program && word.follows_shell
            || has_script_ending(&word.path);
        is_run
            && (word.path.is_absolute() || !changes_folder)
            && without_dots(&folder.join(&word.path)).is_file()
    });
    for word in &mut words {
        word.path = without_dots(&folder.join(&word.path));
    }
    words
}

pub fn path_words(target: &Target, command: &str) -> Vec<PathWord> {
    let mut found = Vec::new();
    let Ok(script) = shell::parse(command) else { return found };
    let mut commands = 0;
    script.walk(&mut |_| commands += 1);
    script.walk(&mut |each| {
        let Kind::Simple(simple) = &each.kind else { return };
        let program = simple.words.first().and_then(Word::literal).unwrap_or_default();
        let follows_shell = shell::is_shell(shell::program_name(&program));
        let is_data = |index| index > 0 && shell::listed("echo printf", &program);
        for (index, word) in simple.words.iter().enumerate().filter(|(index, _)| !is_data(*index)) {
            let span = word.span.clone();
            found.extend(evaluate(target, word).map(|path| PathWord {
                span,
                path,
                is_program: index == 0,
                follows_shell,
                is_all_that_runs: commands == 1 && index == usize::from(follows_shell),
            }));
        }
    });
    found
}

fn evaluate(target: &Target, word: &Word) -> Option<PathBuf> {
    let mut path = std::ffi::OsString::new();
    for part in &word.parts {
        match &part.kind {
            PartKind::Text(text) => path.push(text),
            PartKind::Tilde(user) if user.is_empty() => path.push(&target.host.home),
            PartKind::Variable(variable) => path.push(match variable.name.as_str() {
                "HOME" => &target.host.home,
                "CLAUDE_CONFIG_DIR" => &target.host.config_dir,
                "CLAUDE_PROJECT_DIR" if target.scope != Scope::User => &target.project,
                _ => return None,
            }),
            _ => return None,
        }
    }
    Some(path.into())
}
