//! Records as rows under a heading for each day. Columns have fixed widths, so rows can stream.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anstyle::Style;
use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::audit::{Call, Kind, Outcome, Prompt, Turn};
use crate::cli::style::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::redact::shown;

/// The width of the time and session columns, with the gaps after them.
const LEAD: usize = 20;
/// The fields of an input that best say what a call was about.
const TELLING: &[&str] = &["pattern", "url", "query", "description", "skill"];

pub struct Table {
    kind: Kind,
    names_projects: bool,
    zone: TimeZone,
    /// Only a terminal's rows are cut.
    width: usize,
    day: Option<Date>,
}

impl Table {
    pub fn new(kind: Kind, names_projects: bool) -> Self {
        let width = if std::io::stdout().is_terminal() { style::width() } else { usize::MAX };
        Self { kind, names_projects, zone: TimeZone::system(), width, day: None }
    }

    pub fn row(&mut self, out: &mut impl Write, line: &[u8]) -> Result<()> {
        match self.kind {
            Kind::Calls => self.call(out, line),
            Kind::Turns => {
                let turn: Turn = serde_json::from_slice(line)?;
                self.lead(out, &turn.time, &turn.session)?;
                let summary = turn.summary.trim_start_matches("This turn: ");
                self.prose(out, &format!("{}{summary}", self.project(&turn.project)))
            }
            Kind::Prompts => {
                let prompt: Prompt = serde_json::from_slice(line)?;
                self.lead(out, &prompt.time, &prompt.session)?;
                let mark = if prompt.stopped { "(stopped) " } else { "" };
                self.prose(
                    out,
                    &format!("{}{mark}{}", self.project(&prompt.project), prompt.prompt),
                )
            }
        }
    }

    fn call(&mut self, out: &mut impl Write, line: &[u8]) -> Result<()> {
        let call: Call = serde_json::from_slice(line)?;
        self.lead(out, &call.time, &call.session)?;
        let (colour, result) =
            if call.background { (DIM, "started") } else { result(call.outcome) };
        let took = call.duration_ms.map(duration).unwrap_or_default();
        let tool = format!("{}{:<5}", self.project(&call.project), shown(&call.tool));
        let note = match (call.exit_code, &*call.rule) {
            (Some(code), _) => format!(" (exit {code})"),
            (None, "") => String::new(),
            (None, rule) => format!(" ({})", shown(rule)),
        };
        let columns = format!("{result:<7} {took:>6}  {tool} ");
        let room = self.width.saturating_sub(LEAD + columns.width() + note.width());
        let subject = shown(&subject(&call, line)?);
        let subject = match call.file() {
            Some(_) => style::end_of(&subject, room.max(12)),
            None => style::start_of(&subject, room.max(12)),
        };
        let (result, took) =
            (paint(colour, format!("{result:<7}")), paint(DIM, format!("{took:>6}")));
        Ok(writeln!(out, "{result} {took}  {} {subject}{}", paint(BOLD, tool), paint(DIM, note))?)
    }

    /// Starts a row, after its day's heading if it is the day's first.
    fn lead(&mut self, out: &mut impl Write, time: &str, session: &str) -> Result<()> {
        let time = self.zone.to_datetime(time.parse::<Timestamp>().unwrap_or_default());
        let earlier = self.day.replace(time.date());
        if earlier != Some(time.date()) {
            let gap = if earlier.is_some() { "\n" } else { "" };
            writeln!(out, "{gap}{}", paint(BOLD, time.strftime("%A %Y-%m-%d")))?;
            if earlier.is_none() && self.kind == Kind::Calls {
                writeln!(out, "{}", paint(DIM, "time      session   result    took  tool  call"))?;
            }
        }
        let session = paint(DIM, format!("{:<8.8}", shown(session)));
        Ok(write!(out, "{}  {session}  ", time.strftime("%H:%M:%S"))?)
    }

    fn prose(&self, out: &mut impl Write, text: &str) -> Result<()> {
        let lines: Vec<_> = text.lines().map(shown).collect();
        let wrapped = textwrap::fill(&lines.join("\n"), self.width.min(10_000) - LEAD);
        Ok(writeln!(out, "{}", wrapped.replace('\n', &format!("\n{:LEAD$}", "")))?)
    }

    fn project(&self, project: &str) -> String {
        let name = Path::new(project).file_name().filter(|_| self.names_projects);
        name.map(|name| format!("{}: ", shown(&name.to_string_lossy()))).unwrap_or_default()
    }
}

fn result(outcome: Outcome) -> (Style, &'static str) {
    match outcome {
        Outcome::Ok => (GOOD, "ok"),
        Outcome::Failed => (BAD, "failed"),
        Outcome::Interrupted => (BAD, "aborted"),
        Outcome::Stopped => (WARN, "stopped"),
        Outcome::Asked => (WARN, "asked"),
        Outcome::Unknown => (DIM, "?"),
    }
}

fn subject(call: &Call, line: &[u8]) -> Result<String> {
    // Claude starts many commands with a `cd` to where it already is.
    let idle_start = format!("cd {} && ", call.project);
    let command = call.input.command().map(|text| {
        text.strip_prefix(&idle_start)
            .filter(|_| call.cwd.is_empty() && call.worktree.is_empty())
            .unwrap_or(text)
    });
    if let Some(known) = call.file().or(command) {
        return Ok(known.to_owned());
    }
    let input = serde_json::from_slice::<Call<Value>>(line)?.input;
    let telling = TELLING.iter().find_map(|field| input[field].as_str());
    Ok(telling.map_or_else(|| input.to_string(), str::to_owned))
}

fn duration(milliseconds: u64) -> String {
    match milliseconds {
        0..1000 => format!("{milliseconds}ms"),
        1000..100_000 => format!("{:.1}s", milliseconds as f64 / 1000.0),
        _ => format!("{}min", (milliseconds + 30_000) / 60_000),
    }
}
