use super::{Check, Rule};
use crate::claude::PLACEHOLDERS;
use crate::doctor::Severity;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, quoted};
use crate::doctor::trace::{Read, Usage};
use crate::doctor::unit::Origin;
use crate::edit::Splice;
use crate::shell::Quote;

pub(super) static RULE: Rule = Rule {
    name: "unquoted-path",
    summary: "A folder variable is not in double quotes",
    explanation: "The shell splits an unquoted `$CLAUDE_PROJECT_DIR` at spaces, so the hook \
        breaks for anyone whose checkout is under a folder such as `My Projects`. It is an error \
        where the path has a space already.",
    fix: Some("puts the variable in double quotes."),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    exam.entries.iter().filter_map(report).collect()
}

fn report(entry: &Entry) -> Option<Finding> {
    let unit = entry.command().filter(|unit| matches!(unit.origin, Origin::Command(_)))?;
    let value = |read: &Read| entry.environment.variable(&read.name);
    let has_space =
        |read: &Read| value(read).is_some_and(|it| it.text.contains(char::is_whitespace));
    let splits = |read: &&Read| {
        let is_folder = PLACEHOLDERS.contains(&&*read.name) && value(read).is_some();
        let is_a_word = matches!(read.usage, Usage::Argument | Usage::Test);
        read.quote == Quote::None
            && is_a_word
            && (is_folder || read.name == "HOME" && has_space(read))
    };
    let reads: Vec<_> = unit.trace.reads.iter().filter(splits).collect();
    let first = reads.first()?;
    let in_quotes = |read: &Read| format!("\"{}\"", &unit.text[read.span.clone()]);
    let splices = reads.iter().map(|read| Splice::new(read.span.clone(), in_quotes(read)));
    let is_broken = reads.iter().any(|read| has_space(read));
    let message = format!("`${}` is not in double quotes", first.name);
    let finding = RULE
        .finding(Severity::error_if(is_broken), unit.place(&first.span), message)
        .help(format!("write {}", quoted(&format!("\"${}\"", first.name))))
        .repair(unit.edit_command(&entry.file, splices.collect()));
    Some(match is_broken {
        true => finding
            .effect(format!("the path here has a space, so {}", entry.failure(false)))
            .stops(entry.alone()),
        false => finding.effect("the hook breaks wherever that path has a space in it"),
    })
}
