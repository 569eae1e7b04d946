//! A note about an edited file, through which the hooks that run on it hear of each other.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Seek, Write};
use std::path::Path;

use crate::host::Host;
use crate::platform;

/// How many notes all edited files share, so a note must say which file it is about.
const NOTES: u64 = 64;

/// Other hooks wait for as long as it is open.
pub struct FileNote(File);

impl FileNote {
    pub fn open(host: &Host, topic: &str, file: &Path) -> io::Result<Self> {
        let mut hasher = DefaultHasher::new();
        file.hash(&mut hasher);
        let folder = host.state_dir.join(topic);
        platform::create_private_folder(&folder)?;
        let path = folder.join((hasher.finish() % NOTES).to_string());
        let note = platform::file_options(0o600).read(true).write(true).create(true).open(path)?;
        note.lock()?;
        Ok(Self(note))
    }

    pub fn read(&self) -> String {
        io::read_to_string(&self.0).unwrap_or_default()
    }

    pub fn replace(mut self, text: &str) -> io::Result<()> {
        self.0.set_len(0)?;
        self.0.rewind()?;
        self.0.write_all(text.as_bytes())
    }
}
