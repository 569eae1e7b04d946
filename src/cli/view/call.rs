//! The flags that describe a made-up call.

use anyhow::{Context, Result, bail, ensure};
use clap::builder::TypedValueParser;
use serde_json::{Map, Value};

use crate::claude::{Call, EVENTS, Event, FaultKind, Subject, tool};
use crate::cli::completing::Completing;
use crate::cli::style::{self, WARN};
use crate::host::Host;
use crate::wording;

#[derive(clap::Args)]
#[group(id = "call")]
#[command(next_help_heading = "A call")]
pub struct Args {
    /// The event [default with a tool call: PreToolUse]
    #[arg(long, value_parser = Completing::EVENTS.try_map(|name| parse_event(&name)), hide_possible_values = true)]
    pub event: Option<&'static Event>,

    /// The tool [default: Bash with --command, Edit with --file]
    #[arg(long)]
    tool: Option<String>,

    /// The shell command that Claude would run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    command: Option<String>,

    /// The file that the tool would work on
    #[arg(long, value_name = "PATH")]
    file: Option<String>,

    /// The tool's input, as a JSON object
    #[arg(long, value_name = "JSON")]
    input: Option<String>,

    /// For an event without a tool, what its matchers see, such as `startup`
    #[arg(long = "match", value_name = "VALUE", requires = "event", conflicts_with = "tool")]
    subject: Option<String>,
}

pub fn parse_event(name: &str) -> Result<&'static Event> {
    Event::named(name).with_context(|| {
        let unknown = FaultKind::UnknownEvent(name.to_owned());
        match Event::nearest(name) {
            Some(_) => unknown.to_string(),
            None => {
                format!("{unknown}. It has {}", wording::series(EVENTS.iter().map(|it| it.name)))
            }
        }
    })
}

impl Args {
    /// `None` when the flags name no more than an event whose matchers need a value.
    pub fn call(&self, host: &Host) -> Result<Option<Call>> {
        let is_tool_call = [&self.tool, &self.command, &self.file, &self.input];
        let is_tool_call = is_tool_call.iter().any(|flag| flag.is_some());
        let by_default = Event::named("PreToolUse").filter(|_| is_tool_call);
        let Some(event) = self.event.or(by_default) else { return Ok(None) };
        let name = event.name;
        if event.subject == Subject::Tool {
            let is_named = is_tool_call || self.subject.is_some();
            return is_named.then(|| self.tool_call(event, host)).transpose();
        }
        ensure!(!is_tool_call, "{name} is not about a tool call: leave out the tool's flags");
        let subject = match (event.subject, &self.subject) {
            (Subject::None, _) => String::new(),
            (_, None) => return Ok(None),
            (Subject::OneOf(field, known), Some(value)) if !known.contains(&value.as_str()) => {
                let known = wording::alternatives(known.iter().map(|it| format!("`{it}`")));
                style::remark(WARN, "warning", &format!("{name}'s `{field}` is {known}"));
                value.clone()
            }
            (_, Some(value)) => value.clone(),
        };
        Ok(Some(Call { event, subject, input: Value::Null }))
    }

    fn tool_call(&self, event: &'static Event, host: &Host) -> Result<Call> {
        let mut input: Map<String, Value> = match &self.input {
            Some(json) => serde_json::from_str(json).context("`--input` is not a JSON object")?,
            None => Map::new(),
        };
        let name = match self.tool.as_ref().or(self.subject.as_ref()) {
            Some(name) => checked_tool(name)?,
            None if self.command.is_some() || input.contains_key("command") => "Bash",
            None if self.file.is_some() => "Edit",
            None => bail!("`--input` needs `--tool` to say whose input it is"),
        };
        let is_built_in = tool::BUILT_IN.contains(&name);
        if let Some(command) = &self.command {
            let is_fit = tool::takes_command(name) || !is_built_in;
            ensure!(is_fit, "`{name}` takes no command: use `--file` or `--input`");
            input.insert("command".into(), command.as_str().into());
        }
        if let Some(file) = &self.file {
            let field = match name {
                "Grep" | "Glob" => Some("path"),
                _ => tool::file_field(name).or((!is_built_in).then_some("file_path")),
            };
            let field = field.with_context(|| format!("`{name}` takes no file: use `--input`"))?;
            input.insert(field.into(), file.as_str().into());
        }
        Ok(Call::of_tool(event, name, input.into(), &host.start))
    }
}

fn checked_tool(name: &str) -> Result<&str> {
    if let Some(meant) = tool::respelt(name) {
        bail!("tool names are case-sensitive: did you mean `--tool {meant}`?");
    }
    if !name.starts_with("mcp__") && !tool::known_names().any(|known| known == name) {
        let advice = match wording::nearest(name, tool::known_names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "it may be newer than hookman".to_owned(),
        };
        style::remark(WARN, "warning", &format!("`{name}` is not a known tool: {advice}"));
    }
    Ok(tool::current_name(name))
}
