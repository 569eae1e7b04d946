//! Separates SQL or a script from its strings and comments, which are only data.

pub struct Syntax {
    pub line_comments: &'static [&'static str],
    /// Whether a backslash escapes a quote.
    pub escapes: bool,
}

/// Longest first. Each is closed by the same text.
const QUOTES: &[&str] = &["\"\"\"", "'''", "$$", "'", "\"", "`"];

pub struct Code<'a> {
    /// With no comments, and `'N'` in place of the Nth string.
    pub bare: String,
    pub strings: Vec<&'a str>,
}

impl<'a> Code<'a> {
    pub fn read(mut rest: &'a str, syntax: &Syntax) -> Self {
        let mut code = Self { bare: String::new(), strings: Vec::new() };
        while let Some(at) = rest
            .bytes()
            .position(|byte| matches!(byte, b'"' | b'\'' | b'`' | b'$' | b'#' | b'-' | b'/'))
        {
            code.bare.push_str(&rest[..at]);
            rest = &rest[at..];
            if let Some(quote) = QUOTES.iter().find(|quote| rest.starts_with(**quote)) {
                let (string, after) = split_string(&rest[quote.len()..], quote, syntax.escapes);
                code.bare.extend(["'", &code.strings.len().to_string(), "'"]);
                code.strings.push(string);
                rest = after;
            } else if syntax.line_comments.iter().any(|start| rest.starts_with(start)) {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            } else if rest.starts_with("/*") {
                code.bare.push(' ');
                rest = rest.split_once("*/").map_or("", |(_, after)| after);
            } else {
                code.bare.push_str(&rest[..1]);
                rest = &rest[1..];
            }
        }
        code.bare.push_str(rest);
        code
    }

    /// The string that `text`, a piece of the bare code, starts with, and what follows it.
    pub fn string_at<'t>(&self, text: &'t str) -> Option<(&'a str, &'t str)> {
        let (index, after) = text.strip_prefix('\'')?.split_once('\'')?;
        Some((self.strings.get(index.parse::<usize>().ok()?)?, after))
    }
}

fn split_string<'a>(text: &'a str, quote: &str, escapes: bool) -> (&'a str, &'a str) {
    let is_escaped = |at: usize| {
        escapes && text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
    };
    let mut ends = memchr::memchr_iter(quote.as_bytes()[0], text.as_bytes());
    match ends.find(|&at| text[at..].starts_with(quote) && !is_escaped(at)) {
        Some(at) => (&text[..at], &text[at + quote.len()..]),
        None => (text, ""),
    }
}
