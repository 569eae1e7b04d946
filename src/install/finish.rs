//! The last look at a plan: no settings rejected, and nothing left over from earlier changes.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Target;
use super::hooks_file::HooksFile;
use crate::document::Document;
use crate::edit::{Action, History, Plan, Record, Step};
use crate::host::Host;
use crate::runtime;
use crate::scope::Scope;

/// Folders that exist only to hold what hookman installs.
const HOLDERS: [&str; 3] = [".claude", "hooks", "local"];

/// Gives back the bytes a file had, and removes folders that are left empty.
pub fn finish(host: &Host, mut plan: Plan) -> Result<Plan> {
    let steps: Vec<Step> = plan.steps().cloned().collect();
    if steps.is_empty() {
        return Ok(plan);
    }
    // Undo data that cannot be read only makes this less exact.
    let history: Vec<Record> = History::of(host).records()?.flatten().collect();
    for step in &steps {
        if let Some(bytes) = earlier_spelling(&history, step) {
            plan.amend(&step.path, bytes.map(<[u8]>::to_vec))?;
        }
    }
    let deleted = plan.steps().filter(|step| step.deletes());
    let folders = deleted.flat_map(|step| {
        step.path.ancestors().skip(1).take_while(|folder| is_spare(&history, folder))
    });
    plan.spare_folders = folders.map(Path::to_owned).collect::<Vec<PathBuf>>();
    Ok(plan)
}

/// Text alone cannot tell whether an empty `hooks` or an empty file was there before an install,
/// or in what order disabled hooks stood. So if hookman's own changes, with nobody else's between
/// them, bring a file back to a meaning it had, it gets the bytes it had then.
fn earlier_spelling<'a>(history: &'a [Record], step: &Step) -> Option<Option<&'a [u8]>> {
    let Action::Content { before, after, .. } = &step.action else { return None };
    let wanted = meaning(&step.path, after.as_deref())?;
    let mut current = before.as_deref();
    for [earlier, later] in history.iter().filter_map(|record| record.versions(&step.path)) {
        if later != current {
            return None;
        }
        if meaning(&step.path, earlier)? == wanted {
            return Some(earlier);
        }
        current = earlier;
    }
    None
}

/// Equal for two versions that differ only in empty containers and in the order of their hooks.
fn meaning(path: &Path, bytes: Option<&[u8]>) -> Option<Vec<String>> {
    let document = Document::decode(path, bytes.unwrap_or_default());
    if document.text.trim().is_empty() {
        return Some(Vec::new());
    }
    let Ok(file) = HooksFile::parse(&document) else {
        return Some(vec![document.text]);
    };
    let mut parts: Vec<_> = file.entries().iter().map(|(_, entry)| entry.canonical()).collect();
    parts.sort();
    let hooks = file.root.member("hooks");
    let settings = file.root.members().iter().filter(|&member| Some(member) != hooks);
    let not_lists = hooks
        .into_iter()
        .flat_map(|hooks| hooks.value.members())
        .filter(|event| !event.value.is_array());
    parts.extend(settings.chain(not_lists).map(|member| file.text[member.span()].to_owned()));
    Some(parts)
}

/// Whether hookman made the folder. With no record of it, as in a fresh clone, its name decides.
fn is_spare(history: &[Record], folder: &Path) -> bool {
    let made = |record: &Record| record.created_folders.iter().any(|created| created.0 == folder);
    let used = |record: &Record| {
        record.steps.iter().any(|step| step.creates() && step.path.starts_with(folder))
    };
    history.iter().any(made)
        || !history.iter().any(used) && HOLDERS.iter().any(|name| folder.ends_with(name))
}

/// Indents the shared JSON files that `plan` creates as the project does, or its lint would fail.
pub fn indent_new_files(plan: &mut Plan, target: &Target) -> Result<()> {
    for file in [target.settings_file(), target.options_file()] {
        if target.scope == Scope::Project
            && !file.exists()
            && let Some(new) = plan.read(&file)?
        {
            let unit = runtime::json_indentation(&target.project);
            let indent = |line: &str| {
                let rest = line.trim_start_matches(' ');
                unit.repeat((line.len() - rest.len()) / 2) + rest
            };
            let text: String = new.text.split_inclusive('\n').map(indent).collect();
            plan.amend(&file, Some(text.into()))?;
        }
    }
    Ok(())
}
