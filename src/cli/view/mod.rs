//! What `list`, `test` and `doctor` share: which settings to read, and how to show a hook.

pub mod call;
pub mod hook;
pub mod record;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::claude::{HookSet, Inputs};
use crate::host::Host;
use crate::redact;
use crate::text::is_unprintable;

#[derive(clap::Args)]
#[group(id = "view")]
pub struct Args {
    /// Also read this file, as `claude --settings FILE` would
    #[arg(long, value_name = "FILE", display_order = 90)]
    settings: Option<PathBuf>,

    /// Read managed settings from this folder instead of the system's
    #[arg(long, value_name = "DIR", display_order = 90)]
    managed_dir: Option<PathBuf>,
}

impl Args {
    pub fn inputs(&self, host: &Host) -> Result<Inputs> {
        let from_start = |path: &Path| host.start.join(path).components().collect::<PathBuf>();
        let settings = self.settings.as_deref().map(from_start);
        if let Some(file) = &settings {
            ensure!(
                file.exists(),
                "`--settings` names `{}`, which does not exist",
                host.display(file)
            );
        }
        let managed_dir = self.managed_dir.as_deref().map(from_start);
        Ok(Inputs { settings, managed_dir, ..Inputs::default() })
    }

    pub fn load(&self, host: &Host) -> Result<HookSet> {
        Ok(HookSet::load(host, &self.inputs(host)?))
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// Prints JSON in which even the characters that JSON allows cannot steer a terminal.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> Result<()> {
    write_json_text(out, &serde_json::to_string_pretty(value)?)
}

pub fn write_json_text(out: &mut impl Write, json: &str) -> Result<()> {
    // CI runners obey `##[command]` anywhere in a line.
    let json = json.replace("##", "#\\u0023");
    let mut written = 0;
    for (at, found) in
        json.char_indices().filter(|&(_, c)| !c.is_ascii_whitespace() && is_unprintable(c))
    {
        write!(out, "{}\\u{:04x}", &json[written..at], u32::from(found))?;
        written = at + found.len_utf8();
    }
    Ok(writeln!(out, "{}", &json[written..])?)
}

pub fn masked(text: &str) -> String {
    redact::mask(text).into_owned()
}

pub fn masked_value(value: &Value) -> Value {
    let member = |(key, value): (&String, &Value)| {
        let is_secret = value.is_string() && redact::is_secret_name(key);
        (key.clone(), if is_secret { redact::MASK.into() } else { masked_value(value) })
    };
    match value {
        Value::String(text) => masked(text).into(),
        Value::Array(items) => items.iter().map(masked_value).collect(),
        Value::Object(members) => members.iter().map(member).collect(),
        other => other.clone(),
    }
}
