//! Process groups on Unix: a program and all that it starts, ended as one.

use std::ffi::c_int;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Once;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::SeqCst;

/// The leaders of the groups that are running, where a signal handler can read them; 0 is free.
static RUNNING: [AtomicI32; 256] = [const { AtomicI32::new(0) }; 256];

/// While it lives, the group ends with hookman: Ctrl-C reaches only the terminal's own group.
pub struct Group(libc::pid_t);

impl Group {
    /// Has `command` lead a new group.
    pub fn prepare(command: &mut Command) {
        static HANDLERS: Once = Once::new();
        HANDLERS
            .call_once(|| [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().for_each(handle));
        command.process_group(0);
    }

    pub fn led_by(leader: u32) -> Self {
        let leader = leader as libc::pid_t;
        swap_slot(0, leader);
        Self(leader)
    }

    pub fn end(&self) {
        kill(self.0);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        swap_slot(self.0, 0);
    }
}

fn swap_slot(old: libc::pid_t, new: libc::pid_t) {
    RUNNING.iter().find(|slot| slot.compare_exchange(old, new, SeqCst, SeqCst).is_ok());
}

fn handle(signal: c_int) {
    // SAFETY: the handler uses only atomics and calls that are allowed in one.
    unsafe {
        // A signal that was ignored, as under `nohup`, stays ignored.
        if libc::signal(signal, end_all as *const () as libc::sighandler_t) == libc::SIG_IGN {
            libc::signal(signal, libc::SIG_IGN);
        }
    }
}

extern "C" fn end_all(signal: c_int) {
    RUNNING.iter().map(|slot| slot.load(SeqCst)).filter(|&leader| leader != 0).for_each(kill);
    // SAFETY: both calls are allowed in a signal handler.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

fn kill(leader: libc::pid_t) {
    // SAFETY: `kill` touches no memory, and the group is one that this process started.
    unsafe { libc::kill(-leader, libc::SIGKILL) };
}
