mod groups;
mod pipes;

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub use self::groups::Group;
pub use self::pipes::Pipes;

/// The shell that Claude Code hands a hook's command to.
pub const SHELL: &str = "/bin/sh";

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// The permission bits.
pub fn mode(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o7777
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Gives a replacement file the owner of the original, which matters under `sudo`.
pub fn copy_owner(original: &Metadata, path: &Path) -> io::Result<()> {
    std::os::unix::fs::chown(path, Some(original.uid()), Some(original.gid()))
}

pub fn is_executable(metadata: &Metadata) -> bool {
    metadata.mode() & 0o111 != 0
}

/// When a file was last written or, unlike its modification time, renamed.
pub fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    let since =
        Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since)
}

pub fn is_owned_by_us(metadata: &Metadata) -> bool {
    // SAFETY: `geteuid` takes nothing and cannot fail.
    metadata.uid() == unsafe { libc::geteuid() }
}

/// Options under which a new file gets `mode`, less the umask.
pub fn file_options(mode: u32) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(mode);
    options
}

/// Creates a folder, and its missing parents, for the owner alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Runs `work` with Ctrl-C as an error that it sees, rather than the end of the process.
pub fn surviving_interrupts<T>(work: impl FnOnce() -> T) -> T {
    extern "C" fn carry_on(_: libc::c_int) {}
    // SAFETY: the handler does nothing.
    let before = unsafe { libc::signal(libc::SIGINT, carry_on as *const () as libc::sighandler_t) };
    let result = work();
    // SAFETY: this is the handler that was there before.
    unsafe { libc::signal(libc::SIGINT, before) };
    result
}
