//! Finds secrets in text, so that nothing shown, logged or sent holds one.
//!
//! A secret is known by its shape (`ghp_...`), by its name (`PASSWORD=...`) or by its place
//! (`mysql -p...`). References such as `$TOKEN`, hashes and ids stay readable. The text is read
//! once, with no regex, because the logger does this on every tool call.

mod flags;
mod names;
mod shapes;
mod values;

use std::borrow::Cow;
use std::ops::Range;

/// What stands in a secret's place.
pub const MASK: &str = "***";

/// `text` with each secret replaced by [`MASK`]. It keeps its number of lines.
pub fn mask(text: &str) -> Cow<'_, str> {
    let secrets = secrets(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        masked.push_str(&text[copied..secret.start]);
        masked.push_str(MASK);
        copied = secret.end;
    }
    masked.push_str(&text[copied..]);
    Cow::Owned(masked)
}

/// Someone else's text, made fit to show: secrets masked, control characters spelt out.
pub fn shown(text: &str) -> String {
    crate::text::printable(&mask(text)).into_owned()
}

/// The start of `text`, masked, then cut to `most` bytes and an ellipsis. Reads little more of
/// `text` than it keeps.
pub fn excerpt(text: &str, most: usize) -> String {
    // A secret that the cut falls in must still be whole enough to be known.
    const MARGIN: usize = 512;
    let read = &text[..text.floor_char_boundary(most + MARGIN)];
    let mut masked = mask(read).into_owned();
    if masked.len() > most || read.len() < text.len() {
        masked.truncate(masked.floor_char_boundary(most));
        masked.push('…');
    }
    masked
}

/// The byte ranges of the secrets in `text`: in order, apart, on character boundaries, and each
/// within one line.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut program = flags::Program::default();
    let mut previous = 0..0;
    while let Some(word) = next_word(text, previous.end) {
        let gap = &text[previous.end..word.start];
        let word_before = if gap == " " { &text[previous] } else { "" };
        program.read(gap, &text[word.clone()]);
        let secret = shapes::find(text, word.clone())
            .map(|shape| shape.range)
            .or_else(|| names::value(text, word.clone(), word_before))
            .or_else(|| program.password(text, word.clone()))
            .or_else(|| flags::piped_password(text, word.clone()));
        previous = match secret {
            Some(secret) => {
                found.extend(lines_of(text, secret.clone()));
                secret.end.max(word.end)..secret.end.max(word.end)
            }
            None => word,
        };
    }
    found
}

/// Whether the value of a field or variable called `name` is a secret, whatever it looks like.
pub fn is_secret_name(name: &str) -> bool {
    names::strength(name) == Some(names::Strength::Certain)
}

/// What the first unmistakable credential in `text` is, such as "a GitHub token".
pub fn credential(text: &str) -> Option<&'static str> {
    let mut at = 0;
    while let Some(word) = next_word(text, at) {
        at = word.end;
        if is_aws_secret(text, word.clone()) {
            return Some("an AWS secret key");
        }
        if let Some(shape) = shapes::find(text, word) {
            at = at.max(shape.range.end);
            if shape.issued_as.is_some() && !shapes::is_placeholder(&text[shape.range]) {
                return shape.issued_as;
            }
        }
    }
    None
}

/// The key has no prefix, so only its name and length tell it.
fn is_aws_secret(text: &str, name: Range<usize>) -> bool {
    text[name.clone()].eq_ignore_ascii_case("aws_secret_access_key")
        && names::value(text, name, "")
            .is_some_and(|key| key.len() == 40 && !shapes::is_placeholder(&text[key]))
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let start = end_of(text, from, |byte| !is_word_byte(byte));
    (start < text.len()).then(|| start..end_of(text, start, is_word_byte))
}

/// Where the run of bytes that starts at `from` and satisfies `belongs` ends.
fn end_of(text: &str, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
    let rest = &text.as_bytes()[from..];
    from + rest.iter().take_while(|&&byte| belongs(byte)).count()
}

fn lines_of(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    text[range].split_inclusive('\n').filter_map(move |line| {
        let content = start..start + line.trim_end_matches(['\r', '\n']).len();
        start += line.len();
        (!content.is_empty()).then_some(content)
    })
}

#[cfg(test)]
mod tests;
