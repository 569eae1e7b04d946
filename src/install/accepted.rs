//! Asking the model of Claude Code about files as they will be.

use anyhow::{Result, bail};

use super::Target;
use crate::claude::{HookSet, Inputs, Reason, SourceKind};
use crate::edit::Plan;

/// The hooks that Claude Code would load in `target`'s project once `plan` is carried out.
fn planned_hooks(plan: &Plan, target: &Target) -> HookSet {
    let host = target.host.started_in(&target.project);
    HookSet::load(&host, &Inputs { replaced: plan.contents().collect(), ..Inputs::default() })
}

/// Refuses a plan that leaves hooks in a file which Claude Code rejects.
pub fn ensure_accepted<'a>(
    plan: &mut Plan,
    targets: impl IntoIterator<Item = &'a Target<'a>>,
) -> Result<()> {
    let mut targets: Vec<_> = targets.into_iter().collect();
    targets.sort_by_key(|target| target.settings_file());
    targets.dedup_by_key(|target| target.settings_file());
    for target in targets {
        let set = planned_hooks(plan, target);
        if let Some(planned) = rejection(&set, target) {
            // A fault that is there already is named by the line it is on now.
            match rejection(&planned_hooks(&Plan::default(), target), target) {
                Some(fault) => bail!(
                    "{fault}, so Claude Code ignores this whole file; nothing was changed, and `hookman doctor` says more"
                ),
                None => bail!(
                    "{planned}, so Claude Code would ignore this whole file; nothing was changed"
                ),
            }
        }
        let ours = set.hooks.iter().filter(|hook| set.source(hook).path == target.settings_file());
        let switched_off = ours.filter_map(|hook| Some((hook, hook.unloaded.as_ref()?)));
        if let Some((hook, reason)) =
            switched_off.into_iter().find(|(_, reason)| matches!(reason, Reason::SwitchedOff(_)))
        {
            plan.note(format!("these hooks will not run: they are {}", set.explain(hook, reason)));
        }
    }
    Ok(())
}

fn rejection(set: &HookSet, target: &Target) -> Option<String> {
    let file = target.settings_file();
    let source = set
        .sources
        .iter()
        .find(|source| source.path == file && source.kind == SourceKind::Settings)?;
    let fault = source.rejection()?;
    Some(format!("{}:{}: {}", target.host.display(&file), source.line(&fault.span), fault.kind))
}
