use super::{Check, Rule};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Repair};
use crate::install::script::State;

pub(super) static RULE: Rule = Rule {
    name: "stale-template",
    summary: "A template was installed by another version of hookman",
    explanation: "The script or its settings entries differ from what this hookman would install. \
        A script that you have edited is yours, and is not reported.",
    fix: Some("refreshes the template, as `hookman update` does."),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let findings = exam.runs().filter_map(|(entry, run)| {
        let script = run.unit.script()?;
        let installed = script.installed.as_ref().filter(|it| it.state == State::Outdated)?;
        let (source, template) = (entry.file.source, installed.template);
        let scope = source
            .scope()
            .filter(|scope| *scope == installed.scope && source.rejection().is_none());
        let stamp = script.document.line_span(2);
        let finding = RULE
            .warning(
                script.place(&run.unit, stamp),
                format!("`{}` was installed by another version of hookman", template.name),
            )
            .effect("it may lack later corrections")
            .help("run `hookman update`");
        Some(finding.repair(scope.map(|scope| Repair::Update {
            template,
            scope,
            settings: source.path.clone(),
        })))
    });
    findings.collect()
}
