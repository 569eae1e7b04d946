//! A linked worktree that works with the main checkout's tools, since it has none installed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::project::Project;
use crate::document::Document;
use crate::host::Host;

const PYTHON_ENVIRONMENTS: [&str; 2] = [".venv", "venv"];

/// The main checkout's copy of a folder that the worktree lacks.
fn borrowed(project: &Project, name: &str) -> Option<PathBuf> {
    let folder = project.main.join(name);
    (project.main != project.root && !project.root.join(name).exists() && folder.is_dir())
        .then_some(folder)
}

/// A borrowed environment imports the project from the main checkout, so tests would pass whatever
/// the worktree holds. This `PYTHONPATH` puts the worktree's own folders first.
pub fn python_path(host: &Host, project: &Project) -> Option<OsString> {
    let environment = PYTHON_ENVIRONMENTS.iter().find_map(|name| borrowed(project, name))?;
    let inside = glob::Pattern::escape(environment.to_str()?);
    let library = if cfg!(windows) { "Lib" } else { "lib/*" };
    let lists = glob::glob(&format!("{inside}/{library}/site-packages/*.pth")).ok()?;
    let lists: Vec<_> = lists.flatten().filter_map(|file| Document::read(&file).ok()?).collect();
    let own = lists.iter().flat_map(|list| list.text.lines()).filter_map(|line| {
        // A flat layout is installed through an import hook, which names no folder.
        let is_import_hook = line.starts_with("import ") && line.contains("editable");
        let folder = Path::new(line).strip_prefix(&project.main).ok();
        folder.map(|it| project.root.join(it)).or(is_import_hook.then(|| project.root.clone()))
    });
    let mut own = own.peekable();
    own.peek()?;
    std::env::join_paths(
        own.chain(host.var("PYTHONPATH").into_iter().flat_map(std::env::split_paths)),
    )
    .ok()
}

/// What to add to a tool's failure, which a missing install may explain.
pub fn caveat(project: &Project) -> String {
    let names = PYTHON_ENVIRONMENTS.into_iter().chain(["node_modules", "vendor"]);
    let lacking = names.into_iter().find(|name| borrowed(project, name).is_some());
    lacking.map_or_else(String::new, |name| {
        format!("\nThis worktree has no `{name}`, so the main checkout's tools were used. If a package is missing, install the dependencies here.")
    })
}
