//! A group's `matcher`: everything, a list of names, or a JavaScript regex.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use regress::Regex;

use super::{Event, Subject, tool};

/// How long a regex that could backtrack without end may take on one value.
const REGEX_TIME_LIMIT: Duration = Duration::from_millis(250);

/// A runaway search cannot be stopped, only left behind; after this many, no more are started.
const MAX_RUNAWAYS: usize = 2;

#[derive(Debug, Clone)]
pub enum Matcher {
    /// Omitted, `""` or `"*"`.
    All,
    /// Exact, case-sensitive names, trimmed.
    Names(Arc<[String]>),
    /// Unanchored. `may_run_away` if its repetitions could multiply.
    Regex { regex: Arc<Regex>, may_run_away: bool },
    /// Not a regex that JavaScript accepts, for this reason. It matches nothing.
    Invalid(String),
}

impl Matcher {
    /// Reads a matcher as `event` does. An event without a subject ignores its matchers.
    pub fn parse(text: &str, event: Option<&Event>) -> Self {
        if matches!(text, "" | "*") || event.is_some_and(|event| event.subject == Subject::None) {
            return Self::All;
        }
        let marks = if event.is_some_and(Event::has_narrow_names) { "_|" } else { "_|-, " };
        if text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c)) {
            let names = text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty());
            return Self::Names(names.map(str::to_owned).collect());
        }
        match Regex::new(text) {
            Ok(regex) => Self::Regex { regex: regex.into(), may_run_away: may_run_away(text) },
            Err(error) => Self::Invalid(error.to_string().to_lowercase()),
        }
    }

    /// Whether it matches `value`, or the tool of that name under a former one.
    pub fn matches(&self, value: &str) -> bool {
        self.try_match(value) == Some(true)
    }

    /// Whether it lets through any call that an `if` rule for `tool` could match.
    pub fn reaches(&self, tool: &str) -> bool {
        self.matches(tool) || tool == "Bash" && self.matches("Monitor")
    }

    /// As `matches`, but `None` for a regex that ran away.
    pub(super) fn try_match(&self, value: &str) -> Option<bool> {
        match self {
            Self::All => Some(true),
            Self::Names(names) => Some(names.iter().any(|name| tool::current_name(name) == value)),
            Self::Regex { regex, may_run_away: false } => Some(search(regex, value)),
            Self::Regex { regex, may_run_away: true } => search_in_time(regex, value),
            Self::Invalid(_) => Some(false),
        }
    }
}

fn search(regex: &Regex, value: &str) -> bool {
    tool::all_names(value).any(|name| regex.find(name).is_some())
}

fn search_in_time(regex: &Arc<Regex>, value: &str) -> Option<bool> {
    static RUNAWAYS: AtomicUsize = AtomicUsize::new(0);
    if RUNAWAYS.load(Ordering::Relaxed) >= MAX_RUNAWAYS {
        return None;
    }
    let (sender, answer) = mpsc::channel();
    let (regex, value) = (Arc::clone(regex), value.to_owned());
    thread::spawn(move || sender.send(search(&regex, &value)));
    let found = answer.recv_timeout(REGEX_TIME_LIMIT).ok();
    if found.is_none() {
        RUNAWAYS.fetch_add(1, Ordering::Relaxed);
    }
    found
}

/// Backtracking explodes only through a repeated group or a long run of choices.
fn may_run_away(pattern: &str) -> bool {
    let repeats_group = [")*", ")+", "){"].iter().any(|mark| pattern.contains(mark));
    repeats_group || pattern.matches(['*', '+', '?', '{', '(']).count() > 3
}
