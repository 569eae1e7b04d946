//! `hookman.json` in each scope. A feature owns the type of its section and how layers combine.

use std::fmt;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use serde::de::DeserializeOwned;

use crate::document::Document;
use crate::git::Repository;
use crate::host::Host;
use crate::json::{self, Node, SyntaxFault};
use crate::scope::Scope;
use crate::text::Span;

/// The options files that exist, in merge order: user, project, local.
#[derive(Debug, Default)]
pub struct Options {
    pub layers: Vec<Layer>,
}

#[derive(Debug)]
pub struct Layer {
    pub scope: Scope,
    pub document: Document,
    pub root: Node,
}

#[derive(Debug, Clone)]
pub struct OptionsError {
    pub path: PathBuf,
    pub span: Span,
    pub line: usize,
    pub cause: String,
}

impl Options {
    pub fn load(host: &Host, project: &Path) -> Result<Self, OptionsError> {
        let layers = Self::read_each(host, project).collect::<Result<_, _>>()?;
        Ok(Self { layers })
    }

    /// Each scope's file on its own, so that a broken one does not hide the others.
    pub fn read_each(
        host: &Host,
        project: &Path,
    ) -> impl Iterator<Item = Result<Layer, OptionsError>> {
        // Local hooks also load from subfolders and worktrees, and take their options along.
        let mut folders = vec![project.to_owned()];
        if let Some(repository) = Repository::discover(project) {
            folders.extend([repository.root.clone(), repository.main_root().to_owned()]);
        }
        folders.dedup();
        let user_file = Scope::User.options_file(host, project);
        Scope::ALL.into_iter().filter_map(move |scope| {
            let read = |path: &Path| Layer::read(scope, path).transpose();
            if scope == Scope::User {
                return read(&user_file);
            }
            let files = folders.iter().map(|folder| scope.options_file(host, folder));
            files.filter(|path| *path != user_file).find_map(|path| read(&path))
        })
    }

    /// One section from every layer that has it, in merge order.
    pub fn sections<T: DeserializeOwned>(
        &self,
        name: &str,
    ) -> Result<Vec<(Scope, T)>, OptionsError> {
        let mut sections = Vec::new();
        for layer in &self.layers {
            sections.extend(layer.section(name)?.map(|section| (layer.scope, section)));
        }
        Ok(sections)
    }
}

impl Layer {
    fn read(scope: Scope, path: &Path) -> Result<Option<Self>, OptionsError> {
        let document = Document::read(path).map_err(|error| OptionsError {
            path: path.to_owned(),
            span: 0..0,
            line: 1,
            cause: format!("cannot read the file: {error}"),
        })?;
        let Some(document) = document else {
            return Ok(None);
        };
        match json::parse(&document.text) {
            Ok(None) => Ok(None),
            Ok(Some(root)) if root.is_object() => Ok(Some(Self { scope, document, root })),
            Ok(Some(root)) => {
                let cause = format!("options must be an object, not {}", root.described());
                Err(OptionsError::at(&document, root.span, cause))
            }
            Err(fault) => Err(OptionsError::at(&document, fault.span, fault.message)),
        }
    }

    pub fn section<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, OptionsError> {
        let Some(Node { span, .. }) = self.root.get(name) else {
            return Ok(None);
        };
        let text = &self.document.text[span.clone()];
        jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).map_err(|error| {
            let SyntaxFault { span: inner, message } = error.into();
            let span = span.start + inner.start..span.start + inner.end;
            self.error(span, format!("in `{name}`: {}", in_json_terms(&message)))
        })
    }

    /// A fault that only the section's owner can see, such as a bad glob.
    pub fn error(&self, span: Span, cause: String) -> OptionsError {
        OptionsError::at(&self.document, span, cause)
    }
}

impl OptionsError {
    fn at(document: &Document, span: Span, cause: String) -> Self {
        Self { path: document.path.clone(), line: document.line(span.start), span, cause }
    }
}

impl fmt::Display for OptionsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path.display(), self.line, self.cause)
    }
}

impl std::error::Error for OptionsError {}

/// serde names what it expected by its type in Rust.
fn in_json_terms(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.to_owned();
    };
    let expected = match expected {
        "u16" | "u32" => "a whole number",
        "a sequence" => "a list, in `[ ]`",
        _ if expected.starts_with("struct ") || expected == "a map" => "an object, in `{ }`",
        _ => expected,
    };
    let found = found.replace("type: sequence", "type: list").replace("type: map", "type: object");
    format!("{found}, expected {expected}")
}
