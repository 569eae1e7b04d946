//! The projects, logs and payloads that are timed.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::settings::{LOCAL, PROJECT, USER};
use crate::support::{HOOKMAN, Sandbox};

const SCRIPT: &str = r#"#!/bin/sh
input=$(cat)
case "$input" in
  *'rm -rf'*) echo "$input" >>"$HOME/deletes.log" ;;
esac
"#;

/// Repeated under other names, to make a script as long as those that teams write.
const CHECK: &str = r#"
# Refuses a call whose input names the NAME folder.
check_NAME() {
  found=$(printf '%s' "$input" | grep -E "(^|/)NAME/" | head -n 1)
  if [ -n "$found" ] && [ "${ALLOW_NAME:-no}" != yes ]; then
    echo "Leave the NAME folder alone: $found" >&2
    return 1
  fi
}
check_NAME || echo "NAME $(date +%s)" >>"$HOME/refusals.log"
"#;

/// Makes each of a project's scripts 3.6 KB and 115 lines long.
pub fn lengthen_scripts(sandbox: &Sandbox) {
    let folders = ["home", "project"].map(|folder| sandbox.path(folder).join(".claude/hooks"));
    for (number, script) in folders.iter().flat_map(|it| it.read_dir().unwrap()).enumerate() {
        let checks = (0..11).map(|check| CHECK.replace("NAME", &format!("f{number}_{check}")));
        std::fs::write(script.unwrap().path(), SCRIPT.to_owned() + &checks.collect::<String>())
            .unwrap();
    }
    sandbox.commit_all();
}

/// A committed project with `10 * scale` hooks over three settings files, a script each. Past the
/// usual size it also has `scale` skills and `scale` plugins, with a hook each.
pub fn project(scale: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for (file, folder, anchor, hooks) in [
        (USER, "home", "$HOME", 2),
        (PROJECT, "project", "$CLAUDE_PROJECT_DIR", 6),
        (LOCAL, "project", "$CLAUDE_PROJECT_DIR", 2),
    ] {
        let groups = (0..hooks * scale).map(|number| {
            let script = format!(".claude/hooks/{}-{number}.sh", file.len());
            let text = SCRIPT.replace("deletes", &format!("deletes-{number}"));
            sandbox.write_script(&format!("{folder}/{script}"), &text);
            group(["Bash", "Edit|Write", "mcp__.*"][number % 3], &format!("\"{anchor}\"/{script}"))
        });
        let groups: Vec<_> = groups.collect();
        let (before, after) = groups.split_at(groups.len() / 2);
        let settings = json!({ "permissions": { "allow": ["Bash(npm test)"] }, "hooks": { "PreToolUse": before, "PostToolUse": after } });
        sandbox.write_json(file, &settings);
    }
    for number in (0..scale).filter(|_| scale > 1) {
        let plugin = format!("home/.claude/skills/plugin-{number}");
        let hooks = json!({ "hooks": { "PostToolUse": [group("Bash", "true")] } });
        sandbox.write_json(
            &format!("{plugin}/.claude-plugin/plugin.json"),
            &json!({ "name": format!("plugin-{number}") }),
        );
        sandbox.write_json(&format!("{plugin}/hooks/hooks.json"), &hooks);
        let skill = format!(
            "---\nname: skill-{number}\ndescription: A skill\nhooks: {}\n---\nText.\n",
            hooks["hooks"]
        );
        sandbox.write(&format!("project/.claude/skills/skill-{number}/SKILL.md"), skill);
    }
    sandbox.write("project/.gitignore", ".claude/settings.local.json\n");
    sandbox.write("project/src/a.txt", "text\n");
    sandbox.commit_all();
    sandbox
}

fn group(matcher: &str, command: &str) -> Value {
    json!({ "matcher": matcher, "hooks": [{ "type": "command", "command": command }] })
}

/// Commits 50,000 more files, and leaves 200 MB of logs over the last 20 days.
pub fn grow(sandbox: &Sandbox) {
    for number in 0..50_000 {
        sandbox.write(&format!("project/packages/{}/src/{number}.ts", number / 50), "export {};\n");
    }
    sandbox.commit_all();
    sandbox.write("project/.claude/logs/hookman/.gitignore", "*\n");
    let project = sandbox.path("project");
    for days_ago in 0..20 {
        let time = format!(
            "{:.3}",
            jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days_ago)
        );
        let file =
            File::create(project.join(format!(".claude/logs/hookman/calls-{}.jsonl", &time[..10])));
        let (mut file, mut size) = (BufWriter::new(file.unwrap()), 0);
        for number in 0.. {
            let (tool, input) = match number % 3 {
                0 => (
                    "Bash",
                    json!({ "command": format!("npm test -- --grep 'case {number}'"), "description": "Run the tests" }),
                ),
                _ => (
                    "Edit",
                    json!({ "file_path": project.join(format!("src/{}.ts", number % 500)) }),
                ),
            };
            let outcome = if number % 17 == 0 { "failed" } else { "ok" };
            let call = json!({
                "time": time, "session": format!("{:036}", number / 300), "tool": tool, "input": input,
                "outcome": outcome, "duration_ms": number % 900, "id": format!("toolu_{days_ago}_{number:020}"), "project": project,
            });
            let line = format!("{call}\n");
            file.write_all(line.as_bytes()).unwrap();
            size += line.len();
            if size >= 10_000_000 {
                break;
            }
        }
    }
}

pub fn hookman(sandbox: &Sandbox, words: &str) -> Command {
    let mut command = sandbox.command(HOOKMAN);
    command.args(words.split(' '));
    command
}

/// A hook's command, started as Claude Code starts it.
pub fn hook(sandbox: &Sandbox, text: &str) -> Command {
    let mut shell = sandbox.command("/bin/sh");
    shell.args(["-c", text]).env("CLAUDE_PROJECT_DIR", sandbox.path("project"));
    shell
}

pub fn template(sandbox: &Sandbox, name: &str) -> Command {
    hook(sandbox, &format!("\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/{name}.sh"))
}

pub fn payload(sandbox: &Sandbox, event: &str, fields: Value) -> String {
    let mut payload = json!({
        "session_id": "0b7d2c1e-5f3a-4c8e-9d21-7a6b5c4d3e2f", "transcript_path": "@ROOT@/tmp/transcript.jsonl",
        "cwd": "@ROOT@/project", "prompt_id": "prompt", "permission_mode": "default", "hook_event_name": event,
    });
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    sandbox.rooted(&payload).to_string()
}

pub fn bash(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": "toolu_1" })
}

pub fn write(content: &str) -> Value {
    let input = json!({ "file_path": "@ROOT@/project/src/a.txt", "content": content });
    json!({ "tool_name": "Write", "tool_input": input, "tool_use_id": "toolu_2" })
}

/// Text like source code, with its quotes and line ends, which JSON must escape.
pub fn source_text(bytes: usize) -> String {
    let line = "  const total = rows.filter((row) => row.kind === \"paid\").length; // $count\n";
    line.repeat(bytes / line.len())
}
