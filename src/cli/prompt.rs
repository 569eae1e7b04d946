//! Questions asked in a terminal.

use std::io::{self, IsTerminal};

use anyhow::Result;
use dialoguer::theme::{ColorfulTheme, SimpleTheme, Theme};
use dialoguer::{Confirm, MultiSelect, console};

use super::style;
use crate::platform;

/// What a list's marks take from each row's width.
const MARGIN: usize = 7;

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub fn confirm(question: &str, default: bool) -> Result<bool> {
    let theme = theme();
    let question = Confirm::with_theme(&*theme).with_prompt(question).default(default);
    Ok(unless_interrupted(|| question.interact_opt())? == Some(true))
}

/// The indices of the rows left ticked, or `None` if the user backs out.
pub fn tick(
    question: &str,
    rows: impl Iterator<Item = (String, bool)>,
) -> Result<Option<Vec<usize>>> {
    let fitted = |row: &str| console::truncate_str(row, style::width() - MARGIN, "…").into_owned();
    let theme = theme();
    let list = MultiSelect::with_theme(&*theme)
        .with_prompt(format!("{question} (space ticks, enter accepts)"))
        .items_checked(rows.map(|(row, is_ticked)| (fitted(&row), is_ticked)));
    unless_interrupted(|| list.report(false).interact_opt())
}

/// Ctrl-C backs out like Esc. Left to end the process, it would leave the cursor hidden.
fn unless_interrupted<T>(ask: impl FnOnce() -> dialoguer::Result<Option<T>>) -> Result<Option<T>> {
    match platform::surviving_interrupts(ask).map_err(io::Error::from) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => {
            let terminal = console::Term::stderr();
            Ok(terminal.show_cursor().and_then(|()| terminal.write_line("")).map(|()| None)?)
        }
        other => Ok(other?),
    }
}

fn theme() -> Box<dyn Theme> {
    match anstream::AutoStream::choice(&io::stderr()) {
        anstream::ColorChoice::Never => Box::new(SimpleTheme),
        _ => Box::new(ColorfulTheme::default()),
    }
}
