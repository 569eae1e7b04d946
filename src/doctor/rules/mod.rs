//! The rules, a file each. To add one, write its file and list it in [`RULES`].

mod bad_shebang;
mod bashism;
mod cannot_block;
mod dead_filter;
mod dead_matcher;
mod duplicate_hook;
mod duplicate_key;
mod exec_form;
mod flat_schema;
mod hooks_disabled;
mod ignored_matcher;
mod invalid_config;
mod invalid_entry;
mod invalid_json;
mod invalid_setting;
mod machine_path;
mod misplaced_hooks;
mod misread_input;
mod missing_program;
mod missing_script;
mod not_executable;
mod not_ignored;
mod object_matcher;
mod relative_path;
mod script_syntax;
mod stale_template;
mod stop_loop;
mod timeout_unit;
mod unknown_event;
mod unknown_field;
mod unknown_variable;
mod unquoted_path;
mod unshared_script;
mod unsupported_handler;

use std::fmt;

use super::exam::Exam;
use super::finding::Finding;
use super::index::Index;

pub struct Rule {
    pub name: &'static str,
    /// One line, without a full stop.
    pub summary: &'static str,
    /// Markdown: what goes wrong, and what to do.
    pub explanation: &'static str,
    /// What `--fix` does, if anything, starting with the verb.
    pub fix: Option<&'static str>,
    pub(super) check: Check,
}

#[derive(Clone, Copy)]
pub(super) enum Check {
    Files(fn(&Exam) -> Vec<Finding>),
    /// Needs git's answer, so it runs last.
    WithGit(fn(&Exam, &Index) -> Vec<Finding>),
}

/// The rules under their headings, from the outside in. Of two repairs that overlap, the earlier
/// rule's is made first.
pub static RULES: [(&str, &[&Rule]); 6] = [
    (
        "The file",
        &[
            &invalid_json::RULE,
            &duplicate_key::RULE,
            &invalid_setting::RULE,
            &misplaced_hooks::RULE,
            &hooks_disabled::RULE,
        ],
    ),
    (
        "The entry",
        &[
            &flat_schema::RULE,
            &object_matcher::RULE,
            &invalid_entry::RULE,
            &unknown_event::RULE,
            &unknown_field::RULE,
            &unsupported_handler::RULE,
            &timeout_unit::RULE,
            &duplicate_hook::RULE,
        ],
    ),
    ("Matching", &[&dead_matcher::RULE, &dead_filter::RULE, &ignored_matcher::RULE]),
    (
        "The command",
        &[
            &missing_script::RULE,
            &missing_program::RULE,
            &exec_form::RULE,
            &relative_path::RULE,
            &unquoted_path::RULE,
            &machine_path::RULE,
            &unknown_variable::RULE,
            &bashism::RULE,
        ],
    ),
    (
        "The script",
        &[
            &not_executable::RULE,
            &bad_shebang::RULE,
            &script_syntax::RULE,
            &misread_input::RULE,
            &cannot_block::RULE,
            &stop_loop::RULE,
        ],
    ),
    (
        "The repository",
        &[&unshared_script::RULE, &not_ignored::RULE, &stale_template::RULE, &invalid_config::RULE],
    ),
];

/// The rules that can find a hook unable to start.
pub(super) static OBSTACLES: [&Rule; 9] = [
    &exec_form::RULE,
    &unquoted_path::RULE,
    &relative_path::RULE,
    &missing_script::RULE,
    &not_executable::RULE,
    &bad_shebang::RULE,
    &missing_program::RULE,
    &machine_path::RULE,
    &script_syntax::RULE,
];

impl Rule {
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        RULES.iter().flat_map(|(_, rules)| rules.iter().copied())
    }

    /// Whether it concerns what Claude Code starts, rather than how that fares once started.
    pub(super) fn is_about_settings(&self) -> bool {
        let [file, entry, matching, ..] = &RULES;
        [file, entry, matching].iter().flat_map(|(_, rules)| *rules).any(|it| it.name == self.name)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.name == name)
    }
}

impl Check {
    pub fn run(self, exam: &Exam, index: &Index) -> Vec<Finding> {
        match self {
            Self::Files(check) => check(exam),
            Self::WithGit(check) => check(exam, index),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub(super) use not_ignored::personal_files;
