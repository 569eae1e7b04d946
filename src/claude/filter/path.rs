//! `Edit(src/**)` against the file of a call.

use std::path::Path;

use globset::GlobBuilder;

use super::wildcard_matches;
use crate::host::Host;
use crate::paths::without_dots;

pub(super) fn matches(pattern: &str, file: &Path, host: &Host) -> bool {
    let (base, rule) = if pattern.starts_with("//") {
        (host.start.ancestors().last().unwrap_or(&host.start), &pattern[1..])
    } else if pattern.starts_with("~/") {
        (&*host.home, &pattern[1..])
    } else {
        (&*host.start, pattern.strip_prefix("./").unwrap_or(pattern))
    };
    let file = without_dots(&host.start.join(file));
    file.strip_prefix(base).is_ok_and(|inside| gitignore_matches(rule, inside))
        || pattern.starts_with('*') && wildcard_matches(pattern, &file.to_string_lossy())
}

/// As in .gitignore, but without case or negation: a rule that matches a folder covers its files.
fn gitignore_matches(rule: &str, file: &Path) -> bool {
    let folders_only = rule.ends_with('/');
    let rule = rule.trim_end_matches('/');
    let any_depth = if rule.contains('/') { "" } else { "**/" };
    let glob = rule.trim_start_matches('/').replace('{', "\\{").replace('}', "\\}");
    let glob = GlobBuilder::new(&format!("{any_depth}{glob}"))
        .literal_separator(true)
        .case_insensitive(true)
        .backslash_escape(true)
        .build();
    glob.is_ok_and(|glob| {
        let glob = glob.compile_matcher();
        let mut paths = file.ancestors().skip(usize::from(folders_only));
        paths.any(|path| !path.as_os_str().is_empty() && glob.is_match(path))
    })
}
