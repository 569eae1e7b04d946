use super::{Check, Rule};
use crate::claude::{Fault, FaultKind};
use crate::doctor::entry::Entry;
use crate::doctor::exam::Exam;
use crate::doctor::file::File;
use crate::doctor::finding::{Finding, Repair};
use crate::edit::{self, Splice};
use crate::json::{self, Kind, Node};
use crate::text::Span;

pub(super) static RULE: Rule = Rule {
    name: "invalid-json",
    summary: "A file is not strict JSON, or cannot be read",
    explanation: "Claude Code reads settings as strict JSON. One comment, trailing comma or \
        missing bracket makes it ignore the whole file, permissions included, and under \
        `claude -p` it says nothing. The same goes for a file over 2 MiB or in big-endian UTF-16. \
        Broken managed settings keep Claude Code from starting. In a skill or agent, the rule \
        covers the YAML under `hooks`.",
    fix: Some(
        "removes comments, trailing commas and Markdown fences, adds missing commas, and corrects \
        quotes and escapes. A missing bracket is left to you.",
    ),
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let faults = exam.faults().filter_map(|(file, fault)| report(file, fault));
    faults.chain(exam.entries.iter().filter_map(backspace)).collect()
}

fn report(file: &File, fault: &Fault) -> Option<Finding> {
    let plain = |help| {
        Some(file.report(&RULE, fault, format!("the file is unusable: {}", fault.kind)).help(help))
    };
    match &fault.kind {
        FaultKind::Syntax(cause) if file.is_frontmatter() => {
            Some(file.report(&RULE, fault, cause).help("check the indentation and quotes here"))
        }
        FaultKind::Syntax(cause) => {
            let text = &file.document.text;
            let line = &text[file.document.line_span(file.document.line(fault.span.start))];
            let repair = repair(file).or_else(|| repair_paste(file));
            let help = match text[fault.span.clone()].chars().next() {
                _ if line.starts_with("<<<<<<<") => "finish the merge: git left both versions here",
                _ if line.trim_start().starts_with("```") => "remove the Markdown fence",
                Some('“' | '”') => "use straight quotes, not curly ones",
                Some('/') => "remove the comment: JSON has none",
                Some(',') => "remove the comma",
                _ => "correct the JSON here, or at the bracket, quote or comma before it",
            };
            let message = format!("this is not valid JSON: {cause}");
            Some(file.report_whole(&RULE, fault, message).help(help).repair(repair))
        }
        FaultKind::NotAnObject => plain("put the settings in one `{ }`"),
        FaultKind::Encoding(_) => plain("save it as UTF-8, without a byte order mark"),
        FaultKind::TooLarge => plain("make the file smaller"),
        FaultKind::Unreadable(_) => plain("put a readable file of JSON in its place"),
        _ => None,
    }
}

fn repair(file: &File) -> Option<Repair> {
    let (text, tree) = (&file.document.text, file.source.tree.as_ref()?);
    let mut strict = Strict { text, splices: Vec::new() };
    strict.gap(0..tree.span.start, None);
    strict.node(tree);
    strict.gap(tree.span.end..text.len(), None);
    let is_mended = json::strict_fault(&edit::splice(text, strict.splices.clone())).is_none();
    is_mended.then(|| Repair::Edit(file.document.clone(), strict.splices))
}

/// Takes out what comes with text pasted from a web page: a Markdown fence, and curly quotes.
fn repair_paste(file: &File) -> Option<Repair> {
    let (text, mut splices, mut start) = (&file.document.text, Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("```") {
            splices.push(Splice::new(start..start + line.len(), ""));
        }
        // On a line that has straight quotes, curly ones may be part of a string.
        let curly = line.match_indices(['“', '”']).filter(|_| !line.contains('"'));
        splices
            .extend(curly.map(|(at, mark)| Splice::new(start + at..start + at + mark.len(), "\"")));
        start += line.len();
    }
    let is_read = matches!(json::parse(&edit::splice(text, splices.clone())), Ok(Some(_)));
    (is_read && !splices.is_empty()).then(|| Repair::Edit(file.document.clone(), splices))
}

/// In JSON `\b` is a backspace, which is never what a command means by it.
fn backspace(entry: &Entry) -> Option<Finding> {
    let node = entry.hook.handler.get("command")?;
    let command = node.as_str().filter(|command| command.contains('\u{8}'))?;
    let finding = RULE.warning(
        entry.file.place(&node.span),
        "`\\b` in JSON is a backspace, not the edge of a word",
    );
    let repair = entry.file.replace(node, &command.replace('\u{8}', "\\b").into());
    Some(
        finding
            .effect("a pattern that holds it never matches")
            .help("write `\\\\b`")
            .repair(repair),
    )
}

/// Collects the splices that make leniently read JSON strict.
struct Strict<'a> {
    text: &'a str,
    splices: Vec<Splice>,
}

impl Strict<'_> {
    fn node(&mut self, node: &Node) {
        if !node.is_object() && !node.is_array() {
            return self.scalar(&node.span, &node.kind);
        }
        let (mut end, mut separator) = (node.span.start + 1, None);
        for item in node.items() {
            self.gap(end..item.span.start, separator.replace(','));
            self.node(item);
            end = item.span.end;
        }
        for member in node.members() {
            self.gap(end..member.key_span.start, separator.replace(','));
            self.scalar(&member.key_span, &Kind::String(member.key.clone()));
            self.gap(member.key_span.end..member.value.span.start, Some(':'));
            self.node(&member.value);
            end = member.value.span.end;
        }
        self.gap(end..node.span.end - 1, None);
    }

    fn scalar(&mut self, span: &Span, kind: &Kind) {
        let written = &self.text[span.clone()];
        if json::strict_fault(written).is_none() {
            return;
        }
        let mended = match kind {
            Kind::String(_) if written.starts_with('"') => with_strict_escapes(written),
            Kind::String(text) => serde_json::Value::from(text.as_str()).to_string(),
            Kind::Number(number) if number.is_finite() => number.to_string(),
            _ => return,
        };
        self.splices.push(Splice::new(span.clone(), mended));
    }

    /// Leaves only white space, and `separator`, in the text between two tokens.
    fn gap(&mut self, span: Span, mut separator: Option<char>) {
        let written = &self.text[span.clone()];
        let (mut kept, mut rest) = (String::new(), written);
        while let Some(next) = rest.chars().next() {
            let length = match rest.as_bytes() {
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                [b'/', ..] => rest.find(['\r', '\n']).unwrap_or(rest.len()),
                _ => next.len_utf8(),
            };
            rest = &rest[length..];
            if next == '/' {
                kept.truncate(kept.trim_end_matches([' ', '\t']).len());
                // A line that held only the comment goes with it.
                if kept.ends_with('\n') || kept.is_empty() && span.start == 0 {
                    let after = rest.trim_start_matches([' ', '\t', '\r']);
                    rest = after.strip_prefix('\n').unwrap_or(rest);
                }
            } else if next.is_ascii_whitespace() || separator.take_if(|it| *it == next).is_some() {
                kept.push(next);
            } else if next.is_whitespace() {
                kept.push(' ');
            }
        }
        kept.insert_str(0, &separator.map(String::from).unwrap_or_default());
        if kept != written {
            self.splices.push(Splice::new(span, kept));
        }
    }
}

/// A backslash that JSON does not know was meant for the regex or the shell.
fn with_strict_escapes(written: &str) -> String {
    let mut mended = String::new();
    let mut chars = written.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some(known @ ('"' | '\\' | '/' | 'b' | 'f' | 'n' | 'r' | 't' | 'u')) => {
                    mended.extend(['\\', known]);
                }
                Some('\'') => mended.push('\''),
                other => mended.extend("\\\\".chars().chain(other)),
            },
            '\r' => {}
            '\n' | '\t' => mended.extend(c.escape_default()),
            _ => mended.push(c),
        }
    }
    mended
}
