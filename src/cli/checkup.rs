//! After an install: showing that it works, and what is left to do.

use std::io::Write;
use std::path::PathBuf;

use anstyle::Style;
use anyhow::{Context, Result};

use super::style::{self, ACCENT, BOLD, GOOD, WARN, paint};
use crate::host::Host;
use crate::install::script::State;
use crate::install::{Installation, Target, proof};
use crate::scope::Scope;
use crate::wording::{count, series};
use crate::{parallel, redact, runtime};

pub fn report(out: &mut impl Write, host: &Host, found: &[Installation]) -> Result<()> {
    writeln!(out)?;
    report_start(out, host, found)?;
    if let Some(formatter) = found.iter().find(|each| each.template.name == "formatter") {
        report_formatters(out, &formatter.target)?;
    }
    let in_settings = |scope| {
        found.iter().filter(move |each| each.target.scope == scope && !each.template.is_git_hook())
    };
    for (scope, reach) in [(Scope::User, "in every project"), (Scope::Local, "in this project")] {
        let names: Vec<_> = in_settings(scope).map(|each| each.template.name).collect();
        if !names.is_empty() {
            line(
                out,
                GOOD,
                "✓",
                &format!("for you alone, {reach}, with nothing to commit: {}", series(names)),
            )?;
        }
    }
    let scripts: Vec<_> =
        in_settings(Scope::Project).map(|each| each.script_file.clone()).collect();
    if let Some(first) = in_settings(Scope::Project).next() {
        report_sharing(out, &first.target, &scripts)?;
    }
    Ok(out.flush()?)
}

fn report_start(out: &mut impl Write, host: &Host, found: &[Installation]) -> Result<()> {
    // An edited script may be a stranger's code.
    let unedited: Vec<_> =
        found.iter().filter(|each| each.script_state() == State::Current).collect();
    let start = |each: &&Installation| {
        let script = host.display(&each.script_file);
        proof::start(each).with_context(|| format!("`{script}` is installed, but does not start"))
    };
    let program =
        parallel::map_at_once(&unedited, start).into_iter().collect::<Result<Vec<_>>>()?.pop();
    if let Some(program) = program {
        let verbs = if unedited.len() == 1 { "starts and finds" } else { "start and find" };
        line(out, GOOD, "✓", &format!("{} {verbs} {program}", count(unedited.len(), "script")))?;
    }
    if proof::on_path(host).is_none() {
        line(
            out,
            ACCENT,
            "•",
            "hookman is not on `PATH`; if you move it, run `hookman update` from its new place",
        )?;
    }
    Ok(())
}

fn report_formatters(out: &mut impl Write, target: &Target) -> Result<()> {
    let found = runtime::formatters_in(target.host, &target.project);
    if found.is_empty() {
        return line(
            out,
            ACCENT,
            "•",
            "no formatter found here; files are left alone until the project has one",
        );
    }
    let mut names: Vec<_> =
        found.iter().map(|each| (each.name(), each.program.is_some())).collect();
    names.sort();
    names.dedup();
    let (ready, absent): (Vec<_>, Vec<_>) =
        names.into_iter().partition(|(_, is_installed)| *is_installed);
    for (group, style, mark, label) in [
        (ready, GOOD, "✓", "formatters found"),
        (absent, WARN, "!", "configured but not installed, so unused"),
    ] {
        if !group.is_empty() {
            line(
                out,
                style,
                mark,
                &format!("{label}: {}", series(group.iter().map(|(name, _)| name))),
            )?;
        }
    }
    Ok(())
}

fn report_sharing(out: &mut impl Write, target: &Target, scripts: &[PathBuf]) -> Result<()> {
    let Some(repository) = target.repository() else {
        return line(
            out,
            ACCENT,
            "•",
            "this is not a git repository, so there is nothing to commit",
        );
    };
    let [ignore, attributes] =
        [".gitignore", ".gitattributes"].map(|name| target.project.join(name));
    let mut others = vec![
        target.settings_file(),
        target.options_file(),
        target.disabled_file(),
        ignore,
        attributes,
    ];
    others.retain(|file| file.exists());
    let sharing = match proof::sharing(&repository, scripts, &others) {
        Ok(sharing) => sharing,
        Err(error) => {
            return line(
                out,
                WARN,
                "!",
                &format!("cannot check that teammates will get the scripts: {error:#}"),
            );
        }
    };

    let host = target.host;
    if sharing.ignored.is_empty() && sharing.without_run_bit.is_empty() {
        line(out, GOOD, "✓", "they will reach teammates: not ignored, and mode 100755 in git")?;
    }
    if !sharing.ignored.is_empty() {
        let files = series(sharing.ignored.iter().map(|file| format!("`{}`", host.display(file))));
        line(
            out,
            WARN,
            "!",
            &format!(
                "git ignores {files}, which teammates will not get unless you add with `--force`"
            ),
        )?;
    }
    if !sharing.without_run_bit.is_empty() {
        line(
            out,
            WARN,
            "!",
            "git does not see run bits here (`core.fileMode`), so add the scripts with `--chmod=+x`",
        )?;
    }
    let commands = [
        ("git add", &sharing.uncommitted),
        ("git add --force", &sharing.ignored),
        ("git add --chmod=+x", &sharing.without_run_bit),
    ];
    if commands.iter().any(|(_, files)| !files.is_empty()) {
        writeln!(out, "\n{}", paint(BOLD, "To share them, commit:"))?;
        for (command, files) in commands.iter().filter(|(_, files)| !files.is_empty()) {
            writeln!(out, "{}", command_line(host, command, files))?;
        }
    }
    let needs = "Teammates need hookman on their `PATH`. Without it, the guard asks about calls that look dangerous and the other scripts do nothing.";
    Ok(writeln!(out, "\n{}", style::wrap("", needs))?)
}

/// A command that can be pasted in the start folder, broken over lines where it is long.
fn command_line(host: &Host, command: &str, files: &[PathBuf]) -> String {
    let mut lines = vec![format!("  {command}")];
    for file in files {
        let word = redact::shown(&host.route_to(file));
        match lines.last_mut() {
            Some(last) if last.len() + word.len() + " \\".len() < style::width() => {
                *last += &format!(" {word}")
            }
            _ => lines.push(format!("    {word}")),
        }
    }
    lines.join(" \\\n")
}

fn line(out: &mut impl Write, style: Style, mark: &str, prose: &str) -> Result<()> {
    Ok(writeln!(
        out,
        "{}",
        style::wrap(&format!("{} ", paint(style, mark)), &redact::shown(prose))
    )?)
}
