//! A program's three pipes, served by `poll`: a thread for each would cost more than a quick tool.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::process::{Child, ChildStdin};
use std::time::Duration;

pub struct Pipes<'a> {
    stdin: Option<ChildStdin>,
    unwritten: &'a [u8],
    outputs: [Option<File>; 2],
}

impl<'a> Pipes<'a> {
    pub fn of(child: &mut Child, input: &'a [u8]) -> Self {
        let stdin = child.stdin.take().inspect(|stdin| {
            // SAFETY: the descriptor is open, and only its flags change.
            unsafe { libc::fcntl(stdin.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
        });
        let outputs = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(Into::into)];
        Self { stdin, unwritten: input, outputs: outputs.map(|pipe| pipe.map(File::from)) }
    }

    /// Whether there is input left to give, or more output may come.
    pub fn are_open(&self) -> bool {
        self.stdin.is_some() || self.outputs.iter().any(Option::is_some)
    }

    /// Waits at most `patience` for a pipe to be ready, and adds to standard output or error.
    pub fn serve(&mut self, patience: Duration, printed: [&mut Vec<u8>; 2]) {
        let watch =
            |fd: Option<_>, events| libc::pollfd { fd: fd.unwrap_or(-1), events, revents: 0 };
        let [stdout, stderr] =
            self.outputs.each_ref().map(|pipe| pipe.as_ref().map(File::as_raw_fd));
        let mut watched = [
            watch(stdout, libc::POLLIN),
            watch(stderr, libc::POLLIN),
            watch(self.stdin.as_ref().map(ChildStdin::as_raw_fd), libc::POLLOUT),
        ];
        let milliseconds = patience.as_millis().clamp(1, 1000) as libc::c_int;
        // SAFETY: the count is the array's. After a failure no pipe is marked ready.
        unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as libc::nfds_t, milliseconds) };

        let mut buffer = [0; 8192];
        for ((output, printed), watched) in self.outputs.iter_mut().zip(printed).zip(&watched) {
            match output.as_mut().filter(|_| watched.revents != 0).map(|it| it.read(&mut buffer)) {
                Some(Ok(length @ 1..)) => printed.extend_from_slice(&buffer[..length]),
                Some(_) => *output = None,
                None => {}
            }
        }
        if watched[2].revents != 0 {
            self.feed();
        }
    }

    fn feed(&mut self) {
        self.unwritten = match self.stdin.as_mut().map(|stdin| stdin.write(self.unwritten)) {
            Some(Ok(length)) => &self.unwritten[length..],
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => self.unwritten,
            // A program is free not to read its input.
            _ => &[],
        };
        self.stdin.take_if(|_| self.unwritten.is_empty());
    }
}
