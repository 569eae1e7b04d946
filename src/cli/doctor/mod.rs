//! `hookman doctor`.

mod excerpt;
mod machine;
mod text;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::change::{self, Consent, Outcome};
use super::completing::Completing;
use super::{style, view};
use crate::claude::Inputs;
use crate::doctor::{self, Report, Rule, Severity};
use crate::host::Host;
use crate::wording::nearest;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookman doctor                            name every fault
  hookman doctor --fix                      show the repairs as a diff, then ask
  hookman doctor --strict --format github   in CI: annotate, and fail on warnings too
  hookman doctor --explain dead-matcher")]
#[command(group(clap::ArgGroup::new("consent").args(["yes", "dry_run", "follow_links"]).multiple(true).requires("fix")))]
pub struct Args {
    /// Repair what can be repaired
    #[arg(long)]
    fix: bool,

    #[command(flatten)]
    consent: Consent,

    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Describe a rule, or list them all
    #[arg(long, value_name = "RULE", conflicts_with = "fix")]
    #[arg(value_parser = Completing::RULES, hide_possible_values = true)]
    explain: Option<Option<String>>,

    #[command(flatten)]
    view: view::Args,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning and editors
    Sarif,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let mut out = style::stdout();
    if let Some(name) = &args.explain {
        text::explain(&mut out, name.as_deref().map(rule_named).transpose()?)?;
        out.flush()?;
        return Ok(ExitCode::SUCCESS);
    }
    let inputs = args.view.inputs(host)?;
    let outcome = args.fix.then(|| fix(&mut out, args, host, &inputs)).transpose()?;
    if outcome == Some(Outcome::Declined) {
        return Ok(Outcome::Declined.into());
    }
    let mut report = doctor::examine(host, &inputs);
    let least = if args.strict { Severity::Warning } else { Severity::Error };
    let has_failed = report.findings.iter().any(|finding| finding.severity >= least);
    let code = ExitCode::from(u8::from(has_failed));
    if outcome == Some(Outcome::DryRun) && args.format == Format::Text {
        // The diff has just spoken for the others.
        report.findings.retain(|finding| !finding.is_fixable());
        if report.findings.is_empty() {
            return Ok(code);
        }
    }
    match write(&mut out, host, args, &report) {
        // `doctor | head` must not pass for a clean bill of health.
        Err(error) if style::is_closed_pipe(&error) => Ok(code),
        written => written.map(|()| code),
    }
}

fn fix(out: &mut impl Write, args: &Args, host: &Host, inputs: &Inputs) -> Result<Outcome> {
    let mut errors = anstream::stderr();
    // Only the findings may go where a program is reading.
    let mut diff: &mut dyn Write = if args.format == Format::Text { out } else { &mut errors };
    change::propose(&mut diff, host, args.consent, "doctor --fix", || {
        doctor::plan_repairs(host, inputs)
    })
}

fn write(out: &mut impl Write, host: &Host, args: &Args, report: &Report) -> Result<()> {
    match args.format {
        Format::Text => {
            write!(out, "{}", if args.fix { "\n" } else { "" })?;
            text::write(out, host, report)?;
        }
        Format::Json => machine::json(out, &report.findings)?,
        Format::Github => machine::github(out, host, &report.findings)?,
        Format::Sarif => machine::sarif(out, host, &report.findings)?,
    }
    Ok(out.flush()?)
}

fn rule_named(name: &str) -> Result<&'static Rule> {
    match (Rule::named(name), nearest(name, Rule::all().map(|rule| rule.name))) {
        (Some(rule), _) => Ok(rule),
        _ if crate::guard::RULES.iter().any(|rule| rule.name == name) => {
            bail!("`{name}` is a rule of the guard; `hookman templates guard` lists those")
        }
        (_, Some(meant)) => bail!("there is no rule `{name}`; did you mean `{meant}`?"),
        _ => bail!("there is no rule `{name}`; `hookman doctor --explain` lists them"),
    }
}
