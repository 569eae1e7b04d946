//! `log --stats`: calls counted by tool, file and day.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use super::Format;
use super::query::Query;
use crate::audit::{Call, Day};
use crate::cli::style::{self, ACCENT, BOLD, DIM, paint};
use crate::parallel;
use crate::redact::shown;
use crate::wording::count;

const MOST_ROWS: usize = 10;
const MOST_BAR: usize = 30;

#[derive(Default, Serialize)]
struct Stats {
    calls: usize,
    failed: usize,
    stopped: usize,
    sessions: Counts,
    tools: Counts,
    files: Counts,
    #[serde(serialize_with = "by_date")]
    days: BTreeMap<Date, u32>,
}

#[derive(Default)]
struct Counts(HashMap<Box<str>, u32>);

/// Returns how many calls were counted.
pub fn print(out: &mut impl Write, query: &Query, days: &[Day], format: Format) -> Result<usize> {
    let shares: Vec<_> = days.chunks(days.len().div_ceil(parallel::MOST_THREADS).max(1)).collect();
    let mut counted = parallel::map_at_once(&shares, |days| Stats::of(query, days)).into_iter();
    let stats = counted.try_fold(Stats::default(), |all, more| anyhow::Ok(all.plus(more?)))?;
    match format {
        Format::Json => crate::cli::view::write_json(out, &stats)?,
        Format::Text if stats.calls > 0 => stats.draw(out)?,
        Format::Text => {}
    }
    Ok(stats.calls)
}

impl Stats {
    fn of(query: &Query, days: &[Day]) -> Result<Self> {
        let (mut stats, zone) = (Self::default(), TimeZone::system());
        for day in days {
            query.read(day, |_, call| {
                call.into_iter().for_each(|call| stats.add(call, &zone));
                Ok(())
            })?;
        }
        Ok(stats)
    }

    fn plus(mut self, other: Self) -> Self {
        self.calls += other.calls;
        self.failed += other.failed;
        self.stopped += other.stopped;
        self.sessions.merge(other.sessions);
        self.tools.merge(other.tools);
        self.files.merge(other.files);
        for (day, number) in other.days {
            *self.days.entry(day).or_default() += number;
        }
        self
    }

    fn add(&mut self, call: &Call, zone: &TimeZone) {
        self.calls += 1;
        self.failed += usize::from(call.outcome.is_failure());
        self.stopped += usize::from(call.outcome.is_stop());
        self.sessions.add(&call.session);
        self.tools.add(&call.tool);
        if let Some(file) = call.file() {
            self.files.add(file);
        }
        if let Ok(time) = call.time.parse::<Timestamp>() {
            *self.days.entry(zone.to_datetime(time).date()).or_default() += 1;
        }
    }

    fn draw(&self, out: &mut impl Write) -> Result<()> {
        let (calls, sessions) =
            (count(self.calls, "call"), count(self.sessions.0.len(), "session"));
        writeln!(
            out,
            "{} in {sessions}: {} failed, {} stopped",
            paint(BOLD, calls),
            self.failed,
            self.stopped
        )?;
        for (title, counts) in [("By tool", &self.tools), ("By file", &self.files)] {
            let ranked = counts.ranked();
            let rows = ranked.iter().take(MOST_ROWS).map(|&(name, number)| (shown(name), number));
            chart(out, title, rows.collect())?;
            if ranked.len() > MOST_ROWS {
                writeln!(
                    out,
                    "  {}",
                    paint(DIM, format!("and {} more", ranked.len() - MOST_ROWS))
                )?;
            }
        }
        let days = self
            .days
            .iter()
            .map(|(day, &number)| (day.strftime("%Y-%m-%d %a").to_string(), number));
        chart(out, "By day", days.collect())
    }
}

impl Counts {
    fn add(&mut self, name: &str) {
        match self.0.get_mut(name) {
            Some(number) => *number += 1,
            None => drop(self.0.insert(name.into(), 1)),
        }
    }

    fn merge(&mut self, other: Self) {
        for (name, number) in other.0 {
            *self.0.entry(name).or_default() += number;
        }
    }

    /// The commonest first.
    fn ranked(&self) -> Vec<(&str, u32)> {
        let mut ranked: Vec<_> = self.0.iter().map(|(name, &number)| (&**name, number)).collect();
        ranked.sort_unstable_by_key(|&(name, number)| (Reverse(number), name));
        ranked
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.ranked())
    }
}

fn by_date<S: Serializer>(days: &BTreeMap<Date, u32>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(days.iter().map(|(day, number)| (day.to_string(), number)))
}

fn chart(out: &mut impl Write, title: &str, rows: Vec<(String, u32)>) -> Result<()> {
    let Some(largest) = rows.iter().map(|row| row.1 as usize).max() else { return Ok(()) };
    let digits = largest.to_string().len();
    let widest = rows.iter().map(|row| row.0.width()).max().unwrap_or(0).min(style::width() / 2);
    let longest_bar = style::width().saturating_sub(widest + digits + 6).clamp(1, MOST_BAR);
    writeln!(out, "\n{}", paint(BOLD, title))?;
    for (name, number) in rows {
        let name = style::end_of(&name, widest);
        let padding = " ".repeat(widest.saturating_sub(name.width()));
        let bar = "█".repeat((number as usize * longest_bar).div_ceil(largest));
        writeln!(out, "  {name}{padding}  {number:>digits$}  {}", paint(ACCENT, bar))?;
    }
    Ok(())
}
