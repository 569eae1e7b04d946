//! The variables that Claude Code adds to a hook's environment.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::discover::plugins_folder;
use super::{HookSet, Owner, Source, SourceKind};
use crate::json::Kind;
use crate::scope::Scope;

/// What a project may not change, since it would move the user's own files.
const USERS_OWN: &[&str] =
    &["HOME", "TMPDIR", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_TMPDIR", "XDG_CONFIG_HOME"];

/// What is substituted in a handler with `args`, when it is written as `${NAME}`.
pub const PLACEHOLDERS: [&str; 3] =
    ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];

/// One word of such a handler, as its program gets it.
pub fn fill_placeholders(word: &str, variable: impl Fn(&str) -> Option<String>) -> String {
    let known = PLACEHOLDERS.iter().filter_map(|name| Some((name, variable(name)?)));
    known.fold(word.to_owned(), |word, (name, value)| word.replace(&format!("${{{name}}}"), &value))
}

impl HookSet {
    /// What a hook of `source` gets on top of Claude Code's own environment: the merged `env`
    /// setting, unexpanded, then `CLAUDE_PROJECT_DIR` and any `CLAUDE_PLUGIN_*` folders.
    pub fn env(&self, source: &Source) -> BTreeMap<String, OsString> {
        let mut env = BTreeMap::new();
        for settings in self.sources.iter().take_while(|each| each.kind == SourceKind::Settings) {
            let is_users = matches!(settings.owner, Owner::Scope(Scope::User) | Owner::Managed);
            if source.owner == Owner::Managed && !is_users {
                continue;
            }
            for member in settings.setting("env").map_or(&[][..], |env| env.members()) {
                if is_users || settings.owner == Owner::Flag || !USERS_OWN.contains(&&*member.key) {
                    let value = match &member.value.kind {
                        Kind::String(text) => text.clone(),
                        _ => member.value.to_value().to_string(),
                    };
                    env.insert(member.key.clone(), value.into());
                }
            }
        }
        env.insert("CLAUDE_PROJECT_DIR".into(), self.host.start.clone().into());
        if let Some(plugin) = source.plugin() {
            let name = plugin.id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
            let data = plugins_folder(&self.host).join("data").join(name);
            env.insert("CLAUDE_PLUGIN_ROOT".into(), plugin.root.clone().into());
            env.insert("CLAUDE_PLUGIN_DATA".into(), data.into());
        } else if let (SourceKind::Skill(_), Some(folder)) = (&source.kind, source.path.parent()) {
            env.insert("CLAUDE_PLUGIN_ROOT".into(), folder.into());
        }
        env
    }
}
