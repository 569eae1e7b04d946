//! Secrets that are known by their name: `TOKEN=x`, `"apiKey": "x"`, `--password x`, `Cookie: x`.

use std::ops::Range;

use super::end_of;
use super::values::{self, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Strength {
    /// Any value is a secret.
    Certain,
    /// The name has other uses, so the value must look like a secret too.
    Possible,
}

const PASSWORDS: &[&str] = &["password", "passwd", "passphrase", "sshpass"];
const CERTAIN: &[&str] = &["secret", "token", "apikey", "authorization", "cookie", "bearer"];
#[rustfmt::skip]
const POSSIBLE: &[&str] = &[
    "key", "pass", "pwd", "pw", "pat", "auth", "sig", "signature", "dsn", "credential",
    "credentials", "cred", "creds", "keys", "webhook",
];
/// Words that make a `key` or a `pass` certain.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "api", "access", "secret", "private", "auth", "license", "encryption", "signing", "master",
    "account", "subscription", "db",
];
/// Words that make a name say something about a secret, or name another kind of key.
const HARMLESS: &[&str] = &[
    "file", "path", "dir", "url", "uri", "name", "id", "env", "type", "mode", "helper", "limit",
    "count", "length", "size", "ttl", "ms", "timeout", "sock", "user", "username", "host", "port",
    "enabled", "public", "primary", "foreign", "sort", "cache", "max", "skip",
];
/// How much of a word can be a name.
const LONGEST_NAME: usize = 80;

pub fn strength(name: &str) -> Option<Strength> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let parts = parts(name);
    let last = parts.clone().last()?;
    let has = |words: &[&str]| parts.clone().any(|part| is_one_of(part, words));
    if is_one_of(last, &["url", "uri"]) && has(&["webhook"]) {
        return Some(Strength::Certain);
    }
    // A variable's telling word may come anywhere, as in `SECRET_KEY_BASE`.
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_certain = |part| ends_with_one_of(part, PASSWORDS) || ends_with_one_of(part, CERTAIN);
    if is_one_of(last, HARMLESS) {
        None
    } else if is_certain(last) || (is_variable && parts.clone().any(is_certain)) {
        Some(Strength::Certain)
    } else if is_one_of(last, POSSIBLE) || (is_variable && has(POSSIBLE)) {
        let ends_variable = is_variable && is_one_of(last, POSSIBLE) && name != "PWD";
        let qualified = parts.clone().any(|part| part != last && is_one_of(part, QUALIFIERS));
        match (has(HARMLESS), ends_variable || qualified) {
            (true, _) if !qualified => None,
            (_, true) => Some(Strength::Certain),
            (_, false) => Some(Strength::Possible),
        }
    } else {
        None
    }
}

/// The secret given to the name at `word`; `previous` is the word before it.
pub fn value(text: &str, word: Range<usize>, previous: &str) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    let after = word.end + values::quote_at(text, word.end).map_or(0, str::len);
    // As in `config["password"] = ...`.
    let after = after + usize::from(after > word.end && text[after..].starts_with(']'));
    let at = past_type(text, end_of(text, after, |byte| matches!(byte, b' ' | b'\t')));
    let rest = &text[at..];
    let operators = [":-", ":=", "=>", "=", ":"];
    let (value, evident) = match operators.iter().find(|sign| rest.starts_with(**sign)) {
        Some(sign) => assigned(text, word.clone(), at..at + sign.len())?,
        // As in `user.set_password("...")`.
        None if rest.starts_with('(')
            && name.starts_with("set")
            && ends_with_one_of(name, PASSWORDS) =>
        {
            (values::literal(text, at + 1).filter(|value| value.quoted)?, true)
        }
        None if name.starts_with("--") => {
            (strength(name).and_then(|_| flag_value(text, word.end))?, true)
        }
        None if at > word.end && after == word.end => {
            let previous = if is_git_setting(text, word.start) { "set" } else { previous };
            return spoken(text, name, previous, at);
        }
        None => return None,
    };
    let content = &text[value.range.clone()];
    let is_path = content.starts_with('/') && !values::looks_generated(content);
    let certain = strength(name)? == Strength::Certain && evident && !is_path;
    if certain && name.eq_ignore_ascii_case("cookie") && !value.quoted {
        let end = end_of(text, value.range.end, |byte| !b"\"'\\\r\n".contains(&byte));
        return Some(value.range.start..end);
    }
    (certain || values::looks_generated(content)).then_some(value.range)
}

/// Where the `=` is in `: Type = "..."`, or else `at`.
fn past_type(text: &str, at: usize) -> usize {
    const LONGEST_TYPE: usize = 48;
    if !text[at..].starts_with(':') {
        return at;
    }
    let nearby = &text[..text.floor_char_boundary(at + LONGEST_TYPE)];
    let end = end_of(nearby, at + 1, |byte| {
        byte.is_ascii_alphanumeric() || b" _&<>[]|.'".contains(&byte)
    });
    let assigns_text = text[end..].starts_with("= ") && values::quote_at(text, end + 2).is_some();
    if assigns_text { end } else { at }
}

/// The value after `sign`, and whether this is plainly an assignment, not prose or code.
fn assigned(text: &str, name: Range<usize>, sign: Range<usize>) -> Option<(Value, bool)> {
    strength(&text[name.clone()])?;
    let at = end_of(text, sign.end, |byte| matches!(byte, b' ' | b'\t'));
    let is_shell = sign.start == name.end && matches!(&text[sign.clone()], "=" | ":-");
    if is_shell && at > sign.end || values::closes_a_quote(text, at) {
        return None;
    }
    let value = values::literal(text, at)?;
    let before = text[..name.start].trim_end_matches([' ', '\t']);
    let opens_line = before.is_empty() || before.ends_with(['\n', '\\', '"', '\'', '+', '-']);
    let after = &text[value.range.end..];
    let ends_line = after.is_empty() || after.starts_with(['\r', '\n', '"', '\'', '\\']);
    let is_cookie = text[name].eq_ignore_ascii_case("cookie");
    let evident = is_shell || value.quoted || (opens_line && (ends_line || is_cookie));
    Some((value, evident))
}

/// Whether the word at `start` ends a dotted name, as in `git config --global github.token`.
fn is_git_setting(text: &str, start: usize) -> bool {
    let before = &text[text.ceil_char_boundary(start.saturating_sub(LONGEST_NAME))..start];
    before.ends_with('.')
        && before
            .rsplit(['\n', ';', '&', '|'])
            .next()
            .is_some_and(|command| command.contains("git config "))
}

/// The argument after the flag that ends at `at`, in a command or in a JSON list.
fn flag_value(text: &str, at: usize) -> Option<Value> {
    let listed = text[at..].starts_with("\",");
    let start = match listed {
        true => end_of(text, at + 2, |byte| byte.is_ascii_whitespace()),
        false => end_of(text, at, |byte| byte == b' '),
    };
    let value = values::literal(text, start).filter(|_| start > at)?;
    (!text[value.range.clone()].starts_with('-')).then_some(value)
}

/// A secret that only a space parts from its name: `Bearer x`, `set api_key x`, `password is x`.
fn spoken(text: &str, name: &str, previous: &str, at: usize) -> Option<Range<usize>> {
    let is_sql = name == "PASSWORD"
        || (name.eq_ignore_ascii_case("by") && previous.eq_ignore_ascii_case("identified"));
    let is_set = (is_one_of(previous, &["set", "setx", "setenv", "env"])
        || name.starts_with("_auth"))
        && strength(name) == Some(Strength::Certain);
    let is_login = previous == "cargo" && name == "login";
    let is_told = name == "is" && strength(previous).is_some();
    let is_bearer = name.eq_ignore_ascii_case("bearer");
    if !(is_sql || is_set || is_login || is_told || is_bearer || ends_with_one_of(name, PASSWORDS))
    {
        return None;
    }
    let value = values::literal(text, at)?;
    let content = &text[value.range.clone()];
    let evident = (is_sql && value.quoted)
        || ((is_set || is_login) && !content.starts_with('-'))
        || (is_bearer && content.len() >= 16);
    (evident || values::looks_generated(content)).then_some(value.range)
}

/// The words in `snake_case`, `kebab-case` or `camelCase`.
fn parts(name: &str) -> impl Iterator<Item = &str> + Clone {
    name.split(['_', '-', '.']).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let hump = |two: &[u8]| two[0].is_ascii_lowercase() && two[1].is_ascii_uppercase();
            let length = rest.as_bytes().windows(2).position(hump);
            let part;
            (part, rest) = rest.split_at(length.map_or(rest.len(), |index| index + 1));
            (!part.is_empty()).then_some(part)
        })
    })
}

fn is_one_of(part: &str, words: &[&str]) -> bool {
    words.iter().any(|word| part.eq_ignore_ascii_case(word))
}

fn ends_with_one_of(part: &str, words: &[&str]) -> bool {
    let part = part.trim_end_matches(|last: char| last.is_ascii_digit()).as_bytes();
    words.iter().any(|word| {
        let start = part.len().checked_sub(word.len());
        start.is_some_and(|start| part[start..].eq_ignore_ascii_case(word.as_bytes()))
    })
}
