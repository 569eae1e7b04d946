//! The piece of a line that a finding is shown with: masked, printable, and no wider than asked.

use std::collections::HashMap;
use std::path::PathBuf;

use unicode_width::UnicodeWidthChar;

use crate::doctor::Place;
use crate::redact;
use crate::text::{Span, is_unprintable};

/// How much of the line before the fault is kept when the line is too long.
const LEAD_COLUMNS: usize = 24;

pub struct Excerpt {
    pub text: String,
    /// The fault, in `text`.
    pub span: Span,
}

/// Remembers where each file's secrets are: finding them takes the whole file.
#[derive(Default)]
pub struct Excerpts(HashMap<PathBuf, Vec<Span>>);

impl Excerpts {
    pub fn of(&mut self, place: &Place, columns: usize) -> Excerpt {
        let (document, text) = (&place.document, &place.document.text);
        let secrets = self.0.entry(document.path.clone()).or_insert_with(|| redact::secrets(text));
        let fault = text.floor_char_boundary(place.span.start);
        let line = document.line_span(document.line(fault));
        let fault = fault.min(line.end)
            ..text.floor_char_boundary(place.span.end).clamp(fault.min(line.end), line.end);
        // No character is under a quarter of a column to the byte, so this holds all that can show.
        let reach = columns * 4;
        let start = text.ceil_char_boundary(line.start.max(fault.start.saturating_sub(reach)));
        let end = text.floor_char_boundary(line.end.min(fault.start + reach));

        let mut cells = Vec::new();
        for (at, c) in text[start..end].char_indices().map(|(at, c)| (start + at, c)) {
            let secret = secrets.get(secrets.partition_point(|secret| secret.end <= at));
            match secret.filter(|secret| secret.start <= at) {
                Some(secret) if at == secret.start.max(start) => {
                    cells.extend(redact::MASK.chars().map(|c| (at, c)))
                }
                Some(_) => {}
                None if c == '\t' => cells.extend([(at, ' '); 2]),
                None if is_unprintable(c) => cells.extend(c.escape_default().map(|c| (at, c))),
                None => cells.push((at, c)),
            }
        }
        let marked = cells.partition_point(|(at, _)| *at < fault.start)
            ..cells.partition_point(|(at, _)| *at < fault.end);
        let chars: Vec<_> = cells.into_iter().map(|(_, c)| c).collect();
        fit(&chars, marked, columns, [start > line.start, end < line.end])
    }
}

/// Cuts `chars` to `columns` around `marked`; `is_cut` says at which ends it has been cut already.
fn fit(chars: &[char], marked: Span, columns: usize, is_cut: [bool; 2]) -> Excerpt {
    let width = |span: Span| chars[span].iter().map(|c| c.width().unwrap_or(0)).sum::<usize>();
    let (mut start, mut end) = (0, chars.len());
    let indent = chars.iter().take(marked.start).take_while(|c| **c == ' ').count();
    if width(0..end) > columns {
        start = indent;
    }
    while width(start..marked.end) + 2 > columns
        && width(start..marked.start) > LEAD_COLUMNS.min(columns / 3)
    {
        start += 1;
    }
    let lead = if start > indent || is_cut[0] { "…" } else { "" };
    let room = columns - usize::from(!lead.is_empty());
    if width(start..end) > room {
        let mut used = 0;
        let fitting = chars[start..].iter().take_while(|c| {
            used += c.width().unwrap_or(0);
            used < room
        });
        end = start + fitting.count();
    }
    let tail = if end < chars.len() || is_cut[1] { "…" } else { "" };
    let offset = |index: usize| {
        lead.len() + chars[start..index.min(end)].iter().map(|c| c.len_utf8()).sum::<usize>()
    };
    let shown: String = chars[start..end].iter().collect();
    Excerpt { text: [lead, &shown, tail].concat(), span: offset(marked.start)..offset(marked.end) }
}
