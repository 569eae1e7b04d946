//! Counts, lists and "did you mean" for messages.

/// "1 hook", "3 hooks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn series(items: impl IntoIterator<Item = impl ToString>) -> String {
    joined(items, "and")
}

/// "a", "a or b", "a, b or c".
pub fn alternatives(items: impl IntoIterator<Item = impl ToString>) -> String {
    joined(items, "or")
}

fn joined(items: impl IntoIterator<Item = impl ToString>, word: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {word} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The candidate that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = letters(typed);
    let tolerance = (typed.len() / 4).min(3);
    candidates
        .into_iter()
        .filter(|name| name.len().abs_diff(typed.len()) <= 8)
        .map(|name| (strsim::damerau_levenshtein(&typed, &letters(name)), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// A name without its case and separators: `pre_tool_use` and `PreToolUse` are the same.
pub fn letters(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}
