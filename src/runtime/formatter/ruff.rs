//! ruff, which many projects have only as a linter.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::detect::FoundFormatter;
use crate::runtime::manifest::Manifests;
use crate::runtime::manifest::Sign::Key;
use crate::runtime::project::Project;
use crate::runtime::task;

/// Whether the config speaks of linting and not of formatting, and the file as committed is not as
/// ruff would format it. Formatting it now would bury the edit in a rewrite of the whole file.
pub fn only_lints(
    project: &Project,
    found: &FoundFormatter,
    file: &Path,
    timeout: Duration,
) -> bool {
    let mut manifests = Manifests::of(&found.folder);
    let linting = [
        Key("pyproject.toml", "/tool/ruff/lint"),
        Key("ruff.toml", "/lint"),
        Key(".ruff.toml", "/lint"),
    ];
    let is_unformatted = || {
        let committed = project.repository.as_ref()?.committed(file)?;
        let mut ruff = Command::new(found.program.as_ref()?);
        ruff.current_dir(&found.folder).args([
            "format",
            "--check",
            "--no-cache",
            "--stdin-filename",
        ]);
        Some(task::attempt(ruff.arg(file), &committed, timeout).ok()?.code() == Some(1))
    };
    manifests.show_any(&linting)
        && !manifests.show_any(found.formatter.chosen_by)
        && is_unformatted() == Some(true)
}
