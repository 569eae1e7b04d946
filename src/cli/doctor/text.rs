//! Findings drawn as a compiler draws its diagnostics.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::excerpt::{Excerpt, Excerpts};
use crate::cli::style::{self, ACCENT, BAD, BOLD, DIM, GOOD, WARN, inert, paint};
use crate::doctor::{Finding, RULES, Report, Rule, Severity};
use crate::host::Host;
use crate::redact::shown;
use crate::wording::{count, series};

/// The colour that `annotate_snippets` draws its margin in.
const FRAME: Style = AnsiColor::BrightBlue.on_default().bold();

pub fn write(out: &mut impl Write, host: &Host, report: &Report) -> io::Result<()> {
    let mut excerpts = Excerpts::default();
    for finding in &report.findings {
        diagnostic(out, host, finding, &mut excerpts)?;
        writeln!(out)?;
    }
    summary(out, report)
}

fn diagnostic(
    out: &mut impl Write,
    host: &Host,
    finding: &Finding,
    excerpts: &mut Excerpts,
) -> io::Result<()> {
    let (level, colour) = match finding.severity {
        Severity::Error => (Level::ERROR, BAD),
        Severity::Warning => (Level::WARNING, WARN),
        Severity::Note => (Level::NOTE, ACCENT),
    };
    let title = paint(colour.bold(), format!("{}[{}]", finding.severity.name(), finding.rule.name));
    let heading = format!("{title}: {}", paint(BOLD, shown(&finding.message)));
    lines(out, style::wrap("  ", &heading).trim_start())?;

    let (place, start) = (&finding.place, finding.place.start());
    let gutter = " ".repeat(start.line.to_string().len());
    let origin = format!("{gutter}{} {}", paint(FRAME, "-->"), host.display(place.path()));
    if place.document.text.is_empty() {
        lines(out, &origin)?;
    } else {
        lines(out, &format!("{origin}:{}:{}", start.line, start.column))?;
        let excerpt = excerpts.of(place, style::width() - gutter.len() - 4);
        lines(out, &snippet(level, start.line, excerpt))?;
    }
    for (label, prose) in footnotes(finding) {
        let lead = format!("{gutter} {} {} ", paint(FRAME, "="), paint(BOLD, format!("{label}:")));
        lines(out, &style::wrap(&lead, &shown(&prose)))?;
    }
    Ok(())
}

fn snippet(level: Level, line: usize, excerpt: Excerpt) -> String {
    let snippet = Snippet::source(excerpt.text).line_start(line).fold(false);
    let marked = snippet.annotation(AnnotationKind::Primary.span(excerpt.span));
    // The excerpt has been cut to fit already.
    let renderer = Renderer::styled().term_width(usize::MAX / 2).note(ACCENT.bold());
    renderer.render(&[Group::with_level(level).element(marked)])
}

fn footnotes(finding: &Finding) -> impl Iterator<Item = (&str, String)> {
    let last = match &finding.place.owner {
        Some(owner) => {
            Some(("note", format!("this file belongs to {owner}, so hookman leaves it alone")))
        }
        None => finding.is_fixable().then(|| ("fix", "`hookman doctor --fix` repairs this".into())),
    };
    [("effect", finding.effect.clone()), ("help", finding.help.clone())].into_iter().chain(last)
}

/// Writes text that holds some of a stranger's.
fn lines(out: &mut impl Write, text: &str) -> io::Result<()> {
    text.lines().try_for_each(|line| writeln!(out, "{}", inert(line)))
}

fn summary(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let examined = format!("{} in {}", count(report.hooks, "hook"), count(report.files, "file"));
    let tally = |severity: Severity| {
        let number = report.findings.iter().filter(|finding| finding.severity == severity).count();
        (number > 0).then(|| count(number, severity.name()))
    };
    let found =
        series([Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(tally));
    let fixable = report.findings.iter().filter(|finding| finding.is_fixable()).count();
    let line = match (found.is_empty(), fixable) {
        (true, _) if report.hooks == 0 => "no hooks here; `hookman init` installs some".to_owned(),
        (true, _) => format!("{}: checked {examined}", paint(GOOD.bold(), "no problems")),
        (false, 0) => format!("{}: checked {examined}", paint(BOLD, found)),
        (false, _) => format!("{}: `hookman doctor --fix` repairs {fixable}", paint(BOLD, found)),
    };
    writeln!(out, "{}", style::wrap("", &line))
}

/// Describes one rule, or lists them all.
pub fn explain(out: &mut impl Write, rule: Option<&Rule>) -> io::Result<()> {
    let Some(rule) = rule else {
        for (heading, rules) in &RULES {
            writeln!(out, "{}", paint(BOLD, heading))?;
            for rule in *rules {
                let lead = format!("  {}", paint(ACCENT, format!("{:21}", rule.name)));
                writeln!(out, "{}", style::wrap(&lead, rule.summary))?;
            }
        }
        return Ok(());
    };
    writeln!(out, "{}\n", paint(BOLD, rule.name))?;
    let mut is_code = false;
    for line in rule.described().lines() {
        match line.starts_with("```") {
            true => is_code = !is_code,
            false if is_code => writeln!(out, "  {}", paint(DIM, line))?,
            false => writeln!(out, "{}", style::wrap("", line))?,
        }
    }
    Ok(())
}
