//! Paths by their spelling.

use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` without looking at the disk, as Claude Code does.
pub fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, component| {
        match component {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
        plain
    })
}
