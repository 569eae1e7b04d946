//! The machine hookman runs on, resolved once at the edge and passed down.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use directories::BaseDirs;

use crate::git::Repository;
use crate::paths;

#[derive(Debug, Clone)]
pub struct Host {
    pub home: PathBuf,
    /// The folder Claude Code is taken to start in, with links resolved.
    pub start: PathBuf,
    /// Whether `start` was named by `-C` rather than inherited.
    pub start_was_named: bool,
    /// `$CLAUDE_CONFIG_DIR`, or `~/.claude`.
    pub config_dir: PathBuf,
    /// hookman's own per-user folder for undo data and locks.
    pub state_dir: PathBuf,
    /// hookman's own per-user folder for the logs of user-scope templates.
    pub data_dir: PathBuf,
    vars: Vec<(OsString, OsString)>,
}

impl Host {
    /// Reads the process's surroundings; `start` replaces its current folder.
    pub fn detect(start: Option<&Path>) -> Result<Self> {
        if std::env::var_os("HOME").is_none_or(|home| home.is_empty()) {
            crate::platform::use_built_in_lookups();
        }
        let folders = BaseDirs::new().context("cannot find your home folder: set `HOME`")?;
        let state = folders.state_dir().unwrap_or(folders.data_local_dir());
        let mut host = Self {
            home: folders.home_dir().to_owned(),
            start: start_folder(start)?,
            start_was_named: start.is_some(),
            config_dir: folders.home_dir().join(".claude"),
            state_dir: state.join("hookman"),
            data_dir: folders.data_local_dir().join("hookman"),
            vars: std::env::vars_os().collect(),
        };
        if let Some(folder) = host.var("CLAUDE_CONFIG_DIR") {
            host.config_dir = host.start.join(folder);
        }
        Ok(host)
    }

    /// The same machine, with Claude Code started in another folder.
    pub fn started_in(&self, folder: &Path) -> Self {
        Self { start: folder.to_owned(), ..self.clone() }
    }

    /// The repository that `folder` is a project of. One of dotfiles does not make all that is in
    /// the home folder one project.
    pub fn repository_of(&self, folder: &Path) -> Option<Repository> {
        Repository::discover(folder)
            .filter(|found| found.root == folder || !paths::is_same(&found.root, &self.home))
    }

    /// An environment variable; an empty one counts as unset.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        let is_named = |key: &OsStr| key == name || cfg!(windows) && key.eq_ignore_ascii_case(name);
        let (_, value) = self.vars.iter().find(|(key, _)| is_named(key))?;
        (!value.is_empty()).then_some(value)
    }

    /// A path from the start folder as one shell word, for a command to paste.
    pub fn route_to(&self, path: &Path) -> String {
        if path == self.home {
            return "~".to_owned();
        }
        let shared = self
            .start
            .ancestors()
            .enumerate()
            .find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?)));
        let route: PathBuf = match shared {
            Some((up, rest)) => std::iter::repeat_n(OsStr::new(".."), up).chain(rest).collect(),
            None => path.to_owned(),
        };
        crate::shell::quote(&route.to_string_lossy()).into_owned()
    }

    /// A path as a person would type it from the start folder, safe to print.
    pub fn display(&self, path: &Path) -> String {
        let short = match (path.strip_prefix(&self.start), path.strip_prefix(&self.home)) {
            (Ok(inside), _) if inside.as_os_str().is_empty() => PathBuf::from("."),
            (Ok(inside), _) if self.start != self.home && self.start.parent().is_some() => {
                inside.to_owned()
            }
            (_, Ok(inside)) => Path::new("~").iter().chain(inside).collect(),
            _ => path.to_owned(),
        };
        crate::text::printable(&short.to_string_lossy()).into_owned()
    }
}

fn start_folder(named: Option<&Path>) -> Result<PathBuf> {
    let Some(named) = named else {
        return std::env::current_dir().context("cannot read the current folder");
    };
    let folder = dunce::canonicalize(named)
        .with_context(|| format!("cannot start in `{}`", named.display()))?;
    ensure!(folder.is_dir(), "`{}` is not a folder", named.display());
    Ok(folder)
}
