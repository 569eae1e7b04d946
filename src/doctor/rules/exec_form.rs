use super::{Check, Rule};
use crate::claude::PLACEHOLDERS;
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::exec_form::{ExecForm, Slip};
use crate::doctor::finding::{Finding, Repair};
use crate::json::Node;

pub(super) static RULE: Rule = Rule {
    name: "exec-form",
    summary: "A handler with `args` is written as if for a shell",
    explanation: "With `args`, even an empty one, there is no shell. `command` must be a single \
        program, and quotes, pipes, `~` and `$NAME` are passed on as they are. Only \
        `${CLAUDE_PROJECT_DIR}`, `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PLUGIN_DATA}` are \
        substituted, and only with their braces.",
    fix: Some("adds the braces, or else joins `command` and `args` into one shell command."),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    exam.entries.iter().filter_map(report).collect()
}

fn report(entry: &Entry) -> Option<Finding> {
    let unit = entry.command()?;
    let form = unit.exec_form()?;
    let (node, slip) = form.first_slip()?;
    let message = match slip {
        Slip::CommandLine => "with `args`, all of `command` is taken for the name of one program",
        Slip::Variable => "with `args` there is no shell to expand this variable",
        Slip::Tilde => "with `args` there is no shell to expand `~`",
        Slip::Operator => "with `args` there is no shell, so this is an ordinary argument",
    };
    let is_fatal = std::ptr::eq(node, form.pieces[0].node)
        || unit.trace.launches.iter().any(|launch| unit.place(&launch.span).span == node.span);
    let finding = RULE.error(entry.file.place(&node.span), message);
    let finding = match is_fatal {
        true => finding.effect(entry.failure(false)).stops(entry.alone()),
        false => finding.effect("the program gets this text as it is written"),
    };
    Some(match add_braces(entry, form) {
        Some(repair) => finding
            .help("write it with braces and no quotes: `${CLAUDE_PROJECT_DIR}`")
            .repair(Some(repair)),
        None => finding
            .help("remove `args`, and write the whole line in `command`")
            .repair(join(entry, form)),
    })
}

/// The repair for a handler whose only slips are placeholders without braces, or in quotes.
fn add_braces(entry: &Entry, form: &ExecForm) -> Option<Repair> {
    let braced = |node: &Node| {
        let text = node.as_str()?.replace('"', "");
        let add =
            |text: String, name: &&str| text.replace(&format!("${name}"), &format!("${{{name}}}"));
        let text = PLACEHOLDERS.iter().fold(text, add);
        let is_placeholder =
            |rest: &str| PLACEHOLDERS.iter().any(|name| rest.starts_with(&format!("{{{name}}}")));
        text.split('$').skip(1).all(is_placeholder).then_some(text)
    };
    entry.file.edit(|editor| {
        let slips = form.pieces.iter().filter(|piece| piece.slip.is_some());
        slips
            .map(|piece| {
                let text = braced(piece.node).filter(|_| piece.slip == Some(Slip::Variable))?;
                Some(editor.replace(piece.node, &text.into()))
            })
            .collect()
    })
}

fn join(entry: &Entry, form: &ExecForm) -> Option<Repair> {
    let handler = &entry.hook.handler;
    let args = handler.members().iter().rposition(|member| member.key == "args")?;
    // `shell` would come into force.
    if entry.hook.text("shell") == Some("powershell") {
        return None;
    }
    entry.file.edit(|editor| {
        let command = editor.replace(form.pieces[0].node, &form.text.as_str().into());
        Some(vec![command, editor.remove(handler, args)])
    })
}
