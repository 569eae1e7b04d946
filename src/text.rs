//! Small things about strings: spans, line ends, wildcards, digests, and what is safe to print.

use std::borrow::Cow;

/// Byte offsets into a document's text.
pub type Span = std::ops::Range<usize>;

/// The line end that `text` already uses.
pub fn line_end(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

pub fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

/// Where `word` starts in `text`, each time. On a whole script, several times as fast as `find`.
pub fn places_of<'a>(word: &'a str, text: &'a str) -> impl Iterator<Item = usize> + 'a {
    // Setting the search up costs more than `contains` does on a short text.
    text.contains(word)
        .then(|| memchr::memmem::find_iter(text.as_bytes(), word))
        .into_iter()
        .flatten()
}

/// Whether a terminal would act on this character, or let it reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Someone else's text as one harmless line: control characters are spelt as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unprintable(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    Cow::Owned(safe)
}

/// FNV-1a, for digests that are stored or typed: the standard hashers may change between releases.
pub fn digest(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// Whether `text` is `pattern`, in which `*` is any text.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let after = |text, piece: &str| Some(str::split_once(text, piece)?.1);
    inside.and_then(|inside| middle.split('*').try_fold(inside, after)).is_some()
}

/// Whether `text` fits any of `choices`, which are separated by spaces.
pub fn fits_any(choices: &str, text: &str) -> bool {
    choices.split_ascii_whitespace().any(|choice| fits(choice, text))
}
