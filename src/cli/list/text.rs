//! `list` for people: a tree of events, matchers and hooks, then the files behind it.

use std::collections::HashMap;
use std::hash::Hash;
use std::io::{self, Write};

use super::{Listing, Row};
use crate::claude::{
    EVENTS, Fault, FaultKind, Hook, Loss, Matcher, Reason, Source, SourceKind, Subject,
};
use crate::cli::style::{ACCENT, BAD, BOLD, DIM, GOOD, WARN, inert, paint};
use crate::cli::view::hook::{MAX_PROSE_LINES, PLAIN, Printer};
use crate::host::Host;
use crate::redact::shown;
use crate::wording::count;

/// Under the column of paths.
const STATUS_INDENT: &str = "           ";

/// The column of paths is as wide as its longest, up to this.
const MAX_PATH_COLUMN: usize = 44;

pub(super) fn write(out: impl Write, listing: &Listing, host: &Host) -> io::Result<()> {
    let page = &mut Printer::new(out, listing.set);
    if let Some(call) = &listing.call {
        page.call_title(call, host)?;
        let (firing, others): (Vec<_>, Vec<_>) =
            listing.rows.iter().partition(|row| row.reason.is_none());
        for (title, rows) in [("Fires", firing), ("Does not fire", others)] {
            if !rows.is_empty() {
                writeln!(page.out, "\n{}", paint(BOLD, title))?;
                matchers(page, rows)?;
            }
        }
        writeln!(page.out)?;
    } else {
        events(page, &listing.rows)?;
    }
    files(page, listing, host)?;
    writeln!(page.out)?;
    summary(page, listing)
}

fn events(page: &mut Printer<impl Write>, rows: &[Row]) -> io::Result<()> {
    let mut events =
        grouped(rows, |row| row.hook.event.map_or(&*row.hook.event_name, |it| it.name));
    let place = |name| EVENTS.iter().position(|event| event.name == name).unwrap_or(EVENTS.len());
    events.sort_by_cached_key(|(name, _)| place(*name));
    for (name, rows) in events {
        let title = if name.is_empty() { "(no event)".to_owned() } else { inert(&shown(name)) };
        let summary = rows[0].hook.event.map_or("not an event", |event| event.summary);
        let summary = if name.is_empty() { "never raised" } else { summary };
        writeln!(page.out, "{}  {}", paint(BOLD, title), paint(DIM, summary))?;
        matchers(page, rows)?;
        writeln!(page.out)?;
    }
    Ok(())
}

fn matchers(page: &mut Printer<impl Write>, rows: Vec<&Row>) -> io::Result<()> {
    for (trigger, rows) in grouped(rows, |row| trigger(row.hook)) {
        page.lines("  ", ACCENT, &shown(&trigger), MAX_PROSE_LINES)?;
        rows.into_iter().try_for_each(|row| hook(page, row))?;
    }
    Ok(())
}

/// What sets a hook off: its matcher and its `if`.
fn trigger(hook: &Hook) -> String {
    let subject = hook.event.map(|event| event.subject);
    let written = hook.written_matcher.as_deref();
    let matcher = match (&hook.matcher, written.map(|node| node.as_str().ok_or(node))) {
        (_, Some(Err(malformed))) => malformed.to_value().to_string(),
        (Matcher::All, Some(Ok(text))) if !matches!(text, "" | "*") => {
            format!("always (the matcher `{text}` is ignored)")
        }
        (Matcher::All, _) if subject == Some(Subject::Tool) => "every tool".to_owned(),
        (Matcher::All, _) | (_, None) => "always".to_owned(),
        (_, Some(Ok(text))) if text.trim().is_empty() => format!("\"{text}\""),
        (_, Some(Ok(text))) => text.to_owned(),
    };
    hook.filter().map_or(matcher.clone(), |rule| format!("{matcher}, if {rule}"))
}

fn hook(page: &mut Printer<impl Write>, row: &Row) -> io::Result<()> {
    let (mark, action_style) = match &row.reason {
        None if row.cannot_start.is_some() => (("!", BAD), PLAIN),
        None => (("✓", GOOD), PLAIN),
        Some(reason) if reason.is_mistake() => (("✗", BAD), PLAIN),
        Some(Reason::UntilInvoked) => (("○", PLAIN), PLAIN),
        Some(_) => (("○", WARN), DIM),
    };
    page.hook("    ", mark, action_style, row.hook)?;
    let remark = match (&row.reason, &row.cannot_start) {
        (Some(reason), _) => page.set.explain(row.hook, reason),
        (None, Some(cause)) => format!("cannot start: {cause}; see `hookman doctor`"),
        (None, None) => return Ok(()),
    };
    page.reason("      ", mark.1, remark)
}

fn files(page: &mut Printer<impl Write>, listing: &Listing, host: &Host) -> io::Result<()> {
    let is_notable = |(source, hooks): &(&Source, usize)| {
        *hooks > 0 || source.kind == SourceKind::Settings || source.rejection().is_some()
    };
    let sources = listing.set.sources.iter().zip(listing.counts()).filter(is_notable);
    let rows: Vec<_> =
        sources.map(|(it, hooks)| (it, inert(&host.display(&it.path)), hooks)).collect();
    let widths = rows.iter().map(|(_, path, _)| textwrap::core::display_width(path));
    let column = widths.filter(|&width| width <= MAX_PATH_COLUMN).max().unwrap_or_default();
    writeln!(page.out, "{}", paint(BOLD, "Files"))?;
    for (source, path, hooks) in rows {
        let (style, status) = match (source.exists(), &source.unread, source.rejection()) {
            (false, ..) => (DIM, "not found".to_owned()),
            (_, Some(_), _) => (WARN, format!("{}, not read", count(hooks, "hook"))),
            (_, _, Some(fault)) if fault.loses == Loss::Everything => {
                (BAD, "stops Claude Code".into())
            }
            (_, _, Some(Fault { kind: FaultKind::Unreadable(_), .. })) => {
                (BAD, "unreadable".into())
            }
            (_, _, Some(_)) => (BAD, "ignored".to_owned()),
            _ => (PLAIN, count(hooks, "hook")),
        };
        let used = textwrap::core::display_width(&path);
        let is_too_long = STATUS_INDENT.len() + 2 + used.max(column) + status.len() > page.width;
        let gap = if is_too_long {
            format!("\n{STATUS_INDENT}")
        } else {
            " ".repeat(column.saturating_sub(used) + 2)
        };
        let path = paint(if source.exists() { PLAIN } else { DIM }, path);
        writeln!(page.out, "  {:7}  {path}{gap}{}", source.scope_name(), paint(style, status))?;
        if let Some(fault) = source.rejection().filter(|_| source.unread.is_none()) {
            page.remark(STATUS_INDENT, BAD, &source.describe(fault))?;
        }
    }
    Ok(())
}

fn summary(page: &mut Printer<impl Write>, listing: &Listing) -> io::Result<()> {
    let rows = &listing.rows;
    let running = rows.iter().filter(|row| row.reason.is_none()).count();
    let verb = if listing.call.is_some() { "fire" } else { "run" };
    let event = listing.event.or(listing.call.as_ref().map(|call| call.event));
    let mut prose = match (rows.len(), event) {
        (0, Some(event)) => format!("No {} hooks.", event.name),
        (0, None) => "No hooks.".to_owned(),
        (all, _) => {
            let ending = if running == 1 || all == 1 { "s" } else { "" };
            let failing = match rows.iter().filter(|row| row.cannot_start.is_some()).count() {
                0 => String::new(),
                failing => format!(", but {failing} cannot start"),
            };
            format!("{running} of {} {verb}{ending}{failing}.", count(all, "hook"))
        }
    };
    let is_broken = |row: &Row| {
        row.cannot_start.is_some() || row.reason.as_ref().is_some_and(Reason::is_mistake)
    };
    let is_rejected = |source: &Source| source.unread.is_none() && source.rejection().is_some();
    if rows.iter().any(is_broken) || listing.set.sources.iter().any(is_rejected) {
        prose += " `hookman doctor` says how to repair what is broken.";
    } else if listing.set.hooks.is_empty() {
        prose += " `hookman init` installs some good ones.";
    }
    page.lines("", PLAIN, &prose, MAX_PROSE_LINES)?;
    if running > 0 && !listing.set.is_trusted {
        let note = "This folder is not trusted yet: `claude` runs no hook here until you accept \
                    its trust dialog. `claude -p` does not ask.";
        page.lines("", WARN, note, MAX_PROSE_LINES)?;
    }
    Ok(())
}

/// Groups in the order of their first members.
fn grouped<T, K: Hash + Eq + Clone>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
