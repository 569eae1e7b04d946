//! Where a path is: in the project, the home folder, a temporary folder or elsewhere.

use std::cell::OnceCell;
use std::path::{Component, Path, PathBuf};

use super::names;
use crate::claude::MANAGED_FOLDER;
use crate::guard::options::{Base, PathGlob};
use crate::guard::value::UNKNOWN;
use crate::host::Host;
use crate::paths::{follow_links, without_dots};
use crate::scope::Scope;

/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;

const TEMPORARY: &[&str] = &[
    "/tmp",
    "/var/tmp",
    "/dev/shm",
    "/private/tmp",
    "/private/var/tmp",
    "/var/folders",
    "/private/var/folders",
];
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// The root, a folder just under it, the home folder or one around it.
    System,
    /// The project's folder or one around it.
    Project,
    Inside,
    /// Somewhere under a temporary folder.
    Temporary,
    Outside,
}

pub struct Places<'a> {
    pub host: &'a Host,
    pub project: &'a [&'a Path],
    /// Most commands name no path, and never pay for following these.
    real: OnceCell<Real>,
}

/// The same folders with their links followed.
struct Real {
    home: PathBuf,
    project: Vec<PathBuf>,
    temporary: Vec<PathBuf>,
    config: PathBuf,
}

impl<'a> Places<'a> {
    pub fn new(host: &'a Host, project: &'a [&'a Path]) -> Self {
        Self { host, project, real: OnceCell::new() }
    }

    fn real(&self) -> &Real {
        self.real.get_or_init(|| {
            let named = ["TMPDIR", "TEMP"].into_iter().filter_map(|name| self.host.var(name));
            let named = named
                .map(|folder| follow_links(Path::new(folder)))
                .filter(|folder| folder.parent().is_some());
            Real {
                home: follow_links(&self.host.home),
                project: self.project.iter().map(|folder| follow_links(folder)).collect(),
                temporary: TEMPORARY.iter().map(PathBuf::from).chain(named).collect(),
                config: follow_links(&self.host.config_dir),
            }
        })
    }

    /// `word` from the folder `cwd`, read as Git Bash or PowerShell would if it names a drive.
    pub fn absolute(&self, cwd: &str, word: &str) -> PathBuf {
        match word.as_bytes() {
            [b'/', drive, b'/', ..] | [b'/', drive]
                if cfg!(windows) && drive.is_ascii_alphabetic() =>
            {
                PathBuf::from(format!("{}:/{}", &word[1..2], &word[2..]))
            }
            [drive, b':', b'/', ..] if !cfg!(windows) && drive.is_ascii_uppercase() => {
                PathBuf::from(&word[2..])
            }
            _ if word.len() > MAX_PATH_BYTES => Path::new(cwd).join(UNKNOWN.to_string()),
            _ => Path::new(cwd).join(word),
        }
    }

    /// The innermost of the known folders around `path` decides, so that a project or home inside
    /// a temporary folder is not temporary.
    pub fn place(&self, path: &Path) -> Place {
        let Real { home, project, temporary, .. } = self.real();
        if home.starts_with(path) {
            return Place::System;
        } else if project.iter().any(|folder| folder.starts_with(path)) {
            return Place::Project;
        }
        let temporary = temporary
            .iter()
            .map(|folder| (folder, if folder == path { Place::Outside } else { Place::Temporary }));
        let known = temporary
            .chain([(home, Place::Outside)])
            .chain(project.iter().map(|folder| (folder, Place::Inside)));
        let around = known.filter(|(folder, _)| path.starts_with(folder));
        match around.max_by_key(|(folder, _)| folder.as_os_str().len()) {
            Some((_, place)) => place,
            None if path.ancestors().count() <= 2 => Place::System,
            None => Place::Outside,
        }
    }

    /// The names in `path` that say what it is, in lower case: those below the project, or else
    /// `~` and those below the home folder.
    pub fn names(&self, path: &Path) -> Vec<String> {
        let home = &self.real().home;
        let in_project = self.in_project(path).filter(|inside| home.join(inside) != path);
        match (in_project, path.strip_prefix(home)) {
            (Some(inside), _) => lowered(inside),
            (None, Ok(inside)) => lowered(&Path::new("~").join(inside)),
            (None, Err(_)) => lowered(path),
        }
    }

    /// `path` from the innermost of the project's folders.
    pub fn in_project<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let insides =
            self.real().project.iter().filter_map(|folder| path.strip_prefix(folder).ok());
        insides.min_by_key(|inside| inside.as_os_str().len())
    }

    /// Whether `path` configures Claude Code or hookman for this user, whatever it is called.
    pub fn is_hook_config(&self, path: &Path) -> bool {
        let in_config = path
            .strip_prefix(&self.real().config)
            .map(|inside| names::configures_hooks(&lowered(inside)));
        // Dotfile managers make the settings a link to a file kept somewhere else.
        let is_linked =
            || follow_links(&Scope::User.settings_file(self.host, &self.host.home)) == path;
        in_config
            .unwrap_or_else(|_| path.extension().is_some_and(|end| end == "json") && is_linked())
            || path.starts_with(&self.host.state_dir)
            || path.starts_with(MANAGED_FOLDER)
    }

    /// Whether `path` is among the plans and memories that Claude Code has Claude write.
    pub fn is_claudes_notes(&self, path: &Path) -> bool {
        let inside = path.strip_prefix(&self.real().config).map(|inside| lowered(inside).join("/"));
        inside.is_ok_and(|inside| crate::text::fits_any("plans/* projects/*/memory/*", &inside))
    }

    pub fn any_covers(&self, globs: &[PathGlob], path: &Path) -> bool {
        globs.iter().any(|glob| self.readings(glob, path).iter().any(|path| glob.covers(path)))
    }

    /// Like `any_covers`, but a lone name is a folder at the top of the project.
    pub fn any_opens(&self, globs: &[PathGlob], path: &Path) -> bool {
        let top = self.in_project(path).and_then(|inside| inside.iter().next()).map(Path::new);
        globs.iter().any(|glob| match glob.base {
            Base::Anywhere => top.is_some_and(|top| glob.covers(top)),
            _ => self.any_covers(std::slice::from_ref(glob), path),
        })
    }

    /// Whether a glob starts by naming something inside the folder `path`.
    pub fn any_lies_in(&self, globs: &[PathGlob], path: &Path) -> bool {
        let anchored = globs.iter().filter(|glob| glob.base != Base::Anywhere);
        anchored.into_iter().any(|glob| {
            self.readings(glob, path).iter().any(|folder| glob.as_path().starts_with(folder))
        })
    }

    /// `path` from each folder that `glob` may start at.
    fn readings(&self, glob: &PathGlob, path: &Path) -> Vec<PathBuf> {
        let Real { home, project, .. } = self.real();
        match glob.base {
            Base::Root => vec![path.to_owned()],
            Base::Anywhere => vec![self.in_project(path).unwrap_or(path).to_owned()],
            Base::Home => path.strip_prefix(home).into_iter().map(Path::to_owned).collect(),
            Base::Project => {
                let ups =
                    glob.as_path().components().take_while(|part| *part == Component::ParentDir);
                let ups: PathBuf = ups.collect();
                let reading = |folder: &PathBuf| {
                    Some(ups.join(path.strip_prefix(without_dots(&folder.join(&ups))).ok()?))
                };
                project.iter().filter_map(reading).collect()
            }
        }
    }
}

pub fn lowered(path: &Path) -> Vec<String> {
    path.iter().map(|name| name.to_string_lossy().to_lowercase()).collect()
}
