//! What a line of the log holds. Readers ignore fields they do not know.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The time as records hold it: UTC and of one width, so that text order is time order.
pub fn written(time: Timestamp) -> String {
    format!("{time:.3}")
}

pub fn now() -> String {
    written(Timestamp::now())
}

/// The time with which every record starts, found without parsing the line.
pub fn time_of(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(br#"{"time":""#)?.get(.."2030-01-01T00:00:00.000Z".len())
}

/// The text by which a line about the call with this id is found.
pub fn id_mark(id: &str) -> Option<String> {
    (!id.is_empty()).then(|| format!("\"id\":{}", serde_json::Value::from(id)))
}

/// One tool call. `Input` is the whole masked input when writing, a [`Subject`] when reading.
#[derive(Debug, Serialize, Deserialize)]
pub struct Call<'a, Input = Subject<'a>> {
    #[serde(borrow)]
    pub time: Cow<'a, str>,
    #[serde(borrow, default)]
    pub session: Cow<'a, str>,
    #[serde(borrow)]
    pub tool: Cow<'a, str>,
    #[serde(default)]
    pub input: Input,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The command was left running, so `outcome` says only that it started.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub background: bool,
    /// The rule that stopped the call.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub rule: Cow<'a, str>,
    /// The kind of subagent that made the call.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub agent: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub id: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub prompt_id: Cow<'a, str>,
    /// The project's folder in the main checkout.
    #[serde(borrow, default)]
    pub project: Cow<'a, str>,
    /// The project's folder in the linked worktree where the call was made.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub worktree: Cow<'a, str>,
    /// Claude's current folder, when that is not the project's.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub cwd: Cow<'a, str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Failed,
    Interrupted,
    Stopped,
    /// The guard asked the user. If the call then ran, a second line has the same `id`.
    Asked,
    /// Written by a later hookman.
    #[serde(other)]
    Unknown,
}

impl Outcome {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Interrupted)
    }

    /// Whether the call did not run.
    pub fn is_stop(self) -> bool {
        matches!(self, Self::Stopped | Self::Asked)
    }
}

/// What stop-summary told the user.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    pub time: String,
    pub session: String,
    pub summary: String,
    /// Every file that changed, also those that the summary leaves out.
    pub files: Vec<String>,
    pub prompt_id: String,
    pub project: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prompt {
    pub time: String,
    pub session: String,
    pub prompt: String,
    /// It held a credential, and was not sent.
    pub stopped: bool,
    pub prompt_id: String,
    pub project: String,
}

/// The parts of a call's input that say what it was about.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Subject<'a> {
    #[serde(borrow)]
    command: Text<'a>,
    #[serde(borrow)]
    file_path: Text<'a>,
    #[serde(borrow)]
    notebook_path: Text<'a>,
}

/// A string, or nothing: an MCP tool may give the same name a value of any type.
#[derive(Debug, Default)]
struct Text<'a>(Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Any<'a> {
            Text(#[serde(borrow)] Cow<'a, str>),
            Other(serde::de::IgnoredAny),
        }
        Ok(match Any::deserialize(deserializer)? {
            Any::Text(text) => Self(text),
            Any::Other(_) => Self::default(),
        })
    }
}

impl Subject<'_> {
    pub fn command(&self) -> Option<&str> {
        Some(&*self.command.0).filter(|command| !command.is_empty())
    }

    pub fn file(&self) -> Option<&str> {
        [&*self.file_path.0, &*self.notebook_path.0].into_iter().find(|path| !path.is_empty())
    }
}

impl<'a> Call<'a> {
    /// Reads one line of the log; a torn one gives `None`.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        serde_json::from_str(str::from_utf8(line).ok()?).ok()
    }

    /// The file that the call was about; one of the project's is relative to it.
    pub fn file(&self) -> Option<&str> {
        let file = self.input.file()?;
        let inside = |folder: &str| {
            file.strip_prefix(folder)?.strip_prefix(['/', '\\']).filter(|_| !folder.is_empty())
        };
        inside(&self.worktree).or_else(|| inside(&self.project)).or(Some(file))
    }
}
