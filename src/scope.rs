//! The three places where people keep their own hooks, and the files in each.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::host::Host;

/// Ordered as settings are merged: a later scope wins.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    clap::ValueEnum,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// You, in every project
    #[value(alias = "global")]
    User,
    /// Everyone on this project, through git
    Project,
    /// You, in this project
    Local,
}

impl Scope {
    pub const ALL: [Self; 3] = [Self::User, Self::Project, Self::Local];

    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Local => "local",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scope| scope.name() == name)
    }

    /// The folder that holds this scope's settings.
    pub fn folder(self, host: &Host, project: &Path) -> PathBuf {
        match self {
            Self::User => host.config_dir.clone(),
            Self::Project | Self::Local => project.join(".claude"),
        }
    }

    pub fn settings_file(self, host: &Host, project: &Path) -> PathBuf {
        self.json_file("settings", host, project)
    }

    pub fn options_file(self, host: &Host, project: &Path) -> PathBuf {
        self.json_file("hookman", host, project)
    }

    /// Disabled hooks cannot be parked in the settings: Claude Code would reject the file.
    pub fn disabled_file(self, host: &Host, project: &Path) -> PathBuf {
        self.json_file("hookman.disabled", host, project)
    }

    pub fn scripts_folder(self, host: &Host, project: &Path) -> PathBuf {
        let hooks = self.folder(host, project).join("hooks");
        match self {
            Self::User | Self::Project => hooks,
            Self::Local => hooks.join("local"),
        }
    }

    fn json_file(self, stem: &str, host: &Host, project: &Path) -> PathBuf {
        let infix = if self == Self::Local { ".local" } else { "" };
        let name = format!("{stem}{infix}.json");
        self.folder(host, project).join(name)
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
