//! One occurrence of an event, to try hooks against.

use std::path::Path;

use serde_json::Value;

use super::{Event, Subject, tool};
use crate::paths::without_dots;

#[derive(Debug, Clone)]
pub struct Call {
    pub event: &'static Event,
    /// What matchers are tried against: the tool's name, or the event's own field.
    pub subject: String,
    /// The tool's input; null for an event without a tool.
    pub input: Value,
}

impl Call {
    /// A tool call as hooks see it: under today's name, its file's path made absolute.
    pub fn of_tool(event: &'static Event, name: &str, mut input: Value, folder: &Path) -> Self {
        let subject = tool::current_name(name).to_owned();
        if let Some(Value::String(file)) =
            tool::file_field(&subject).and_then(|it| input.get_mut(it))
        {
            *file = without_dots(&folder.join(&*file)).to_string_lossy().into_owned();
        }
        Self { event, subject, input }
    }

    /// The values under which hooks meet this call. A Monitor call also counts as Bash, and a
    /// watched file is matched by its name.
    pub(super) fn guises(&self) -> Vec<&str> {
        match (self.event.subject, self.subject.as_str()) {
            (Subject::Tool, "Monitor") => vec!["Monitor", "Bash"],
            (Subject::Any("file_path", _), path) => path.rsplit(['/', '\\']).take(1).collect(),
            (_, subject) => vec![subject],
        }
    }
}
