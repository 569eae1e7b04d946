mod names;
mod rewrite;

use std::collections::HashSet;

use self::names::Meaning;
use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::trace::{Language, Read, Substitute, Usage, Via};
use crate::doctor::unit::Origin;
use crate::shell::listed;

pub(super) static RULE: Rule = Rule {
    name: "unknown-variable",
    summary: "A hook reads a variable that Claude Code never sets",
    explanation: r#"The call arrives as JSON on standard input, and in no other way. `${file_path}`, `$CLAUDE_FILE_PATHS`, `$TOOL_INPUT` and `$1` are always empty, so a guard that tests them passes everything, and `eslint --fix $file_path` rewrites the whole tree. Read the input instead:

```sh
file_path=$(jq -r '.tool_input.file_path // empty')
```

Any unset name that starts with `CLAUDE_`, or is made of words for parts of a call, is reported. Names that the hook assigns, that are set in `env` or in your environment, or that look like your own switches are not."#,
    fix: Some(
        "rewrites a command to take the value from standard input with `jq`, `python3` or \
        `node`, whichever is installed, and to do nothing when it is empty. Scripts are left to \
        you. If a command cannot be rewritten, no other repair wakes its hook.",
    ),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let mut found = Vec::new();
    for (entry, run) in exam.runs() {
        let unset: Vec<_> =
            run.unit.trace.reads.iter().filter(|read| is_unset(entry, run, read)).collect();
        let is_command = run.caller.is_none();
        let rewrite = (is_command && !unset.is_empty())
            .then(|| rewrite::splices(exam, entry, &unset))
            .flatten();
        // `exec-form` first turns such a handler into a command, which can then be rewritten.
        let is_next = rewrite.is_some()
            && matches!(&run.unit.origin, Origin::Exec(form) if form.first_slip().is_some());
        let repair = rewrite.and_then(|splices| run.unit.edit_command(&entry.file, splices));
        let is_hazard = repair.is_none()
            && !is_next
            && unset
                .iter()
                .any(|read| read.usage == Usage::Argument && read.default == Substitute::None);
        let harm = is_hazard.then_some("runs with an empty argument");
        let mut named = HashSet::new();
        let firsts = unset.iter().filter(|read| named.insert(&read.name));
        found.extend(
            firsts.map(|read| {
                report(entry, run, read).repair(repair.clone()).hazard(entry.index, harm)
            }),
        );
    }
    found
}

fn is_unset(entry: &Entry, run: &Run, read: &Read) -> bool {
    let (name, is_command) = (read.name.as_str(), run.caller.is_none());
    if read.is_placeholder
        && (!is_command || !matches!(names::meaning(name), Some(Meaning::Field(_))))
    {
        return false;
    }
    if name == "1" {
        return is_missing_argument(entry, run, read);
    }
    let is_given = names::is_set_by_claude(name)
        || entry.environment.is_set(name)
        || name == "CLAUDE_ENV_FILE" && entry.is_on("SessionStart Setup CwdChanged FileChanged")
        || entry.units().any(|unit| unit.trace.assigned.contains(name));
    if is_given || read.default == Substitute::Computed {
        return false;
    }
    let is_claudes = name.starts_with("CLAUDE_") || name.starts_with("claude_");
    let may_be_imported = entry.units().any(|unit| unit.trace.imports);
    let is_optional = read.default == Substitute::Constant || read.usage == Usage::Presence;
    match names::meaning(name) {
        // With a way to get the real thing, the variable is only an override.
        Some(_) if is_optional && !is_command && reads_input(run) && !is_claudes => false,
        Some(Meaning::Folder(_) | Meaning::Field("cwd"))
            if read.default == Substitute::Constant =>
        {
            false
        }
        Some(_) => {
            is_claudes
                || !may_be_imported
                    && (is_command || run.unit.language == Language::Shell || name.contains('_'))
        }
        // With a default that is a place or a number, it is a setting of the author's own.
        None if names::is_about_the_call(name) && (is_claudes || !is_optional) => {
            !may_be_imported
                && !(is_optional && (name.ends_with("_FILE") || name.ends_with("_DIR")))
        }
        None if is_optional => false,
        None if is_claudes => {
            !name.starts_with("CLAUDE_CODE_") && !names::is_a_switch(name) && !may_be_imported
        }
        // Variables from the environment are in capitals.
        None => {
            is_command
                && !may_be_imported
                && name.starts_with(char::is_lowercase)
                && !name.ends_with("_proxy")
        }
    }
}

/// `$1`, where nothing passes an argument and nothing reads the input.
fn is_missing_argument(entry: &Entry, run: &Run, read: &Read) -> bool {
    let gets_none = entry
        .caller(run)
        .is_none_or(|(_, launch)| launch.arguments.is_empty() && launch.via != Via::Source);
    let is_relied_on =
        read.default == Substitute::None && matches!(read.usage, Usage::Argument | Usage::Assigned);
    gets_none && is_relied_on && !run.unit.trace.assigned.contains("1") && !reads_input(run)
}

fn reads_input(run: &Run) -> bool {
    let unit = &run.unit;
    ["stdin", "readFileSync(0", "read ", "$(cat)", "$(cat -"].iter().any(|it| unit.mentions(it))
        || unit
            .trace
            .launches
            .iter()
            .any(|launch| listed("jq cat", &launch.name) && launch.arguments.len() <= 2)
}

fn report(entry: &Entry, run: &Run, read: &Read) -> Finding {
    let name = quoted(&read.name);
    let meaning = names::meaning(&read.name);
    let (message, help) = match (read.name.as_str(), meaning) {
        ("1", _) => (
            "Claude Code passes no arguments, so `$1` is empty".into(),
            "read the JSON on standard input".into(),
        ),
        ("CLAUDE_PLUGIN_ROOT" | "CLAUDE_PLUGIN_DATA", _) => (
            format!("{name} is set only for a plugin's hooks"),
            "did you mean `CLAUDE_PROJECT_DIR`?".into(),
        ),
        ("CLAUDE_ENV_FILE", _) => (
            format!("{name} is not set for `{}` hooks", entry.hook.event_name),
            "use it in a `SessionStart` hook".into(),
        ),
        (_, meaning) => (format!("Claude Code never sets {name}"), advice(entry, meaning)),
    };
    let effect = match (read.default, read.usage) {
        _ if read.is_placeholder => "the program gets this text as it is written",
        (Substitute::Constant, _) => "the default is always used",
        (_, Usage::Argument) => "the program gets an empty argument, or none",
        _ => "it is always empty",
    };
    // In a script it may be a leftover beside code that works.
    let is_certain = run.caller.is_none()
        && read.default == Substitute::None
        && (meaning.is_some() || read.name.starts_with("CLAUDE_PLUGIN"));
    RULE.finding(Severity::error_if(is_certain), run.unit.place(&read.span), message)
        .effect(effect)
        .help(help)
}

fn advice(entry: &Entry, meaning: Option<Meaning>) -> String {
    match meaning {
        Some(Meaning::Folder(variable)) => format!("did you mean `{variable}`?"),
        Some(Meaning::Field(field)) if names::is_in_payload(field, entry) => {
            format!("read `{field}` from the JSON on standard input, as with `jq -r .{field}`")
        }
        _ => "read the JSON on standard input, or set the variable in `env`".to_owned(),
    }
}
