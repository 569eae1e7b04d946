//! What a variable's name says that it should hold.

use crate::claude::Subject;
use crate::doctor::entry::Entry;
use crate::shell::listed;
use crate::wording::nearest;

/// Set for every hook, or for some sessions, besides those in `HookSet::env`.
const SET_BY_CLAUDE: &str = "CLAUDECODE CLAUDE_PID CLAUDE_EFFORT CLAUDE_CODE_SESSION_ID \
    CLAUDE_CODE_REMOTE CLAUDE_CODE_REMOTE_SESSION_ID CLAUDE_CODE_BRIDGE_SESSION_ID";

/// Words for parts of a call, each with the field of the input that holds it. The first row that
/// has a word of the name gives its meaning.
const FIELDS: &[(&str, &str)] = &[
    ("TRANSCRIPT", "transcript_path"),
    ("FILE FILES FILEPATH FILENAME EDITED CHANGED MODIFIED", "tool_input.file_path"),
    ("COMMAND CMD", "tool_input.command"),
    ("OUTPUT RESULT RESPONSE", "tool_response"),
    ("PROMPT", "prompt"),
    ("NOTIFICATION MESSAGE", "message"),
    ("INPUT PARAMS PARAMETERS ARGS ARGUMENTS", "tool_input"),
    ("EVENT", "hook_event_name"),
    ("TOOL", "tool_name"),
    ("SESSION", "session_id"),
    ("CWD WORKING", "cwd"),
];

/// Words for parts of a call that no one field holds.
const OTHER_PARTS: &str = "PAYLOAD CONTENT CONTENTS DIFF EXIT STDIN STDOUT STDERR STATUS ERROR";

/// Words that go with those without changing what is meant.
const FILLER: &str = "CLAUDE CODE HOOK NAME PATH PATHS ID USER BASH JSON DATA TEXT TYPE USE CALL DIR \
    DIRECTORY TARGET CURRENT LAST WRITTEN AFFECTED ACTIVE EDIT WRITE READ ARG";

/// Words in the names that people give their own settings.
const SWITCHES: &str = "DEBUG VERBOSE SKIP DISABLE DISABLED ENABLE ENABLED ALLOW LOG LEVEL URL \
    WEBHOOK KEY TOKEN SECRET TOPIC SOUND TIMEOUT MAX BIN HOME CONFIG QUIET STRICT NO OFF AUTO CACHE";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// This field of the input.
    Field(&'static str),
    /// The folder in this variable, which Claude Code does set.
    Folder(&'static str),
}

pub(super) fn is_set_by_claude(name: &str) -> bool {
    listed(SET_BY_CLAUDE, name) || name.starts_with("CLAUDE_PLUGIN_OPTION_")
}

pub(super) fn is_a_switch(name: &str) -> bool {
    name.split('_').any(|word| listed(SWITCHES, word))
}

/// `None` unless the whole name is about the call or the project's folder.
pub(super) fn meaning(name: &str) -> Option<Meaning> {
    let shouted = shouted(name);
    let words: Vec<_> = shouted.split('_').collect();
    let is_about_project = words.iter().any(|word| listed("PROJECT WORKSPACE REPO", word))
        && words.iter().all(|word| {
            listed("CLAUDE CODE PROJECT WORKSPACE REPO DIR DIRECTORY ROOT PATH FOLDER", word)
        });
    if is_about_project || nearest(name, ["CLAUDE_PROJECT_DIR"]).is_some() {
        return Some(Meaning::Folder("CLAUDE_PROJECT_DIR"));
    }
    if name == "CLAUDE_SKILL_DIR" || name == "CLAUDE_PLUGIN_DIR" {
        return Some(Meaning::Folder("CLAUDE_PLUGIN_ROOT"));
    }
    let has = |names| words.iter().any(|word| listed(names, word));
    let is_known =
        |word: &&str| listed(FILLER, word) || FIELDS.iter().any(|(names, _)| listed(names, word));
    let (_, field) =
        FIELDS.iter().find(|(names, _)| has(names)).filter(|_| words.iter().all(is_known))?;
    // `OUTPUT_FILE`, `SESSION_DIR` and `TOOL_PATH` are places of the author's own.
    let is_another_place = match *field {
        "cwd" | "transcript_path" => false,
        "tool_input.file_path" => {
            has("DIR DIRECTORY SESSION PROMPT EVENT MESSAGE COMMAND JSON DATA")
                || has("OUTPUT RESULT RESPONSE") && !has("TOOL")
        }
        _ => has("DIR DIRECTORY PATH PATHS"),
    };
    (!is_another_place).then_some(Meaning::Field(field))
}

/// Whether a name of no known meaning is still about the call, as `CLAUDE_TOOL_EXIT_CODE` is.
pub(super) fn is_about_the_call(name: &str) -> bool {
    let is_prefixed = ["CLAUDE_", "TOOL_", "HOOK_"].iter().any(|prefix| name.starts_with(prefix));
    let mut words = name.split('_').skip(1);
    let is_part =
        |word| listed(OTHER_PARTS, word) || FIELDS.iter().any(|(names, _)| listed(names, word));
    is_prefixed && !name.starts_with("CLAUDE_CODE_") && words.any(is_part)
}

/// `filePath` as `FILE_PATH`.
fn shouted(name: &str) -> String {
    let mut shouted = String::new();
    let mut follows_lowercase = false;
    for c in name.chars() {
        if follows_lowercase && c.is_uppercase() {
            shouted.push('_');
        }
        follows_lowercase = c.is_lowercase();
        shouted.push(c.to_ascii_uppercase());
    }
    shouted
}

pub(super) fn is_in_payload(field: &str, entry: &Entry) -> bool {
    entry.hook.meant_event().is_some_and(|event| match field {
        "prompt" => event.name == "UserPromptSubmit",
        "message" => event.name == "Notification",
        "tool_response" => event.name == "PostToolUse",
        _ => !field.starts_with("tool_") || event.subject == Subject::Tool,
    })
}
