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

pub fn row_width() -> usize {
    style::width() - MARGIN
}

pub fn confirm(question: &str, default: bool) -> Result<bool> {
    let theme = theme();
    let question = Confirm::with_theme(&*theme).with_prompt(question).default(default);
    // Answering at the first key would leave the rest of a typed `yes` to the shell.
    let question = question.wait_for_newline(true);
    Ok(unless_interrupted(|| question.interact_opt())? == Some(true))
}

/// The indices of the rows left ticked, or `None` if the user backs out.
pub fn tick(
    question: &str,
    rows: impl Iterator<Item = (String, bool)>,
) -> Result<Option<Vec<usize>>> {
    let fitted = |row: &str| style::start_of(row, row_width());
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
        _ => {
            let active_item_style = console::Style::new().for_stderr().cyan().reverse();
            Box::new(ColorfulTheme { active_item_style, ..ColorfulTheme::default() })
        }
    }
}
