//! Finds syntax that bash has and a POSIX shell lacks.

use super::{Command, Kind, Operator, Part, PartKind, Quote, Script, Span};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bashism {
    /// Fit to stand in a sentence, such as "`[[`" or "an array".
    pub construct: &'static str,
    pub span: Span,
}

/// Every bash-only construct in `script`, in source order. Builtins such as `source` are ordinary
/// commands, and not among them.
pub fn bashisms(script: &Script) -> Vec<Bashism> {
    let mut found = Vec::new();
    let mut note = |construct: Option<&'static str>, span: &Span| {
        found.extend(construct.map(|construct| Bashism { construct, span: span.clone() }));
    };
    script.walk(&mut |command| {
        note(in_command(command), &command.span);
        for redirect in &command.redirects {
            note(in_redirect(redirect.operator), &redirect.span);
        }
        for word in command.words() {
            word.walk(&mut |part| note(in_part(part), &part.span));
        }
    });
    found.sort_by_key(|bashism| bashism.span.start);
    found
}

fn in_command(command: &Command) -> Option<&'static str> {
    match &command.kind {
        Kind::Test(_) => Some("`[[`"),
        Kind::Arithmetic(_) => Some("`((`"),
        Kind::For { variable, .. } if variable.is_empty() => Some("`for ((`"),
        Kind::Function { keyword: true, .. } => Some("`function`"),
        Kind::Simple(simple) if simple.assignments.iter().any(|each| each.appends) => Some("`+=`"),
        _ => None,
    }
}

fn in_redirect(operator: &str) -> Option<&'static str> {
    match operator {
        "<<<" => Some("`<<<`"),
        "&>" => Some("`&>`"),
        "&>>" => Some("`&>>`"),
        "|&" => Some("`|&`"),
        _ => None,
    }
}

fn in_part(part: &Part) -> Option<&'static str> {
    match &part.kind {
        PartKind::Array(_) => Some("an array"),
        PartKind::Process(_) => Some("process substitution"),
        PartKind::Glob(glob) if glob.ends_with(')') => Some("an extended glob"),
        PartKind::Variable(variable) if variable.operator == Operator::Extended => {
            Some("this form of `${…}`")
        }
        _ => (part.quote == Quote::Dollar).then_some("`$'…'`"),
    }
}
