//! The files in a folder at one moment, to compare or to put back.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Sandbox;

#[derive(Clone, PartialEq)]
pub enum Item {
    Folder,
    Link(PathBuf),
    File { bytes: Vec<u8>, mode: u32 },
}

/// By path from the sandbox's root. Of `.git`, only what hookman may edit is in it.
pub type Disk = BTreeMap<String, Item>;

impl std::fmt::Debug for Item {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Folder => f.write_str("folder"),
            Self::Link(target) => write!(f, "link to {}", target.display()),
            Self::File { bytes, mode } => write!(f, "{mode:o} \"{}\"", bytes.escape_ascii()),
        }
    }
}

impl Sandbox {
    /// The project and the home folder, hookman's own state included.
    pub fn disk(&self) -> Disk {
        let mut disk = Disk::new();
        for top in ["project", "home"] {
            self.gather(&self.path(top), &mut disk);
        }
        disk
    }

    /// The user's files: all but hookman's own state.
    pub fn files(&self) -> Disk {
        let mut disk = self.disk();
        disk.retain(|name, _| !name.starts_with("home/.local"));
        disk
    }

    fn gather(&self, folder: &Path, disk: &mut Disk) {
        for entry in fs::read_dir(folder).unwrap().flatten() {
            if folder.ends_with(".git")
                && !["info", "hooks"].contains(&entry.file_name().to_str().unwrap())
            {
                continue;
            }
            let (path, metadata) = (entry.path(), entry.metadata().unwrap());
            let item = if metadata.is_symlink() {
                Item::Link(path.read_link().unwrap())
            } else if metadata.is_dir() {
                self.gather(&path, disk);
                Item::Folder
            } else {
                Item::File {
                    bytes: fs::read(&path).unwrap(),
                    mode: metadata.permissions().mode() & 0o777,
                }
            };
            disk.insert(path.strip_prefix(&self.root).unwrap().to_string_lossy().into(), item);
        }
    }

    pub fn restore(&self, disk: &Disk) {
        for (name, item) in
            self.disk().iter().rev().filter(|&(name, item)| disk.get(name) != Some(item))
        {
            let remove = if *item == Item::Folder { fs::remove_dir } else { fs::remove_file };
            remove(self.path(name)).unwrap();
        }
        for (name, item) in disk.iter().filter(|(name, _)| !self.exists(name)) {
            match item {
                Item::Folder => fs::create_dir(self.path(name)).unwrap(),
                Item::Link(target) => self.link(name, target),
                Item::File { bytes, mode } => {
                    self.write(name, bytes);
                    self.chmod(name, *mode);
                }
            }
        }
    }

    /// As on a teammate's machine, where hookman has changed nothing yet.
    pub fn forget_history(&self) {
        fs::remove_dir_all(self.path("home/.local")).unwrap();
    }
}
