//! Findings drawn as a compiler draws its diagnostics.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::Style;

use super::excerpt::Excerpts;
use crate::cli::style::{self, ACCENT, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::doctor::{Finding, RULES, Report, Rule, Severity};
use crate::host::Host;
use crate::text::{count, series};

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
    writeln!(out, "{}", style::wrap("  ", &heading).trim_start())?;

    let (place, start) = (&finding.place, finding.place.start());
    let gutter = " ".repeat(start.line.to_string().len());
    let path = inert(&host.display(place.path()));
    if place.document.text.is_empty() {
        writeln!(out, "{gutter}{} {path}", paint(FRAME, "-->"))?;
    } else {
        writeln!(out, "{gutter}{} {path}:{}:{}", paint(FRAME, "-->"), start.line, start.column)?;
        let excerpt = excerpts.of(place, style::width() - gutter.len() - 4);
        let snippet = Snippet::source(&excerpt.text).line_start(start.line).fold(false);
        let group = Group::with_level(level)
            .element(snippet.annotation(AnnotationKind::Primary.span(excerpt.span)));
        let renderer = Renderer::styled().term_width(usize::MAX / 2).note(ACCENT.bold());
        writeln!(out, "{}", inert(&renderer.render(&[group])))?;
    }
    let mut footnote = |label: &str, prose: &str| {
        let lead = format!("{gutter} {} {} ", paint(FRAME, "="), paint(BOLD, format!("{label}:")));
        writeln!(out, "{}", inert_lines(&style::wrap(&lead, &shown(prose))))
    };
    footnote("effect", &finding.effect)?;
    footnote("help", &finding.help)?;
    match &place.owner {
        Some(owner) => {
            footnote("note", &format!("this file belongs to {owner}, so hookman leaves it alone"))
        }
        None if finding.is_fixable() => footnote("fix", "`hookman doctor --fix` repairs this"),
        None => Ok(()),
    }
}

const FRAME: Style = anstyle::AnsiColor::BrightBlue.on_default().bold();

fn shown(text: &str) -> String {
    inert(&style::shown(text))
}

/// CI runners take `##[name]` anywhere in a line for a command.
fn inert(text: &str) -> String {
    text.replace("##[", "#＃[").replace("##vso[", "#＃vso[")
}

/// GitHub's also takes a line that starts with `::`, which wrapping can bring about.
fn inert_lines(text: &str) -> String {
    text.replace(" ::", " ∷")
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
