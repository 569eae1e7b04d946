//! `list --format json`.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::{Listing, Row};
use crate::claude::{HookSet, Source};
use crate::cli::view::record::Record;
use crate::cli::view::{self, masked};

#[derive(Serialize)]
struct Report<'a> {
    sources: Vec<SourceRecord<'a>>,
    hooks: Vec<HookRecord<'a>>,
    trusted: bool,
}

#[derive(Serialize)]
struct SourceRecord<'a> {
    scope: &'a str,
    name: Option<&'a str>,
    file: Cow<'a, str>,
    /// `loaded`, `missing`, `rejected` or `unread`.
    status: &'a str,
    /// Why it is rejected.
    reason: Option<String>,
    hooks: usize,
}

#[derive(Serialize)]
struct HookRecord<'a> {
    #[serde(flatten)]
    hook: Record<'a>,
    runs: bool,
    reason: Option<String>,
    cannot_start: Option<String>,
}

pub(super) fn write(out: &mut impl Write, listing: &Listing) -> Result<()> {
    let set = listing.set;
    let report = Report {
        sources: set.sources.iter().zip(listing.counts()).map(source_record).collect(),
        hooks: listing.rows.iter().map(|row| hook_record(set, row)).collect(),
        trusted: set.is_trusted,
    };
    view::write_json(out, &report)
}

fn source_record((source, hooks): (&Source, usize)) -> SourceRecord<'_> {
    let rejection = source.rejection();
    SourceRecord {
        scope: source.scope_name(),
        name: source.name(),
        file: source.path.to_string_lossy(),
        status: match (source.exists(), &source.unread, rejection) {
            (false, ..) => "missing",
            (_, Some(_), _) => "unread",
            (_, _, Some(_)) => "rejected",
            _ => "loaded",
        },
        reason: rejection.map(|fault| masked(&source.describe(fault))),
        hooks,
    }
}

fn hook_record<'a>(set: &'a HookSet, row: &'a Row) -> HookRecord<'a> {
    let reason = row.reason.as_ref().map(|reason| set.explain(row.hook, reason));
    HookRecord {
        hook: Record::new(set, row.hook),
        runs: reason.is_none(),
        reason: reason.map(|reason| masked(&reason)),
        cannot_start: row.cannot_start.as_deref().map(masked),
    }
}
