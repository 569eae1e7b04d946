//! A scratch home and repository in which to run hookman.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

pub mod disk;
pub mod settings;

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const HOOKMAN: &str = env!("CARGO_BIN_EXE_hookman");

/// Holds `home/`, `project/` (a git repository), `managed/`, `tmp/` and `bin/` (first on `PATH`,
/// with hookman and `mark`). Every path given to it is relative to their parent, the root.
pub struct Sandbox {
    _folder: TempDir,
    pub root: PathBuf,
    /// Where commands start.
    pub start: PathBuf,
    /// The whole environment of every command.
    pub env: Vec<(String, String)>,
}

/// What a command did, with the sandbox's root written as `@ROOT@` in `stdout` and `stderr`.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A fresh sandbox with a space in its path.
    pub fn new() -> Self {
        Self::named("hookman test ")
    }

    /// Lays out a case in the format of `fixtures/conformance/README.md`.
    pub fn from_case(case: &Value) -> Self {
        let mut sandbox = Self::named("hookman-case-");
        let case = sandbox.rooted(case);
        for (name, content) in case["files"].as_object().into_iter().flatten() {
            let text = match content {
                Value::String(text) => text.clone(),
                json => format!("{json:#}\n"),
            };
            sandbox.write(name, encode(&text, case["encodings"][name].as_str()));
        }
        for name in case["executable"].as_array().into_iter().flatten() {
            sandbox.chmod(name.as_str().unwrap(), 0o755);
        }
        for (name, value) in case["env"].as_object().into_iter().flatten() {
            sandbox.set_env(name, value.as_str().unwrap());
        }
        sandbox.cd(case["start"].as_str().unwrap_or("project"));
        sandbox
    }

    fn named(prefix: &str) -> Self {
        let folder = TempDir::with_prefix(prefix).unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["home", "project", "managed", "tmp", "bin"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        let shown = root.display();
        let env = [
            ("PATH", format!("{shown}/bin:/usr/bin:/bin")),
            ("HOME", format!("{shown}/home")),
            ("GIT_CONFIG_NOSYSTEM", "1".to_owned()),
        ];
        let sandbox = Self {
            _folder: folder,
            start: root.join("project"),
            env: env.map(|(name, value)| (name.to_owned(), value)).into(),
            root: root.clone(),
        };
        sandbox.link("bin/hookman", HOOKMAN);
        sandbox.link("bin/git", which::which("git").expect("the tests need git"));
        let mark = format!("#!/bin/sh\ncat >/dev/null\necho \"$1\" >>\"{shown}/fired\"\n");
        sandbox.write_script("bin/mark", &mark);
        sandbox.git(&["init", "-q", "-b", "work", "--template="]);
        sandbox
    }

    /// Replaces `@ROOT@` in every string of a value.
    pub fn rooted(&self, value: &Value) -> Value {
        let text = value.to_string().replace("@ROOT@", self.root.to_str().unwrap());
        serde_json::from_str(&text).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn cd(&mut self, folder: &str) {
        self.start = self.path(folder);
        fs::create_dir_all(&self.start).unwrap();
    }

    pub fn set_env(&mut self, name: &str, value: &str) {
        self.env.retain(|(other, _)| other != name);
        self.env.push((name.to_owned(), value.to_owned()));
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.new_path(name), content).unwrap();
    }

    pub fn write_json(&self, name: &str, value: &Value) {
        self.write(name, format!("{:#}\n", self.rooted(value)));
    }

    pub fn write_script(&self, name: &str, text: &str) {
        self.write(name, text);
        self.chmod(name, 0o755);
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.new_path(name)).unwrap();
    }

    fn new_path(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn chmod(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub fn mode(&self, name: &str) -> u32 {
        self.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(self.read(name).trim_start_matches('\u{feff}')).unwrap()
    }

    /// Any program, in the start folder and the sandbox's environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.start).env_clear();
        command.envs(self.env.iter().cloned());
        command
    }

    pub fn run(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Run {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|threads| {
            threads.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let root = self.root.to_str().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace(root, "@ROOT@");
        Run {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn hookman(&self, args: &[&str]) -> Run {
        self.run(self.command(HOOKMAN).args(args), "")
    }

    /// Runs git, which must succeed, and returns what it printed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let mut git = self.command("git");
        self.run(git.args(identity).args(args), "").exits(0).stdout
    }

    pub fn commit_all(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "work"]);
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds `words`, however the lines were wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.mentions(words), "no `{words}` in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn omits(self, words: &str) -> Self {
        assert!(!self.mentions(words), "`{words}` in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    fn mentions(&self, words: &str) -> bool {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let streams = [&self.stdout, &self.stderr];
        streams.iter().any(|text| unwrapped(text).contains(&unwrapped(words)))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}

/// The cases in a JSON Lines file under `fixtures/`.
pub fn cases(name: &str) -> Vec<Value> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
    let text = fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Encodes text as a case's `encodings` names it.
pub fn encode(text: &str, encoding: Option<&str>) -> Vec<u8> {
    match encoding.unwrap_or("utf-8") {
        "utf-8" => text.into(),
        "utf-8-sig" => format!("\u{feff}{text}").into(),
        "utf-16" => encode(&format!("\u{feff}{text}"), Some("utf-16-le")),
        "utf-16-le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16-be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        "latin-1" => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        other => panic!("unknown encoding `{other}`"),
    }
}
