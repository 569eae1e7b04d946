//! The files and programs that hooks name, each looked at once.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::script::Script;
use crate::document::Document;
use crate::parallel::Memo;
use crate::{document, platform};

/// Anything larger is a program or a bundle, not something a person wrote as a hook.
const MAX_SCRIPT_BYTES: u64 = 256 << 10;

/// Contents to read in place of what is saved; `None` for no file.
pub(super) type Planned = HashMap<PathBuf, Option<Vec<u8>>>;

/// Paths are keys as plain strings, which hash several times faster.
pub(super) struct Disk<'a> {
    planned: &'a Planned,
    items: Memo<OsString, Option<Arc<Item>>>,
    real_folders: Memo<OsString, Option<PathBuf>>,
    programs: Memo<(OsString, String), bool>,
}

/// What is at a path.
struct Item {
    /// Behind any link.
    metadata: Metadata,
    is_link: bool,
    script: OnceLock<Option<Arc<Script>>>,
}

impl<'a> Disk<'a> {
    pub fn new(planned: &'a Planned) -> Self {
        let (items, real_folders, programs) = Default::default();
        Self { planned, items, real_folders, programs }
    }

    fn item(&self, path: &Path) -> Option<Arc<Item>> {
        self.items.get_or(path.as_os_str(), || {
            let own = fs::symlink_metadata(path).ok()?;
            let is_link = own.is_symlink();
            let metadata = if is_link { fs::metadata(path).ok()? } else { own };
            Some(Arc::new(Item { metadata, is_link, script: OnceLock::new() }))
        })
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.planned.get(path).map_or_else(|| self.item(path).is_some(), Option::is_some)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        let on_disk = || self.item(path).is_some_and(|it| it.metadata.is_file());
        self.planned.get(path).map_or_else(on_disk, Option::is_some)
    }

    pub fn lacks_run_bit(&self, path: &Path) -> bool {
        let item = self.item(path);
        item.is_some_and(|it| it.metadata.is_file() && !platform::is_executable(&it.metadata))
    }

    pub fn has_program(&self, name: &str, search_path: &OsStr) -> bool {
        self.programs.get_or(&(search_path.to_owned(), name.to_owned()), || {
            which::which_in_global(name, Some(search_path)).is_ok_and(|mut it| it.next().is_some())
        })
    }

    /// With links resolved.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.resolve(path, path.is_symlink())
    }

    /// Scripts share a few folders, so each folder is resolved once.
    fn resolve(&self, path: &Path, is_link: bool) -> Option<PathBuf> {
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), is_link) else {
            return dunce::canonicalize(path).ok();
        };
        let real =
            self.real_folders.get_or(folder.as_os_str(), || dunce::canonicalize(folder).ok());
        Some(real?.join(name))
    }

    /// `None` for what is missing, large or not text.
    pub fn script(&self, path: &Path) -> Option<Arc<Script>> {
        let item = self.item(path).filter(|it| it.metadata.len() <= MAX_SCRIPT_BYTES)?;
        item.script.get_or_init(|| self.read(path, &item).map(Arc::new)).clone()
    }

    fn read(&self, path: &Path, item: &Item) -> Option<Script> {
        let real_path = self.resolve(path, item.is_link)?;
        let document = match self.planned.get(path).or_else(|| self.planned.get(&real_path)) {
            Some(bytes) => Document::decode(path, bytes.as_ref()?),
            None => Document::decode(path, &document::read_existing(path, &item.metadata).ok()?),
        };
        (!document.text.contains('\0')).then(|| Script::new(Arc::new(document), real_path))
    }
}
