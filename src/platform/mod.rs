//! The few things that differ between operating systems, under the same names on each.

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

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

/// Has glibc grow each thread's heap in large steps. By default it takes a system call for every
/// page, which also holds up the other threads.
pub fn prepare_for_threads() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only sets a number that the allocator reads under its own lock.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 16 << 20)
    };
}

/// Leaves `value` for the end of the process to free. Piece by piece, a large project's hooks take a
/// tenth of a command's time to free.
pub fn leave_until_exit<T>(value: T) {
    if cfg!(not(fuzzing)) {
        std::mem::forget(value);
    }
}
