//! The fields that people invent to say which calls a hook is for, such as `file_paths`.

use serde_json::{Map, Value};

use super::globs::{command_globs, file_globs};
use super::matching::{self, Narrowing};
use crate::claude::tool;
use crate::shell::listed;

const TOOL_KEYS: &str = "matcher match tool_name tool_names toolName tool tools";
const COMMAND_KEYS: &str = "command_pattern command_patterns commandPattern command_regex";
const FILE_KEYS: &str = "file_paths file_path filePaths filePath file_pattern file_patterns \
    filePattern filePatterns path_pattern paths path files glob";

#[derive(Default)]
struct Criteria<'a> {
    tools: Vec<&'a str>,
    commands: Vec<&'a str>,
    files: Vec<&'a str>,
    /// For commands or for files, as the tool has it.
    patterns: Vec<&'a str>,
}

pub(super) fn is_criterion(key: &str) -> bool {
    [TOOL_KEYS, COMMAND_KEYS, FILE_KEYS, "pattern"].iter().any(|keys| listed(keys, key))
}

/// What such fields mean, if all of it can be said in Claude Code's terms.
pub(super) fn convert(written: &Map<String, Value>) -> Option<Narrowing> {
    let Criteria { tools, mut commands, mut files, mut patterns } = read(written)?;
    let names = tools.iter().flat_map(|tools| tools.split(['|', ','])).map(str::trim);
    let names = names.filter(|name| !matches!(*name, "" | "*" | ".*"));
    let mut tools: Vec<_> = names.map(matching::meant_tool).collect::<Option<_>>()?;
    match tools.first() {
        Some(first) if tool::takes_command(first) => commands.append(&mut patterns),
        Some(_) => files.append(&mut patterns),
        None if !patterns.is_empty() => return None,
        None => {
            let implied = [("Bash", &commands), ("Edit", &files), ("Write", &files)].into_iter();
            tools.extend(implied.filter(|(_, it)| !it.is_empty()).map(|(name, _)| name.to_owned()));
        }
    }
    let mut rules = Vec::new();
    for name in tools.iter().filter(|name| *name != "MultiEdit") {
        let globs = match name {
            _ if commands.is_empty() && files.is_empty() => continue,
            _ if tool::takes_command(name) => expand(&commands, command_globs)?,
            _ if tool::file_field(name).is_some() => expand(&files, file_globs)?,
            _ => return None,
        };
        rules.extend(globs.iter().map(|glob| format!("{name}({glob})")));
    }
    Some(Narrowing::new(tools, rules))
}

fn read(written: &Map<String, Value>) -> Option<Criteria<'_>> {
    let mut criteria = Criteria::default();
    for (key, value) in written {
        let list = match key {
            _ if listed(TOOL_KEYS, key) => &mut criteria.tools,
            _ if listed(COMMAND_KEYS, key) || key == "command" => &mut criteria.commands,
            _ if listed(FILE_KEYS, key) => &mut criteria.files,
            _ if key == "pattern" => &mut criteria.patterns,
            _ => return None,
        };
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        list.extend(values.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?);
    }
    Some(criteria)
}

fn expand(patterns: &[&str], globs: fn(&str) -> Option<Vec<String>>) -> Option<Vec<String>> {
    let expanded: Option<Vec<_>> = patterns.iter().map(|pattern| globs(pattern)).collect();
    Some(expanded?.concat()).filter(|globs| !globs.is_empty())
}
