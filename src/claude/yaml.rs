//! The `hooks` key of a Markdown file's frontmatter, as the same tree that JSON gives.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{DuplicateKeyPolicy, Spanned};

use crate::json::{Kind, Member, Node, SyntaxFault};
use crate::text::Span;

const QUOTES: [char; 2] = ['"', '\''];

/// An object with the one key `hooks`, or `None` if the frontmatter has no such key.
///
/// The other keys are left unread: people write prose there that is not YAML, and Claude Code
/// forgives it.
pub(super) fn hooks(markdown: &str) -> Option<Result<Node, SyntaxFault>> {
    let block = Block::new(markdown, hooks_block(markdown)?);
    let options = serde_saphyr::options! {
        strict_booleans: true,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
    };
    Some(match serde_saphyr::from_str_with_options::<Spanned<Value>>(&block.text, options) {
        Ok(value) => Ok(node(value, &block)),
        Err(error) => {
            let offset = error.location().and_then(|place| place.span().byte_offset());
            let at = markdown.floor_char_boundary(block.offset_in_file(offset.unwrap_or(0)));
            let message = "the `hooks` frontmatter is not valid YAML".to_owned();
            Err(SyntaxFault { span: at..markdown.ceil_char_boundary(at + 1), message })
        }
    })
}

/// Part of a file with each indenting tab made two spaces, since Claude Code forgives those too.
struct Block {
    text: String,
    start: usize,
    /// Where in `text` a byte was added.
    added: Vec<usize>,
}

impl Block {
    fn new(file: &str, span: Span) -> Self {
        let mut block = Self { text: String::new(), start: span.start, added: Vec::new() };
        for line in file[span].split_inclusive('\n') {
            let rest = line.trim_start_matches('\t');
            for _ in rest.len()..line.len() {
                block.added.push(block.text.len());
                block.text.push_str("  ");
            }
            block.text.push_str(rest);
        }
        block
    }

    fn offset_in_file(&self, offset: u64) -> usize {
        let offset = offset as usize;
        self.start + offset - self.added.partition_point(|&added| added < offset)
    }
}

/// From the line that starts with `hooks:` to the next top-level key.
fn hooks_block(markdown: &str) -> Option<Span> {
    let mut lines = markdown.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line.trim_end()))
    });
    lines.next().filter(|(_, line)| *line == "---")?;
    let is_key = |line: &str| {
        line.split_once(':').is_some_and(|(key, _)| key.trim_end().trim_matches(QUOTES) == "hooks")
    };
    let (start, _) =
        lines.find(|(_, line)| *line == "---" || is_key(line)).filter(|(_, line)| is_key(line))?;
    let starts_key =
        |line: &str| line.starts_with(|c: char| c.is_alphabetic() || QUOTES.contains(&c));
    let (end, _) = lines.find(|(_, line)| *line == "---" || starts_key(line))?;
    Some(start..end)
}

enum Value {
    Scalar(Kind),
    List(Vec<Spanned<Value>>),
    Map(Vec<(Spanned<String>, Spanned<Value>)>),
}

fn span<T>(spanned: &Spanned<T>, block: &Block) -> Span {
    let span = spanned.referenced.span();
    let start = span.byte_offset().unwrap_or(0);
    block.offset_in_file(start)..block.offset_in_file(start + span.byte_len().unwrap_or(0))
}

fn node(spanned: Spanned<Value>, block: &Block) -> Node {
    let mut span = span(&spanned, block);
    let kind = match spanned.value {
        Value::Scalar(kind) => kind,
        Value::List(items) => Kind::Array(items.into_iter().map(|it| node(it, block)).collect()),
        Value::Map(pairs) => Kind::Object(pairs.into_iter().map(|it| member(it, block)).collect()),
    };
    // The parser gives a collection only its start.
    span.end = span.end.max(match &kind {
        Kind::Array(items) => items.last().map_or(0, |item| item.span.end),
        Kind::Object(members) => members.last().map_or(0, |member| member.value.span.end),
        _ => 0,
    });
    Node { span, kind }
}

fn member((key, value): (Spanned<String>, Spanned<Value>), block: &Block) -> Member {
    Member { key_span: span(&key, block), key: key.value, value: node(value, block) }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Scalar(Kind::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Scalar(Kind::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Scalar(Kind::Number(value as f64)))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Scalar(Kind::Number(value as f64)))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Scalar(Kind::Number(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Scalar(Kind::String(value.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let pairs = std::iter::from_fn(|| map.next_entry().transpose());
        pairs.collect::<Result<_, _>>().map(Value::Map)
    }
}
