//! Running another program, with a time limit.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::platform::Group;

/// Of a longer output only the end is kept, which is where failures are reported.
const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// How long to keep reading after the exit, when a background child holds the pipes open.
const PIPE_GRACE: Duration = Duration::from_millis(200);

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

enum Report {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Exit(io::Result<ExitStatus>),
}

/// Runs `command` on `input`. When the time runs out, all that it started is ended with it.
pub fn run(command: &mut Command, input: &[u8], timeout: Duration) -> io::Result<Finished> {
    Running::start(command, input)?.finish(timeout)
}

/// A program that works on while the caller does something else.
pub struct Running {
    child: Child,
    group: Group,
    started: Instant,
}

impl Running {
    pub fn start(command: &mut Command, input: &[u8]) -> io::Result<Self> {
        let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        Group::prepare(command);
        let started = Instant::now();
        let mut child = command.spawn()?;
        let group = Group::led_by(child.id());
        if let Some(mut stdin) = child.stdin.take() {
            let input = input.to_vec();
            // A program is free not to read its input.
            thread::spawn(move || stdin.write_all(&input).ok());
        }
        Ok(Self { child, group, started })
    }

    /// `timeout` counts from the start.
    pub fn finish(self, timeout: Duration) -> io::Result<Finished> {
        let Self { mut child, group, started } = self;
        let (sender, reports) = mpsc::sync_channel(16);
        forward(child.stdout.take(), sender.clone(), Report::Stdout);
        forward(child.stderr.take(), sender.clone(), Report::Stderr);
        thread::spawn(move || sender.send(Report::Exit(child.wait())).ok());

        let mut finished = Finished::default();
        let mut limit = timeout;
        while let Some(left) = limit.checked_sub(started.elapsed())
            && let Ok(report) = reports.recv_timeout(left)
        {
            match report {
                Report::Stdout(bytes) => keep_end(&mut finished.stdout, &bytes),
                Report::Stderr(bytes) => keep_end(&mut finished.stderr, &bytes),
                Report::Exit(status) => {
                    finished.status = Some(status?);
                    finished.elapsed = started.elapsed();
                    limit = finished.elapsed + PIPE_GRACE;
                }
            }
        }
        if finished.timed_out() {
            group.end();
            finished.elapsed = started.elapsed();
        }
        Ok(finished)
    }
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    sender: SyncSender<Report>,
    report: fn(Vec<u8>) -> Report,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send(report(buffer[..length].to_vec())).is_ok()
        {}
    });
}

fn keep_end(output: &mut Vec<u8>, more: &[u8]) {
    output.extend_from_slice(more);
    if output.len() > MAX_OUTPUT_BYTES {
        output.drain(..MAX_OUTPUT_BYTES / 2);
    }
}
