//! The files and programs that hooks name, each looked at once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::script::Script;
use crate::platform;
use crate::text::Document;

/// Anything larger is a program or a bundle, not something a person wrote as a hook.
const MAX_SCRIPT_BYTES: u64 = 256 << 10;

/// Contents to read in place of what is saved; `None` for no file.
pub(super) type Planned = HashMap<PathBuf, Option<Vec<u8>>>;

pub(super) struct Disk<'a> {
    planned: &'a Planned,
    files: RefCell<HashMap<PathBuf, Option<Metadata>>>,
    folders: RefCell<HashMap<PathBuf, Option<PathBuf>>>,
    programs: RefCell<HashMap<(OsString, String), bool>>,
    scripts: RefCell<HashMap<PathBuf, Option<Rc<Script>>>>,
}

impl<'a> Disk<'a> {
    pub fn new(planned: &'a Planned) -> Self {
        let (files, folders, programs, scripts) = Default::default();
        Self { planned, files, folders, programs, scripts }
    }

    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let mut files = self.files.borrow_mut();
        files.entry(path.to_owned()).or_insert_with(|| fs::metadata(path).ok()).clone()
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.planned.get(path).map_or_else(|| self.metadata(path).is_some(), Option::is_some)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        let on_disk = || self.metadata(path).is_some_and(|it| it.is_file());
        self.planned.get(path).map_or_else(on_disk, Option::is_some)
    }

    pub fn lacks_run_bit(&self, path: &Path) -> bool {
        self.metadata(path).is_some_and(|it| it.is_file() && !platform::is_executable(&it))
    }

    pub fn has_program(&self, name: &str, search_path: &OsStr) -> bool {
        let mut programs = self.programs.borrow_mut();
        *programs.entry((search_path.to_owned(), name.to_owned())).or_insert_with(|| {
            which::which_in_global(name, Some(search_path)).is_ok_and(|mut it| it.next().is_some())
        })
    }

    /// With links resolved. Scripts share a few folders, so each folder is resolved once.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let (Some(folder), Some(name), false) =
            (path.parent(), path.file_name(), path.is_symlink())
        else {
            return dunce::canonicalize(path).ok();
        };
        let mut folders = self.folders.borrow_mut();
        let real =
            folders.entry(folder.to_owned()).or_insert_with(|| dunce::canonicalize(folder).ok());
        Some(real.as_ref()?.join(name))
    }

    /// `None` for what is missing, large or not text.
    pub fn script(&self, path: &Path) -> Option<Rc<Script>> {
        let mut scripts = self.scripts.borrow_mut();
        scripts.entry(path.to_owned()).or_insert_with(|| self.read(path).map(Rc::new)).clone()
    }

    fn read(&self, path: &Path) -> Option<Script> {
        self.metadata(path).filter(|it| it.is_file() && it.len() <= MAX_SCRIPT_BYTES)?;
        let real_path = self.real_path(path)?;
        let document = match self.planned.get(path).or_else(|| self.planned.get(&real_path)) {
            Some(bytes) => Document::decode(path, bytes.as_ref()?),
            None => Document::read(path).ok()??,
        };
        (!document.text.contains('\0')).then(|| Script::new(Arc::new(document), real_path))
    }
}
