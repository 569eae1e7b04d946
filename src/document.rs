//! Reading a file safely, and positions in its text.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::text::Span;

/// The largest file hookman reads whole; four times what Claude Code accepts as settings.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// Reads a regular file, or `None` if there is none. A FIFO or a device would never end.
pub fn read_bytes(path: &Path) -> io::Result<Option<Vec<u8>>> {
    unless_missing(fs::metadata(path))?.map(|metadata| read_existing(path, &metadata)).transpose()
}

/// Takes the lack of a file or folder for `None`, rather than an error.
pub fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// As `read_bytes`, for a file that has just been looked at.
pub fn read_existing(path: &Path, metadata: &fs::Metadata) -> io::Result<Vec<u8>> {
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let message = format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let mut file = fs::File::open(path)?.take(MAX_FILE_BYTES);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A decoded file that remembers how it was saved.
#[derive(Debug, Clone)]
pub struct Document {
    pub path: PathBuf,
    /// Without any byte order mark; line ends are as saved.
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    /// Some bytes were not text, so `text` cannot be written back without loss.
    pub is_lossy: bool,
    /// The size on disk, in bytes.
    pub size: usize,
    line_starts: OnceLock<Vec<usize>>,
}

/// A place in a document; both count from 1, and columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Document {
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        Ok(read_bytes(path)?.map(|bytes| Self::decode(path, &bytes)))
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Self {
        let (text, encoding, is_lossy) = UTF_8.decode(bytes);
        Self {
            path: path.to_owned(),
            text: text.into_owned(),
            encoding,
            has_bom: Encoding::for_bom(bytes).is_some(),
            is_lossy,
            size: bytes.len(),
            line_starts: OnceLock::new(),
        }
    }

    /// The bytes of `text`, saved the way this document was.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = [if self.has_bom { "\u{feff}" } else { "" }, text].concat();
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line(offset);
        let before = &self.text[self.line_starts()[line - 1]..offset];
        let column = before.chars().count() + 1;
        Position { line, column }
    }

    /// The span of a line, without its line end.
    pub fn line_span(&self, line: usize) -> Span {
        let start = self.line_starts()[line - 1];
        start..start + self.text[start..].lines().next().map_or(0, str::len)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }
}
