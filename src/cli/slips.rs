//! Help with a command line that clap refuses.

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::shell::listed;

/// A command, the words that people try with it, and what to type instead.
const TIPS: &[(&str, &str, &str)] = &[
    (
        "",
        "install setup",
        "`hookman init` installs the usual templates, and `hookman add NAME` any one",
    ),
    ("", "status ls show", "`hookman list` shows the hooks"),
    (
        "",
        "fix repair check lint validate",
        "`hookman doctor` finds faults, and `--fix` repairs them",
    ),
    ("", "rm delete", "`hookman remove` removes a hook"),
    (
        "add",
        "--command",
        "your command goes last, after `--`: `hookman add --event Stop -- ./a.sh`",
    ),
    ("list doctor test log", "--json", "write `--format json`"),
    (
        "init add remove disable enable update uninstall",
        "--user --global -g",
        "write `--scope user`",
    ),
    ("init add remove disable enable update uninstall", "--local", "write `--scope local`"),
];

/// The same for a bare word that the command does not take.
const WORD_TIPS: &[(&str, &str)] = &[
    ("list test", "name a shell command with `--command 'git push'`, and an event with `--event`"),
    ("uninstall", "`hookman remove NAME` removes one template"),
    ("init", "`hookman add NAME` installs one template"),
];

/// Puts hookman's own tip, if it has one, in the place of clap's guesses.
pub fn with_tip(mut error: clap::Error, is_command: impl Fn(&str) -> bool) -> clap::Error {
    let mut words = std::env::args_os().skip(1).filter_map(|word| word.into_string().ok());
    let command = words.find(|word| is_command(word)).unwrap_or_default();
    let refused = [ContextKind::InvalidSubcommand, ContextKind::InvalidArg]
        .iter()
        .find_map(|kind| error.get(*kind));
    let refused = refused.map(ToString::to_string).unwrap_or_default();
    let tip = match error.kind() {
        ErrorKind::InvalidSubcommand => for_word(&refused, str::is_empty),
        ErrorKind::UnknownArgument if refused.starts_with('-') => {
            for_word(&refused, |commands| listed(commands, &command))
        }
        ErrorKind::UnknownArgument => {
            WORD_TIPS.iter().find(|(commands, _)| listed(commands, &command)).map(|row| row.1)
        }
        _ => None,
    };
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedSubcommand);
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn for_word(word: &str, is_for: impl Fn(&str) -> bool) -> Option<&'static str> {
    TIPS.iter()
        .find(|(commands, words, _)| is_for(commands) && listed(words, word))
        .map(|row| row.2)
}
