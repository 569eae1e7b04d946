//! Where a path leads.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Resolves `.` and `..` without looking at the disk, as Claude Code does.
pub fn without_dots(path: &Path) -> PathBuf {
    Walk::through(0).follow(path)
}

/// Like `canonicalize`, but the file, or what a link points to, need not exist.
pub fn resolve_links(path: &Path) -> Result<PathBuf> {
    let mut walk = Walk::through(MAX_LINKS);
    let real = walk.follow(path);
    ensure!(walk.links_left > 0, "`{}` is a loop of links", path.display());
    ensure!(!walk.is_broken, "`{}` leads through a folder that does not exist", path.display());
    Ok(real)
}

/// As `resolve_links`, but a loop is left wherever the patience ends.
pub fn follow_links(path: &Path) -> PathBuf {
    Walk::through(MAX_LINKS).follow(path)
}

pub fn is_same(one: &Path, other: &Path) -> bool {
    one == other || follow_links(one) == follow_links(other)
}

struct Walk {
    links_left: usize,
    /// It has gone up from something that is no folder, as the system will not.
    is_broken: bool,
}

impl Walk {
    fn through(links_left: usize) -> Self {
        Self { links_left, is_broken: false }
    }

    fn follow(&mut self, path: &Path) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => {
                    self.is_broken |= self.links_left > 0 && !real.is_dir();
                    real.pop();
                }
                _ => real.push(part),
            }
            if self.links_left > 0
                && matches!(part, Component::Normal(_))
                && let Ok(target) = real.read_link()
            {
                self.links_left -= 1;
                real.pop();
                real = self.follow(&real.join(dunce::simplified(&target)));
            }
        }
        real
    }
}
