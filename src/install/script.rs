//! A template's script as installed, and telling it from a user's own or edited one.
//!
//! Its second line is a stamp with two digests: of the rest of the script, and of the settings
//! entries installed with it. They tell what an older hookman wrote from what a user changed.

use super::Entry;
use crate::catalog::{COMMAND, LAUNCHER, Template};
use crate::scope::Scope;
use crate::{guard, text};

const STAMP: &str = "# Installed by hookman:";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Current,
    /// As some other hookman wrote it, or with its line ends converted; `update` refreshes it.
    Outdated,
    /// Changed by a user; only `update --force` overwrites it.
    Edited,
}

#[derive(Debug, Clone)]
pub struct Installed {
    pub template: &'static Template,
    pub scope: Scope,
    pub state: State,
    pub(super) entries_digest: String,
}

pub fn render(template: &Template, scope: Scope) -> String {
    let launcher = LAUNCHER.split_once('\n').map_or(LAUNCHER, |(_lint_directive, rest)| rest);
    let mut body = template.script.replace("# @LAUNCH@\n", launcher);
    body = body.replace("@NAME@", template.name).replace("@SCOPE@", scope.name());
    if body.contains("@DANGER@") {
        body = body.replace("@DANGER@", &guard::danger_pattern());
    }
    let (script, entries) = (short_digest(&body), digest_entries(&entries(template, COMMAND)));
    let stamp = format!("\n{STAMP} {} {scope} {script} {entries}\n", template.name);
    body.replacen('\n', &stamp, 1)
}

/// What a script is, if hookman wrote it.
pub fn inspect(text: &str) -> Option<Installed> {
    let unix = text::with_lf(text.contains(STAMP).then_some(text)?);
    let stamp = unix.split_inclusive('\n').find(|line| line.starts_with(STAMP))?;
    let words: Vec<_> = stamp[STAMP.len()..].split_whitespace().collect();
    let [name, scope, script_digest, entries_digest, ..] = words[..] else { return None };
    let (template, scope) = (Template::named(name)?, Scope::from_name(scope)?);
    let state = if text == render(template, scope) {
        State::Current
    } else if short_digest(&unix.replacen(stamp, "", 1)) == script_digest {
        State::Outdated
    } else {
        State::Edited
    };
    Some(Installed { template, scope, state, entries_digest: entries_digest.to_owned() })
}

/// An edited script, with its edits, for another scope.
pub(super) fn rescope(text: &str, name: &str, from: Scope, to: Scope) -> String {
    text.replacen(&format!("{STAMP} {name} {from}"), &format!("{STAMP} {name} {to}"), 1)
        .replace(&format!("run {name} --scope {from}"), &format!("run {name} --scope {to}"))
}

/// A template's entries, run as `command`.
pub(super) fn entries(template: &Template, command: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (event, groups) in template.hooks(command) {
        let groups = groups.as_array().into_iter().flatten();
        entries
            .extend(groups.flat_map(|group| Entry::all_in(&event, group)).map(|(_, entry)| entry));
    }
    entries
}

/// The same whatever the order of entries and of their keys: Claude Code reorders keys on saving.
pub(super) fn digest_entries(entries: &[Entry]) -> String {
    let mut lines: Vec<_> = entries.iter().map(Entry::canonical).collect();
    lines.sort();
    short_digest(&lines.concat())
}

pub(super) fn short_digest(text: &str) -> String {
    format!("{:08x}", text::digest(text) >> 32)
}
