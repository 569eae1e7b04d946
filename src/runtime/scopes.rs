//! Which copy of a template does the work, when it is installed in more than one scope.

use std::path::PathBuf;

use super::hook::Hook;
use crate::scope::Scope;
use crate::text::Document;
use crate::{json, platform};

/// Whether a copy in a later scope, which reads more options, is running for this call too.
pub fn is_outranked(hook: &Hook, name: &str) -> bool {
    Scope::ALL.into_iter().any(|scope| scope > hook.scope && runs_in(hook, name, scope))
}

/// The scope whose copy of a template does the work here, if it is installed at all.
pub fn working_scope(hook: &Hook, name: &str) -> Option<Scope> {
    let skipped = hook.host.var("HOOKMAN_SKIP").unwrap_or_default().to_string_lossy();
    if skipped.split(',').any(|each| each.trim() == name) {
        return None;
    }
    Scope::ALL.into_iter().rev().find(|&scope| runs_in(hook, name, scope))
}

/// Whether any scope holds a template's script, running or not.
pub fn may_be_installed(hook: &Hook, name: &str) -> bool {
    let Hook { host, project, .. } = hook;
    let has_it = |scope: Scope, folder| {
        scope.scripts_folder(host, folder).join(format!("{name}.sh")).exists()
    };
    Scope::ALL
        .into_iter()
        .any(|scope| has_it(scope, &project.start) || has_it(scope, &project.main))
}

/// Costs only a `stat` or two where the template is not installed.
fn runs_in(hook: &Hook, name: &str, scope: Scope) -> bool {
    let Hook { host, project, .. } = hook;
    let file_name = format!("{name}.sh");
    let mut folders: Vec<PathBuf> = vec![project.start.clone()];
    if let (Scope::Local, Some(repository)) = (scope, &project.repository) {
        folders.push(repository.main_root().to_owned());
    }
    folders.iter().any(|folder| {
        let script = scope.scripts_folder(host, folder).join(&file_name);
        let is_ours = scope != hook.scope
            && script == hook.scope.scripts_folder(host, folder).join(&file_name);
        let settings = || Document::read(&scope.settings_file(host, folder)).ok().flatten();
        !is_ours
            && script.metadata().is_ok_and(|metadata| platform::is_executable(&metadata))
            && settings().is_some_and(|settings| {
                settings.text.contains(&file_name) && json::strict_fault(&settings.text).is_none()
            })
    })
}
