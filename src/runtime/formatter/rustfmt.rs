//! rustfmt, which given a path would also rewrite every module that the file declares.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use crate::document;
use crate::runtime::manifest::Manifests;
use crate::runtime::project::Project;
use crate::runtime::task;

/// Passes the file through rustfmt's standard input, and writes it back if that changed it.
pub fn format(
    mut rustfmt: Command,
    project: &Project,
    file: &Path,
    timeout: Duration,
) -> Result<(), String> {
    let read = || document::read_bytes(file).map_err(|error| format!("cannot read it: {error}"));
    let (Some(source), Some(folder)) = (read()?, file.parent()) else { return Ok(()) };
    if let Some(edition) = edition(project, folder) {
        rustfmt.args(["--edition", &edition]);
    }
    // On standard input it would turn every line end into LF.
    if source.windows(2).any(|pair| pair == b"\r\n") && !sets_line_ends(project, folder) {
        rustfmt.args(["--config", "newline_style=Windows"]);
    }
    // From here it finds `rustfmt.toml`; rustup must not fetch a toolchain that the project pins.
    rustfmt.current_dir(folder).env("RUSTUP_AUTO_INSTALL", "0");
    let formatted = task::run(&mut rustfmt, &source, timeout)?.stdout;
    let is_whole = (1..document::MAX_FILE_BYTES).contains(&(formatted.len() as u64));
    if is_whole && formatted != source && read()? == Some(source) {
        fs::write(file, formatted).map_err(|error| format!("cannot write it: {error}"))?;
    }
    Ok(())
}

fn sets_line_ends(project: &Project, folder: &Path) -> bool {
    project.packages_around(folder).map(Manifests::of).any(|mut manifests| {
        ["rustfmt.toml", ".rustfmt.toml"].iter().any(|file| {
            manifests.value(file, "/newline_style").is_some_and(|style| style != "Auto")
        })
    })
}

/// The edition of the crate around `folder`, which may be its workspace's.
fn edition(project: &Project, folder: &Path) -> Option<String> {
    let mut inherits = false;
    for package in project.packages_around(folder) {
        let mut manifests = Manifests::of(package);
        if !inherits && let Some(own) = manifests.value("Cargo.toml", "/package") {
            match own.get("edition")? {
                Value::String(edition) => return Some(edition.clone()),
                _ => inherits = true,
            }
        }
        if let Some(shared) = manifests.value("Cargo.toml", "/workspace/package/edition") {
            return shared.as_str().map(str::to_owned);
        }
    }
    None
}
