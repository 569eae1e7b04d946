//! The JSON that a hook reads on standard input.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::claude::{Call, Event, FaultKind, Filter, Hook, Subject};
use crate::host::Host;

const MADE_UP_ID: &str = "00000000-0000-4000-8000-000000000000";
const TOOL_USE_ID: &str = "toolu_hookman_test";

pub struct Payload {
    pub call: Call,
    pub json: Value,
}

/// The commonest call of an event, for when only the event is named.
pub fn usual_call(event: &'static Event) -> Call {
    let (subject, input) = match event.subject {
        Subject::Tool => ("Bash", json!({})),
        Subject::OneOf(_, values) | Subject::Any(_, values) => (values[0], Value::Null),
        Subject::None => ("", Value::Null),
    };
    Call { event, subject: subject.to_owned(), input }
}

impl Payload {
    /// Makes up whatever the call leaves unsaid.
    pub fn of_call(mut call: Call, host: &Host) -> Self {
        let mut json = json!({"hook_event_name": call.event.name});
        match call.event.subject {
            Subject::Tool => {
                fill(&mut call.input, usual_input(&call.subject, host));
                fill(&mut json, json!({"tool_name": call.subject, "tool_input": call.input}));
            }
            Subject::Any("file_path", _) => {
                json["file_path"] = host.start.join(&call.subject).to_string_lossy().into();
            }
            Subject::OneOf(field, _) | Subject::Any(field, _) => json[field] = json!(call.subject),
            Subject::None => {}
        }
        Self { call, json }
    }

    /// Takes a payload that the user wrote or captured. `event` is for one that names none.
    pub fn of_json(mut json: Value, event: Option<&'static Event>, host: &Host) -> Result<Self> {
        ensure!(json.is_object(), "it is not a JSON object");
        let named = json["hook_event_name"].as_str().map(|name| {
            Event::named(name).with_context(|| FaultKind::UnknownEvent(name.to_owned()).to_string())
        });
        let event =
            event.map(Ok).or(named).context("it has no `hook_event_name`: add `--event`")??;
        json["hook_event_name"] = event.name.into();
        let mut call = usual_call(event);
        match event.subject {
            Subject::Tool => {
                let tool = json["tool_name"].as_str().context("it has no `tool_name`")?;
                call = Call::of_tool(event, tool, json["tool_input"].clone(), &host.start);
                json["tool_input"] = call.input.clone();
            }
            Subject::OneOf(field, _) | Subject::Any(field, _) => {
                fill(&mut json, json!({field: call.subject}));
                call.subject = json[field].as_str().unwrap_or_default().to_owned();
            }
            Subject::None => {}
        }
        Ok(Self { call, json })
    }

    /// Adds the fields that are still missing. The transcript is an empty file in `scratch`.
    pub(super) fn complete(&mut self, host: &Host, scratch: &Path) -> Result<()> {
        let transcript = scratch.join("transcript.jsonl");
        fs::write(&transcript, "").context("cannot write a temporary file")?;
        let (transcript, folder) = (transcript.to_string_lossy(), host.start.to_string_lossy());
        let mut common =
            json!({"session_id": MADE_UP_ID, "transcript_path": transcript, "cwd": folder});
        if !matches!(self.call.event.name, "SessionStart" | "Setup") {
            fill(&mut common, json!({"prompt_id": MADE_UP_ID, "permission_mode": "default"}));
        }
        fill(&mut self.json, own_fields(&self.call, &transcript, &folder));
        fill(&mut self.json, common);
        Ok(())
    }

    /// A hook that meets a Monitor call only as Bash is told that it is Bash.
    pub(super) fn text_for(&self, hook: &Hook) -> String {
        let mut json = self.json.clone();
        let wants_bash = hook.filter().is_some_and(|rule| Filter::parse(rule).tool == "Bash");
        if json["tool_name"] == "Monitor" && (wants_bash || !hook.matcher.matches("Monitor")) {
            json["tool_name"] = "Bash".into();
        }
        format!("{json}\n")
    }
}

/// Adds to an object the members of `defaults` that it lacks.
fn fill(object: &mut Value, defaults: Value) {
    if let (Value::Object(object), Value::Object(defaults)) = (object, defaults) {
        for (key, value) in defaults {
            object.entry(key).or_insert(value);
        }
    }
}

fn usual_input(tool: &str, host: &Host) -> Value {
    let file = host.start.join("example.txt");
    let file = file.to_string_lossy();
    match tool {
        "Bash" | "PowerShell" | "Monitor" => json!({"command": "echo hello"}),
        "Read" => json!({"file_path": file}),
        "Write" => json!({"file_path": file, "content": ""}),
        "Edit" => {
            json!({"file_path": file, "old_string": "old", "new_string": "new", "replace_all": false})
        }
        "NotebookEdit" => json!({"notebook_path": file, "new_source": ""}),
        "Grep" | "Glob" => json!({"pattern": "example"}),
        _ => json!({}),
    }
}

fn usual_response(call: &Call) -> Value {
    match call.subject.as_str() {
        "Bash" | "PowerShell" => {
            json!({"stdout": "", "stderr": "", "interrupted": false, "isImage": false})
        }
        "Write" => {
            json!({"type": "create", "filePath": call.input["file_path"], "structuredPatch": []})
        }
        "Edit" => json!({"filePath": call.input["file_path"], "structuredPatch": []}),
        _ => json!({}),
    }
}

/// The fields of an event other than its subject.
#[rustfmt::skip]
fn own_fields(call: &Call, transcript: &str, folder: &str) -> Value {
    let subject = &call.subject;
    let stop = json!({
        "stop_hook_active": false, "last_assistant_message": "Done.",
        "background_tasks": [], "session_crons": [],
    });
    match call.event.name {
        "InstructionsLoaded" => json!({"file_path": format!("{folder}/CLAUDE.md"), "memory_type": "Project"}),
        "UserPromptSubmit" => json!({"prompt": "Hello."}),
        "UserPromptExpansion" => json!({"expansion_type": "slash_command", "command_args": "", "prompt": format!("/{subject}")}),
        "PreSkillShellCommand" => json!({"tool_use_id": TOOL_USE_ID, "command_name": "example", "invoked_by": "user"}),
        "PreToolUse" => json!({"tool_use_id": TOOL_USE_ID}),
        "PermissionRequest" => json!({"permission_suggestions": []}),
        "PermissionDenied" => json!({"tool_use_id": TOOL_USE_ID, "reason": "Blocked by classifier"}),
        "PostToolUse" => json!({"tool_response": usual_response(call), "tool_use_id": TOOL_USE_ID, "duration_ms": 1}),
        "PostToolUseFailure" => json!({"tool_use_id": TOOL_USE_ID, "error": "Exit code 1", "is_interrupt": false, "duration_ms": 1}),
        "PostToolBatch" => json!({"tool_calls": []}),
        "Elicitation" => json!({"message": "Which one?", "mode": "form"}),
        "ElicitationResult" => json!({"action": "accept", "mode": "form", "content": {}}),
        "SubagentStart" => json!({"agent_id": "example"}),
        "SubagentStop" => {
            let mut fields = json!({"agent_id": "example", "agent_transcript_path": transcript});
            fill(&mut fields, stop);
            fields
        }
        "TaskCreated" | "TaskCompleted" => json!({"task_id": "1", "task_subject": "An example"}),
        "TeammateIdle" => json!({"teammate_name": "example", "team_name": "example"}),
        "MessageDisplay" => json!({"turn_id": MADE_UP_ID, "message_id": MADE_UP_ID, "index": 0, "final": true, "delta": "Done."}),
        "Notification" => json!({"message": "Claude needs your attention"}),
        "Stop" => stop,
        "StopFailure" => json!({"last_assistant_message": "API Error"}),
        "Interrupt" => json!({"source": "user", "reason": "stop"}),
        "PreCompact" => json!({"custom_instructions": null}),
        "PostCompact" => json!({"compact_summary": "A summary."}),
        "PreModelSwitch" | "PostModelSwitch" => json!({
            "from_model": subject, "requested_model": subject, "source": "command", "context_tokens": 0,
            "prompt_cache_warm": false, "cache_ttl": "5m", "estimated_cache_write_usd": 0, "pricing": "catalog",
        }),
        "CwdChanged" => json!({"old_cwd": folder, "new_cwd": folder}),
        "DirectoryAdded" => json!({"directory": folder}),
        "FileChanged" => json!({"event": "change"}),
        "WorktreeCreate" => json!({"name": "hookman-test"}),
        // Hooks on this event delete the path that they are given, so it must not exist.
        "WorktreeRemove" => json!({"worktree_path": format!("{transcript}.worktree")}),
        _ => json!({}),
    }
}
