use super::{Check, Rule, unknown_field};
use crate::claude::{Event, Fault, FaultKind, Loss, VERIFIED_RELEASE};
use crate::doctor::Severity;
use crate::doctor::exam::Exam;
use crate::doctor::file::File;
use crate::doctor::finding::{Finding, quoted};
use crate::shell::listed;
use crate::wording;

pub(super) static RULE: Rule = Rule {
    name: "unknown-event",
    summary: "Hooks stand under a name that is not an event",
    explanation: "Event names are case-sensitive, and Claude Code skips those it does not know. \
        There is no `PreCommit` or `PostEdit`: use `PreToolUse` or `PostToolUse` with a matcher. \
        An event may also be newer than hookman, so this is a warning.",
    fix: Some("corrects a near miss such as `preToolUse` or `post_tool_use`."),
    check: Check::Files(check),
};

/// Events under other names, in lower case.
const SYNONYMS: &[(&str, &str)] = &[
    ("PreToolUse", "pretool beforetool beforetooluse pretoolcall beforetoolcall pretoolexecution"),
    (
        "PostToolUse",
        "posttool aftertool aftertooluse posttoolcall aftertoolcall posttoolexecution posttoolresponse",
    ),
    ("UserPromptSubmit", "userprompt promptsubmit onuserpromptsubmit beforesubmitprompt"),
    ("SessionStart", "onsessionstart startsession sessionbegin"),
    ("SessionEnd", "onsessionend endsession"),
    ("Stop", "onstop"),
];

/// What people want from events that do not exist, by a word in the name.
const RECIPES: &[(&str, &str)] = &[
    ("commit", r#"use a tool event with the matcher `Bash` and `"if": "Bash(git commit*)"`"#),
    ("push", r#"use a tool event with the matcher `Bash` and `"if": "Bash(git push*)"`"#),
    ("edit", "use `PreToolUse` or `PostToolUse` with the matcher `Edit|Write`"),
    ("write", "use `PreToolUse` or `PostToolUse` with the matcher `Write`"),
    ("save", "use `PostToolUse` with the matcher `Edit|Write`"),
    ("bash", "use `PreToolUse` or `PostToolUse` with the matcher `Bash`"),
];

fn check(exam: &Exam) -> Vec<Finding> {
    exam.faults().filter_map(|(file, fault)| report(file, fault)).collect()
}

fn report(file: &File, fault: &Fault) -> Option<Finding> {
    let FaultKind::UnknownEvent(name) = &fault.kind else { return None };
    let member = file.find(&fault.span)?.member()?;
    if unknown_field::is_annotation(name) && file.entries_in(&member.value.span).is_empty() {
        return None;
    }
    let letters = wording::letters(name);
    let synonym = SYNONYMS.iter().find(|(_, names)| listed(names, &letters));
    // `PostToolUse` is two letters from `PreToolUse`, but nobody mistypes one for the other.
    let near = Event::nearest(name)
        .filter(|event| letters.starts_with("pre") == event.name.starts_with("Pre"));
    let meant = synonym.map(|(event, _)| *event).or(near.map(|event| event.name));
    let finding = match meant {
        Some(meant) => file
            .report(&RULE, fault, format!("{} is not an event", quoted(name)))
            .help(format!("did you mean `{meant}`?"))
            .repair(file.rename(member, meant)),
        None => {
            let recipe = RECIPES.iter().find(|(word, _)| letters.contains(word));
            let message =
                format!("{} is not an event in Claude Code {VERIFIED_RELEASE}", quoted(name));
            let help =
                recipe.map_or("move these hooks to an event that exists", |(_, recipe)| recipe);
            file.report(&RULE, fault, message)
                .help(format!("unless it is newer than hookman, {help}"))
        }
    };
    Some(Finding { severity: Severity::error_if(fault.loses >= Loss::Hooks), ..finding })
}
