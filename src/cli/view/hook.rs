//! Hooks on the terminal, with all that their authors wrote masked.

use std::io::{self, Write};

use anstyle::Style;

use crate::claude::{Call, HandlerType, Hook, HookSet, Subject, tool};
use crate::cli::style::{self, BOLD, DIM, inert, paint};
use crate::host::Host;
use crate::redact::shown;

pub const PLAIN: Style = Style::new();

pub const MAX_PROSE_LINES: usize = 6;

/// Past this many lines a command is cut short; `--format json` has all of it.
const MAX_ACTION_LINES: usize = 3;

/// Stands for a space at which a line must not break; a private-use character, one column wide.
const GLUE: &str = "\u{e000}";

/// Writes hooks in aligned rows.
pub struct Printer<'a, W> {
    pub out: W,
    pub set: &'a HookSet,
    pub width: usize,
    last_reason: String,
}

impl<'a, W: Write> Printer<'a, W> {
    pub fn new(out: W, set: &'a HookSet) -> Self {
        Self { out, set, width: style::width(), last_reason: String::new() }
    }

    /// "PreToolUse  Bash  git push".
    pub fn call_title(&mut self, call: &Call, host: &Host) -> io::Result<()> {
        let field = tool::main_field(&call.subject).filter(|_| call.event.subject == Subject::Tool);
        let detail = match field.and_then(|field| call.input[field].as_str()) {
            Some(file) if field == tool::file_field(&call.subject) => host.display(file.as_ref()),
            other => other.unwrap_or_default().to_owned(),
        };
        let about = match (call.subject.as_str(), detail.as_str()) {
            ("", _) => call.event.summary.to_owned(),
            (subject, "") => subject.to_owned(),
            (subject, detail) => format!("{subject}: {detail}"),
        };
        let lead = format!("{}  ", paint(BOLD, call.event.name));
        self.lines(&lead, Style::new(), &shown(&about), MAX_ACTION_LINES)
    }

    /// A mark and what the hook does, then its id, scope, place and settings.
    pub fn hook(
        &mut self,
        indent: &str,
        mark: (&str, Style),
        style: Style,
        hook: &Hook,
    ) -> io::Result<()> {
        let action = match hook.kind() {
            Some(HandlerType::Command) | None => hook.action(),
            Some(kind) => format!("{}: {}", kind.name(), hook.action()),
        };
        let action = if action.is_empty() { "(empty)".to_owned() } else { shown(&action) };
        let lead = format!("{indent}{} ", paint(mark.1.bold(), mark.0));
        self.lines(&lead, style, &action, MAX_ACTION_LINES)?;

        let source = self.set.source(hook);
        let origin = [
            hook.id.clone(),
            format!("{:7}", shown(&source.label())),
            self.set.place(source, &hook.handler.span),
        ];
        self.cells(&format!("{indent}  "), origin.into_iter().chain(traits(hook)))
    }

    /// Why the hook above does not run. One that takes several lines is not said twice in a row.
    pub fn reason(&mut self, indent: &str, style: Style, reason: String) -> io::Result<()> {
        let is_repeat = reason == self.last_reason && indent.len() + reason.len() > self.width;
        self.remark(indent, style, if is_repeat { "for the same reason" } else { &reason })?;
        self.last_reason = reason;
        Ok(())
    }

    /// A note on the row above, which may quote its author.
    pub fn remark(&mut self, indent: &str, style: Style, text: &str) -> io::Result<()> {
        self.lines(
            &format!("{indent}{} ", paint(style, "└")),
            style,
            &glued(&shown(text)),
            MAX_PROSE_LINES,
        )
    }

    /// Prose that is already fit to show, wrapped after `lead` and cut at `most` lines.
    pub fn lines(&mut self, lead: &str, style: Style, text: &str, most: usize) -> io::Result<()> {
        let hang = " ".repeat(textwrap::core::display_width(lead));
        self.lines_behind([lead, &hang], style, text, most)
    }

    /// As `lines`, with one lead for the first line and one for the rest.
    pub fn lines_behind(
        &mut self,
        leads: [&str; 2],
        style: Style,
        text: &str,
        most: usize,
    ) -> io::Result<()> {
        let hang = textwrap::core::display_width(leads[0]);
        let room = self.width.saturating_sub(hang).max(20);
        // Wrapping more than can be shown would only cost time.
        let text = &text[..text.floor_char_boundary(most.saturating_mul(room * 4 + 4))];
        let mut lines = textwrap::wrap(text, style::at_spaces(room));
        if lines.len() > most {
            lines.truncate(most);
            let last = lines[most - 1].to_mut();
            last.pop();
            last.push('…');
        }
        for (number, line) in lines.iter().enumerate() {
            writeln!(
                self.out,
                "{}{}",
                leads[number.min(1)],
                paint(style, inert(&line.replace(GLUE, " ")))
            )?;
        }
        Ok(())
    }

    /// Dim cells two spaces apart. A cell is never split, so that a path stays clickable.
    fn cells(&mut self, indent: &str, cells: impl Iterator<Item = String>) -> io::Result<()> {
        let measure = textwrap::core::display_width;
        let mut rows: Vec<String> = Vec::new();
        for cell in cells {
            match rows.last_mut() {
                Some(row) if indent.len() + measure(row) + 2 + measure(&cell) <= self.width => {
                    row.extend(["  ", &cell]);
                }
                _ => rows.push(cell),
            }
        }
        rows.iter()
            .try_for_each(|row| writeln!(self.out, "{indent}{}", paint(DIM, inert(row.trim_end()))))
    }
}

/// Keeps each short `quotation` on one line, so that a command can be copied.
fn glued(prose: &str) -> String {
    let glue = |(index, part): (usize, &str)| {
        if index % 2 == 1 && part.len() <= 32 { part.replace(' ', GLUE) } else { part.to_owned() }
    };
    prose.split('`').enumerate().map(glue).collect::<Vec<_>>().join("`")
}

fn traits(hook: &Hook) -> impl Iterator<Item = String> {
    let traits = [
        hook.timeout().map(|seconds| format!("timeout {seconds}s")),
        hook.is_async().then(|| "async".to_owned()),
        hook.blocks_on_failure().then(|| "blocks on failure".to_owned()),
    ];
    traits.into_iter().flatten()
}
