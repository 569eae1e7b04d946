use std::path::Path;

use super::{Check, Rule};
use crate::doctor::Severity;
use crate::doctor::entry::{Entry, Run};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Repair, quoted};
use crate::doctor::script::{Script, Shebang};
use crate::doctor::trace::{Language, Launch, Via};
use crate::edit::Splice;
use crate::shell::program_name;

pub(super) static RULE: Rule = Rule {
    name: "bad-shebang",
    summary: "A script's first line or line ends keep it from starting",
    explanation: "With CRLF line ends the system looks for `/bin/sh\\r`, and a shell reads each \
        `\\r` as part of a command. A shebang must be the very first bytes of the file, and name \
        an interpreter that exists. A script without one is run by `sh`, which will not do for \
        Python or JavaScript, and a handler with `args` cannot start it at all.",
    fix: Some("converts CRLF line ends to LF."),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let mut found = Vec::new();
    for (entry, run) in exam.runs() {
        let (Some(script), Some((_, launch))) = (run.unit.script(), entry.caller(run)) else {
            continue;
        };
        let needed_by = &entry.runs[run.caller.map_or(0, |(caller, _)| caller)];
        let start = (launch.via == Via::Direct).then(|| first_line(exam, entry, run, script));
        let start = start.flatten().map(|finding| finding.effect(entry.failure_of(launch, false)));
        let findings = line_ends(exam, entry, run, script, launch).into_iter().chain(start);
        found.extend(findings.map(|finding| finding.stops(entry.if_it_needs(needed_by, launch))));
    }
    found
}

fn line_ends(
    exam: &Exam,
    entry: &Entry,
    run: &Run,
    script: &Script,
    launch: &Launch,
) -> Option<Finding> {
    let text = &script.document.text;
    let first = crate::text::places_of("\r\n", text).next()?;
    let shebang =
        script.shebang.as_ref().filter(|it| launch.via == Via::Direct && it.span.end == first);
    if shebang.is_none() && run.unit.language != Language::Shell {
        return None;
    }
    let span = script.document.line_span(script.document.line(first));
    let message = format!("{} has CRLF line ends", exam.shown(script.path()));
    let finding = RULE.error(script.place(&run.unit, span), message);
    let finding = match shebang {
        Some(_) => finding.effect(entry.failure_of(launch, false)),
        None => finding.effect("the shell reads each `\\r` as part of a command, and fails"),
    };
    let splices = text.match_indices("\r\n").map(|(at, _)| Splice::new(at..at + 1, ""));
    let repair = exam
        .may_change(entry, script.path())
        .then(|| Repair::Edit(script.document.clone(), splices.collect()));
    Some(
        finding
            .help("save it with LF, and keep it so with `*.sh text eol=lf` in `.gitattributes`")
            .repair(repair),
    )
}

fn first_line(exam: &Exam, entry: &Entry, run: &Run, script: &Script) -> Option<Finding> {
    let (unit, shown) = (&run.unit, exam.shown(script.path()));
    let has_no_shell = run.is_started_by_command()
        && entry.command()?.exec_form().is_some_and(|form| form.first_slip().is_none());
    let sh_will_do = !has_no_shell && unit.language == Language::Shell;
    match &script.shebang {
        Some(shebang) if shebang.is_first => interpreter(exam, entry, shebang, |message| {
            RULE.error(script.place(unit, shebang.span.clone()), message)
        }),
        Some(_) if sh_will_do && (unit.is_under_sh || unit.trace.bashisms.is_empty()) => None,
        Some(shebang) => Some(
            RULE.error(
                script.place(unit, shebang.span.clone()),
                format!("the shebang of {shown} is not its first bytes"),
            )
            .help("remove the byte order mark or the blank space before `#!`"),
        ),
        None if sh_will_do || !has_no_shell && !script.is_code() => None,
        None => {
            let program = match unit.language {
                Language::Python => "python3",
                Language::JavaScript => "node",
                Language::Shell => "sh",
                Language::Other => "INTERPRETER",
            };
            let place = script.place(unit, script.document.line_span(1));
            let finding = RULE.error(place, format!("{shown} has no shebang"));
            Some(finding.help(format!("start it with `#!/usr/bin/env {program}`")))
        }
    }
}

fn interpreter(
    exam: &Exam,
    entry: &Entry,
    shebang: &Shebang,
    error: impl Fn(String) -> Finding,
) -> Option<Finding> {
    let program = Path::new(&shebang.program);
    if cfg!(unix) && !(program.is_absolute() && exam.disk.is_file(program)) {
        let name = program_name(&shebang.program);
        let name =
            if name == "python" && !exam.finds_program(entry, name) { "python3" } else { name };
        let help = match exam.finds_program(entry, name) && name != "env" {
            true => format!("did you mean {}?", quoted(&format!("#!/usr/bin/env {name}"))),
            false => "install it, or name another".to_owned(),
        };
        return Some(
            error(format!("the interpreter {} does not exist", quoted(&shebang.program)))
                .help(help),
        );
    }
    let name = shebang.behind_env()?;
    if cfg!(target_os = "linux")
        && shebang.arguments.len() > 1
        && !shebang.arguments[0].starts_with('-')
    {
        let line = shebang.arguments.join(" ");
        let finding =
            error(format!("Linux has `env` look for one program named {}", quoted(&line)));
        return Some(
            finding.help(format!("write {}", quoted(&format!("#!/usr/bin/env -S {line}")))),
        );
    }
    let moves_path = entry.units().any(|unit| unit.trace.assigned.contains("PATH"));
    (!moves_path && !name.contains('/') && !exam.finds_program(entry, name)).then(|| {
        let is_python = name == "python" && exam.finds_program(entry, "python3");
        let finding = error(format!("the interpreter {} is not on `PATH`", quoted(name)));
        let help =
            if is_python { "did you mean `python3`?" } else { "install it, or name another" };
        Finding { severity: Severity::Warning, ..finding }.help(help)
    })
}
