//! `hookman add`: templates, or a hook of one's own.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::{Map, json};

use super::change::{self, Consent};
use super::completing::Completing;
use super::{installed, style, vet, view};
use crate::catalog::Template;
use crate::edit::Plan;
use crate::host::Host;
use crate::install::{self, Entry, Target};
use crate::scope::Scope;

const EXAMPLES: &str = "\
Examples:
  hookman add notify context
  hookman add --event PostToolUse --matcher 'Edit|Write' -- ./scripts/lint.sh
  hookman add --event PostToolUse --if 'Edit(*.ts)' -- 'npx tsc >&2 || exit 2'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The templates to install; `hookman templates` lists them
    #[arg(value_name = "TEMPLATE", value_parser = Completing::TEMPLATES, hide_possible_values = true)]
    #[arg(conflicts_with = "command")]
    templates: Vec<String>,

    /// The event of your own hook, such as PreToolUse
    #[arg(long, value_parser = Completing::EVENTS, hide_possible_values = true)]
    event: Option<String>,

    /// The tools, or other values, that it is for, such as 'Edit|Write'
    #[arg(long, requires = "event")]
    matcher: Option<String>,

    /// Run it only for calls that match this permission rule
    #[arg(long = "if", value_name = "RULE", requires = "event")]
    filter: Option<String>,

    /// Stop it after this long
    #[arg(long, value_name = "SECONDS", requires = "event", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,

    /// Let Claude work on while it runs; it then cannot block
    #[arg(long = "async", requires = "event")]
    is_async: bool,
    /// Who gets it
    #[arg(long, default_value = "project")]
    scope: Scope,

    #[command(flatten)]
    consent: Consent,

    /// A program and its arguments, or one quoted line of shell
    #[arg(last = true, requires = "event")]
    command: Vec<String>,
}

pub fn run(args: &Args, host: &Host) -> Result<ExitCode> {
    let Some(event) = &args.event else {
        ensure!(
            !args.templates.is_empty(),
            "name a template from `hookman templates`, or choose from a list with `hookman init`"
        );
        let wanted = args.templates.iter().map(|name| Ok((Template::typed(name)?, args.scope)));
        let title = format!("add {}", args.templates.join(" "));
        return installed::install(
            host,
            args.consent,
            &title,
            &wanted.collect::<Result<Vec<_>>>()?,
            |_| Ok(()),
        );
    };
    view::call::parse_event(event)?;
    ensure!(
        !args.command.is_empty(),
        "your command goes last, after `--`: `hookman add --event {event} -- ./a.sh`"
    );
    let target = Target::new(host, args.scope);
    installed::announce(&target);
    let (command, scripts) = install::portable_command(&target, &args.command)?;
    let entry = entry(args, event, command);
    let title = format!("add --event {event}");
    let build = || plan(&target, &entry, &scripts);
    Ok(change::propose(&mut style::stdout(), host, args.consent, &title, build)?.into())
}

fn entry(args: &Args, event: &str, command: String) -> Entry {
    let mut handler = json!({ "type": "command", "command": command });
    if let Some(rule) = &args.filter {
        handler["if"] = json!(rule);
    }
    if let Some(seconds) = args.timeout {
        handler["timeout"] = json!(seconds);
    }
    if args.is_async {
        handler["async"] = json!(true);
    }
    let group = args.matcher.iter().map(|matcher| ("matcher".to_owned(), json!(matcher)));
    Entry { event: event.to_owned(), group: Map::from_iter(group), handler }
}

fn plan(target: &Target, entry: &Entry, scripts: &[PathBuf]) -> Result<Plan> {
    let mut plan = Plan::default();
    for script in scripts {
        install::make_runnable(&mut plan, target, script)?;
    }
    install::add_own(&mut plan, target, entry)?;
    install::indent_new_files(&mut plan, target)?;
    install::ensure_accepted(&mut plan, [target])?;
    vet::refuse_errors(&mut plan, target)?;
    Ok(plan)
}
