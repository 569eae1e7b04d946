//! Writing on a machine where things go wrong.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::support::settings::{PROJECT, lived_in};
use crate::support::{HOOKMAN, Sandbox};

#[test]
fn twenty_adds_at_once_lose_no_update() {
    let sandbox = Sandbox::new();
    std::thread::scope(|threads| {
        for number in 0..20 {
            let sandbox = &sandbox;
            threads.spawn(move || {
                sandbox.agree(&format!("add --event Stop -- mark {number}")).exits(0)
            });
        }
    });
    assert_eq!(sandbox.listed().len(), 20);
}

#[test]
fn a_full_disk_changes_nothing() {
    // With room for less than the undo record, and with room for it but not for the settings.
    for blocks in [0, 1, 8] {
        let sandbox = Sandbox::new();
        sandbox.write_json(PROJECT, &lived_in());
        let before = sandbox.files();
        let limited = format!("trap '' XFSZ; ulimit -f {blocks}; exec hookman init --yes");
        sandbox.run(sandbox.command("sh").args(["-c", &limited]), "").exits(2).says("cannot write");
        assert_eq!(sandbox.files(), before);
        sandbox.agree("undo").says("nothing to undo");
        sandbox.agree("init").exits(0);
    }
}

#[test]
fn a_read_only_folder_changes_nothing() {
    const NOBODY: u32 = 65534;
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &lived_in());
    sandbox.write("project/.claude/hooks/.keep", "");
    std::fs::copy(HOOKMAN, sandbox.path("bin/copy")).unwrap();
    // Through a shell, as a file that any thread has just had open for writing cannot be started.
    let mut init = sandbox.command("sh");
    init.args(["-c", "until copy --version >/dev/null 2>&1; do sleep 0.1; done; copy init --yes"]);
    if sandbox.root.metadata().unwrap().uid() == 0 {
        sandbox
            .run(sandbox.command("chown").args(["-hR", &NOBODY.to_string()]).arg(&sandbox.root), "")
            .exits(0);
        init.uid(NOBODY).gid(NOBODY);
    }
    sandbox.chmod("project/.claude", 0o555);
    let before = sandbox.files();
    sandbox
        .run(&mut init, "")
        .exits(2)
        .says("nothing was changed: cannot write")
        .says("Permission denied");
    assert_eq!(sandbox.files(), before);
    sandbox.chmod("project/.claude", 0o755);
}

#[test]
fn what_is_no_file_is_refused_at_once() {
    type Placing = fn(&Sandbox);
    let obstacles: [(Placing, &str); 5] = [
        (
            |sandbox| drop(sandbox.run(sandbox.command("mkfifo").arg(sandbox.path(PROJECT)), "")),
            "not a regular file",
        ),
        (|sandbox| sandbox.link(PROJECT, "/dev/zero"), "not a regular file"),
        (|sandbox| sandbox.link(PROJECT, "settings.json"), "a loop of links"),
        (|sandbox| sandbox.link(PROJECT, "gone/../a.json"), "a folder that does not exist"),
        (|sandbox| sandbox.write(PROJECT, " ".repeat(9 << 20)), "larger than 8 MiB"),
    ];
    for (place, message) in obstacles {
        let sandbox = Sandbox::new();
        sandbox.write("project/.claude/.keep", "");
        place(&sandbox);
        sandbox.agree("init").exits(2).says("settings.json").says(message);
        assert!(!sandbox.exists("project/.gitignore"));
    }
}

#[test]
fn without_git_the_install_works_and_says_what_it_cannot_check() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("PATH", "/nonexistent");
    sandbox
        .agree("init")
        .exits(0)
        .says("4 scripts start")
        .says("cannot check that teammates will get the scripts: cannot run `git`");
    sandbox.agree("uninstall").exits(0);
    assert!(!sandbox.exists(PROJECT));
}

#[test]
fn without_a_home_folder_reading_works_and_writing_says_why_not() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("HOME", "/dev/null/home");
    sandbox.hookman(&["list"]).exits(0);
    sandbox.agree("init").exits(2).says("cannot keep undo data in `/dev/null/home");
    assert!(!sandbox.exists(PROJECT));
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_is_not_utf8_works_unless_settings_must_name_it() {
    let mut sandbox = Sandbox::new();
    sandbox.start = sandbox.root.join(OsStr::from_bytes(b"caf\xe9"));
    std::fs::create_dir(&sandbox.start).unwrap();
    sandbox.git(&["init", "-q"]);
    sandbox.agree("init --scope local").exits(2).says("is not UTF-8, so settings cannot name it");
    sandbox.agree("init").exits(0).says("4 scripts start").says("will reach teammates");
    assert_eq!(sandbox.hook("guard")["runs"], true);
    sandbox.agree("undo").exits(0);
    assert!(!sandbox.start.join(".claude").exists());
}

#[test]
fn a_closed_pipe_ends_quietly_and_still_means_yes() {
    let sandbox = Sandbox::new();
    for words in [
        "init --yes",
        "list",
        "list --format json",
        "doctor",
        "templates",
        "log",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut hookman = sandbox.command(HOOKMAN);
        let output =
            hookman.args(words.split(' ')).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !stderr.contains("error"), "{words}: {stderr}");
    }
    assert!(sandbox.exists(PROJECT));
}

#[test]
fn half_a_surrogate_pair_is_valid_as_it_is_to_claude_code() {
    let sandbox = Sandbox::new();
    let settings = r#"{"a": "\ud800 \ud83d\ude00 \\ud800 \udc00"}"#;
    sandbox.write(PROJECT, settings);
    sandbox.agree("add context").exits(0);
    assert_eq!(sandbox.hook("context")["runs"], true);
    assert!(sandbox.read(PROJECT).starts_with(settings.trim_end_matches('}')));
}

#[test]
fn an_interrupt_ends_the_hooks_that_are_running() {
    let sandbox = Sandbox::new();
    let fifo = sandbox.path("project/held");
    sandbox.run(sandbox.command("mkfifo").arg(&fifo), "").exits(0);
    let hook =
        serde_json::json!({ "type": "command", "command": "{ sleep 20; echo survived; } >held" });
    sandbox.write_json(PROJECT, &serde_json::json!({ "hooks": { "Stop": [{ "hooks": [hook] }] } }));
    let mut test = sandbox
        .command(HOOKMAN)
        .args(["test", "--event", "Stop"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    // Opening waits for the hook to start, and reading for all of it to end.
    let held = std::fs::File::open(&fifo).unwrap();
    sandbox
        .run(sandbox.command("sh").args(["-c", &format!("sleep 0.2; kill {}", test.id())]), "")
        .exits(0);
    assert_eq!(std::io::read_to_string(held).unwrap(), "");
    assert!(!test.wait().unwrap().success());
}
