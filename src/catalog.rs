//! The templates that hookman can install, embedded from `templates/`.

use anyhow::{Result, bail};
use serde_json::{Map, Value};

use crate::wording;

/// Stands for the script's path in a template's entries.
pub const COMMAND: &str = "@COMMAND@";

/// The part of every script that finds hookman and hands over to it.
pub const LAUNCHER: &str = include_str!("../templates/launch.sh");

#[derive(Debug, PartialEq, Eq)]
pub struct Template {
    pub name: &'static str,
    pub summary: &'static str,
    /// Chosen by `init` unless the user says otherwise.
    pub is_default: bool,
    /// It does nothing until it is given commands, so `add` proposes some.
    pub needs_options: bool,
    pub script: &'static str,
    /// Its entries in the settings; `None` for one that git runs, as its pre-commit hook.
    hooks: Option<&'static str>,
}

macro_rules! template {
    ($name:literal, $summary:literal) => {
        template!(
            $name,
            $summary,
            Some(include_str!(concat!("../templates/", $name, "/hooks.json")))
        )
    };
    ($name:literal, $summary:literal, $hooks:expr) => {
        Template {
            name: $name,
            summary: $summary,
            is_default: false,
            needs_options: false,
            script: include_str!(concat!("../templates/", $name, "/script.sh")),
            hooks: $hooks,
        }
    };
}

pub static TEMPLATES: [Template; 10] = [
    template!("guard", "stops destructive commands and access to secrets").by_default(),
    template!("formatter", "formats each edited file with the project's formatter").by_default(),
    template!("logger", "records every tool call, with secrets masked").by_default(),
    template!("stop-summary", "says what each turn did").by_default(),
    template!("notify", "tells you when Claude needs attention"),
    template!("prompt-log", "records prompts, and stops one that holds a credential"),
    template!("context", "tells Claude the branch, changes and recent commits"),
    template!("check", "lints or tests each edited file").needing_options(),
    template!("gate", "runs your checks before Claude commits or pushes").needing_options(),
    template!("commit-review", "has Claude review each commit, as a git hook", None),
];

impl Template {
    const fn by_default(self) -> Self {
        Self { is_default: true, ..self }
    }

    const fn needing_options(self) -> Self {
        Self { needs_options: true, ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        TEMPLATES.iter().find(|template| template.name == name)
    }

    /// Like `named`, for a name that a user typed.
    pub fn typed(name: &str) -> Result<&'static Self> {
        if let Some(template) = Self::named(name) {
            return Ok(template);
        }
        match Self::nearest(name) {
            Some(meant) => bail!("there is no template `{name}`; did you mean `{meant}`?"),
            None => bail!("there is no template `{name}`; `hookman templates` lists them"),
        }
    }

    pub fn nearest(name: &str) -> Option<&'static str> {
        let names = || TEMPLATES.iter().map(|template| template.name);
        wording::nearest(name, names())
            .or_else(|| names().find(|it| name.len() > 2 && it.contains(name)))
    }

    pub fn is_git_hook(&self) -> bool {
        self.hooks.is_none()
    }

    /// The value of a `hooks` setting that holds just this template, run as `command`.
    pub fn hooks(&self, command: &str) -> Map<String, Value> {
        let quoted = Value::from(command).to_string();
        let text = self.hooks.unwrap_or("{}").replace(COMMAND, &quoted[1..quoted.len() - 1]);
        serde_json::from_str(&text).expect("a template's entries are a JSON object")
    }
}
