//! The page of rules, written from the rules themselves.

use std::fmt::Write;

use super::{RULES, Rule};

const INTRODUCTION: &str = "# Rules

What [`hookman doctor`](doctor.md) looks for. `hookman doctor --explain RULE` prints one section.

<!-- Generated from src/doctor/rules. To refresh it: SNAPSHOTS=overwrite cargo test rules_page -->

| Rule | Finds | `--fix` |
|---|---|---|
";

/// The text of `docs/rules.md`.
pub fn manual() -> String {
    let mut page = INTRODUCTION.to_owned();
    for Rule { name, summary, fix, .. } in Rule::all() {
        let fixes = if fix.is_some() { "yes" } else { "" };
        writeln!(page, "| [`{name}`](#{name}) | {summary} | {fixes} |").ok();
    }
    for (heading, rules) in &RULES {
        write!(page, "\n## {heading}\n").ok();
        for rule in *rules {
            write!(page, "\n### {}\n\n{}\n", rule.name, rule.described()).ok();
        }
    }
    page
}

impl Rule {
    /// All that is said of the rule, in Markdown.
    pub fn described(&self) -> String {
        let fix = self.fix.map(|fix| format!("\n\n`--fix` {fix}")).unwrap_or_default();
        format!("{}.\n\n{}{fix}", self.summary, self.explanation)
    }
}
