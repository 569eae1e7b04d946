//! Every state in which a killed command can leave the disk.
//!
//! The command is stopped at each system call, and the disk as it is then is what a kill would
//! leave. Each distinct state is then put back, checked and recovered from.

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::ptr::null_mut;

use crate::support::disk::{Disk, Item};
use crate::support::settings::{PROJECT, lived_in};
use crate::support::{HOOKMAN, Sandbox};

fn states_during(sandbox: &Sandbox, words: &str) -> Vec<Disk> {
    let none = null_mut::<libc::c_void>;
    let mut command = sandbox.command(HOOKMAN);
    command.args(words.split(' ')).arg("--yes").stdout(Stdio::null()).stderr(Stdio::null());
    // SAFETY: between fork and exec the child makes one system call, and touches no memory.
    unsafe {
        command.pre_exec(move || match libc::ptrace(libc::PTRACE_TRACEME, 0, none(), none()) {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        })
    };
    let child = command.spawn().unwrap().id() as libc::pid_t;
    let (mut states, mut status) = (Vec::new(), 0);
    // SAFETY: `status` outlives the call.
    while unsafe { libc::waitpid(child, &mut status, 0) } == child && libc::WIFSTOPPED(status) {
        states.push(sandbox.disk());
        states.dedup();
        // SAFETY: the child is stopped and traced by this thread; no address is passed.
        unsafe { libc::ptrace(libc::PTRACE_SYSCALL, child, none(), none()) };
    }
    assert_eq!(libc::WEXITSTATUS(status), 0, "{words}");
    states
}

/// An empty folder left over harms nobody.
fn only_files(mut disk: Disk) -> Disk {
    disk.retain(|_, item| *item != Item::Folder);
    disk
}

fn survives_every_kill(sandbox: &Sandbox, words: &str) {
    let old = only_files(sandbox.files());
    let states = states_during(sandbox, words);
    let new = only_files(sandbox.files());
    assert!(states.len() > 3 && old != new, "{words}");
    let own_hooks = || sandbox.listed().iter().filter(|hook| hook["command"] == "mark b").count();

    for state in &states {
        sandbox.restore(state);
        let now = sandbox.files();
        for name in old.keys().chain(new.keys()) {
            assert!(
                [old.get(name), new.get(name)].contains(&now.get(name)),
                "{words}: {name} is torn"
            );
        }
        assert!(own_hooks() > 0, "{words}: a hook is lost");
        let findings = sandbox.hookman(&["doctor", "--format", "json"]).stdout;
        assert!(!findings.contains("missing-script"), "{words}: {findings}");

        if only_files(now) != new {
            sandbox.agree(words).exits(0);
            assert_eq!(only_files(sandbox.files()), new, "{words}, run again");
        }
    }
}

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &lived_in());
    sandbox
}

#[test]
fn installing_and_uninstalling() {
    let sandbox = project();
    for words in ["init", "uninstall", "undo", "remove guard", "add guard --scope local"] {
        survives_every_kill(&sandbox, words);
    }
}

#[test]
fn disabling_and_enabling() {
    let sandbox = project();
    let id = sandbox.id("mark b");
    survives_every_kill(&sandbox, &format!("disable {id}"));
    survives_every_kill(&sandbox, &format!("enable {id}"));
}

#[test]
fn moving() {
    let sandbox = project();
    sandbox.agree("add context").exits(0);
    survives_every_kill(&sandbox, &format!("move context {} --to local", sandbox.id("mark b")));
}

#[test]
fn repairing_and_updating() {
    let sandbox = project();
    sandbox.agree("add context").exits(0);
    let script = "project/.claude/hooks/context.sh";
    sandbox.write(script, sandbox.read(script).replace('\n', "\r\n"));
    survives_every_kill(&sandbox, "update");
    sandbox.write(PROJECT, format!("// ours\n{}", sandbox.read(PROJECT)));
    survives_every_kill(&sandbox, "doctor --fix");
}
