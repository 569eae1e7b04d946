//! `Bash(git push *)` against the commands of a call.

use super::commands::Reading;
use super::wildcard_matches;

pub(super) fn matches(pattern: &str, reading: &Reading) -> bool {
    let pattern = pattern.split_whitespace().collect::<Vec<_>>().join(" ");
    let any_fits = |commands: &[String]| commands.iter().any(|command| fits(&pattern, command));
    match reading {
        Reading::Whole(commands) => any_fits(commands),
        Reading::NamesOnly(commands) => any_fits(commands) || !asks_only_for_a_name(&pattern),
        Reading::Unclear => true,
    }
}

fn fits(pattern: &str, command: &str) -> bool {
    if let Some(prefix) = pattern.strip_suffix(":*").filter(|prefix| !prefix.is_empty()) {
        return command
            .strip_prefix(prefix)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    }
    // A lone closing wildcard is optional: `git *` covers a bare `git`.
    let is_bare =
        pattern.strip_suffix(" *").is_some_and(|head| head == command && !head.contains('*'));
    is_bare || wildcard_matches(pattern, command)
}

/// Whether a pattern is like `git *`, so that no argument could change the answer.
fn asks_only_for_a_name(pattern: &str) -> bool {
    let name = [" *", ":*", "*"].iter().find_map(|ending| pattern.strip_suffix(ending));
    name.is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || "_-./=".contains(c)))
}
