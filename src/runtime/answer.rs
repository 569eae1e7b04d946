//! What a template says back to Claude Code.

use std::io::{self, Write};

use serde_json::json;

use crate::redact;

/// None of these exits 2: JSON is the one channel, so a reason is never lost.
#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Nothing,
    /// Facts for Claude to read.
    Context(String),
    /// A message that only the user sees.
    Message(String),
    /// Sends Claude back to work at a Stop, or withholds a prompt.
    Block(String),
    /// `deny` or `ask`, before a tool call.
    Permission {
        decision: &'static str,
        reason: String,
    },
    /// An escape sequence for Claude Code to write to its terminal.
    Terminal(String),
}

impl Answer {
    pub fn send(self, event: &str) -> io::Result<()> {
        let json = match self {
            Self::Nothing => return Ok(()),
            Self::Context(text) => {
                let text = redact::mask(&text);
                json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
            }
            Self::Message(text) => json!({"systemMessage": text}),
            Self::Block(reason) if event == "UserPromptSubmit" => json!({
                "decision": "block",
                "reason": reason,
                "hookSpecificOutput": {"hookEventName": event, "suppressOriginalPrompt": true},
            }),
            Self::Block(reason) => json!({"decision": "block", "reason": reason}),
            Self::Permission { decision, reason } => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": decision,
                "permissionDecisionReason": reason,
            }}),
            Self::Terminal(sequence) => json!({"terminalSequence": sequence}),
        };
        writeln!(io::stdout().lock(), "{json}")
    }
}
