//! Which formatter a project uses for a file.

use std::path::{Path, PathBuf};

use super::table::{FORMATTERS, Formatter};
use crate::host::Host;
use crate::runtime::manifest::Manifests;
use crate::runtime::project::Project;
use crate::runtime::task;
use crate::scope::Scope;
use crate::shell::listed;

/// Folders whose children are usually packages.
const WORKSPACES: &[&str] = &["apps", "crates", "libs", "packages", "services"];
/// How many children of one folder are looked at.
const MOST_CHILDREN: usize = 100;

/// A formatter that a project is set up for.
#[derive(Debug)]
pub struct FoundFormatter {
    pub(super) formatter: &'static Formatter,
    /// The package whose config names it.
    pub folder: PathBuf,
    /// `None` when it is not installed.
    pub program: Option<PathBuf>,
}

impl FoundFormatter {
    pub fn name(&self) -> &'static str {
        self.formatter.program
    }
}

/// The formatter of the nearest package that has one for this kind of file.
pub fn for_file(host: &Host, project: &Project, file: &Path) -> Option<FoundFormatter> {
    let (folder, extension) = (file.parent()?, file.extension()?.to_str()?);
    let (package, formatter) = project
        .packages_around(folder)
        .find_map(|package| Some((package, choose(&mut Manifests::of(package), extension)?)))?;
    Some(found(host, project, formatter, package, folder))
}

/// The formatters that `project` and the packages just below it are set up for, each once.
pub fn formatters_in(host: &Host, project: &Path) -> Vec<FoundFormatter> {
    let located = Project::started_in(host, Scope::Project, project, project);
    let parents = WORKSPACES.iter().map(|name| project.join(name));
    let children =
        std::iter::once(project.to_owned()).chain(parents).flat_map(|parent| children(&parent));
    let mut all: Vec<FoundFormatter> = Vec::new();
    for package in located.packages_around(project).map(Path::to_owned).chain(children) {
        let mut manifests = Manifests::of(&package);
        // A formatter's last extension is one that it shares only with its direct rival.
        let samples = FORMATTERS.iter().filter_map(|each| each.extensions.rsplit(' ').next());
        for formatter in samples.filter_map(|extension| choose(&mut manifests, extension)) {
            if all.iter().all(|known| known.name() != formatter.program) {
                all.push(found(host, &located, formatter, &package, &package));
            }
        }
    }
    all
}

/// One step of indentation in a JSON file that the project's formatter would leave alone.
pub fn json_indentation(project: &Path) -> String {
    let mut manifests = Manifests::of(project);
    let formatter = choose(&mut manifests, "json").map(|formatter| formatter.program);
    let mut setting = |files: &[&'static str], key: &str| {
        files.iter().find_map(|file| manifests.value(file, key).cloned())
    };
    let (biome, prettier) = (["biome.json", "biome.jsonc"], [".prettierrc", ".prettierrc.json"]);
    let (uses_tabs, width) = match formatter {
        Some("biome") => (
            setting(&biome, "/formatter/indentStyle").is_none_or(|style| style == "tab"),
            setting(&biome, "/formatter/indentWidth"),
        ),
        Some(_) => (
            setting(&prettier, "/useTabs").is_some_and(|on| on == true),
            setting(&prettier, "/tabWidth"),
        ),
        None => (false, None),
    };
    let width = width.and_then(|width| width.as_u64()).unwrap_or(2).clamp(1, 8);
    if uses_tabs { "\t".to_owned() } else { " ".repeat(width as usize) }
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let is_package = |entry: &std::fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut children: Vec<_> =
        entries.filter(is_package).take(MOST_CHILDREN).map(|entry| entry.path()).collect();
    children.sort();
    children
}

fn choose(manifests: &mut Manifests, extension: &str) -> Option<&'static Formatter> {
    let able = FORMATTERS.iter().filter(|formatter| listed(formatter.extensions, extension));
    let chosen = able.clone().map(|formatter| (formatter, formatter.chosen_by));
    let hinted = able.map(|formatter| (formatter, formatter.hinted_by));
    let (formatter, _) = chosen.chain(hinted).find(|(formatter, signs)| {
        manifests.show_any(signs) && !manifests.show_any(formatter.ruled_out_by)
    })?;
    Some(formatter)
}

fn found(
    host: &Host,
    project: &Project,
    formatter: &'static Formatter,
    package: &Path,
    near: &Path,
) -> FoundFormatter {
    let path = task::search_path(host, project, near);
    // A desktop app's `PATH` lacks what a shell's profile adds.
    let usual = [".cargo/bin", ".local/bin"].map(|folder| host.home.join(folder));
    let program = which::which_in(formatter.program, Some(path), package).ok().or_else(|| {
        which::which_in(formatter.program, std::env::join_paths(usual).ok(), package).ok()
    });
    FoundFormatter { formatter, folder: package.to_owned(), program }
}
