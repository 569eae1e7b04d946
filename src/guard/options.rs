//! The `guard` section of `hookman.json`.

use std::collections::BTreeMap;
use std::path::Path;

use glob::MatchOptions;
use jiff::civil::Time;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::{Decision, RULES, Rule};
use crate::options::{Layer, OptionsError};
use crate::wording;

pub(super) const SECTION: &str = "guard";

/// What the guard stops. A guard in the user scope takes from a project's files only what makes it
/// stricter.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "GuardOptions")]
pub struct Options {
    /// The answer for each rule, in place of its default.
    #[schemars(schema_with = "rules_schema")]
    pub(super) rules: BTreeMap<String, Decision>,
    /// Paths that Claude may not read, change or delete. A glob without a
    /// slash matches at any depth; others start at the project, `~/` or `/`.
    #[schemars(with = "Vec<String>")]
    pub(super) protect_paths: Vec<PathGlob>,
    /// Paths that Claude may read, but not change or delete, written like `protectPaths`.
    #[schemars(with = "Vec<String>")]
    pub(super) read_only_paths: Vec<PathGlob>,
    /// Paths that no rule applies to, written like `protectPaths`.
    #[schemars(with = "Vec<String>")]
    pub(super) exempt_paths: Vec<PathGlob>,
    /// More commands to stop, such as `npm publish` or `make deploy-*`.
    pub(super) stop_commands: Vec<String>,
    /// Commands that no rule applies to, such as `docker compose down -v`. Every operand must be
    /// matched; end with `...` to accept more.
    pub(super) exempt_commands: Vec<String>,
    /// More programs that run the command after them, such as `with-env` or `devbox run`.
    pub(super) wrappers: Vec<String>,
    /// If set, Claude may change files only in these folders and in temporary ones.
    #[schemars(with = "Option<Vec<String>>")]
    pub(super) edit_only_in: Option<Vec<PathGlob>>,
    /// Local times when network commands are refused, such as `22:00-07:00`.
    #[schemars(with = "Vec<String>")]
    pub(super) quiet_hours: Vec<Hours>,
}

fn rules_schema(generator: &mut SchemaGenerator) -> Schema {
    let decision = generator.subschema_for::<Decision>();
    let properties = RULES.iter().filter(|info| info.rule != Rule::UnreadableOptions).map(|info| {
        let description = format!("A call that {}. Default: `{}`.", info.harm, info.default.name());
        (info.name.to_owned(), serde_json::json!({"description": description, "allOf": [decision]}))
    });
    let properties: serde_json::Map<_, _> = properties.collect();
    json_schema!({"type": "object", "properties": properties, "additionalProperties": false})
}

/// Every fault in one file's `guard` section. The guard itself passes over an unknown rule, which
/// a teammate's newer hookman may know.
pub fn check_options(layer: &Layer) -> Vec<OptionsError> {
    let rules = layer.root.get(SECTION).and_then(|section| section.get("rules"));
    let unknown = rules
        .into_iter()
        .flat_map(|rules| rules.members())
        .filter(|member| Rule::named(&member.key).is_none());
    let unknown = unknown.map(|member| {
        let mut cause = format!("the guard has no rule `{}`", member.key);
        if let Some(name) = wording::nearest(&member.key, RULES.iter().map(|info| info.name)) {
            cause += &format!("; did you mean `{name}`?");
        }
        layer.error(member.key_span.clone(), cause)
    });
    layer.section::<Options>(SECTION).err().into_iter().chain(unknown).collect()
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct PathGlob {
    pub base: Base,
    pattern: glob::Pattern,
}

/// Where a glob starts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Base {
    Project,
    Home,
    Root,
    /// It is one name, which may stand at any depth.
    Anywhere,
}

impl TryFrom<String> for PathGlob {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let written = written.trim();
        let trimmed = written.trim_end_matches("/**").trim_end_matches('/');
        let (base, rest) = match trimmed.split_once('/') {
            Some(("~", rest)) => (Base::Home, rest),
            Some((".", rest)) => (Base::Project, rest),
            None if trimmed == "~" => (Base::Home, ""),
            None if trimmed == "." => (Base::Project, ""),
            None if trimmed.is_empty() => return Err(format!("`{written}` names no path")),
            None if trimmed == written.trim_end_matches('/') => (Base::Anywhere, trimmed),
            _ if Path::new(trimmed).has_root() => (Base::Root, trimmed),
            _ => (Base::Project, trimmed),
        };
        let pattern = glob::Pattern::new(rest)
            .map_err(|error| format!("`{written}` is not a glob: {}", error.msg))?;
        Ok(Self { base, pattern })
    }
}

impl PathGlob {
    /// Whether the glob names `path`, which is relative to its base, or a folder around it.
    pub fn covers(&self, path: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        match self.base {
            Base::Anywhere => path.iter().any(|name| self.pattern.matches_path(Path::new(name))),
            _ => path.ancestors().any(|around| self.pattern.matches_path_with(around, options)),
        }
    }

    pub fn as_path(&self) -> &Path {
        Path::new(self.pattern.as_str())
    }
}

/// From one time of day up to another, which may be past midnight.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Hours {
    from: Time,
    until: Time,
}

impl TryFrom<String> for Hours {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let time = |text: &str| match text.trim() {
            "24:00" => Some(Time::midnight()),
            text => Time::strptime("%H:%M", text).ok(),
        };
        let range = written.split_once(['-', '–']);
        let hours =
            range.and_then(|(from, until)| Some(Self { from: time(from)?, until: time(until)? }));
        hours.ok_or_else(|| format!("`{written}` is not a range of hours such as `22:00-07:00`"))
    }
}

impl Hours {
    /// A range that ends where it starts is the whole day.
    pub fn contain(self, time: Time) -> bool {
        if self.from < self.until {
            (self.from..self.until).contains(&time)
        } else {
            !(self.until..self.from).contains(&time)
        }
    }
}

impl std::fmt::Display for Hours {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}-{}", self.from.strftime("%H:%M"), self.until.strftime("%H:%M"))
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::time;

    use super::*;

    #[test]
    fn hours_may_cross_midnight() {
        let quiet = |range: &str| {
            let hours = Hours::try_from(range.to_owned()).unwrap();
            [0, 7, 12, 22].map(|hour| hours.contain(time(hour, 0, 0, 0)))
        };
        assert_eq!(quiet("22:00-7:00"), [true, false, false, true]);
        assert_eq!(quiet("07:00 - 22:00"), [false, true, true, false]);
        assert_eq!(quiet("00:00-24:00"), [true; 4]);
    }
}
