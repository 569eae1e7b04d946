//! Separates SQL or a script from its strings and comments, which are only data.

pub struct Syntax {
    pub line_comments: &'static [&'static str],
    /// Whether a backslash escapes a quote.
    pub escapes: bool,
    /// Whether `$tag$` is a quote, as in PostgreSQL.
    pub dollar_quotes: bool,
}

pub const SQL: Syntax = Syntax { line_comments: &["--"], escapes: false, dollar_quotes: true };
pub const MYSQL: Syntax =
    Syntax { line_comments: &["--", "#"], escapes: true, dollar_quotes: false };
pub const JAVASCRIPT: Syntax = Syntax { line_comments: &["//"], ..MYSQL };
pub const PYTHON: Syntax = Syntax { line_comments: &["#"], ..MYSQL };

/// Longest first. Each is closed by the same text.
const QUOTES: &[&str] = &["\"\"\"", "'''", "'", "\"", "`"];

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
            let quote = QUOTES.iter().copied().find(|quote| rest.starts_with(quote));
            let dollars = dollar_quote(rest).filter(|_| syntax.dollar_quotes);
            if let Some(tag) = dollars
                && ends_with_do(&code.bare)
            {
                // The block of a `DO` runs at once, unlike a function's body.
                let (block, after) = split_string(&rest[tag.len()..], tag, false);
                code.bare.extend([
                    ";",
                    &Code::read(block, &Syntax { dollar_quotes: false, ..*syntax }).bare,
                    ";",
                ]);
                rest = after;
            } else if let Some(quote) = quote.or(dollars) {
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

    /// The strings of a list whose first item starts `text`.
    pub fn strings_at(&self, text: &str) -> Vec<String> {
        let items = std::iter::successors(self.string_at(text), |(_, after)| {
            self.string_at(after.strip_prefix(',')?.trim_start())
        });
        items.map(|(string, _)| string.to_owned()).collect()
    }

    /// The string that `text`, a piece of the bare code, starts with, and what follows it.
    pub fn string_at<'t>(&self, text: &'t str) -> Option<(&'a str, &'t str)> {
        let (index, after) = text.strip_prefix('\'')?.split_once('\'')?;
        Some((self.strings.get(index.parse::<usize>().ok()?)?, after))
    }
}

fn ends_with_do(bare: &str) -> bool {
    matches!(
        bare.trim_end().as_bytes(),
        [b'd' | b'D', b'o' | b'O'] | [.., b' ' | b'\n' | b';', b'd' | b'D', b'o' | b'O']
    )
}

fn dollar_quote(text: &str) -> Option<&str> {
    let after =
        text.strip_prefix('$')?.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    Some(&text[..text.len() - after.strip_prefix('$')?.len()])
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
