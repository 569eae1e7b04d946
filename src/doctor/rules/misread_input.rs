use super::{Check, Rule};
use crate::claude::Subject;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::trace::{Language, Launch};
use crate::doctor::unit::Unit;
use crate::shell::{Argument, Arguments, listed};
use crate::text::Span;

pub(super) static RULE: Rule = Rule {
    name: "misread-input",
    summary: "A hook reads its input in a way that gives nothing",
    explanation: r#"The call is one JSON object on standard input, with the fields `tool_name` and `tool_input`. It can be read only once, so a second `jq` gets nothing. It has no `.command`, `.tool` or `.parameters`, and it is not in `sys.argv`. Without `-r`, `jq` prints a path in quotes, and no file has that name. Keep the input, then take it apart:

```sh
input=$(cat)
command=$(printf %s "$input" | jq -r .tool_input.command)
```"#,
    fix: None,
    check: Check::Files(check),
};

/// The real fields, each with the names that tutorials give it or its parts.
const FIELDS: [(&str, &str); 2] = [
    ("tool_input", "command file_path filePath toolInput parameters params tool_args"),
    ("tool_name", "tool toolName"),
];

/// Those that are as likely to be a script's own, where it is not plain what they are taken from.
const COMMON_NAMES: &str = "command file_path filePath params";

fn check(exam: &Exam) -> Vec<Finding> {
    let findings = exam.runs().filter(|(_, run)| run.is_needed).flat_map(|(entry, run)| {
        let unit = &run.unit;
        [read_twice(unit), wrong_field(entry, unit), quoted_path(unit), from_arguments(entry, run)]
    });
    findings.flatten().collect()
}

fn read_twice(unit: &Unit) -> Option<Finding> {
    let mut reads = unit.trace.input_reads.iter().skip_while(|(_, when)| !when.is_main_path());
    let (span, _) = reads.nth(1)?;
    let finding = RULE.warning(unit.place(span), "standard input has already been read");
    Some(finding.effect("this gets nothing").help("keep it with `input=$(cat)`, and pipe that in"))
}

fn wrong_field(entry: &Entry, unit: &Unit) -> Option<Finding> {
    entry.hook.event.filter(|event| event.subject == Subject::Tool && unit.reads_input())?;
    // Code that knows `tool_input` knows the format, and has its `tool` from somewhere else.
    let mut unmentioned =
        FIELDS.iter().take_while(|(real, _)| !entry.units().any(|it| it.mentions(real)));
    unmentioned.find_map(|&(real, names)| {
        let (span, name) = names.split(' ').find_map(|name| Some((use_of(unit, name)?, name)))?;
        let finding =
            RULE.warning(unit.place(&span), format!("the input has no field {}", quoted(name)));
        let meant = match name {
            "command" => "tool_input.command",
            "file_path" | "filePath" => "tool_input.file_path",
            _ => real,
        };
        Some(finding.effect("it is always empty").help(format!("did you mean `{meant}`?")))
    })
}

/// Where a top-level field called `name` is looked up.
fn use_of(unit: &Unit, name: &str) -> Option<Span> {
    if unit.language == Language::Shell {
        let names_it = |launch: &&Launch| {
            let first = jq_filter(launch).and_then(|filter| filter.strip_prefix('.'));
            first.and_then(|path| path.split(['.', ' ', '|', '/']).next()) == Some(name)
        };
        // With any other source of JSON about, only a filter on the input itself is known to be.
        let has_other_source = unit.trace.reads_files
            || unit
                .trace
                .launches
                .iter()
                .any(|it| it.name != "jq" && (it.flow.is_feeding || it.flow.in_subshell));
        let is_fed_input = !has_other_source && !unit.trace.input_reads.is_empty();
        let mut filters = unit.trace.launches.iter().filter(|it| !it.flow.is_fed || is_fed_input);
        return filters.find(names_it).map(|launch| launch.span.clone());
    }
    let input = loaded_variable(&unit.trace.bare_text)?;
    let lookups = [format!("{input}.get(\"{name}\""), format!("{input}.get('{name}'")];
    let mut found = lookups.iter().filter(|_| !listed(COMMON_NAMES, name));
    found.find_map(|text| {
        crate::text::places_of(text, &unit.trace.bare_text).next().map(|at| at..at + text.len())
    })
}

/// The variable that holds the only JSON that a Python script loads.
fn loaded_variable(text: &str) -> Option<&str> {
    let mut loads = text.lines().filter(|line| line.contains("json.load"));
    let (variable, _) = loads.next()?.split_once('=')?;
    loads.next().is_none().then(|| variable.trim())
}

/// The filter of a `jq` that names no file.
fn jq_filter(launch: &Launch) -> Option<&str> {
    match &launch.arguments[..] {
        [options @ .., filter]
            if launch.name == "jq" && options.iter().all(|it| it.starts_with('-')) =>
        {
            Some(filter)
        }
        _ => None,
    }
}

fn quoted_path(unit: &Unit) -> Option<Finding> {
    let is_raw = |launch: &Launch| {
        let mut arguments = Arguments::new(&launch.arguments, "");
        arguments.any(|(_, it)| {
            matches!(it, Argument::Option { name: "r" | "j" | "raw-output" | "join-output", .. })
        })
    };
    let is_captured_path = |launch: &&Launch| {
        let path = jq_filter(launch).filter(|filter| !filter.contains('|'));
        let path = path.and_then(|filter| filter.split("//").next()).map(str::trim);
        path == Some(".tool_input.file_path") && launch.flow.in_subshell && !launch.flow.is_feeding
    };
    let launch = unit.trace.launches.iter().filter(is_captured_path).find(|it| !is_raw(it))?;
    // It may go into other JSON, or have its quotes taken off later.
    let is_handled =
        ["argjson", "tr -d", "xargs", "eval", r#"\""#, r#"'"'"#, r#"": %s"#, r#"":%s"#]
            .iter()
            .any(|it| unit.mentions(it));
    let finding =
        RULE.warning(unit.place(&launch.span), "without `-r`, `jq` prints the path in quotes");
    (!is_handled).then(|| {
        finding.effect("it names no file, and has no ending to match").help("write `jq -r`")
    })
}

fn from_arguments(entry: &Entry, run: &Run) -> Option<Finding> {
    let (unit, (_, launch)) = (&run.unit, entry.caller(run)?);
    // In JavaScript a missing argument is no error until it is used.
    let marks: &[&str] = match unit.language {
        Language::Python => &["sys.argv[1]"],
        Language::JavaScript => &["parse(process.argv[2])", "process.argv[2]."],
        _ => return None,
    };
    let is_given = !launch.arguments.is_empty() || launch.flow.is_fed || unit.reads_input();
    let checks = ["len(sys.argv)", "argv[1:", "IndexError", "argv.length", "argv[2] "];
    let is_optional = checks.iter().any(|it| unit.mentions(it));
    let span =
        marks.iter().find_map(|it| unit.trace.bare_text.find(it).map(|at| at..at + it.len()));
    let span = span.filter(|_| !is_given && !is_optional)?;
    let finding = RULE.warning(unit.place(&span), "Claude Code passes no arguments");
    Some(finding.effect("there is nothing here").help("read the JSON on standard input"))
}
