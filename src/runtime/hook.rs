//! One run of one template: its payload and surroundings.

use std::fmt;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::payload::Payload;
use super::project::Project;
use super::sections::Section;
use crate::host::Host;
use crate::options::OptionsError;
use crate::scope::Scope;
use crate::{shell, text};

pub struct Hook {
    pub host: Host,
    /// The scope that this copy of the template is installed in.
    pub scope: Scope,
    pub payload: Payload,
    pub project: Project,
}

/// A file of the project that Claude has just written.
pub struct EditedFile {
    /// With links resolved.
    pub path: PathBuf,
    pub relative: PathBuf,
    /// In the checkout that holds the file, which need not be the one that Claude stands in.
    pub project: Project,
}

impl Hook {
    /// Reads the payload from standard input.
    pub fn receive(scope: Scope) -> Result<Self> {
        ensure!(
            !std::io::stdin().is_terminal(),
            "a hook reads a call on standard input; `hookman test` makes one up"
        );
        let payload = Payload::read(std::io::stdin().lock())?;
        let host = Host::detect(None)?;
        let project = Project::locate(&host, scope, payload.cwd.as_deref());
        Ok(Self { host, scope, payload, project })
    }

    /// Whether `hookman test` made this call up, so that nothing may be logged or sent.
    pub fn is_test(&self) -> bool {
        self.host.var("HOOKMAN_TEST").is_some()
    }

    pub fn options<T: Section>(&self) -> Result<T, OptionsError> {
        T::load(&self.host, self.scope, &self.project.root)
    }

    /// `None` for a file outside the project, also when a link leads there.
    pub fn edited_file(&self) -> Option<EditedFile> {
        let named = self.payload.tool_input["file_path"].as_str()?;
        let path = self.payload.cwd.as_ref().unwrap_or(&self.host.start).join(named);
        let path = dunce::canonicalize(path).ok().filter(|path| path.is_file())?;
        let project =
            Project::started_in(&self.host, self.scope, &self.project.start, path.parent()?);
        let relative = project.relative(&path)?.to_owned();
        Some(EditedFile { path, relative, project })
    }
}

impl EditedFile {
    /// Differs whenever the file has been written.
    pub fn state(&self) -> Option<(u64, Option<SystemTime>)> {
        self.path.metadata().ok().map(|now| (now.len(), now.modified().ok()))
    }

    /// A command from the options as Claude could type it again, from the project's folder.
    pub fn named_in(&self, written: &str) -> String {
        let word = |path: &Path| {
            shell::quote(&text::printable(&Path::new(".").join(path).to_string_lossy()))
                .into_owned()
        };
        let folder = self.relative.parent().unwrap_or(&self.relative);
        let pieces: Vec<_> =
            written.split("{file}").map(|piece| piece.replace("{dir}", &word(folder))).collect();
        pieces.join(&word(&self.relative))
    }
}

impl fmt::Display for EditedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::printable(&self.relative.to_string_lossy()))
    }
}
