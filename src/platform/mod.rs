//! The few things that differ between operating systems, under the same names on each.

#[cfg(unix)]
mod groups;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use {groups::Group, unix::*};

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;
