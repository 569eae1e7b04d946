//! Runs the real Claude Code in a sandbox.
//!
//! ```ignore
//! let session = Claude::new(&sandbox).run(&[bash("cd src"), bash("git reset --hard")]);
//! assert!(session.results[1].is_error);
//! ```

mod api;
mod isolation;

use std::fs;
use std::time::Duration;

pub use api::Api;
pub use isolation::{client, client_path, sdk_types};
use serde_json::{Value, json};

use crate::support::Sandbox;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A call of any tool. `@ROOT@` in it stands for the sandbox's root.
pub fn call(tool: &str, input: Value) -> Value {
    json!({"tool": tool, "input": input})
}

pub fn bash(command: &str) -> Value {
    call("Bash", json!({"command": command}))
}

/// One `claude -p` run, started in the sandbox's start folder with its environment.
pub struct Claude<'a> {
    pub sandbox: &'a Sandbox,
    pub prompt: &'a str,
    /// Tools that need no permission.
    pub allowed_tools: &'a str,
    pub flags: Vec<String>,
}

#[derive(Debug)]
pub struct Session {
    /// One for each call that was answered, in order.
    pub results: Vec<ToolResult>,
    /// Everything the client printed, a JSON value a line; none if it refused to start.
    pub messages: Vec<Value>,
    /// What the API was sent.
    pub requests: Vec<Value>,
}

#[derive(Debug)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
}

impl<'a> Claude<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Self {
        Self {
            sandbox,
            prompt: "go",
            allowed_tools: "Bash,Edit,Write,Read,Skill",
            flags: Vec::new(),
        }
    }

    /// Has Claude make `calls`, one after another in one turn.
    pub fn run(&self, calls: &[Value]) -> Session {
        let api = Api::start(calls.iter().map(|call| self.sandbox.rooted(call)).collect(), "done");
        let mut command = client(self.sandbox);
        command
            .envs(api.env(self.sandbox))
            .args(["-p", self.prompt, "--output-format", "stream-json", "--verbose"])
            .args(["--allowedTools", self.allowed_tools, "--permission-mode", "acceptEdits"])
            .args(&self.flags);
        let done = hookman::process::run(&mut command, b"", TIME_LIMIT).unwrap();
        let lines = done.stdout.split(|&byte| byte == b'\n');
        let messages: Vec<Value> = lines.filter_map(|it| serde_json::from_slice(it).ok()).collect();
        let complaint = String::from_utf8_lossy(&done.stderr).to_lowercase();
        assert!(!done.timed_out(), "Claude Code did not finish: {complaint}");
        assert!(!messages.is_empty() || complaint.contains("managed"), "no session: {complaint}");
        Session { results: tool_results(&messages), messages, requests: api.requests() }
    }
}

fn tool_results(messages: &[Value]) -> Vec<ToolResult> {
    let from_user = messages.iter().filter(|message| message["type"] == "user");
    let blocks = from_user.filter_map(|message| message["message"]["content"].as_array()).flatten();
    let result = |block: &Value| ToolResult {
        text: block["content"].as_str().map_or_else(|| block["content"].to_string(), str::to_owned),
        is_error: block["is_error"] == true,
    };
    blocks.filter(|block| block["type"] == "tool_result").map(result).collect()
}

impl Session {
    /// What hooks showed the user through `systemMessage`.
    pub fn system_messages(&self) -> Vec<&str> {
        let notices = self.messages.iter().filter(|message| message["subtype"] == "informational");
        notices.filter_map(|message| message["content"].as_str()).collect()
    }

    /// Whether these words reached Claude, as a tool's result, added context or anything else.
    pub fn claude_saw(&self, words: &str) -> bool {
        let quoted = json!(words).to_string();
        let escaped = &quoted[1..quoted.len() - 1];
        self.requests.iter().any(|request| request["messages"].to_string().contains(escaped))
    }
}

/// Runs the turn of a case that is laid out in `sandbox`; gives the names of the `mark` hooks that
/// ran, sorted.
pub fn fired(sandbox: &Sandbox, case: &Value) -> Vec<String> {
    sandbox.write("fired", "");
    let mut claude = Claude::new(sandbox);
    if let Some(file) = case["settings"].as_str() {
        claude.flags = vec!["--settings".into(), sandbox.path(file).display().to_string()];
    }
    claude.run(&[case.get("call").cloned().unwrap_or_else(|| bash("echo hi"))]);
    let marks = fs::read_to_string(sandbox.path("fired")).unwrap();
    let mut names: Vec<_> = marks.split_whitespace().map(str::to_owned).collect();
    names.sort();
    names
}
