//! A file's lines from the last to the first, so that reading one turn costs only that turn.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const CHUNK_BYTES: usize = 64 << 10;

pub struct Backwards {
    file: File,
    /// How much of the file's start is still to be read.
    unread: u64,
    buffer: Vec<u8>,
    /// How much of `buffer` has not been handed out.
    pending: usize,
}

impl Backwards {
    /// `None` unless `path` is a regular file that can be read.
    pub fn open(path: &Path) -> Option<Self> {
        let unread = path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
        Some(Self { file: File::open(path).ok()?, unread, buffer: Vec::new(), pending: 0 })
    }

    /// The line before the last one given. A read error ends the lines.
    pub fn previous(&mut self) -> Option<&[u8]> {
        loop {
            let end = self.pending;
            if let Some(line_break) = memchr::memrchr(b'\n', &self.buffer[..end]) {
                self.pending = line_break;
                return Some(&self.buffer[line_break + 1..end]);
            }
            if self.unread == 0 {
                self.pending = 0;
                return (end > 0).then(|| &self.buffer[..end]);
            }
            self.read_earlier().ok()?;
        }
    }

    fn read_earlier(&mut self) -> io::Result<()> {
        // Doubling keeps a line of many megabytes from being copied once for each chunk.
        let length = self.unread.min(self.pending.max(CHUNK_BYTES) as u64);
        self.unread -= length;
        let mut buffer = vec![0; length as usize];
        self.file.seek(SeekFrom::Start(self.unread))?;
        self.file.read_exact(&mut buffer)?;
        buffer.extend_from_slice(&self.buffer[..self.pending]);
        self.pending = buffer.len();
        self.buffer = buffer;
        Ok(())
    }
}
