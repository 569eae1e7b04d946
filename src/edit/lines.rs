//! hookman's block in a line-based file such as `.gitignore`.
//!
//! Taking the lines out again gives back the text they were added to, final line end included.

use crate::text;

const HEADING: &str = "# Claude Code hooks (hookman)";

/// `text` with those of `wanted` that it lacks, under hookman's heading.
pub fn add(text: &str, wanted: &[String]) -> String {
    let has = |line: &&String| text.lines().any(|present| present.trim_end() == *line);
    let missing: Vec<_> = wanted.iter().filter(|line| !has(line)).collect();
    if missing.is_empty() {
        return text.to_owned();
    }
    let end = text::line_end(text);
    let added: String = missing.iter().flat_map(|line| [end, line]).collect();
    match heading_end(text) {
        Some(at) => [&text[..at], &added, &text[at..]].concat(),
        None if text.is_empty() => [HEADING, &added, end].concat(),
        None if text.ends_with('\n') => [text, end, HEADING, &added, end].concat(),
        None => [text, end, end, HEADING, &added].concat(),
    }
}

/// `text` without the `unwanted` lines that stand under hookman's heading, and without the
/// heading once none of `ours` is left there.
pub fn remove(text: &str, unwanted: &[String], ours: &[String]) -> String {
    let Some(at) = heading_end(text) else {
        return text.to_owned();
    };
    let is_in = |set: &[String], line: &str| set.iter().any(|known| known == line.trim_end());
    let (heading_line_end, below) = split_line_end(&text[at..]);
    let lines = below.split_inclusive('\n');
    let block: Vec<_> = lines.take_while(|line| !line.trim().is_empty()).collect();
    let kept: Vec<_> = block.iter().copied().filter(|line| !is_in(unwanted, line)).collect();
    let after = [&kept.concat(), &below[block.concat().len()..]].concat();

    let above = &text[..at - HEADING.len()];
    let result = if kept.iter().any(|line| is_in(ours, line)) {
        [above, HEADING, heading_line_end, &after].concat()
    } else {
        let without_blank = strip_line_end(above);
        [if without_blank.ends_with('\n') { without_blank } else { above }, &after].concat()
    };
    if text.ends_with('\n') { result } else { strip_line_end(&result).to_owned() }
}

fn heading_end(text: &str) -> Option<usize> {
    let mut starts = text.match_indices(HEADING).map(|(at, _)| at);
    let is_whole_line = |&at: &usize| {
        (at == 0 || text[..at].ends_with('\n')) && text[at..].lines().next() == Some(HEADING)
    };
    starts.find(is_whole_line).map(|at| at + HEADING.len())
}

fn split_line_end(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').map_or(text.len(), |at| at + 1))
}

fn strip_line_end(text: &str) -> &str {
    text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text)
}
