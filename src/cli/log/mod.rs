//! `hookman log`: what the logger, stop-summary and prompt-log recorded.

mod file;
mod query;
mod stats;
mod table;
mod when;

use std::collections::VecDeque;
use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::Result;
use jiff::Timestamp;

use self::query::Query;
use self::table::Table;
use super::style::{self, ACCENT, WARN};
use super::view;
use crate::audit::{Day, Kind};
use crate::edit::Plan;
use crate::host::Host;
use crate::install::{Installation, Target};
use crate::wording::count;

const USUAL_LIMIT: usize = 40;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookman log --since 'yesterday 18:00'   What did my agents do last night?
  hookman log --file src/main.rs          Which call changed this file?
  hookman log --stats --since 7d          Calls by tool, file and day")]
pub struct Args {
    /// Only from this time: `2h`, `7d`, `today`, `yesterday 18:00`, `2030-01-31`
    #[arg(long, value_name = "WHEN", value_parser = when::parse)]
    since: Option<Timestamp>,

    /// Only before this time
    #[arg(long, value_name = "WHEN", value_parser = when::parse)]
    until: Option<Timestamp>,

    /// Only the session whose id starts with this
    #[arg(long, value_name = "ID")]
    session: Option<String>,

    /// Only these tools, such as `Edit,Write` or `mcp__*`
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with_all = ["turns", "prompts"])]
    tool: Vec<String>,

    /// Only calls on this file, folder or glob, and commands that name it
    #[arg(long, value_name = "PATH", conflicts_with = "prompts")]
    file: Option<String>,

    /// Only calls that failed
    #[arg(long, conflicts_with_all = ["turns", "prompts"])]
    failed: bool,

    /// Only calls that were stopped; with --prompts, only such prompts
    #[arg(long, conflicts_with = "turns")]
    stopped: bool,

    /// Only calls that the guard asked about, whatever you answered
    #[arg(long, conflicts_with_all = ["turns", "prompts", "failed", "stopped"])]
    asked: bool,
    /// Count the calls by tool, file and day
    #[arg(long, group = "view", conflicts_with = "limit")]
    stats: bool,

    /// Show each turn's summary instead of its calls
    #[arg(long, group = "view")]
    turns: bool,

    /// Show prompts instead of calls
    #[arg(long, group = "view")]
    prompts: bool,

    /// Include other projects' records from a user-scope logger
    #[arg(long)]
    all_projects: bool,

    /// Show only the last N; 0 for all [default: 40, or all with --since or JSON]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,

    /// `json` prints one record a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let query = Query::new(args, host)?;
    let days = query.days()?;
    let mut out = style::stdout();
    let found = match args.stats {
        true => stats::print(&mut out, &query, &days, args.format)?,
        false => print_records(&mut out, &query, &days, args)?,
    };
    out.flush()?;
    if let damaged @ 1.. = query.damaged.load(Ordering::Relaxed) {
        style::remark(WARN, "warning", &format!("skipped {}", count(damaged, "damaged line")));
    }
    if found == 0 {
        style::remark(ACCENT, "note", &why_nothing(&query, host)?);
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns how many were printed.
fn print_records(out: &mut impl Write, query: &Query, days: &[Day], args: &Args) -> Result<usize> {
    let is_brief = args.format == Format::Text && args.since.is_none();
    let limit = args.limit.unwrap_or(if is_brief { USUAL_LIMIT } else { 0 });
    let (mut table, mut printed) = (Table::new(query.kind, args.all_projects), 0);
    let mut print = |line: &[u8]| {
        printed += 1;
        match args.format {
            Format::Text => table.row(out, line),
            Format::Json => view::write_json_text(out, &String::from_utf8_lossy(line)),
        }
    };
    if limit == 0 {
        days.iter().try_for_each(|day| query.read(day, |line, _| print(line)))?;
        return Ok(printed);
    }
    let mut last = last_lines(query, days, limit.saturating_add(1))?;
    let has_earlier = last.len() > limit && last.pop_front().is_some();
    last.iter().try_for_each(|line| print(line))?;
    if has_earlier && args.limit.is_none() {
        out.flush()?;
        style::remark(ACCENT, "note", &format!("these are the last {limit}; `-n 0` shows all"));
    }
    Ok(printed)
}

/// Reads only as many days back as it takes.
fn last_lines(query: &Query, days: &[Day], most: usize) -> Result<VecDeque<Vec<u8>>> {
    let mut later = VecDeque::new();
    for day in days.iter().rev() {
        let mut lines = VecDeque::new();
        query.read(day, |line, _| {
            if lines.len() + later.len() == most {
                lines.pop_front();
            }
            lines.push_back(line.to_vec());
            Ok(())
        })?;
        lines.append(&mut later);
        later = lines;
        if later.len() == most {
            break;
        }
    }
    Ok(later)
}

fn why_nothing(query: &Query, host: &Host) -> Result<String> {
    let (records, template) = match query.kind {
        Kind::Calls => ("calls", "logger"),
        Kind::Turns => ("summaries", "stop-summary"),
        Kind::Prompts => ("prompts", "prompt-log"),
    };
    let is_installed = || {
        let present = Installation::all(&mut Plan::default(), &Target::chosen(host, None));
        present.is_ok_and(|all| all.iter().any(|it| it.template.name == template && it.is_active()))
    };
    Ok(match Day::all(&query.folders, query.kind)?.is_empty() {
        true if is_installed() => format!(
            "no {records} are logged here yet; `{template}` is installed, and logs them as Claude works"
        ),
        true => format!(
            "no {records} are logged here yet; `hookman add {template}` installs the hook that logs them"
        ),
        false => format!("no {records} match"),
    })
}
