//! The options of every scope, merged.

use std::collections::BTreeMap;
use std::path::Path;

use super::options::{Hours, Options, PathGlob, SECTION};
use super::{Decision, Rule};
use crate::host::Host;
use crate::options::{self, OptionsError};
use crate::scope::Scope;

#[derive(Default)]
pub struct Policy {
    decisions: BTreeMap<Rule, Decision>,
    pub protected_paths: Vec<PathGlob>,
    pub read_only_paths: Vec<PathGlob>,
    pub exempt_paths: Vec<PathGlob>,
    pub stopped_commands: Vec<String>,
    pub exempt_commands: Vec<String>,
    pub wrappers: Vec<String>,
    /// An edit must be inside some folder of each list.
    pub edit_limits: Vec<Vec<PathGlob>>,
    pub quiet_hours: Vec<Hours>,
}

impl Policy {
    /// The policy of a guard installed in `scope`, from the files that can be read, and the first
    /// fault in those that cannot.
    pub fn load(host: &Host, scope: Scope, project: &Path) -> (Self, Option<OptionsError>) {
        let (mut policy, mut fault) = (Self::default(), None);
        for layer in options::Options::read_each(host, project) {
            match layer.and_then(|layer| Ok((layer.scope, layer.section(SECTION)?))) {
                // Any repository can carry either of a project's files.
                Ok((from, Some(options))) => {
                    policy.add(options, scope != Scope::User || from == Scope::User)
                }
                Ok((_, None)) => {}
                Err(error) => fault = fault.or(Some(error)),
            }
        }
        (policy, fault)
    }

    fn add(&mut self, options: Options, may_loosen: bool) {
        for (name, decision) in options.rules {
            if let Some(rule) = Rule::named(&name)
                && (may_loosen || decision > self.decision(rule))
            {
                self.decisions.insert(rule, decision);
            }
        }
        if may_loosen {
            self.exempt_paths.extend(options.exempt_paths);
            self.exempt_commands.extend(plainly_spaced(options.exempt_commands));
            if options.edit_only_in.is_some() {
                self.edit_limits.clear();
            }
        }
        self.protected_paths.extend(options.protect_paths);
        self.read_only_paths.extend(options.read_only_paths);
        self.stopped_commands.extend(plainly_spaced(options.stop_commands).map(as_prefix));
        self.wrappers.extend(plainly_spaced(options.wrappers));
        self.edit_limits.extend(options.edit_only_in);
        self.quiet_hours.extend(options.quiet_hours);
    }

    pub fn decision(&self, rule: Rule) -> Decision {
        self.decisions.get(&rule).copied().unwrap_or(rule.info().default)
    }
}

/// A command copied from a web page may hold stray or no-break spaces.
fn plainly_spaced(commands: Vec<String>) -> impl Iterator<Item = String> {
    commands.into_iter().map(|command| command.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// People write these as permission rules, such as `Bash(npm publish:*)`, where a closing wildcard
/// also stands for nothing.
fn as_prefix(rule: String) -> String {
    let command = rule.strip_prefix("Bash(").and_then(|it| it.strip_suffix(')')).unwrap_or(&rule);
    command.trim_end_matches(":*").trim_end_matches(" *").to_owned()
}
