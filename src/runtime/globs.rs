//! The file patterns in templates' options.

use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

/// One pattern or a list, as in `.gitignore`: one with no `/` inside matches at any depth, and a
/// folder stands for all that is in it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Written")]
pub struct Globs(#[schemars(with = "Written")] Vec<Glob>);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a file pattern or a list of them")]
enum Written {
    One(String),
    Many(Vec<String>),
}

impl TryFrom<Written> for Globs {
    type Error = globset::Error;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let patterns = match written {
            Written::One(pattern) => vec![pattern],
            Written::Many(patterns) => patterns,
        };
        patterns.iter().map(|pattern| glob(pattern)).collect::<Result<_, _>>().map(Self)
    }
}

impl Globs {
    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// `file` is relative to the project.
    pub fn matches(&self, file: &Path) -> bool {
        GlobSet::new(&self.0).is_ok_and(|set| file.ancestors().any(|path| set.is_match(path)))
    }
}

fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    let pattern = pattern.trim().trim_end_matches('/');
    let depth = if pattern.contains('/') { "" } else { "**/" };
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    // Parsed alone first, so that an error quotes what the user wrote.
    Glob::new(pattern)?;
    GlobBuilder::new(&format!("{depth}{pattern}")).literal_separator(true).build()
}
