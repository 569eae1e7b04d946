//! A script as it is saved: its first line and its line ends.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::finding::Place;
use super::trace::Language;
use super::unit::Unit;
use crate::document::Document;
use crate::install::script::Installed;
use crate::install::{self};
use crate::shell::{listed, program_name};
use crate::text::{Span, places_of, with_lf};

pub(super) struct Script {
    pub document: Arc<Document>,
    /// Its path with links resolved, which is how git knows it.
    pub real_path: PathBuf,
    /// Also one that the system would not see, because something stands before it.
    pub shebang: Option<Shebang>,
    /// Where each CRLF's `\r` would be in the text without them.
    carriage_returns: Vec<usize>,
    /// What it is, if hookman wrote it.
    pub installed: Option<Installed>,
}

pub(super) struct Shebang {
    pub span: Span,
    /// What the system runs.
    pub program: String,
    /// The words after it, which Linux passes on as one.
    pub arguments: Vec<String>,
    /// It is the very first thing in the file.
    pub is_first: bool,
}

impl Script {
    pub fn new(document: Arc<Document>, real_path: PathBuf) -> Self {
        let ends = places_of("\r\n", &document.text).enumerate();
        let carriage_returns = ends.map(|(earlier, at)| at - earlier).collect();
        let installed = install::script::inspect(&with_lf(&document.text));
        Self { shebang: Shebang::of(&document), document, real_path, carriage_returns, installed }
    }

    /// A span of the document, rather than of the text that `unit` was traced from.
    pub fn place(&self, unit: &Unit, span: Span) -> Place {
        Place { document: self.document.clone(), span, owner: unit.owner.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.document.path
    }

    /// The text as it reads once its line ends are repaired.
    pub fn text(&self) -> String {
        with_lf(&self.document.text).into_owned()
    }

    /// Where an offset into `text` is in the document.
    pub fn saved_offset(&self, offset: usize) -> usize {
        offset + self.carriage_returns.partition_point(|&at| at < offset)
    }

    /// Whether it is plainly code, rather than any file that a command happens to name.
    pub fn is_code(&self) -> bool {
        self.shebang.is_some() || Language::of_file(&self.real_path).is_some()
    }
}

impl Shebang {
    fn of(document: &Document) -> Option<Self> {
        let text = &document.text;
        let start = text.len() - text.trim_start().len();
        let line = text[start..].lines().next()?;
        let mut words = line.strip_prefix("#!")?.split_whitespace().map(str::to_owned);
        Some(Self {
            span: start..start + line.len(),
            program: words.next()?,
            arguments: words.collect(),
            is_first: start == 0 && !document.has_bom,
        })
    }

    /// The name that `env` is asked to find.
    pub fn behind_env(&self) -> Option<&str> {
        let mut words = self.arguments.iter().map(String::as_str);
        let name = words.find(|word| !word.starts_with('-') && !word.contains('='));
        name.filter(|_| program_name(&self.program) == "env")
    }

    /// The program that reads the script.
    pub fn interpreter(&self) -> &str {
        let program = program_name(self.behind_env().unwrap_or(&self.program));
        match self.arguments.last() {
            Some(tool) if listed("npx bunx", program) => tool,
            _ => program,
        }
    }
}
