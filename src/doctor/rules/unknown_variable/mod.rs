mod names;
mod rewrite;

use std::collections::HashSet;

use self::names::Meaning;
use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::trace::{Launch, Read, Substitute, Usage, Via};
use crate::doctor::unit::Unit;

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
    exam.runs().flat_map(|(entry, run)| check_run(exam, entry, run)).collect()
}

fn check_run(exam: &Exam, entry: &Entry, run: &Run) -> Vec<Finding> {
    let unit = &run.unit;
    let mut unset: Vec<_> =
        unit.trace.reads.iter().filter(|read| is_unset(entry, run, read)).collect();
    let splices = if run.is_command() && !unset.is_empty() {
        rewrite::splices(exam, entry, &unset)
    } else {
        None
    };
    // `exec-form` first turns such a handler into a command, which can then be rewritten.
    let is_repaired_next =
        splices.is_some() && unit.exec_form().is_some_and(|form| form.first_slip().is_some());
    let repair = splices.and_then(|splices| unit.edit_command(&entry.file, splices));
    let is_hazard = repair.is_none()
        && !is_repaired_next
        && unset.iter().any(|read| reaches_a_program(unit, read));
    let harm = is_hazard.then_some("runs with an empty argument");

    let mut named = HashSet::new();
    unset.retain(|read| named.insert(&read.name));
    let findings = unset.into_iter().map(|read| report(entry, run, read));
    findings.map(|finding| finding.repair(repair.clone()).hazard(entry.index, harm)).collect()
}

/// Whether the empty value may end up in place of an argument.
fn reaches_a_program(unit: &Unit, read: &Read) -> bool {
    let mut launches = unit.trace.launches.iter();
    match read.usage {
        _ if read.default == Substitute::Constant => false,
        Usage::Argument => true,
        Usage::Assigned => {
            launches.flat_map(|launch| &launch.arguments).any(|it| it.starts_with('$'))
        }
        Usage::Text => launches.any(|launch| launch.name == "xargs"),
        Usage::Test | Usage::Presence => false,
    }
}

fn is_unset(entry: &Entry, run: &Run, read: &Read) -> bool {
    let name = read.name.as_str();
    if name == "1" {
        return is_missing_argument(entry, run, read);
    }
    let is_given = names::is_set_by_claude(name)
        || name == "CLAUDE_ENV_FILE"
            && entry.hook.event.is_some_and(crate::claude::Event::can_export_variables)
        || entry.units().any(|unit| unit.trace.assigned.contains(name))
        || entry.environment.is_set(name);
    if is_given || read.default == Substitute::Computed {
        return false;
    }
    let may_be_imported = entry.units().any(|unit| unit.trace.imports);
    match names::meaning(name) {
        Some(Meaning::Field(_)) if read.is_placeholder => run.is_command(),
        _ if read.is_placeholder => false,
        Some(Meaning::Folder(_) | Meaning::Field("cwd"))
            if read.default == Substitute::Constant =>
        {
            false
        }
        Some(_) if name.starts_with("CLAUDE_") => true,
        _ if may_be_imported => false,
        // In a script that gets the real thing as well, it is only an override.
        Some(_) => run.is_command() || !(read.is_optional() && run.unit.reads_input()),
        None => is_expected_from_claude(run, read),
    }
}

/// Tells a name of no known meaning from one that the user sets somewhere unseen.
fn is_expected_from_claude(run: &Run, read: &Read) -> bool {
    let name = read.name.as_str();
    let is_claudes = name.starts_with("CLAUDE_") && !name.starts_with("CLAUDE_CODE_");
    if names::is_a_switch(name) {
        return false;
    }
    if read.is_optional() {
        let is_a_place = name.ends_with("_FILE") || name.ends_with("_DIR");
        return is_claudes && names::is_about_the_call(name) && !is_a_place;
    }
    // Variables from the environment are in capitals.
    let is_lowercase = name.starts_with(char::is_lowercase) && !name.ends_with("_proxy");
    is_claudes || names::is_about_the_call(name) || run.is_command() && is_lowercase
}

/// `$1`, where nothing passes an argument and nothing reads the input.
fn is_missing_argument(entry: &Entry, run: &Run, read: &Read) -> bool {
    let passes_none =
        |(_, launch): (_, &Launch)| launch.arguments.is_empty() && launch.via != Via::Source;
    read.default == Substitute::None
        && matches!(read.usage, Usage::Argument | Usage::Assigned)
        && entry.caller(run).is_none_or(passes_none)
        && !run.unit.trace.assigned.contains("1")
        && !run.unit.reads_input()
}

fn report(entry: &Entry, run: &Run, read: &Read) -> Finding {
    let (name, meaning) = (quoted(&read.name), names::meaning(&read.name));
    let is_plugins = matches!(&*read.name, "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PLUGIN_DATA");
    let (message, help) = match read.name.as_str() {
        "1" => (
            "Claude Code passes no arguments, so `$1` is empty".into(),
            "read the JSON on standard input".into(),
        ),
        "CLAUDE_ENV_FILE" => (
            format!("{name} is not set for `{}` hooks", entry.hook.event_name),
            "use it in a `SessionStart` hook".into(),
        ),
        _ if is_plugins => (
            format!("{name} is set only for a plugin's hooks"),
            "did you mean `CLAUDE_PROJECT_DIR`?".into(),
        ),
        _ => (format!("Claude Code never sets {name}"), advice(entry, meaning)),
    };
    let is_braced = run.unit.text.contains(&format!("${{{}}}", read.name));
    let effect = match (read.default, read.usage) {
        _ if is_plugins && is_braced && run.is_command() => "Claude Code refuses to run this hook",
        _ if read.is_placeholder => "the program gets this text as it is written",
        (Substitute::Constant, _) => "the default is always used",
        (_, Usage::Argument) => "the program gets an empty argument, or none",
        _ => "it is always empty",
    };
    // In a script it may be a leftover beside code that works.
    let is_certain = run.is_command() && !read.is_optional() && (meaning.is_some() || is_plugins);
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
