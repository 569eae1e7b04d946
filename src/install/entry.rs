//! One handler with its event and matcher, apart from any file.

use serde_json::{Map, Value, json};

/// One handler with what stands above it, apart from any file.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub event: String,
    /// The group's fields other than `hooks`, such as `matcher`.
    pub group: Map<String, Value>,
    pub handler: Value,
}

impl Entry {
    pub fn command(&self) -> Option<&str> {
        self.handler.get("command")?.as_str()
    }

    pub fn matcher(&self) -> Option<&Value> {
        self.group.get("matcher")
    }

    pub fn with_command(&self, command: String) -> Self {
        let mut entry = self.clone();
        entry.handler["command"] = command.into();
        entry
    }

    /// A group that holds just this handler.
    pub fn to_group(&self) -> Value {
        let mut group = self.group.clone();
        group.insert("hooks".into(), json!([self.handler]));
        group.into()
    }

    /// One line that is the same for equal entries, whatever the order of their keys.
    pub fn canonical(&self) -> String {
        let mut group = self.to_group();
        group.sort_all_objects();
        format!("{} {group}\n", self.event)
    }

    /// The entries of one group of `event`, each with its index in the group.
    pub fn all_in(event: &str, group: &Value) -> Vec<(Option<usize>, Self)> {
        let mut fields = group.as_object().cloned().unwrap_or_default();
        let event = event.to_owned();
        let Some(Value::Array(handlers)) = fields.shift_remove("hooks") else {
            fields.retain(|key, _| key == "matcher");
            return vec![(None, Self { event, group: fields, handler: group.clone() })];
        };
        fields.shift_remove(super::park::NOTE_KEY);
        let entry = |handler| Self { event: event.clone(), group: fields.clone(), handler };
        handlers
            .into_iter()
            .enumerate()
            .map(|(index, handler)| (Some(index), entry(handler)))
            .collect()
    }
}
