mod pipes;

use std::fs::{self, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

pub use self::pipes::Pipes;

/// Git Bash, which Claude Code hands a hook's command to.
pub const SHELL: &str = "bash";

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Windows has no run bit: Git Bash runs any script.
pub fn mode(_: &Metadata) -> u32 {
    0o755
}

pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

pub fn copy_owner(_: &Metadata, _: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_executable(_: &Metadata) -> bool {
    true
}

pub fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

pub fn is_owned_by_us(_: &Metadata) -> bool {
    true
}

pub fn file_options(_mode: u32) -> OpenOptions {
    OpenOptions::new()
}

/// A new folder inherits its parent's access list.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// A program and all that it starts. Ctrl-C reaches them through the console.
pub struct Group(u32);

impl Group {
    pub fn prepare(_: &mut Command) {}

    pub fn led_by(leader: u32) -> Self {
        Self(leader)
    }

    pub fn end(&self) {
        // It fails only when the process has already gone.
        Command::new("taskkill").args(["/F", "/T", "/PID", &self.0.to_string()]).output().ok();
    }
}

pub fn surviving_interrupts<T>(work: impl FnOnce() -> T) -> T {
    work()
}
