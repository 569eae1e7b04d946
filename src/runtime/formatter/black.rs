//! black, which formats a file that it is given even if the project excludes it.

use std::path::Path;

use crate::runtime::manifest::Manifests;

/// The flag that holds a named file to all of the project's exclusions.
pub fn exclusions(package: &Path) -> Option<String> {
    let mut manifests = Manifests::of(package);
    let options = manifests.value("pyproject.toml", "/tool/black")?.as_object()?;
    let patterns = options.iter().filter(|(name, _)| name.ends_with("exclude"));
    let patterns = patterns.filter_map(|(_, pattern)| pattern.as_str().filter(|it| !it.is_empty()));
    // black ignores the white space in a pattern of several lines, and only there.
    let groups: Vec<_> = patterns
        .map(|pattern| match pattern.contains('\n') {
            true => format!("(?x:{}\n)", pattern.replace("(?x)", "")),
            false => format!("(?-x:{pattern})"),
        })
        .collect();
    (!groups.is_empty()).then(|| format!("--force-exclude={}", groups.join("|")))
}
