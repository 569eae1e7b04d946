//! Drawing a plan as a diff.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::style::{ACCENT, BAD, BOLD, DIM, GOOD, inert, paint};
use crate::document::Document;
use crate::edit::{Action, Plan, Step};
use crate::host::Host;
use crate::redact;
use crate::text::printable;

/// Past this a diff is still right, but may be longer than it need be.
const TIME_LIMIT: Duration = Duration::from_millis(500);

pub fn write(out: &mut impl Write, host: &Host, plan: &Plan) -> io::Result<()> {
    for (given, step) in plan.changes() {
        let mut what = summary(step);
        if given != step.path {
            what += &format!(", through a link to {}", host.display(&step.path));
        }
        writeln!(
            out,
            "{} {}",
            paint(BOLD, inert(&host.display(given))),
            paint(DIM, inert(&format!("({what})")))
        )?;
        if let Action::Content { before, after, .. } = &step.action {
            write_lines(out, &decoded(before.as_deref()), &decoded(after.as_deref()))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn summary(step: &Step) -> String {
    match step.action {
        Action::Content { mode, .. } if step.creates() && mode & 0o100 != 0 => {
            "new, executable".into()
        }
        Action::Content { .. } if step.creates() => "new".into(),
        Action::Content { .. } if step.deletes() => "deleted".into(),
        Action::Content { .. } => "edited".into(),
        Action::Mode { before, after } => format!("mode {before:o} to {after:o}"),
        Action::IndexRunBit { after: true } => "mode 100644 to 100755 in git's index".into(),
        Action::IndexRunBit { after: false } => "mode 100755 to 100644 in git's index".into(),
    }
}

/// Masked as a whole, since a key and its value may stand on different lines.
fn decoded(bytes: Option<&[u8]>) -> String {
    redact::mask(&Document::decode(Path::new(""), bytes.unwrap_or_default()).text).into_owned()
}

fn write_lines(out: &mut impl Write, before: &str, after: &str) -> io::Result<()> {
    if before != after && before.replace("\r\n", "\n") == after {
        return writeln!(out, "{}", paint(ACCENT, "line ends change from CRLF to LF"));
    }
    let diff = TextDiff::configure().timeout(TIME_LIMIT).diff_lines(before, after);
    for hunk in diff.unified_diff().iter_hunks() {
        if !before.is_empty() && !after.is_empty() {
            writeln!(out, "{}", paint(ACCENT, hunk.header()))?;
        }
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Insert => GOOD,
                ChangeTag::Delete => BAD,
                ChangeTag::Equal => DIM,
            };
            let line = change.value().trim_end_matches(['\r', '\n']).replace('\t', "    ");
            writeln!(
                out,
                "{}",
                paint(style, inert(&format!("{}{}", change.tag(), printable(&line))))
            )?;
        }
    }
    Ok(())
}
