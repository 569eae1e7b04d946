//! The program's entry with glibc, in place of Rust's own.
//!
//! Rust's reads `/proc/self/maps`, only to word its message on a stack overflow, and that is a
//! twentieth of what a hook costs. The rest of what it does is done here.

use std::ffi::c_int;
use std::process::ExitCode;

const PANICKED: u8 = 101;

#[unsafe(export_name = "main")]
extern "C" fn start() -> c_int {
    // SAFETY: no other thread runs yet, and the path ends in a NUL.
    unsafe {
        // A closed pipe becomes an error, and no file can take the number of a closed stream.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        for stream in 0..3 {
            if libc::fcntl(stream, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
    let code = std::panic::catch_unwind(crate::main).unwrap_or(PANICKED.into());
    // `ExitCode` does not give its number away.
    let number = (0..=u8::MAX).find(|&number| ExitCode::from(number) == code);
    // Unlike returning, this flushes standard output.
    std::process::exit(number.unwrap_or(1).into())
}
