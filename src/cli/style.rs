//! The look that all commands share: colours, width, wrapping and errors.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::redact::shown;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

/// The exit code of a command that could not do its job.
pub const COULD_NOT: u8 = 2;

pub fn choose_color(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
}

/// Buffered standard output that drops colours where they are not wanted.
/// Return its errors: a closed pipe then ends the command quietly.
pub fn stdout() -> impl Write {
    const BUFFER_BYTES: usize = 1 << 16;
    let stream: Box<dyn Write> = match anstream::AutoStream::choice(&io::stdout()) {
        // Dropping colours leaves many small pieces, which would each cost a system call.
        anstream::ColorChoice::Never => {
            let buffered: Box<dyn Write> =
                Box::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()));
            Box::new(anstream::StripStream::new(buffered))
        }
        _ => Box::new(anstream::stdout().lock()),
    };
    BufWriter::with_capacity(BUFFER_BYTES, stream)
}

/// The terminal's width, or 80 when output goes elsewhere.
pub fn width() -> usize {
    let columns = terminal_size::terminal_size_of(io::stdout());
    columns.map_or(80, |(width, _)| usize::from(width.0).max(40))
}

pub fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
}

/// A line that a CI runner will not take for a command.
pub fn inert(text: &str) -> String {
    let text = text.replace("##[", "#＃[").replace("##vso[", "#＃vso[");
    match text.trim_start().strip_prefix("::") {
        Some(rest) => format!("∷{rest}"),
        None => text,
    }
}

/// Wraps prose after a `lead` such as a bullet, keeping paths and commands in one piece.
pub fn wrap(lead: &str, prose: &str) -> String {
    let hang = " ".repeat(textwrap::core::display_width(lead));
    let options = at_spaces(width().min(100)).initial_indent(lead).subsequent_indent(&hang);
    textwrap::fill(prose, options.break_words(false))
}

pub fn at_spaces(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// `text` in at most `columns`, ending in an ellipsis if that took some off.
pub fn start_of(text: &str, columns: usize) -> String {
    dialoguer::console::truncate_str(text, columns, "…").into_owned()
}

/// The same from the other end, which says most about a path.
pub fn end_of(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let mut used = 0;
    let fitting = text.char_indices().rev().take_while(|(_, c)| {
        used += c.width().unwrap_or(0);
        used < columns
    });
    format!("…{}", &text[fitting.last().map_or(text.len(), |(at, _)| at)..])
}

/// Tells the user something that is not the command's result.
pub fn remark(style: Style, label: &str, prose: &str) {
    let lead = format!("{} ", paint(style.bold(), format!("{label}:")));
    let lines: Vec<_> = prose.lines().map(shown).collect();
    let lines: Vec<_> = wrap(&lead, &lines.join("\n")).lines().map(inert).collect();
    // With standard error closed there is nobody left to tell.
    writeln!(anstream::stderr(), "{}", lines.join("\n")).ok();
}

pub fn report_failure(error: &anyhow::Error) -> ExitCode {
    if is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    remark(BAD, "error", &format!("{error:#}"));
    ExitCode::from(COULD_NOT)
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = |cause: &(dyn std::error::Error + 'static)| {
        let from_json = cause.downcast_ref().and_then(serde_json::Error::io_error_kind);
        from_json.or(cause.downcast_ref().map(io::Error::kind))
    };
    error.chain().any(|cause| kind(cause) == Some(io::ErrorKind::BrokenPipe))
}
