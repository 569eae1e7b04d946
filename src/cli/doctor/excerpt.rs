//! The piece of a line that a finding is shown with: masked, printable, and no wider than asked.

use std::collections::HashMap;
use std::path::PathBuf;

use unicode_width::UnicodeWidthChar;

use crate::doctor::Place;
use crate::redact;
use crate::text::{Span, is_unprintable};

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
    let mut edges = vec![0];
    chars.iter().for_each(|c| edges.push(edges[edges.len() - 1] + c.width().unwrap_or(0)));
    let first_within =
        |room: usize, of: usize| edges.partition_point(|edge| edge + room < edges[of]);

    let indent = chars[..marked.start].iter().take_while(|c| **c == ' ').count();
    let start = match edges[chars.len()] > columns {
        true => first_within(columns - 2, marked.end)
            .min(first_within(columns / 3, marked.start))
            .max(indent),
        false => 0,
    };
    let lead = if start > indent || is_cut[0] { "…" } else { "" };
    let last_edge = edges[start] + columns - lead.chars().count();
    let is_whole = edges[chars.len()] <= last_edge && !is_cut[1];
    let (end, tail) = match is_whole {
        true => (chars.len(), ""),
        false => (edges.partition_point(|&edge| edge < last_edge) - 1, "…"),
    };
    let shown = |until: usize| {
        lead.chars().chain(chars[start..until.min(end)].iter().copied()).collect::<String>()
    };
    Excerpt { text: shown(end) + tail, span: shown(marked.start).len()..shown(marked.end).len() }
}
