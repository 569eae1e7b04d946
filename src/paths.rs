//! Where a path leads.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Resolves `.` and `..` without looking at the disk, as Claude Code does.
pub fn without_dots(path: &Path) -> PathBuf {
    follow(path, &mut 0)
}

/// Like `canonicalize`, but the file, or what a link points to, need not exist.
pub fn resolve_links(path: &Path) -> Result<PathBuf> {
    let mut links_left = MAX_LINKS;
    let real = follow(path, &mut links_left);
    ensure!(links_left > 0, "`{}` is a loop of links", path.display());
    Ok(real)
}

/// As `resolve_links`, but a loop is left wherever the patience ends.
pub fn follow_links(path: &Path) -> PathBuf {
    follow(path, &mut { MAX_LINKS })
}

pub fn is_same(one: &Path, other: &Path) -> bool {
    one == other || follow_links(one) == follow_links(other)
}

fn follow(path: &Path, links_left: &mut usize) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
        if *links_left > 0
            && matches!(part, Component::Normal(_))
            && let Ok(target) = real.read_link()
        {
            *links_left -= 1;
            real.pop();
            real = follow(&real.join(dunce::simplified(&target)), links_left);
        }
    }
    real
}
