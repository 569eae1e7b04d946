//! What a rule reports, and the repair that goes with it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::Rule;
use super::waking::Hazard;
use crate::catalog::Template;
use crate::document::{Document, Position};
use crate::edit::Splice;
use crate::redact;
use crate::scope::Scope;
use crate::text::Span;

/// How much of someone's text a message quotes.
const MAX_QUOTED_CHARS: usize = 72;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, and quite possibly meant.
    Note,
    /// Likely a fault.
    Warning,
    /// The hook certainly does not do its job.
    Error,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// What happens as a result.
    pub effect: String,
    /// What to do about it.
    pub help: String,
    pub(super) repair: Option<Repair>,
    /// The entries of the examination that it keeps from running.
    pub(super) stops: Range<usize>,
    pub(super) hazard: Option<Hazard>,
    /// It has a repair, which would wake a hook that has a hazard.
    pub(super) is_withheld: bool,
    /// Findings of one rule with the same cause are reported once.
    pub(super) cause: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Place {
    /// Empty for a file that cannot be read.
    pub document: Arc<Document>,
    pub span: Span,
    /// Whose file it is, when that is not the user: "the plugin `x`", "your administrator".
    pub owner: Option<Arc<str>>,
}

#[derive(Debug, Clone)]
pub(super) enum Repair {
    /// Made together or not at all.
    Edit(Arc<Document>, Vec<Splice>),
    /// On disk, and in git's index if the file is there without it.
    RunBit {
        path: PathBuf,
        in_git: bool,
    },
    /// hookman's lines in the project's `.gitignore`.
    Ignore,
    Update {
        template: &'static Template,
        scope: Scope,
        settings: PathBuf,
    },
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    pub(super) fn error_if(is_certain: bool) -> Self {
        if is_certain { Self::Error } else { Self::Warning }
    }
}

impl Place {
    pub fn path(&self) -> &Path {
        &self.document.path
    }

    pub fn start(&self) -> Position {
        self.document.position(self.span.start)
    }

    pub fn end(&self) -> Position {
        self.document.position(self.span.end)
    }
}

impl Rule {
    pub(super) fn error(&'static self, place: Place, message: impl Into<String>) -> Finding {
        self.finding(Severity::Error, place, message)
    }

    pub(super) fn warning(&'static self, place: Place, message: impl Into<String>) -> Finding {
        self.finding(Severity::Warning, place, message)
    }

    pub(super) fn finding(
        &'static self,
        severity: Severity,
        place: Place,
        message: impl Into<String>,
    ) -> Finding {
        Finding {
            rule: self,
            severity,
            place,
            message: message.into(),
            effect: String::new(),
            help: String::new(),
            repair: None,
            stops: 0..0,
            hazard: None,
            is_withheld: false,
            cause: None,
        }
    }
}

impl Finding {
    pub fn is_fixable(&self) -> bool {
        self.repair.is_some()
    }

    /// The fault and its result, as one sentence.
    pub fn summary(&self) -> String {
        format!("{}; {}", self.message, self.effect)
    }

    pub(super) fn effect(self, effect: impl ToString) -> Self {
        Self { effect: effect.to_string(), ..self }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub(super) fn repair(self, repair: Option<Repair>) -> Self {
        Self { repair, ..self }
    }

    pub(super) fn stops(self, stops: Range<usize>) -> Self {
        Self { stops, ..self }
    }

    pub(super) fn caused_by(self, cause: String) -> Self {
        Self { cause: Some(cause), ..self }
    }

    /// Marks the entry as one that no repair may wake, if `harm` is what it would do.
    pub(super) fn hazard(self, entry: usize, harm: Option<&'static str>) -> Self {
        Self { hazard: harm.map(|harm| Hazard { entry, harm }), ..self }
    }

    pub(super) fn withhold(&mut self, harm: &str) {
        (self.repair, self.is_withheld) = (None, true);
        let reason = format!("`--fix` leaves this alone, as it would wake a hook that {harm}");
        self.help = format!("{} ({reason})", self.help);
    }
}

/// Someone's text in backticks, masked before it is cut so that no part of a secret is left.
pub(super) fn quoted(text: &str) -> String {
    let masked = redact::mask(text);
    match masked.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((cut, _)) => format!("`{}…`", &masked[..cut]),
        None => format!("`{masked}`"),
    }
}
