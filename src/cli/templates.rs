//! `hookman templates`: the catalogue, and one template in full.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};

use super::completing::Completing;
use super::style::{self, ACCENT, BOLD, DIM, GOOD, WARN, paint};
use crate::catalog::{TEMPLATES, Template};
use crate::doctor::schema;
use crate::edit::Plan;
use crate::host::Host;
use crate::install::script::{self, State};
use crate::install::{Installation, Target};
use crate::scope::Scope;

const EXAMPLES: &str = "\
Examples:
  hookman templates        what there is, and what is installed where
  hookman templates guard  its script, settings entries and options";

const NAME_WIDTH: usize = 15;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Show this one in full
    #[arg(value_parser = Completing::TEMPLATES, hide_possible_values = true)]
    template: Option<String>,

    /// Print the JSON Schema of `hookman.json`, for editors
    #[arg(long, conflicts_with = "template")]
    schema: bool,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let mut out = style::stdout();
    match &args.template {
        _ if args.schema => writeln!(out, "{:#}", schema::whole())?,
        Some(name) => show(&mut out, Template::typed(name)?, &present(host))?,
        None => list(&mut out, &present(host))?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn present(host: &Host) -> Vec<Installation<'_>> {
    let mut present = Vec::new();
    for target in Target::chosen(host, None) {
        match Installation::all(&mut Plan::default(), &[target]) {
            Ok(found) => present.extend(found),
            Err(error) => style::remark(WARN, "warning", &format!("{error:#}")),
        }
    }
    present
}

fn list(out: &mut impl Write, present: &[Installation]) -> Result<()> {
    for template in &TEMPLATES {
        let name = paint(BOLD, format!("{:NAME_WIDTH$}", template.name));
        writeln!(out, "{}", style::wrap(&name.to_string(), template.summary))?;
        if let Some(places) = places(template, present) {
            writeln!(out, "{:NAME_WIDTH$}{places}", "")?;
        }
    }
    let hint = "`hookman add NAME` installs one; `hookman templates NAME` shows it in full.";
    Ok(writeln!(out, "\n{}", paint(DIM, hint))?)
}

fn places(template: &Template, present: &[Installation]) -> Option<String> {
    let copies = present.iter().filter(|found| found.template == template);
    let places: Vec<_> = copies.map(place).collect();
    (!places.is_empty()).then(|| format!("{} {}", paint(GOOD, "installed:"), places.join(", ")))
}

fn place(found: &Installation) -> String {
    let remark = match found.state() {
        _ if found.is_disabled() && found.is_active() => "partly disabled",
        _ if found.is_disabled() => "disabled",
        _ if !found.is_active() => "not in the settings",
        State::Outdated => "outdated",
        State::Edited => "edited",
        State::Current => return found.target.scope.to_string(),
    };
    format!("{} {}", found.target.scope, paint(WARN, format!("({remark})")))
}

fn show(out: &mut impl Write, template: &Template, present: &[Installation]) -> Result<()> {
    let name = template.name;
    writeln!(out, "{}", style::wrap(&format!("{} ", paint(BOLD, name)), template.summary))?;
    let absent = || format!("not installed; `hookman add {name}` installs it");
    writeln!(out, "{}", places(template, present).unwrap_or_else(absent))?;

    section(out, "Script", &script::render(template, Scope::Project))?;
    if !template.is_git_hook() {
        let hooks = template.hooks(&format!("\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/{name}.sh"));
        section(out, "Settings entries", &format!("{:#}", json!({ "hooks": hooks })))?;
    }
    let schema = schema::whole();
    let options = schema["properties"][name]["properties"].as_object();
    if let Some(options) = options {
        section(out, &format!("Options, under \"{name}\" in hookman.json"), "")?;
        for (option, about) in options {
            let description = about.get("description").and_then(Value::as_str).unwrap_or_default();
            writeln!(
                out,
                "  {}\n{}",
                paint(ACCENT, option),
                style::wrap("    ", &description.replace('\n', " "))
            )?;
        }
    }
    if name == "guard" {
        guard_rules(out)?;
    }
    Ok(())
}

fn guard_rules(out: &mut impl Write) -> Result<()> {
    section(out, "Rules, each of which \"rules\" can set to deny, ask or off", "")?;
    for rule in crate::guard::RULES {
        let lead =
            format!("  {} {:4}  ", paint(ACCENT, format!("{:23}", rule.name)), rule.default.name());
        writeln!(out, "{}", style::wrap(&lead, rule.harm))?;
    }
    Ok(())
}

fn section(out: &mut impl Write, title: &str, body: &str) -> Result<()> {
    writeln!(out, "\n{}", paint(BOLD, title))?;
    Ok(write!(
        out,
        "{}",
        textwrap::indent(&body.lines().flat_map(|line| [line, "\n"]).collect::<String>(), "  ")
    )?)
}
