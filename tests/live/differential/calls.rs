//! Tool calls that are harmless and succeed, and the rules that may match them.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{one_in, pick};
use crate::harness::{bash, call};

#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "echo hi", "echo 'git status'", "echo \"a  b\"", "git --version", "git  --version", "\"git\" version",
    "ls", "ls -a .", "true", "date", "pwd > /dev/null", "echo $HOME", "echo $NOTHING", "echo \"at $(date)\"",
    "echo $(git --version)", "echo `date`", "echo \"$PWD/a\"", "echo *", "echo {a,b}", "/bin/echo hi",
    "sh -c 'git --version'", "printf %s a",
];
const WRAPPERS: &[&str] =
    &["A=1 ", "env ", "env A=1 ", "timeout 5 ", "nice -n 1 ", "command ", "time ", "stdbuf -oL "];
const JOINS: &[&str] = &[" && ", "; ", " || ", "\n"];

#[rustfmt::skip]
const FILES: &[&str] = &["a.ts", "notes.md", "src/a.ts", "src/deep/b.py", "lib/src/A.TS", "docs/a b.md"];

#[rustfmt::skip]
pub const RULES: &[&str] = &[
    "", "Bash", "Bash(*)", "Bash(git *)", "Bash(git:*)", "Bash(git*)", "Bash(git --version)", "Bash(git push *)",
    "Bash(echo *)", "Bash(echo hi)", "Bash(echo hi:*)", "Bash(* --version)", "Bash(ls)", "Bash(ls *)", "Bash(date)",
    "Bash(env *)", "Bash(timeout *)", "Bash(*hi*)", "bash(echo *)", "echo *", "Bash|Write",
    "Write", "Write(*.ts)", "Write(*.md)", "Write(src/**)", "Write(/src/*)", "Write(**/src/**)", "Write(./a.ts)",
    "Write(src)", "Write(docs/)", "Write(*.{ts,py})", "Write(/@ROOT@/project/**)", "Edit(*.ts)",
    "Read", "Read(*.txt)", "Read(~/**)", "Read(data/*.TXT)",
];

#[rustfmt::skip]
pub const MATCHERS: &[&str] = &[
    "", "*", ".*", "Bash", "Bash", "Bash", "Write", "Read", "Edit|Write", "Bash|Write|Read", "Bash, Read", " Bash ",
    "bash", "Bas", "Ba.*", "^W", "e$", "^(Bash|Read)$", "^(?!Read)", "(?<!x)Bash", "[BW]", "\\w+", "[", "*Bash",
    "Bash(git *)", "Bash Write", "mcp__.*", "Task", "startup", "startup|resume", "compact", "start.*",
];

/// A call made from the folder `start`, and the files that it needs.
pub fn tool_call(rng: &mut Rng, start: &str, files: &mut Value) -> Value {
    match rng.u8(..6) {
        0 | 1 => {
            let file = format!("@ROOT@/{start}/{}", pick(rng, FILES));
            call("Write", json!({"file_path": file, "content": "x\n"}))
        }
        2 => {
            files[format!("{start}/data/a.txt")] = "x\n".into();
            call("Read", json!({"file_path": format!("@ROOT@/{start}/data/a.txt")}))
        }
        _ => bash(&script(rng)),
    }
}

fn script(rng: &mut Rng) -> String {
    let mut script = command(rng);
    while one_in(rng, 3) {
        script = [script, pick(rng, JOINS).to_owned(), command(rng)].concat();
    }
    match rng.u8(..16) {
        0 => format!("({script})"),
        1 => format!("{{ {script}; }}"),
        2 => format!("if true; then {script}; fi"),
        3 => format!("for i in 1; do {script}; done"),
        4 => format!("{script} | cat"),
        _ => script,
    }
}

fn command(rng: &mut Rng) -> String {
    let wrapper = if one_in(rng, 5) { pick(rng, WRAPPERS) } else { "" };
    [wrapper, pick(rng, COMMANDS)].concat()
}
