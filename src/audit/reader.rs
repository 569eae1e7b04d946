//! Reading several folders' logs as one, a line at a time.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::civil::Date;

use super::folder::{Folder, Kind, NEARBY_BYTES};
use super::records::time_of;

/// No record is nearly this long, so a longer line is passed on in pieces that do not parse.
const MOST_LINE_BYTES: u64 = 1 << 20;

/// One UTC day's files, from every folder that has one.
pub struct Day {
    pub date: Date,
    files: Vec<PathBuf>,
}

/// A file, at one of its lines.
pub struct Line<'a> {
    path: &'a Path,
    reader: BufReader<File>,
    text: Vec<u8>,
    end: u64,
}

impl Day {
    /// Oldest first.
    pub fn all(folders: &[Folder], kind: Kind) -> Result<Vec<Self>> {
        let mut days = BTreeMap::<_, Vec<_>>::new();
        for folder in folders {
            for file in folder.files(kind).with_context(|| cannot_read(folder.path()))? {
                days.entry(file.day).or_default().push(file.path);
            }
        }
        Ok(days.into_iter().map(|(date, files)| Self { date, files }).collect())
    }

    /// Shows `visit` each line that is not blank, in time order.
    pub fn read(&self, mut visit: impl FnMut(&Line) -> Result<()>) -> Result<()> {
        let mut lines = Vec::new();
        for path in &self.files {
            lines.push(Line::first(path).with_context(|| cannot_read(path))?);
        }
        while let Some(earliest) = lines
            .iter_mut()
            .filter(|line| !line.text.is_empty())
            .min_by(|one, other| time_of(&one.text).cmp(&time_of(&other.text)))
        {
            if !earliest.text().is_empty() {
                visit(earliest)?;
            }
            earliest.advance().with_context(|| cannot_read(earliest.path))?;
        }
        Ok(())
    }
}

impl<'a> Line<'a> {
    fn first(path: &'a Path) -> io::Result<Self> {
        let reader = BufReader::with_capacity(8 * NEARBY_BYTES as usize, File::open(path)?);
        let mut line = Self { path, reader, text: Vec::new(), end: 0 };
        line.advance()?;
        Ok(line)
    }

    fn advance(&mut self) -> io::Result<()> {
        self.text.clear();
        self.end +=
            self.reader.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut self.text)? as u64;
        Ok(())
    }

    pub fn text(&self) -> &[u8] {
        self.text.trim_ascii()
    }

    pub fn is_in(&self, folder: &Folder) -> bool {
        self.path
            .as_os_str()
            .as_encoded_bytes()
            .starts_with(folder.path().as_os_str().as_encoded_bytes())
    }

    /// Whether one of the next lines of its file holds `mark`.
    pub fn is_followed_by(&self, mark: &str) -> io::Result<bool> {
        let holds_mark = |bytes| memchr::memmem::find(bytes, mark.as_bytes()).is_some();
        if let Some(ahead) = self.reader.buffer().get(..NEARBY_BYTES as usize) {
            return Ok(holds_mark(ahead));
        }
        let (mut file, mut ahead) = (File::open(self.path)?, Vec::new());
        file.seek(SeekFrom::Start(self.end))?;
        file.take(NEARBY_BYTES).read_to_end(&mut ahead)?;
        Ok(holds_mark(&ahead))
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read `{}`", path.display())
}
