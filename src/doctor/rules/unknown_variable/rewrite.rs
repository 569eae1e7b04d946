//! Rewrites a command to take from standard input what it expected in variables.

use super::names::{self, Meaning};
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::trace::{Launch, Read, Substitute, Usage};
use crate::edit::Splice;
use crate::shell::Quote;

/// `None` unless every one of `reads` has a counterpart that is safe to put in its place.
pub(super) fn splices(exam: &Exam, entry: &Entry, reads: &[&Read]) -> Option<Vec<Splice>> {
    let unit = entry.command()?;
    // Claude chooses these values, and here they would be read again as code.
    if unit.trace.is_approximate || unit.trace.imports {
        return None;
    }
    let mut splices = Vec::new();
    // Each field that is used, and whether it must not be empty.
    let mut fields: Vec<(&str, bool)> = Vec::new();
    for read in reads {
        let name = match names::meaning(&read.name)? {
            Meaning::Folder(variable) => entry.environment.variable(variable).map(|_| variable)?,
            Meaning::Field(field) if names::is_in_payload(field, entry) => {
                let is_vital = read.usage == Usage::Argument && read.default == Substitute::None;
                match fields.iter_mut().find(|(other, _)| *other == field) {
                    Some((_, was_vital)) => *was_vital |= is_vital,
                    None => fields.push((field, is_vital)),
                }
                Some(variable_for(field)).filter(|name| !unit.trace.assigned.contains(*name))?
            }
            Meaning::Field(_) => return None,
        };
        let renamed = unit.text[read.span.clone()].replacen(&read.name, name, 1);
        let text = match read.quote {
            _ if read.is_placeholder => format!("\"${name}\""),
            Quote::None => format!("\"{renamed}\""),
            _ => renamed,
        };
        splices.push(Splice::new(read.span.clone(), text));
    }
    if fields.is_empty() {
        return Some(splices);
    }

    // Standard input can be read only once.
    let feeds_on = entry.runs.len() > 1 || super::reads_input(&entry.runs[0]);
    let is_kept = feeds_on || fields.len() > 1;
    let (mut before, feed) = match is_kept {
        true => ("input=$(cat); ".to_owned(), "printf %s \"$input\" | "),
        false => (String::new(), ""),
    };
    for (field, is_vital) in fields {
        let name = variable_for(field);
        // A command that digs out `.tool_input` itself took the variable for the whole input.
        let field =
            if field == "tool_input" && unit.text.contains(".tool_input") { "" } else { field };
        before += &format!("{name}=$({feed}{}); ", extractor(exam, entry, field)?);
        if is_vital {
            before += &format!("[ -n \"${name}\" ] || exit 0; ");
        }
        if unit.trace.launches.iter().any(Launch::runs_quoted_code) {
            before += &format!("export {name}; ");
        }
    }
    if feeds_on {
        before += &format!("{feed}{{ ");
        let end = unit.text.trim_end().trim_end_matches(';').len();
        let is_open_ended = unit.text.contains(['#', '\n']) || unit.text[..end].ends_with('&');
        splices.push(Splice::new(end..unit.text.len(), if is_open_ended { "\n}" } else { "; }" }));
    }
    splices.insert(0, Splice::new(0..0, before));
    Some(splices)
}

fn variable_for(field: &str) -> &str {
    field.rsplit('.').next().unwrap_or(field)
}

/// A command that prints one field of the JSON on its standard input.
fn extractor(exam: &Exam, entry: &Entry, field: &str) -> Option<String> {
    let is_text = !matches!(field, "" | "tool_input" | "tool_response");
    let has = |program| exam.finds_program(entry, program);
    if field.is_empty() {
        Some("cat".to_owned())
    } else if has("jq") {
        Some(format!("jq -{} '.{field} // empty'", if is_text { "r" } else { "c" }))
    } else if is_text && has("python3") {
        let lookups: String =
            field.split('.').map(|key| format!(".get(\"{key}\", {{}})")).collect();
        Some(format!("python3 -c 'import json, sys; print(json.load(sys.stdin){lookups} or \"\")'"))
    } else if is_text && has("node") {
        Some(format!(
            "node -p 'JSON.parse(fs.readFileSync(0)).{} ?? \"\"'",
            field.replace('.', "?.")
        ))
    } else {
        None
    }
}
