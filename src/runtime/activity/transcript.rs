//! Tool calls as Claude Code's transcript of a session records them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::backwards::Backwards;
use super::{Period, Step};
use crate::audit::{Outcome, Subject};

#[derive(Default)]
pub struct Transcript {
    /// Newest first.
    pub steps: Vec<Step>,
    /// The time of the period's first message.
    pub began: Option<Timestamp>,
    pub has_messages: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    #[serde(rename = "type")]
    role: &'a str,
    #[serde(borrow)]
    message: Message<'a>,
    prompt_id: Option<&'a str>,
    timestamp: Option<&'a str>,
    /// Claude Code wrote this message in the user's name.
    #[serde(default)]
    is_meta: bool,
    tool_denial_kind: Option<&'a str>,
}

#[derive(Deserialize)]
struct Message<'a> {
    /// Text, or a list of blocks.
    #[serde(borrow)]
    content: &'a RawValue,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(alias = "tool_use_id")]
    id: &'a str,
    #[serde(borrow)]
    name: Cow<'a, str>,
    #[serde(borrow)]
    input: Subject<'a>,
    is_error: Option<bool>,
}

pub fn read(path: &Path, period: Period, prompt_id: &str) -> Transcript {
    let mut transcript = Transcript::default();
    let Some(mut lines) = Backwards::open(path) else { return transcript };
    let mut outcomes = HashMap::new();
    while let Some(line) = lines.previous() {
        let Ok(row) = serde_json::from_slice::<Row>(line) else { continue };
        // Other rows quote earlier messages, as they were sent to the API.
        if !matches!(row.role, "user" | "assistant") {
            continue;
        }
        transcript.has_messages = true;
        let id = row.prompt_id.filter(|_| !prompt_id.is_empty());
        if period == Period::Turn && id.is_some_and(|id| id != prompt_id) {
            break;
        }
        let blocks: Vec<Block> =
            serde_json::from_str(row.message.content.get()).unwrap_or_default();
        for block in blocks.iter().rev() {
            if block.kind == "tool_result" {
                outcomes.insert(block.id.to_owned(), outcome(&row, block));
            } else if block.kind == "tool_use" {
                let outcome = outcomes.remove(block.id).unwrap_or(Outcome::Ok);
                transcript.steps.push(Step::new(block.id, &block.name, &block.input, outcome));
            }
        }
        if row.role == "user" {
            transcript.began = row.timestamp.and_then(|time| time.parse().ok());
            let is_prompt = !row.is_meta && blocks.iter().all(|block| block.kind != "tool_result");
            if period == Period::Turn && is_prompt && id.is_none() {
                break;
            }
        }
    }
    transcript
}

fn outcome(row: &Row, result: &Block) -> Outcome {
    match (result.is_error, row.tool_denial_kind) {
        (Some(true), Some(_)) => Outcome::Stopped,
        (Some(true), None) => Outcome::Failed,
        _ => Outcome::Ok,
    }
}
