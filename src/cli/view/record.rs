//! One hook as JSON, with all that its author wrote masked.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::{masked, masked_value};
use crate::claude::{HandlerType, Hook, HookSet};
use crate::redact;

/// The fields that say which hook a JSON record is about.
#[derive(Serialize)]
pub struct Record<'a> {
    id: &'a str,
    event: &'a str,
    /// A malformed matcher is shown as it was written.
    matcher: Value,
    r#if: Option<Cow<'a, str>>,
    r#type: Option<&'a str>,
    command: Option<Cow<'a, str>>,
    args: Option<Vec<String>>,
    /// The command with its arguments, the URL, the MCP tool or the prompt.
    action: String,
    timeout: Option<Value>,
    r#async: bool,
    scope: &'a str,
    /// Of its plugin, skill or agent.
    name: Option<&'a str>,
    file: Cow<'a, str>,
    line: usize,
}

impl<'a> Record<'a> {
    pub fn new(set: &'a HookSet, hook: &'a Hook) -> Self {
        let source = set.source(hook);
        Self {
            id: &hook.id,
            event: hook.event.map_or(&hook.event_name, |event| event.name),
            matcher: hook
                .written_matcher
                .as_ref()
                .map_or(Value::Null, |node| masked_value(&node.to_value())),
            r#if: hook.filter().map(redact::mask),
            r#type: hook.text("type").or(hook.kind().map(HandlerType::name)),
            command: hook.command().map(redact::mask),
            args: hook.args().map(|args| masked_words(&args)),
            action: masked(&hook.action()),
            timeout: hook.timeout().and(hook.handler.get("timeout")).map(|node| node.to_value()),
            r#async: hook.is_async(),
            scope: source.scope_name(),
            name: source.name(),
            file: source.path.to_string_lossy(),
            line: set.line(hook),
        }
    }
}

/// Masks arguments as one line, since `--token` says what the word after it is.
fn masked_words(words: &[&str]) -> Vec<String> {
    let secrets = redact::secrets(&words.join(" "));
    let mut end = 0;
    let mask = |word: &&str| {
        let start = end;
        end += word.len() + 1;
        let first = secrets.partition_point(|secret| secret.end <= start);
        match secrets.get(first).filter(|secret| secret.start < start + word.len()) {
            Some(secret) => [&word[..secret.start.saturating_sub(start)], redact::MASK].concat(),
            None => (*word).to_owned(),
        }
    };
    words.iter().map(mask).collect()
}
