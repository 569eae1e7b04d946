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

/// Keeps a static glibc to the sources of users and hosts that it has built in: loading any other
/// can crash it. Call it before the first lookup.
pub fn use_built_in_lookups() {
    #[cfg(static_glibc)]
    for (database, sources) in [(c"passwd", c"files"), (c"hosts", c"files dns")] {
        use std::ffi::{c_char, c_int};

        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
        }
        // SAFETY: both strings end in a NUL, and no lookup has started.
        unsafe { __nss_configure_lookup(database.as_ptr(), sources.as_ptr()) };
    }
}
