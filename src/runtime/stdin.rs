//! Reads a hook's input, dropping the bulk of file contents and tool output as it arrives.
//!
//! A Write's payload holds the whole file, twice, and no template reads it. Passing over it in
//! one small buffer costs a fraction of keeping and parsing it.

use std::borrow::Cow;
use std::io::{self, Read};

/// What a pipe holds.
const CHUNK_BYTES: usize = 64 << 10;
/// How much is kept of the start of a long string.
const KEPT_BYTES: usize = 16 << 10;
/// The most that may remain once the bulk is dropped.
const MAX_BYTES: usize = 64 << 20;
/// The ends of the keys whose values are kept whole.
const NEEDED_KEYS: &[&str] = &["command\"", "prompt\"", "path\""];

/// The JSON in `input`, with the middle of its long strings missing.
pub fn read_abridged(mut input: impl Read) -> io::Result<String> {
    let mut json = Vec::with_capacity(CHUNK_BYTES);
    let (mut scanned, mut open_quote) = (0, None);
    while input.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut json)? == CHUNK_BYTES {
        while let Some(quote) = next_quote(&json, scanned) {
            open_quote = open_quote.xor(Some(quote));
            scanned = quote + 1;
        }
        if let Some(quote) = open_quote
            && !ends_with_needed_key(&json[..quote])
        {
            drop_middle(&mut json, quote + KEPT_BYTES);
        }
        if json.len() > MAX_BYTES {
            return Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
        }
        scanned = json.len();
    }
    let json = String::from_utf8(json)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    Ok(match crate::json::without_lone_surrogates(&json) {
        Cow::Owned(mended) => mended,
        Cow::Borrowed(_) => json,
    })
}

/// The next quote that opens or closes a string.
fn next_quote(json: &[u8], mut at: usize) -> Option<usize> {
    const BLOCK: usize = 64;
    while at < json.len() {
        // Without a branch, the compiler tests a whole block in a few vector instructions.
        let block = at.checked_sub(2).and_then(|from| json[from..].first_chunk::<{ BLOCK + 2 }>());
        let may_hold_one = block.is_none_or(|block| {
            (0..BLOCK).fold(false, |found, i| {
                found | (block[i + 2] == b'"') & ((block[i + 1] != b'\\') | (block[i] == b'\\'))
            })
        });
        let end = json.len().min(at + BLOCK);
        if may_hold_one
            && let Some(quote) = (at..end).find(|&i| json[i] == b'"' && !is_escaped(json, i))
        {
            return Some(quote);
        }
        at = end;
    }
    None
}

fn is_escaped(json: &[u8], at: usize) -> bool {
    json[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

fn ends_with_needed_key(before: &[u8]) -> bool {
    let key = before.trim_ascii_end().strip_suffix(b":").unwrap_or_default().trim_ascii_end();
    NEEDED_KEYS.iter().any(|needed| key.ends_with(needed.as_bytes()))
}

/// Shortens the unfinished string at the end of `json`, from about `from`, splitting no escape.
fn drop_middle(json: &mut Vec<u8>, from: usize) {
    const SEARCHED: usize = 64;
    let is_between_escapes = |&at: &usize| match json[at] {
        b'\\' => json[at - 1] != b'\\',
        _ => !json[at - r"\u0000".len()..at].contains(&b'\\'),
    };
    if from + 2 * SEARCHED < json.len()
        && let Some(start) = (from..from + SEARCHED).find(is_between_escapes)
        && let Some(end) = (json.len() - SEARCHED..json.len()).find(is_between_escapes)
    {
        json.drain(start..end);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn long_strings_shrink_and_all_else_survives() {
        let pieces = ["\"", "\\", "\n", "\u{1}", "é", "😀", "word ", "\\\"", "\":\""];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let count = random.usize(100_000..150_000);
            let long: String = (0..count).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let payload = json!({"content": long, "command": long, "lines": [long], "id": 7});
            let read = read_abridged(payload.to_string().as_bytes()).unwrap();
            let read: Value = serde_json::from_str(&read).unwrap();
            assert!(read["command"] == long && read["id"] == 7);
            let content = read["content"].as_str().unwrap();
            assert!(content.len() < 2 * CHUNK_BYTES);
            assert!(content.starts_with(&long[..long.floor_char_boundary(2000)]));
        }
    }

    #[test]
    fn half_an_emoji_is_still_text() {
        let read = read_abridged(&br#""\ud83d \ude00 \ud83d\ude00 \\ud83d""#[..]).unwrap();
        assert_eq!(serde_json::from_str::<String>(&read).unwrap(), "� � 😀 \\ud83d");
    }
}
