//! A folder of log files: appending to them, finding them and dropping old ones.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};

use crate::host::Host;
use crate::platform;

/// How far apart two lines about one call can be.
pub(super) const NEARBY_BYTES: u64 = 32 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Calls,
    Turns,
    Prompts,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folder(PathBuf);

pub struct DayFile {
    pub day: Date,
    pub path: PathBuf,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Calls, Self::Turns, Self::Prompts];

    fn prefix(self) -> &'static str {
        match self {
            Self::Calls => "calls-",
            Self::Turns => "turns-",
            Self::Prompts => "prompts-",
        }
    }
}

impl Folder {
    pub fn of_project(project: &Path) -> Self {
        Self(project.join(".claude/logs/hookman"))
    }

    /// Where user-scope templates log, for every project.
    pub fn of_user(host: &Host) -> Self {
        Self(host.data_dir.join("logs"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Adds a line to today's file, unless one of its last lines holds `mark`.
    /// Returns whether that began a new file.
    pub fn append_once(&self, kind: Kind, line: &str, mark: Option<&str>) -> io::Result<bool> {
        let path = self.0.join(format!("{}{}.jsonl", kind.prefix(), today()));
        let is_new = match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_file() => false,
            Ok(_) => return Err(not_ours(&path)),
            Err(_) => self.prepare().map(|()| true)?,
        };
        let mut file =
            platform::file_options(0o600).read(true).append(true).create(true).open(path)?;
        // Appends are whole without a lock on most file systems, so one that has none will do.
        file.lock().ok();
        let recent = read_end(&mut file, if mark.is_some() { NEARBY_BYTES } else { 1 })?;
        if mark.is_some_and(|mark| memchr::memmem::find(&recent, mark.as_bytes()).is_some()) {
            return Ok(is_new);
        }
        // A full disk may have torn the last line; it must not take this one with it.
        let mend = if recent.last().is_none_or(|&last| last == b'\n') { "" } else { "\n" };
        file.write_all([mend, line, "\n"].concat().as_bytes())?;
        Ok(is_new)
    }

    /// The files of one kind, oldest first.
    pub fn files(&self, kind: Kind) -> io::Result<Vec<DayFile>> {
        let entries = crate::document::unless_missing(fs::read_dir(&self.0))?.into_iter().flatten();
        let day_file = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let day = name.strip_prefix(kind.prefix())?.strip_suffix(".jsonl")?.parse().ok()?;
            entry.file_type().ok()?.is_file().then(|| DayFile { day, path: entry.path() })
        };
        let mut files: Vec<_> = entries.flatten().filter_map(day_file).collect();
        files.sort_by_key(|file| file.day);
        Ok(files)
    }

    /// Removes the files of days that ended more than `days` ago.
    pub fn keep_only(&self, days: u16) -> io::Result<()> {
        let oldest = today().saturating_sub(i64::from(days).days());
        for kind in Kind::ALL {
            for file in self.files(kind)?.iter().take_while(|file| file.day < oldest) {
                // A parallel hook may have removed it first.
                fs::remove_file(&file.path).ok();
            }
        }
        Ok(())
    }

    /// Makes the folder, with an ignore file of its own so that no log is ever committed.
    fn prepare(&self) -> io::Result<()> {
        if self.0.is_symlink() {
            return Err(not_ours(&self.0));
        }
        platform::create_private_folder(&self.0)?;
        let ignore = self.0.join(".gitignore");
        match fs::symlink_metadata(&ignore) {
            Ok(metadata) if !metadata.is_file() => Err(not_ours(&ignore)),
            Ok(metadata) if metadata.len() > 0 => Ok(()),
            _ => platform::file_options(0o600)
                .write(true)
                .create(true)
                .open(ignore)?
                .write_all(b"*\n"),
        }
    }
}

fn today() -> Date {
    Offset::UTC.to_datetime(Timestamp::now()).date()
}

/// A link or a FIFO in a log's place could make a hook write elsewhere, or hang.
fn not_ours(path: &Path) -> io::Error {
    io::Error::other(format!("`{}` is a link or a special file: remove it", path.display()))
}

fn read_end(file: &mut File, most: u64) -> io::Result<Vec<u8>> {
    let length = file.metadata()?.len();
    let mut end = vec![0; length.min(most) as usize];
    file.seek(SeekFrom::Start(length - end.len() as u64))?;
    file.read_exact(&mut end)?;
    Ok(end)
}
