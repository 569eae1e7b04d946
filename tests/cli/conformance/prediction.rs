//! What hookman says will happen in a case. The live suite holds it against the real client.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The names of the `mark` hooks that would run, sorted.
pub fn predicted(sandbox: &Sandbox, case: &Value) -> Vec<String> {
    let usual = json!({"tool": "Bash", "input": {"command": "echo hi"}});
    let call = sandbox.rooted(case.get("call").unwrap_or(&usual));
    let input = call["input"].to_string();
    let tool = ["--tool", call["tool"].as_str().unwrap(), "--input", &input];
    let turn: [(&str, &[&str]); 5] = [
        ("SessionStart", &["--match", "startup"]),
        ("UserPromptSubmit", &[]),
        ("PreToolUse", &tool),
        ("PostToolUse", &tool),
        ("Stop", &[]),
    ];
    let written = case["files"].to_string();
    let raised = turn.into_iter().filter(|(event, _)| written.contains(event));
    let mut names: Vec<_> =
        raised.flat_map(|(event, call)| marks(sandbox, case, event, call)).collect();
    names.sort();
    names
}

fn marks(sandbox: &Sandbox, case: &Value, event: &str, call: &[&str]) -> Vec<String> {
    let mut list = sandbox.command(crate::support::HOOKMAN);
    list.args(["list", "--format", "json", "--event", event]).args(call);
    list.arg("--managed-dir").arg(sandbox.path("managed"));
    if let Some(file) = case["settings"].as_str() {
        list.arg("--settings").arg(sandbox.path(file));
    }
    let report = sandbox.run(&mut list, "").exits(0).json();
    let name = |hook: &Value| {
        let command = hook["command"].as_str().filter(|_| hook["runs"] == true)?;
        let mut words = command.split_whitespace().chain(hook["args"][0].as_str());
        words.next().filter(|program| *program == "mark").and(words.next()).map(str::to_owned)
    };
    report["hooks"].as_array().unwrap().iter().filter_map(name).collect()
}

/// A project whose only hooks are those of a case in `answers.jsonl`.
pub fn answering(case: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    let hooks = json!({case["event"].as_str().unwrap(): [{"hooks": case["hooks"]}]});
    sandbox.write_json("project/.claude/settings.json", &json!({"hooks": hooks}));
    sandbox
}

/// What `hookman test` reports for such a case.
pub fn tested(case: &Value) -> Value {
    let event = case["event"].as_str().unwrap();
    let managed = ["--managed-dir", "../managed"];
    answering(case)
        .hookman(&[&["test", "--format", "json", "--event", event], &managed[..]].concat())
        .exits(0)
        .json()
}
