//! JSON edits that follow the file's own layout and touch no other byte.
//!
//! Removing what was inserted gives back the text it was inserted into.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::Value;

use super::Splice;
use crate::json::{Member, Node};
use crate::text::{self, Span};

/// The longest list that fits in 80 columns behind a key two levels down.
const SHORT_LIST: usize = 61;

/// What to insert.
#[derive(Debug, Clone, Copy)]
pub enum Fragment<'a> {
    /// Laid out to match its surroundings.
    Value(&'a Value),
    /// JSON text, kept as it is but for its line ends.
    Verbatim(&'a str),
}

impl<'a> From<&'a Value> for Fragment<'a> {
    fn from(value: &'a Value) -> Self {
        Self::Value(value)
    }
}

/// Makes splices for one text, from nodes parsed out of that text.
pub struct Editor<'a> {
    text: &'a str,
    line_end: &'static str,
    indent_unit: &'a str,
    is_one_line: bool,
    /// No space after a colon, as `JSON.stringify` writes.
    is_minified: bool,
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str, root: &Node) -> Self {
        let body = &text[root.span.clone()];
        let first = root.members().first();
        let indents = body.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indent_of);
        Self {
            text,
            line_end: text::line_end(text),
            indent_unit: indents.into_iter().find(|indent| !indent.is_empty()).unwrap_or("  "),
            is_one_line: first.is_some() && !body.contains('\n'),
            is_minified: first
                .is_some_and(|first| first.key_span.end + 1 == first.value.span.start),
        }
    }

    pub fn replace<'f>(&self, node: &Node, with: impl Into<Fragment<'f>>) -> Splice {
        let was_inline = !children(node).is_empty() && !self.text[node.span.clone()].contains('\n');
        let indent = (!self.is_one_line && !was_inline).then(|| self.indent_at(node.span.start));
        Splice::new(node.span.clone(), self.render(with.into(), indent))
    }

    pub fn rename(&self, member: &Member, key: &str) -> Splice {
        Splice::new(member.key_span.clone(), Value::from(key).to_string())
    }

    /// Inserts before the item at `index`, or last if there is none.
    pub fn insert_item<'f>(
        &self,
        array: &Node,
        index: usize,
        item: impl Into<Fragment<'f>>,
    ) -> Splice {
        self.insert(array, index, "", item.into())
    }

    /// Inserts before the member at `index`, or last if there is none.
    pub fn insert_member<'f>(
        &self,
        object: &Node,
        index: usize,
        key: &str,
        value: impl Into<Fragment<'f>>,
    ) -> Splice {
        let label = format!("{}:{}", Value::from(key), self.space());
        self.insert(object, index, &label, value.into())
    }

    /// Removes the item or member at `index`, with one comma.
    pub fn remove(&self, container: &Node, index: usize) -> Splice {
        let children = children(container);
        let child = &children[index];
        if let Some(next) = children.get(index + 1) {
            let mut rest = self.comments_in(child.end..next.start);
            // With a comma missing, as in `[1"a",2]`, the neighbours must not run together.
            if rest.is_empty() && children[..index].last().is_some_and(|it| it.end == child.start) {
                rest.push(',');
            }
            return Splice::new(child.start..next.start, rest);
        }
        if let Some(previous) = children[..index].last() {
            return Splice::new(
                previous.end..child.end,
                self.comments_in(previous.end..child.start),
            );
        }
        let inside = inside(container);
        let around = [inside.start..child.start, child.end..inside.end];
        Splice::new(inside, around.map(|gap| self.comments_in(gap)).concat())
    }

    fn insert(&self, container: &Node, index: usize, label: &str, fragment: Fragment) -> Splice {
        let children = children(container);
        let Some(last) = children.last() else {
            return self.insert_first(container, label, fragment);
        };
        let neighbour = children.get(index).unwrap_or(last);
        let gap = &self.text[self.text[..neighbour.start].trim_end().len()..neighbour.start];
        let indent = gap.rsplit_once('\n').map(|(_, indent)| indent);
        let separator = match indent {
            Some(indent) => format!(",{}{indent}", self.line_end),
            None => format!(",{}", self.space()),
        };
        let child = self.render(fragment, indent);
        match children.get(index) {
            Some(next) => Splice::new(next.start..next.start, [label, &child, &separator].concat()),
            None => Splice::new(last.end..last.end, [&separator, label, &child].concat()),
        }
    }

    fn insert_first(&self, container: &Node, label: &str, fragment: Fragment) -> Splice {
        let inside = inside(container);
        let comments = self.comments_in(inside.clone());
        if self.is_one_line {
            return Splice::new(inside, [&comments, label, &self.render(fragment, None)].concat());
        }
        let outer = self.indent_at(container.span.start);
        let inner = [outer, self.indent_unit].concat();
        let (child, end) = (self.render(fragment, Some(&inner)), self.line_end);
        Splice::new(
            inside,
            format!("{}{end}{inner}{label}{child}{end}{outer}", comments.trim_end()),
        )
    }

    /// On several lines from `indent` on, or on one line without it.
    fn render(&self, fragment: Fragment, indent: Option<&str>) -> String {
        match (fragment, indent) {
            (Fragment::Verbatim(text), _) => {
                text.replace("\r\n", "\n").replace('\n', self.line_end)
            }
            (Fragment::Value(value), Some(indent)) => {
                pretty(value, self.indent_unit).replace('\n', &[self.line_end, indent].concat())
            }
            (Fragment::Value(value), None) if self.is_minified => value.to_string(),
            (Fragment::Value(value), None) => {
                pretty(value, "").replace(",\n", ", ").replace('\n', "")
            }
        }
    }

    fn space(&self) -> &'static str {
        if self.is_minified { "" } else { " " }
    }

    fn indent_at(&self, offset: usize) -> &'a str {
        indent_of(self.text[..offset].rsplit('\n').next().unwrap_or_default())
    }

    /// A gap between values without its comma, or nothing if it holds no comment.
    fn comments_in(&self, gap: Span) -> String {
        let mut gap = self.text[gap].to_owned();
        if !gap.contains('/') {
            return String::new();
        }
        let mut scanner = Scanner::new(&gap, &ScannerOptions::default());
        while let Ok(Some(token)) = scanner.scan() {
            if token == Token::Comma {
                gap.remove(scanner.token_start());
                break;
            }
        }
        gap
    }
}

fn children(container: &Node) -> Vec<Span> {
    let items = container.items().iter().map(|item| item.span.clone());
    items.chain(container.members().iter().map(Member::span)).collect()
}

fn inside(container: &Node) -> Span {
    container.span.start + 1..container.span.end - 1
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Laid out as Prettier would leave it, since projects check their JSON with that.
fn pretty(value: &Value, indent_unit: &str) -> String {
    let (open, children, close): (_, Vec<_>, _) = match value {
        Value::Array(items) => {
            ('[', items.iter().map(|item| pretty(item, indent_unit)).collect(), ']')
        }
        Value::Object(members) => {
            let member = |(key, value): (&String, _)| {
                format!("{}: {}", Value::from(&**key), pretty(value, indent_unit))
            };
            ('{', members.iter().map(member).collect(), '}')
        }
        _ => return value.to_string(),
    };
    let line = children.join(", ");
    if children.is_empty() || value.is_array() && line.len() <= SHORT_LIST && !line.contains('\n') {
        return format!("{open}{line}{close}");
    }
    let inside = format!("\n{}", children.join(",\n")).replace('\n', &format!("\n{indent_unit}"));
    format!("{open}{inside}\n{close}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::splice;

    #[test]
    fn a_removal_keeps_comments_and_neighbours_apart() {
        for (text, index, expected) in [
            (r#"[1"a",2]"#, 1, "[1,2]"),
            ("[1, /* a, b */ 2]", 0, "[ /* a, b */ 2]"),
            ("[1, // why\n 2]", 1, "[1 // why\n ]"),
            ("[ 1, ]", 0, "[]"),
        ] {
            let root = crate::json::parse(text).unwrap().unwrap();
            assert_eq!(splice(text, [Editor::new(text, &root).remove(&root, index)]), expected);
        }
    }
}
