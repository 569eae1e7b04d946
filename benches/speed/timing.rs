//! Timing whole processes side by side.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How long a group of rivals is timed for, within the bounds on rounds.
const BUDGET: Duration = Duration::from_secs(2);
const ROUNDS: std::ops::Range<usize> = 5..400;

pub struct Job<'a> {
    command: Command,
    input: &'a [u8],
    /// Words it must print, so that a quick failure cannot pass for speed.
    says: &'a str,
    codes: &'a [i32],
    reset: Option<Command>,
}

#[derive(Clone, Copy)]
pub struct Cost {
    /// The median, in milliseconds.
    pub ms: f64,
    /// The peak resident size, in megabytes. It is never less than this benchmark's own.
    pub mb: f64,
}

impl<'a> Job<'a> {
    pub fn new(command: Command) -> Self {
        Self { command, input: b"", says: "", codes: &[0], reset: None }
    }

    pub fn fed(self, input: &'a str) -> Self {
        Self { input: input.as_bytes(), ..self }
    }

    pub fn saying(self, says: &'a str) -> Self {
        Self { says, ..self }
    }

    pub fn exiting(self, codes: &'a [i32]) -> Self {
        Self { codes, ..self }
    }

    /// Runs `reset`, untimed, after each run.
    pub fn undone_by(self, reset: Command) -> Self {
        Self { reset: Some(reset), ..self }
    }

    #[expect(clippy::zombie_processes, reason = "`wait4` reaps it, and reports its memory too")]
    fn run(&mut self) -> Cost {
        let (mut output, writer) = std::io::pipe().unwrap();
        self.command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let started = Instant::now();
        let mut child = self.command.spawn().unwrap();
        self.command.stdout(Stdio::null()).stderr(Stdio::null());
        child.stdin.take().unwrap().write_all(self.input).ok();
        let mut opening = Vec::new();
        output.by_ref().take(1 << 16).read_to_end(&mut opening).unwrap();
        std::io::copy(&mut output, &mut std::io::sink()).unwrap();
        let mut status = 0;
        // SAFETY: all zeroes is a valid `rusage`, and both pointers outlive the call.
        let usage = unsafe {
            let mut usage = std::mem::zeroed();
            libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
            usage
        };
        let ms = started.elapsed().as_secs_f64() * 1e3;

        let opening = String::from_utf8_lossy(&opening);
        let has_worked =
            self.codes.contains(&libc::WEXITSTATUS(status)) && opening.contains(self.says);
        assert!(has_worked, "{:?} failed:\n{opening}", self.command);
        assert!(self.reset.as_mut().is_none_or(|reset| reset.output().unwrap().status.success()));
        let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
        Cost { ms, mb: usage.ru_maxrss as f64 * bytes_per_unit / 1e6 }
    }
}

/// Runs the jobs in turn, round after round, so that a busy moment costs them all alike.
pub fn race(mut jobs: Vec<Job>) -> Vec<Cost> {
    let mut samples = vec![Vec::new(); jobs.len()];
    let started = Instant::now();
    for round in 0..ROUNDS.end {
        if round >= ROUNDS.start && started.elapsed() > BUDGET {
            break;
        }
        for (job, samples) in jobs.iter_mut().zip(&mut samples) {
            samples.push(job.run());
        }
    }
    samples.into_iter().map(summarise).collect()
}

pub fn alone(job: Job) -> Cost {
    race(vec![job])[0]
}

fn summarise(mut samples: Vec<Cost>) -> Cost {
    samples.sort_by(|one, other| one.ms.total_cmp(&other.ms));
    let mb = samples.iter().map(|sample| sample.mb).fold(0.0, f64::max);
    Cost { ms: samples[samples.len() / 2].ms, mb }
}
