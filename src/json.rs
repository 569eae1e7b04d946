//! JSON as a tree that knows where each part was written.

use std::borrow::Cow;
use std::collections::HashMap;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::text::Span;

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Node>),
    /// In written order, repeated keys included.
    Object(Vec<Member>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

/// Why a text is not JSON.
#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxFault {
    pub span: Span,
    pub message: String,
}

/// Reads JSON as its author meant it, past comments, stray commas and the like.
/// A text that holds no value gives `None`.
pub fn parse(text: &str) -> Result<Option<Node>, SyntaxFault> {
    let text = without_lone_surrogates(text);
    let parsed = parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default())?;
    Ok(parsed.value.map(Node::from))
}

/// JavaScript accepts half a surrogate pair, such as `\ud800`, and a Rust string cannot hold one.
/// Each becomes an escape of the same length, so that spans hold.
pub fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    if !text.contains("\\ud") && !text.contains("\\uD") {
        return Cow::Borrowed(text);
    }
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut next) = (Cow::Borrowed(text), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next = at + 12,
            (Some(0xd800..0xe000), _) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}

/// The first thing that JavaScript's `JSON.parse` would reject.
pub fn strict_fault(text: &str) -> Option<SyntaxFault> {
    // serde_json is the one that agrees with JavaScript; jsonc-parser words a fault better.
    let error = serde_json::from_str::<IgnoredAny>(text).err()?;
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = text.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    if let Err(worded) = parse_to_ast(text, &CollectOptions::default(), &STRICT)
        && worded.range().start <= at + 1
    {
        return Some(worded.into());
    }
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Some(SyntaxFault { span: at..text.ceil_char_boundary(at + 1), message: cause.to_owned() })
}

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl From<ParseError> for SyntaxFault {
    fn from(error: ParseError) -> Self {
        let mut message = error.kind().to_string();
        if let Some(initial) = message.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        let span = error.range().start..error.range().end;
        Self { span, message }
    }
}

impl Node {
    /// Of a repeated key the last, as in JavaScript.
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.member(key).map(|member| &member.value)
    }

    /// An object's members; none for any other value.
    pub fn members(&self) -> &[Member] {
        match &self.kind {
            Kind::Object(members) => members,
            _ => &[],
        }
    }

    /// For each member, the index of the last one with its key, which is the one that counts.
    pub fn last_of_each_key(&self) -> impl Iterator<Item = usize> {
        // A table pays only for a large object, and nearly all are small.
        const SMALL: usize = 12;
        let members = self.members();
        let keys = members.iter().enumerate().map(|(index, member)| (&member.key, index));
        let table: Option<HashMap<_, _>> = (members.len() > SMALL).then(|| keys.collect());
        members.iter().map(move |member| match &table {
            Some(table) => table[&member.key],
            None => members.iter().rposition(|other| other.key == member.key).unwrap_or_default(),
        })
    }

    pub fn repeats_a_key(&self) -> bool {
        self.last_of_each_key().enumerate().any(|(own, last)| own != last)
    }

    /// An array's items; none for any other value.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::Array(items) => items,
            _ => &[],
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::Array(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.kind {
            Kind::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self.kind {
            Kind::Number(value) => Some(value),
            _ => None,
        }
    }

    /// The kind of value, for a message: "a string", "an array".
    pub fn described(&self) -> &'static str {
        match self.kind {
            Kind::Null => "null",
            Kind::Bool(_) => "a boolean",
            Kind::Number(_) => "a number",
            Kind::String(_) => "a string",
            Kind::Array(_) => "an array",
            Kind::Object(_) => "an object",
        }
    }

    pub fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => (*value).into(),
            Kind::Number(value) if *value == (*value as i64) as f64 => (*value as i64).into(),
            Kind::Number(value) => (*value).into(),
            Kind::String(text) => text.as_str().into(),
            Kind::Array(items) => items.iter().map(Self::to_value).collect(),
            Kind::Object(members) => members
                .iter()
                .map(|member| (member.key.as_str(), member.value.to_value()))
                .collect(),
        }
    }
}

impl Member {
    /// From the key to the end of the value.
    pub fn span(&self) -> Span {
        self.key_span.start..self.value.span.end
    }
}

impl From<ast::Value<'_>> for Node {
    fn from(value: ast::Value<'_>) -> Self {
        let span = value.start()..value.end();
        let kind = match value {
            ast::Value::NullKeyword(_) => Kind::Null,
            ast::Value::BooleanLit(literal) => Kind::Bool(literal.value),
            ast::Value::NumberLit(literal) => {
                Kind::Number(literal.value.parse().unwrap_or(f64::NAN))
            }
            ast::Value::StringLit(literal) => Kind::String(literal.value.into_owned()),
            ast::Value::Array(array) => {
                Kind::Array(array.elements.into_iter().map(Self::from).collect())
            }
            ast::Value::Object(object) => {
                Kind::Object(object.properties.into_iter().map(Member::from).collect())
            }
        };
        Self { span, kind }
    }
}

impl From<ast::ObjectProp<'_>> for Member {
    fn from(property: ast::ObjectProp<'_>) -> Self {
        Self {
            key_span: property.name.start()..property.name.end(),
            key: property.name.into_string(),
            value: property.value.into(),
        }
    }
}
