//! What Claude Code tells a hook.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::stdin;

/// The fields that templates read, of any event; an absent one is empty.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    pub hook_event_name: String,
    #[serde(deserialize_with = "or_default")]
    pub session_id: String,
    #[serde(deserialize_with = "or_default")]
    pub prompt_id: String,
    #[serde(deserialize_with = "or_default")]
    pub agent_type: String,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,

    pub tool_name: String,
    /// Its long strings are cut, except commands and paths.
    pub tool_input: Value,
    #[serde(deserialize_with = "or_default")]
    pub tool_use_id: String,
    pub tool_response: Option<Box<serde_json::value::RawValue>>,
    pub duration_ms: Option<f64>,
    #[serde(deserialize_with = "or_default")]
    pub error: String,
    #[serde(deserialize_with = "or_default")]
    pub is_interrupt: bool,

    pub prompt: String,
    #[serde(deserialize_with = "or_default")]
    pub message: String,
    pub stop_hook_active: bool,
}

impl Payload {
    /// Whether the call has only started a command, which runs on in the background.
    pub fn is_background(&self) -> bool {
        crate::claude::tool::takes_command(&self.tool_name)
            && self
                .tool_response
                .as_ref()
                .is_some_and(|it| it.get().contains("\"backgroundTaskId\":"))
    }

    pub fn read(input: impl Read) -> Result<Self> {
        let json = stdin::read_abridged(input).context("cannot read the hook's input")?;
        serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .context("the hook's input is not what Claude Code sends")
    }
}

/// A field that only adds detail must not cost the whole payload when its type changes.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(deserializer)?).unwrap_or_default())
}
