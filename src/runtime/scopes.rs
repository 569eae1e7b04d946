//! Which copy of a template does the work, when it is installed in more than one scope.
//!
//! The last scope whose copy Claude Code really runs does it, since that one reads most options.

use super::hook::Hook;
use crate::claude::{self, Call, Event, HookSet};
use crate::git::Repository;
use crate::platform;
use crate::scope::Scope;

/// Whether a copy in a later scope is running for this call too.
pub fn is_outranked(hook: &Hook, name: &str) -> bool {
    let Hook { payload, project, .. } = hook;
    let later = Scope::ALL.into_iter().filter(|&scope| scope > hook.scope);
    let later: Vec<_> = later.filter(|&scope| has_script(hook, name, scope)).collect();
    let Some(event) = Event::named(&payload.hook_event_name).filter(|_| !later.is_empty()) else {
        return false;
    };
    let call = (!payload.tool_name.is_empty()).then(|| {
        Call::of_tool(event, &payload.tool_name, payload.tool_input.clone(), &project.start)
    });
    let running = running(hook, name, call.as_ref(), |entry| entry.is_meant_for(event));
    later.iter().any(|scope| running.contains(scope))
}

/// The scope whose copy of another template does the work here, if any does.
pub fn working_scope(hook: &Hook, name: &str) -> Option<Scope> {
    let skipped = hook.host.var("HOOKMAN_SKIP").unwrap_or_default().to_string_lossy();
    if !is_installed(hook, name) || skipped.split(',').any(|each| each == name) {
        return None;
    }
    running(hook, name, None, |_| true)
        .into_iter()
        .filter(|&scope| has_script(hook, name, scope))
        .max()
}

/// Whether any scope holds a template's script. Reads no settings.
pub fn is_installed(hook: &Hook, name: &str) -> bool {
    Scope::ALL.into_iter().any(|scope| has_script(hook, name, scope))
}

fn has_script(hook: &Hook, name: &str, scope: Scope) -> bool {
    let Hook { host, project, .. } = hook;
    let main_root = project.repository.as_ref().map(Repository::main_root);
    let also = main_root.filter(|&root| scope == Scope::Local && root != project.start);
    std::iter::once(&*project.start).chain(also).any(|folder| {
        let script = scope.scripts_folder(host, folder).join(format!("{name}.sh"));
        script.metadata().is_ok_and(|metadata| platform::is_executable(&metadata))
    })
}

/// The scopes in which Claude Code starts an entry that names the template's script.
fn running(
    hook: &Hook,
    name: &str,
    call: Option<&Call>,
    counts: impl Fn(&claude::Hook) -> bool,
) -> Vec<Scope> {
    let host = hook.host.started_in(&hook.project.start);
    let set = HookSet::of_settings(&host);
    let script = format!("/{name}.sh");
    let entries = set.verdicts(call).into_iter().filter(|verdict| verdict.reason.is_none());
    let ours = entries.map(|verdict| verdict.hook).filter(|entry| {
        counts(entry) && entry.command().is_some_and(|command| command.contains(&script))
    });
    let sources = chosen_sources(hook);
    let is_read = |scope: &Scope| sources.as_ref().is_none_or(|list| list.contains(scope.name()));
    ours.filter_map(|entry| set.source(entry).scope()).filter(is_read).collect()
}

/// The value of Claude Code's `--setting-sources`, which no payload or variable gives.
/// Only Linux shows another process's arguments this cheaply.
fn chosen_sources(hook: &Hook) -> Option<String> {
    let process: u32 = hook.host.var("CLAUDE_PID")?.to_str()?.parse().ok()?;
    let arguments = std::fs::read_to_string(format!("/proc/{process}/cmdline")).ok()?;
    let (_, value) = arguments.rsplit_once("\0--setting-sources")?;
    value.get(1..)?.split('\0').next().map(str::to_owned)
}
