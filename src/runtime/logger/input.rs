//! A tool's input as the log keeps it: no file contents, no secrets, nothing long.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::redact;

/// Fields that hold what goes into a file, in Claude Code's tools and in common MCP servers.
#[rustfmt::skip]
const CONTENTS: &[&str] = &[
    "content", "contents", "old_string", "new_string", "new_source", "edits", "file_text",
    "old_str", "new_str", "oldText", "newText", "patch", "diff", "plan",
];
const COMMAND_BYTES: usize = 2000;
const TEXT_BYTES: usize = 500;
/// How many values of one input are kept, at any depth.
const MOST_VALUES: usize = 40;

pub fn for_log(input: &Value) -> Value {
    match input {
        Value::Object(_) => kept("", input, &mut { MOST_VALUES }),
        _ => Value::Object(Map::new()),
    }
}

fn kept(key: &str, value: &Value, room: &mut usize) -> Value {
    *room = room.saturating_sub(1);
    match value {
        Value::Bool(_) | Value::Null => value.clone(),
        _ if redact::is_secret_name(key) => redact::MASK.into(),
        Value::Number(_) => value.clone(),
        Value::String(text) if key == "command" => {
            redact::excerpt(&without_file_text(text), COMMAND_BYTES).into()
        }
        Value::String(text) => redact::excerpt(text, TEXT_BYTES).into(),
        Value::Array(items) => {
            items.iter().map_while(|item| (*room > 0).then(|| kept(key, item, room))).collect()
        }
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| !CONTENTS.contains(&key.as_str()))
            .map_while(|(key, inner)| {
                // In `{"name": "Authorization", "value": ...}` the name is beside the value.
                let beside = value["name"].as_str().or(value["key"].as_str());
                let name = beside.filter(|_| key == "value").unwrap_or(key);
                // A browser tool says what it types into.
                let is_password = key == "text"
                    && value["element"]
                        .as_str()
                        .is_some_and(|it| it.to_lowercase().contains("password"));
                let name = if is_password { "password" } else { name };
                (*room > 0).then(|| (redact::excerpt(key, TEXT_BYTES), kept(name, inner, room)))
            })
            .collect(),
    }
}

/// The command less the body of each heredoc that it writes to a file.
fn without_file_text(command: &str) -> Cow<'_, str> {
    if !command.contains("<<") {
        return command.into();
    }
    let mut kept = String::new();
    let mut lines = command.split_inclusive('\n');
    while kept.len() <= 2 * COMMAND_BYTES
        && let Some(line) = lines.next()
    {
        kept.push_str(line);
        if let Some(tag) = file_heredoc_tag(line) {
            kept.push_str("…\n");
            kept.extend(lines.find(|line| line.trim() == tag));
        }
    }
    kept.into()
}

/// The tag in `cat > file <<TAG`, `tee file <<TAG` or `git apply <<TAG`. A line is enough, and works
/// where the whole command would not parse.
fn file_heredoc_tag(line: &str) -> Option<&str> {
    let (_, after) = line.split_once("<<")?;
    let tag = after.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let tag = tag.split(|c: char| c.is_whitespace() || "'\"<>|;&)".contains(c)).next()?;
    let runs = |program| {
        line.split([' ', '\t', ';', '&', '|', '(', '<', '>', '\'', '"']).any(|word| word == program)
    };
    (!tag.is_empty()
        && (["tee", "patch", "apply"].into_iter().any(runs) || (runs("cat") && line.contains('>'))))
    .then_some(tag)
}
