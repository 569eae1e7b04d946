//! Which logs to read, and which of their records the flags ask for.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use jiff::tz::Offset;

use super::Args;
use super::file::FileFilter;
use crate::audit::{self, Call, Day, Folder, Kind, Line, Outcome, Prompt, Turn};
use crate::host::Host;

pub struct Query<'a> {
    args: &'a Args,
    pub kind: Kind,
    pub folders: Vec<Folder>,
    /// The folder that holds every project's records.
    shared: Folder,
    /// The main checkout, or outside git the project.
    top: PathBuf,
    /// As records write them.
    since: Option<String>,
    until: Option<String>,
    file: Option<FileFilter>,
    /// How many lines so far were no records.
    pub damaged: AtomicUsize,
}

impl<'a> Query<'a> {
    pub fn new(args: &'a Args, host: &Host) -> Result<Self> {
        let (start, top) = in_main_checkout(host);
        let projects = start.ancestors().take_while(|folder| folder.starts_with(&top));
        let shared = Folder::of_user(host);
        let kind = match (args.turns, args.prompts) {
            (true, _) => Kind::Turns,
            (_, true) => Kind::Prompts,
            _ => Kind::Calls,
        };
        let file = args.file.as_deref().map(|file| FileFilter::new(file, &start));
        Ok(Self {
            args,
            kind,
            folders: projects.map(Folder::of_project).chain([shared.clone()]).collect(),
            shared,
            since: args.since.map(audit::written),
            until: args.until.map(audit::written),
            file: file.transpose()?,
            top,
            damaged: AtomicUsize::new(0),
        })
    }

    /// The days that `--since` and `--until` leave, oldest first.
    pub fn days(&self) -> Result<Vec<Day>> {
        let date = |time| Offset::UTC.to_datetime(time).date();
        let mut days = Day::all(&self.folders, self.kind)?;
        days.retain(|day| self.args.since.is_none_or(|since| date(since) <= day.date));
        days.retain(|day| self.args.until.is_none_or(|until| day.date <= date(until)));
        Ok(days)
    }

    /// Shows `visit` each wanted line, and the call in it if it is one.
    pub fn read(
        &self,
        day: &Day,
        mut visit: impl FnMut(&[u8], Option<&Call>) -> Result<()>,
    ) -> Result<()> {
        day.read(|line| {
            let call = if self.kind == Kind::Calls { Call::parse(line.text()) } else { None };
            let wanted = match self.kind {
                Kind::Calls => call.as_ref().map(|call| self.wants_call(line, call)),
                Kind::Turns => serde_json::from_slice(line.text())
                    .ok()
                    .map(|turn| self.wants_turn(line, &turn)),
                Kind::Prompts => serde_json::from_slice(line.text()).ok().map(|prompt: Prompt| {
                    self.wants(line, &prompt.time, &prompt.session, &prompt.project)
                        && (prompt.stopped || !self.args.stopped)
                }),
            };
            match wanted {
                Some(true) => visit(line.text(), call.as_ref())?,
                Some(false) => {}
                None => _ = self.damaged.fetch_add(1, Ordering::Relaxed),
            }
            Ok(())
        })
    }

    fn wants(&self, line: &Line, time: &str, session: &str, project: &str) -> bool {
        self.since.as_deref().is_none_or(|since| since <= time)
            && self.until.as_deref().is_none_or(|until| time < until)
            && self.args.session.as_deref().is_none_or(|start| session.starts_with(start))
            && (self.args.all_projects
                || !line.is_in(&self.shared)
                || Path::new(project).starts_with(&self.top))
    }

    fn wants_turn(&self, line: &Line, turn: &Turn) -> bool {
        let changed =
            |filter: &FileFilter| turn.files.iter().any(|file| filter.matches(&turn.project, file));
        self.wants(line, &turn.time, &turn.session, &turn.project)
            && self.file.as_ref().is_none_or(changed)
    }

    fn wants_call(&self, line: &Line, call: &Call) -> bool {
        let Args { failed, stopped, asked, tool: tools, .. } = self.args;
        let has_outcome = (!failed && !stopped)
            || (*failed && call.outcome.is_failure())
            || (*stopped && call.outcome.is_stop());
        let is_tool = |name: &String| match name.strip_suffix('*') {
            Some(start) => {
                call.tool.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
            }
            None => call.tool.eq_ignore_ascii_case(name),
        };
        // The guard's question is no call of its own if the user then let the call run.
        let was_approved = || {
            audit::id_mark(&call.id).is_some_and(|mark| line.is_followed_by(&mark).unwrap_or(false))
        };
        has_outcome
            && self.wants(line, &call.time, &call.session, &call.project)
            && (tools.is_empty() || tools.iter().any(is_tool))
            && self.file.as_ref().is_none_or(|filter| filter.concerns(call))
            && if call.outcome == Outcome::Asked { *asked || !was_approved() } else { !asked }
    }
}

/// The start folder and the top of its project, both as they are in the main checkout.
fn in_main_checkout(host: &Host) -> (PathBuf, PathBuf) {
    let start = &host.start;
    if let Some(repository) = host.repository_of(&host.start) {
        let (main, inside) = (repository.main_root(), start.strip_prefix(&repository.root));
        return (main.join(inside.unwrap_or(start)), main.to_owned());
    }
    let is_project = |folder: &&Path| *folder != host.home && folder.join(".claude").is_dir();
    (start.clone(), start.ancestors().find(is_project).unwrap_or(start).to_owned())
}
