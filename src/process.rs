//! Running another program, with a time limit.

use std::ops::Range;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::platform::{Group, Pipes};

/// Of a longer output only the end is kept, which is where failures are reported.
const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// How long to keep reading after the exit, when a background child holds the pipes open.
const PIPE_GRACE: Duration = Duration::from_millis(200);

/// How often to look whether a program has exited. It usually has just after its pipes close.
const GLANCES: Range<Duration> = Duration::from_micros(10)..Duration::from_millis(10);

#[derive(Debug, Default)]
pub struct Finished {
    /// `None` when the time ran out.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub elapsed: Duration,
}

impl Finished {
    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }

    pub fn succeeded(&self) -> bool {
        self.code() == Some(0)
    }

    pub fn timed_out(&self) -> bool {
        self.status.is_none()
    }
}

/// Runs `command` on `input`. When the time runs out, all that it started is ended with it.
pub fn run(command: &mut Command, input: &[u8], timeout: Duration) -> io::Result<Finished> {
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    Running::reading(command, stdin)?.exchange(input, timeout)
}

/// A program that works on while the caller does something else.
pub struct Running {
    child: Child,
    group: Group,
    started: Instant,
}

impl Running {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        Self::reading(command, Stdio::null())
    }

    /// `timeout` counts from the start.
    pub fn finish(self, timeout: Duration) -> io::Result<Finished> {
        self.exchange(b"", timeout)
    }

    fn reading(command: &mut Command, stdin: Stdio) -> io::Result<Self> {
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        Group::prepare(command);
        let started = Instant::now();
        let child = command.spawn()?;
        Ok(Self { group: Group::led_by(child.id()), child, started })
    }

    fn exchange(self, input: &[u8], timeout: Duration) -> io::Result<Finished> {
        let Self { mut child, group, started } = self;
        let mut pipes = Pipes::of(&mut child, input);
        let (mut finished, mut limit, mut nap) = (Finished::default(), timeout, GLANCES.start);
        loop {
            if finished.status.is_none() {
                (finished.status, finished.elapsed) = (child.try_wait()?, started.elapsed());
                limit = finished.status.map_or(limit, |_| finished.elapsed + PIPE_GRACE);
            }
            let Some(left) = limit.checked_sub(started.elapsed()) else { break };
            if pipes.are_open() {
                pipes.serve(left.min(GLANCES.end), [&mut finished.stdout, &mut finished.stderr]);
                [&mut finished.stdout, &mut finished.stderr].into_iter().for_each(keep_end);
            } else if finished.status.is_none() {
                thread::sleep(left.min(nap));
                nap = GLANCES.end.min(nap * 2);
            } else {
                break;
            }
        }
        if finished.timed_out() {
            group.end();
        }
        Ok(finished)
    }
}

fn keep_end(output: &mut Vec<u8>) {
    if output.len() > MAX_OUTPUT_BYTES {
        output.drain(..MAX_OUTPUT_BYTES / 2);
    }
}
