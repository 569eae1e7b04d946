//! Changing files. Everything that writes builds a [`Plan`], and [`Writer`] carries it out.

mod apply;
mod history;
pub mod json;
pub mod lines;
mod plan;
mod step;

pub use apply::Writer;
pub use history::{History, Record};
pub use plan::Plan;
pub use step::{Action, Step};

use crate::text::Span;

/// A span of text and what replaces it.
#[derive(Debug, Clone, PartialEq)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

/// `text` with the splices made. One that overlaps an earlier one is left for another pass.
pub fn splice(text: &str, splices: impl IntoIterator<Item = Splice>) -> String {
    let mut splices: Vec<_> = splices.into_iter().collect();
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for splice in splices {
        if splice.span.start >= copied {
            result.extend([&text[copied..splice.span.start], &splice.text]);
            copied = splice.span.end;
        }
    }
    result + &text[copied..]
}
