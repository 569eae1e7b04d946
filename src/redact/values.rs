//! Where a value ends, and whether it could be a secret at all.

use std::ops::Range;

use super::{MASK, end_of, is_word_byte};

const SCHEMES: &[&str] = &["bearer ", "basic ", "token ", "bot ", "apikey ", "digest "];
#[rustfmt::skip]
const REFERENCES: &[&str] = &[
    "${", "$(", "$env:", "{{", "`", "./", "../", "~/", "op://", "process.env", "os.environ", MASK,
];
const KEYWORDS: &[&str] = &[
    "true", "false", "null", "none", "nil", "yes", "no", "on", "off", "0", "1", "string", "str",
    "read", "write", "ask", "deny",
];

/// How far a value without quotes is followed, so that no text is read over and over.
const LONGEST_BARE: usize = 2048;

pub struct Value {
    pub range: Range<usize>,
    pub quoted: bool,
}

/// The literal value that starts at `at`, without its quotes or its `Bearer`.
pub fn literal(text: &str, at: usize) -> Option<Value> {
    let quote = quote_at(text, at);
    let opened = at + quote.map_or(0, str::len);
    let scheme = SCHEMES.iter().find(|scheme| {
        let head = text.get(opened..opened + scheme.len());
        head.is_some_and(|head| head.eq_ignore_ascii_case(scheme))
    });
    let start = opened + scheme.map_or(0, |scheme| scheme.len());
    let nearby = &text[..text.floor_char_boundary(start + LONGEST_BARE)];
    let rest = &nearby[start..];
    // In single quotes `$ecret` is just text.
    let is_text = quote == Some("'")
        && rest.as_bytes().get(1).is_some_and(u8::is_ascii_lowercase)
        && rest.starts_with('$');
    if (is_reference(rest) && !is_text) || (quote.is_none() && is_code(rest)) {
        return None;
    }
    let end = match quote {
        Some(quote) => quoted_end(text, start, quote),
        None => bare_end(nearby, start),
    };
    let value = &text[start..end];
    let is_keyword = KEYWORDS.iter().any(|word| value.eq_ignore_ascii_case(word));
    (!value.trim().is_empty() && !is_keyword)
        .then_some(Value { range: start..end, quoted: quote.is_some() || scheme.is_some() })
}

/// Where the last argument starts, of a command whose arguments start at `at`.
pub fn last_argument(text: &str, at: usize) -> Option<usize> {
    const MOST_ARGUMENTS: usize = 8;
    let next = |&start: &usize| {
        let end = match quote_at(text, start) {
            Some(quote) => quoted_end(text, start + quote.len(), quote) + quote.len(),
            None => bare_end(&text[..text.floor_char_boundary(start + LONGEST_BARE)], start),
        };
        text.get(end..)?.starts_with(' ').then(|| end_of(text, end, |byte| byte == b' '))
    };
    let is_argument = |&start: &usize| {
        let rest = &text[start..];
        let is_redirect = rest.trim_start_matches(['1', '2']).starts_with(['<', '>']);
        !(rest.is_empty() || is_redirect || rest.starts_with([';', '&', '|', '#', ')', '\n']))
    };
    std::iter::successors(Some(at), next).take_while(is_argument).take(MOST_ARGUMENTS).last()
}

/// The quote at `at`, escaped too, as it is in a command inside JSON.
pub fn quote_at(text: &str, at: usize) -> Option<&'static str> {
    let rest = &text[at..];
    ["\"", "'", "\\\""].into_iter().find(|quote| rest.starts_with(quote))
}

/// Whether the quote at `at` ends a string, as in `grep "token=" file`, rather than starting one.
pub fn closes_a_quote(text: &str, at: usize) -> bool {
    let Some(quote) = quote_at(text, at) else { return false };
    let before = &text[text.ceil_char_boundary(at.saturating_sub(LONGEST_BARE))..at];
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_opened = line.rfind(['"', '\'']).is_some_and(|last| {
        let lead = line[..=last].strip_suffix(quote);
        lead.is_some_and(|lead| lead.is_empty() || lead.ends_with([' ', '(', '=']))
    });
    is_opened
        && text[at + quote.len()..].starts_with([' ', ';', '|', ')', ','])
        && line.matches(quote).count() % 2 == 1
}

/// Whether `text` starts with something that only says where a secret is kept.
pub fn is_reference(text: &str) -> bool {
    if REFERENCES.iter().any(|opener| text.starts_with(opener)) {
        return true;
    }
    let Some(rest) = text.strip_prefix(['$', '%', '<']) else {
        return false;
    };
    let (name, after) = rest.split_at(end_of(rest, 0, |byte| {
        byte.is_ascii_alphanumeric() || byte == b'_' || (byte == b'-' && text.starts_with('<'))
    }));
    let closed = match text.as_bytes()[0] {
        b'%' => after.starts_with(['%', ' ', '"', '\'']),
        b'<' => after.starts_with(['>', ' ']),
        _ => !after.starts_with(['$', '!', '#', '%', '^', '*']),
    };
    !name.is_empty() && closed
}

/// Whether a value is unlike a word of prose, a number or a file name.
pub fn looks_generated(value: &str) -> bool {
    let extension = value.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_file = (1..=5).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_lowercase());
    value.len() >= 6
        && !is_file
        && !value.contains(' ')
        && value.bytes().any(|byte| byte.is_ascii_digit())
        && (value.len() >= 12 || value.bytes().any(|byte| byte.is_ascii_alphabetic()))
}

/// Whether `text` starts with a call, an index, a collection or an operator.
fn is_code(text: &str) -> bool {
    let name_end = end_of(text, 0, |byte| byte.is_ascii_alphabetic() || b"_.:".contains(&byte));
    text[name_end..].starts_with(['(', '[']) || text.starts_with(['{', '=', '>', ':'])
}

fn quoted_end(text: &str, start: usize, quote: &str) -> usize {
    let mut escaped = false;
    for (offset, character) in text[start..].char_indices() {
        let closes = !escaped && text[start + offset..].starts_with(quote);
        if closes || matches!(character, '\r' | '\n') {
            return start + offset;
        }
        escaped = !escaped && character == '\\' && quote != "'";
    }
    text.len()
}

fn bare_end(text: &str, start: usize) -> usize {
    let mut end = start;
    loop {
        end = end_of(text, end, |byte| !b" \t\r\n\"'`\\;&|<>".contains(&byte));
        // An `&` is part of a password unless a command or a URL's next parameter follows.
        let Some(after) = text[end..].strip_prefix('&') else {
            break;
        };
        let name_end = end_of(after, 0, is_word_byte);
        if name_end == 0 || after[name_end..].starts_with('=') {
            break;
        }
        end += 1;
    }
    start + text[start..end].trim_end_matches([',', ')', '}', ']']).len()
}
