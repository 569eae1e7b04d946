//! Rewrites a command to take from standard input what it expected in variables.

use super::names::{self, Meaning};
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::trace::{Launch, Read};
use crate::doctor::unit::Unit;
use crate::edit::Splice;
use crate::shell::Quote;

/// A field of the input that the command uses.
struct Wanted {
    field: &'static str,
    /// The command must not run when it is empty.
    is_vital: bool,
}

/// `None` unless every one of `reads` has a counterpart that is safe to put in its place.
pub(super) fn splices(exam: &Exam, entry: &Entry, reads: &[&Read]) -> Option<Vec<Splice>> {
    let unit = entry.command()?;
    // Claude chooses these values, and here they would be read again as code.
    if unit.trace.is_approximate || unit.trace.imports {
        return None;
    }
    let (mut splices, mut wanted) = (Vec::new(), Vec::<Wanted>::new());
    for read in reads {
        let name = match names::meaning(&read.name)? {
            Meaning::Folder(variable) => entry.environment.is_set(variable).then_some(variable)?,
            Meaning::Field(field) => {
                // An anchored pattern expects the bare command, and would never match the JSON.
                if field == "tool_input"
                    && ["\"^", "'^"].iter().any(|it| unit.text.contains(it))
                    && !unit.text.contains("jq ")
                {
                    return None;
                }
                let is_vital = super::reaches_a_program(unit, read);
                match wanted.iter_mut().find(|other| other.field == field) {
                    Some(other) => other.is_vital |= is_vital,
                    None => wanted.push(Wanted { field, is_vital }),
                }
                let is_free = !unit.trace.assigned.contains(variable_for(field));
                (is_free && names::is_in_payload(field, entry)).then(|| variable_for(field))?
            }
        };
        splices.push(Splice::new(read.span.clone(), renamed(unit, read, name)));
    }
    if wanted.is_empty() {
        return Some(splices);
    }
    let (before, after) = surround(exam, entry, &wanted)?;
    let end = unit.text.trim_end().trim_end_matches(';').len();
    splices.insert(0, Splice::new(0..0, before));
    splices.extend(after.map(|after| Splice::new(end..unit.text.len(), after)));
    Some(splices)
}

fn renamed(unit: &Unit, read: &Read, name: &str) -> String {
    let renamed = unit.text[read.span.clone()].replacen(&read.name, name, 1);
    match read.quote {
        _ if read.is_placeholder => format!("\"${name}\""),
        Quote::None => format!("\"{renamed}\""),
        _ => renamed,
    }
}

/// What goes before the command to set the variables, and what must then follow it.
fn surround(
    exam: &Exam,
    entry: &Entry,
    wanted: &[Wanted],
) -> Option<(String, Option<&'static str>)> {
    let unit = entry.command()?;
    // Standard input can be read only once, so it is kept if more than one step needs it.
    let passes_input_on = entry.runs.len() > 1 || unit.reads_input();
    let is_kept = passes_input_on || wanted.len() > 1;
    let feed = if is_kept { "printf %s \"$input\" | " } else { "" };
    let mut before = if is_kept { "input=$(cat); " } else { "" }.to_owned();
    for &Wanted { field, is_vital } in wanted {
        let name = variable_for(field);
        // A command that digs out `.tool_input` itself took the variable for the whole input.
        let is_whole = field == "tool_input" && unit.text.contains(".tool_input");
        let extractor = if is_whole { "cat".to_owned() } else { extractor(exam, entry, field)? };
        before += &format!("{name}=$({feed}{extractor}); ");
        if is_vital {
            before += &format!("[ -n \"${name}\" ] || exit 0; ");
        }
        if unit.trace.launches.iter().any(Launch::runs_quoted_code) {
            before += &format!("export {name}; ");
        }
    }
    if !passes_input_on {
        return Some((before, None));
    }
    let is_open_ended = unit.text.contains(['#', '\n']) || unit.text.trim_end().ends_with('&');
    Some((format!("{before}{feed}{{ "), Some(if is_open_ended { "\n}" } else { "; }" })))
}

fn variable_for(field: &str) -> &str {
    field.rsplit('.').next().unwrap_or(field)
}

/// A command that prints one field of the JSON on its standard input.
fn extractor(exam: &Exam, entry: &Entry, field: &str) -> Option<String> {
    let is_text = !matches!(field, "tool_input" | "tool_response");
    let has = |program| exam.finds_program(entry, program);
    if has("jq") {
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
