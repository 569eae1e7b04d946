//! The events that hooks can be attached to.

use std::time::Duration;

use super::HandlerType;

#[derive(Debug, PartialEq, Eq)]
pub struct Event {
    pub name: &'static str,
    /// When it is raised: "before a tool call".
    pub summary: &'static str,
    pub subject: Subject,
    /// What exit code 2 does.
    pub block: Block,
}

/// What an event's matchers are tried against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// Matchers are ignored.
    None,
    /// The tool's name. Only these events honour `if`.
    Tool,
    /// A field of the payload that holds one of these values.
    OneOf(&'static str, &'static [&'static str]),
    /// A field of the payload that can hold anything, such as these.
    Any(&'static str, &'static [&'static str]),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    /// It stops something, with this effect: "the tool call does not run".
    Stops(&'static str),
    /// It is too late to stop anything, but Claude is shown the hook's reason.
    TellsClaude,
    Nothing,
}

const fn event(name: &'static str, summary: &'static str, subject: Subject, block: Block) -> Event {
    Event { name, summary, subject, block }
}

const SESSION_SOURCES: &[&str] = &["startup", "resume", "clear", "compact", "fork"];
const EXIT_REASONS: &[&str] = &["other", "clear", "resume", "logout", "prompt_input_exit"];
const LOAD_REASONS: &[&str] =
    &["session_start", "nested_traversal", "path_glob_match", "include", "compact"];
const CONFIG_SOURCES: &[&str] =
    &["project_settings", "user_settings", "local_settings", "policy_settings", "skills"];
const NOTIFICATIONS: &[&str] = &[
    "permission_prompt",
    "idle_prompt",
    "auth_success",
    "elicitation_dialog",
    "elicitation_url_dialog",
    "elicitation_complete",
    "elicitation_response",
    "agent_needs_input",
    "agent_completed",
];
const API_ERRORS: &[&str] = &[
    "rate_limit",
    "overloaded",
    "authentication_failed",
    "oauth_org_not_allowed",
    "account_on_hold",
    "verification_required",
    "billing_error",
    "invalid_request",
    "model_not_found",
    "server_error",
    "max_output_tokens",
    "cloud_credential_error",
    "unknown",
];

/// Every event, roughly in the order in which a session raises them.
#[rustfmt::skip]
pub static EVENTS: [Event; 35] = {
    use Block::{Nothing, Stops, TellsClaude};
    use Subject::{Any, None, OneOf, Tool};
    [
        event("Setup", "on `--init` or `--maintenance`", OneOf("trigger", &["init", "maintenance"]), Nothing),
        event("SessionStart", "when a session starts", OneOf("source", SESSION_SOURCES), Nothing),
        event("InstructionsLoaded", "when a CLAUDE.md or rule file loads", OneOf("load_reason", LOAD_REASONS), Nothing),
        event("UserPromptSubmit", "when you send a prompt", None, Stops("the prompt is erased")),
        event("UserPromptExpansion", "when a slash command expands", Any("command_name", &["review"]), Stops("the command is not expanded")),
        event("PreSkillShellCommand", "before a skill's inline command", Tool, Stops("the command does not run")),
        event("PreToolUse", "before a tool call", Tool, Stops("the tool call does not run")),
        event("PermissionRequest", "when a call needs permission", Tool, Nothing),
        event("PermissionDenied", "when auto mode denies a call", Tool, Nothing),
        event("PostToolUse", "after a tool call succeeds", Tool, TellsClaude),
        event("PostToolUseFailure", "after a tool call fails", Tool, TellsClaude),
        event("PostToolBatch", "after a batch of tool calls", None, Stops("the turn ends")),
        event("Elicitation", "when an MCP server asks for input", Any("mcp_server_name", &["example"]), Stops("the request is declined")),
        event("ElicitationResult", "when you answer an MCP server", Any("mcp_server_name", &["example"]), Stops("the answer becomes a refusal")),
        event("SubagentStart", "when a subagent starts", Any("agent_type", &["general-purpose"]), Nothing),
        event("SubagentStop", "when a subagent finishes", Any("agent_type", &["general-purpose"]), Stops("the subagent keeps working")),
        event("TaskCreated", "when a task is created", None, Stops("the task is not created")),
        event("TaskCompleted", "when a task is marked done", None, Stops("the task stays open")),
        event("TeammateIdle", "when a teammate runs out of work", None, Stops("the teammate keeps working")),
        event("MessageDisplay", "while a reply is shown", None, Nothing),
        event("Notification", "when Claude Code notifies you", Any("notification_type", NOTIFICATIONS), Nothing),
        event("Stop", "when Claude finishes a turn", None, Stops("Claude keeps working")),
        event("StopFailure", "when an API error ends a turn", OneOf("error", API_ERRORS), Nothing),
        event("Interrupt", "when a turn is interrupted", OneOf("source", &["user", "session", "system"]), Nothing),
        event("PreCompact", "before compaction", OneOf("trigger", &["manual", "auto"]), Stops("the conversation is not compacted")),
        event("PostCompact", "after compaction", OneOf("trigger", &["manual", "auto"]), Nothing),
        event("PreModelSwitch", "before the model changes", Any("to_model", &["claude-sonnet-5"]), Stops("the model is not switched")),
        event("PostModelSwitch", "after the model changes", Any("to_model", &["claude-sonnet-5"]), Nothing),
        event("ConfigChange", "when a settings file changes", OneOf("source", CONFIG_SOURCES), Stops("the change is not applied")),
        event("CwdChanged", "when Claude changes folder", None, Nothing),
        event("DirectoryAdded", "when a working folder is added", OneOf("source", &["slash_command", "register_repo_root"]), Nothing),
        event("FileChanged", "when a watched file changes", Any("file_path", &[".env"]), Nothing),
        event("WorktreeCreate", "to create a worktree", None, Stops("the worktree is not created")),
        event("WorktreeRemove", "to remove a worktree", None, Nothing),
        event("SessionEnd", "when a session ends", OneOf("reason", EXIT_REASONS), Nothing),
    ]
};

/// The events on which a model can be asked for a verdict.
const JUDGED_BY_MODELS: &[&str] = &[
    "UserPromptSubmit",
    "UserPromptExpansion",
    "PreSkillShellCommand",
    "PreToolUse",
    "PermissionRequest",
    "PermissionDenied",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "SubagentStop",
    "TaskCreated",
    "TaskCompleted",
    "TeammateIdle",
    "Stop",
];

impl Event {
    pub fn named(name: &str) -> Option<&'static Self> {
        EVENTS.iter().find(|event| event.name == name)
    }

    /// The event that `typed` is most likely a slip for.
    pub fn nearest(typed: &str) -> Option<&'static Self> {
        crate::wording::nearest(typed, EVENTS.iter().map(|event| event.name)).and_then(Self::named)
    }

    /// Whether its hooks guard permissions, so that one malformed entry voids the whole file.
    pub fn is_gate(&self) -> bool {
        matches!(self.name, "PreToolUse" | "PermissionRequest" | "PreSkillShellCommand")
    }

    pub fn supports(&self, handler: HandlerType) -> bool {
        match handler {
            HandlerType::Command | HandlerType::McpTool => true,
            HandlerType::Http => !matches!(self.name, "SessionStart" | "Setup"),
            HandlerType::Prompt | HandlerType::Agent => JUDGED_BY_MODELS.contains(&self.name),
        }
    }

    /// Whether its hooks get `CLAUDE_ENV_FILE`, through which they set variables for later calls.
    pub fn can_export_variables(&self) -> bool {
        matches!(self.name, "SessionStart" | "Setup" | "CwdChanged" | "FileChanged")
    }

    /// How long a command hook without a `timeout` may take.
    pub fn default_timeout(&self) -> Duration {
        Duration::from_millis(match self.name {
            "SessionEnd" => 1_500,
            "MessageDisplay" => 10_000,
            "UserPromptSubmit" => 30_000,
            _ => 600_000,
        })
    }

    /// Whether `"onFailure": "block"` counts. Where a block means "keep working", it would loop.
    pub(super) fn honours_on_failure(&self) -> bool {
        !matches!(self.name, "Stop" | "SubagentStop" | "TaskCompleted" | "TeammateIdle")
    }

    /// Whether what a hook prints, other than JSON, is given to Claude.
    pub(super) fn takes_text_as_context(&self) -> bool {
        matches!(self.name, "SessionStart" | "UserPromptSubmit" | "UserPromptExpansion")
    }

    /// Whether commas, spaces and hyphens make its matcher a regex rather than a list of names.
    pub(super) fn has_narrow_names(&self) -> bool {
        matches!(self.name, "FileChanged" | "StopFailure")
    }
}
