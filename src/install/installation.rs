//! What there is of one template in one scope.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::entry::Entry;
use super::hooks_file::{HooksFile, Place};
use super::script::{self, Installed, State};
use super::{Target, paths};
use crate::catalog::{COMMAND, TEMPLATES, Template};
use crate::document::Document;
use crate::edit::{Plan, Splice, splice};
use crate::host::Host;
use crate::paths::follow_links;
use crate::scope::Scope;

#[derive(Clone)]
pub struct Installation<'a> {
    pub target: Target<'a>,
    pub template: &'static Template,
    pub script_file: PathBuf,
    pub(super) script: Script,
    /// Its entries in the settings, with the script's path as [`COMMAND`].
    pub(super) active: Vec<(Place, Entry)>,
    /// Likewise among the disabled hooks.
    pub(super) disabled: Vec<(Place, Entry)>,
    /// An entry names the script by a path from before the project was moved.
    pub(super) has_old_path: bool,
    /// A hook of the user's own names the script, among other things that it does.
    pub(super) is_borrowed: bool,
}

#[derive(Clone)]
pub(super) enum Script {
    Missing,
    /// Someone else's file of the same name.
    Foreign,
    Ours(Installed),
}

/// A scope's settings and its disabled hooks, being edited.
pub(super) struct Files {
    pub settings: HooksFile,
    pub disabled: HooksFile,
}

impl Files {
    pub fn open(plan: &mut Plan, target: &Target) -> Result<Self> {
        Ok(Self {
            settings: HooksFile::open(plan, &target.settings_file())?,
            disabled: HooksFile::open(plan, &target.disabled_file())?,
        })
    }
}

impl<'a> Installation<'a> {
    /// Every template in `targets`, as planned so far. Where hookman has no script, files that it
    /// cannot read are none of its business.
    pub fn all(plan: &mut Plan, targets: &[Target<'a>]) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        for target in targets {
            match Self::in_settings(plan, target) {
                Err(_) if !has_script(target) => {}
                other => found.extend(other?),
            }
            let git_hooks = TEMPLATES.iter().filter(|template| template.is_git_hook());
            let git_hooks = git_hooks.filter_map(|template| Self::of(plan, target, template).ok());
            found.extend(git_hooks.filter(Self::exists));
        }
        Ok(found)
    }

    /// The templates that Claude Code runs from one target.
    pub(super) fn in_settings(plan: &mut Plan, target: &Target<'a>) -> Result<Vec<Self>> {
        let files = Files::open(plan, target)?;
        let templates = TEMPLATES.iter().filter(|template| !template.is_git_hook());
        let mut found = templates
            .map(|template| Self::read(plan, target, template, &files))
            .collect::<Result<Vec<_>>>()?;
        found.retain(Self::exists);
        Ok(found)
    }

    pub fn of(plan: &mut Plan, target: &Target<'a>, template: &'static Template) -> Result<Self> {
        let files = Files::open(plan, target)?;
        Self::read(plan, target, template, &files)
    }

    fn read(
        plan: &mut Plan,
        target: &Target<'a>,
        template: &'static Template,
        files: &Files,
    ) -> Result<Self> {
        let script_file = target.script_file(template)?;
        let script = match plan.read(&script_file)? {
            None => Script::Missing,
            Some(document) => script::inspect(&document.text)
                .filter(|installed| installed.template == template)
                .map_or(Script::Foreign, Script::Ours),
        };
        let (active, disabled, has_old_path, is_borrowed) = Default::default();
        let mut found = Self {
            target: target.clone(),
            template,
            script_file,
            script,
            active,
            disabled,
            has_old_path,
            is_borrowed,
        };
        if !matches!(found.script, Script::Foreign) && !template.is_git_hook() {
            found.active = found.claim(&files.settings);
            found.disabled = found.claim(&files.disabled);
        }
        Ok(found)
    }

    /// The entries in `file` that run the script.
    fn claim(&mut self, file: &HooksFile) -> Vec<(Place, Entry)> {
        let name = format!("{}.sh", self.template.name);
        if !file.text.contains(&name) {
            return Vec::new();
        }
        let relative =
            self.script_file.strip_prefix(&self.target.project).unwrap_or(&self.script_file);
        let mut claimed = Vec::new();
        for (place, entry) in file.entries() {
            let Some(command) = entry.command().filter(|command| command.contains(&name)) else {
                continue;
            };
            let words = paths::path_words(&self.target, command);
            let exact =
                words.iter().find(|word| self.target.project.join(&word.path) == self.script_file);
            let moved = || {
                words
                    .iter()
                    .find(|word| self.target.scope == Scope::Local && word.path.ends_with(relative))
            };
            let Some(word) = exact.or_else(moved) else { continue };
            self.is_borrowed |= !word.is_all_that_runs;
            if word.is_all_that_runs {
                self.has_old_path |= exact.is_none();
                let command = splice(command, [Splice::new(word.span.clone(), COMMAND)]);
                claimed.push((place, entry.with_command(command)));
            }
        }
        claimed
    }

    /// Without the script's stamp to go by, only entries just as hookman writes them are its own.
    pub fn exists(&self) -> bool {
        match &self.script {
            Script::Ours(installed) => {
                !self.template.is_git_hook() || installed.scope == self.target.scope
            }
            Script::Foreign => false,
            Script::Missing => {
                let ours = script::entries(self.template, COMMAND);
                self.entries().any(|entry| ours.contains(entry))
            }
        }
    }

    /// Why the script is to stay when the template goes.
    pub(super) fn reason_to_keep_script(&self) -> Option<&'static str> {
        let Target { scope, project, .. } = &self.target;
        let real = follow_links(&self.script_file);
        let is_anothers = *scope != Scope::User
            && real.ancestors().any(|folder| folder.ends_with(".claude"))
            && !real.starts_with(follow_links(project));
        match self.script_file.is_symlink() || is_anothers {
            true => Some("it is reached through a link, so something else may use it"),
            false => self.is_borrowed.then_some("a hook of your own uses it"),
        }
    }

    pub fn is_active(&self) -> bool {
        self.exists() && (!self.active.is_empty() || self.template.is_git_hook())
    }

    pub fn is_disabled(&self) -> bool {
        !self.disabled.is_empty()
    }

    pub fn state(&self) -> State {
        self.script_state().max(self.entries_state())
    }

    pub fn script_state(&self) -> State {
        match &self.script {
            Script::Ours(installed) if installed.scope == self.target.scope => installed.state,
            Script::Ours(installed) => installed.state.max(State::Outdated),
            Script::Missing => State::Outdated,
            Script::Foreign => State::Edited,
        }
    }

    pub(super) fn entries_state(&self) -> State {
        let digest = script::digest_entries(&self.entries().cloned().collect::<Vec<_>>());
        match &self.script {
            _ if digest == script::digest_entries(&script::entries(self.template, COMMAND)) => {
                if self.has_old_path {
                    State::Outdated
                } else {
                    State::Current
                }
            }
            Script::Ours(installed) if installed.entries_digest == digest => State::Outdated,
            _ => State::Edited,
        }
    }

    pub(super) fn placed(&self, among_disabled: bool) -> &[(Place, Entry)] {
        if among_disabled { &self.disabled } else { &self.active }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.active.iter().chain(&self.disabled).map(|(_, entry)| entry)
    }

    /// How the settings call the script.
    pub fn command(&self) -> Result<String> {
        paths::spell(&self.target, &self.script_file)
    }

    /// An entry with [`COMMAND`] filled in.
    pub(super) fn concrete(&self, entry: &Entry) -> Result<Entry> {
        Ok(entry.with_command(entry.command().unwrap_or_default().replacen(
            COMMAND,
            &self.command()?,
            1,
        )))
    }
}

/// Where to look instead, when the templates belong to a folder above the one in use.
pub fn hint_at_enclosing(host: &Host) -> Option<String> {
    let current = Target::new(host, Scope::Project).project;
    let above =
        host.start.ancestors().skip(1).filter(|folder| *folder != current && *folder != host.home);
    let holds = |folder: &&Path| {
        [Scope::Project, Scope::Local]
            .into_iter()
            .any(|scope| has_script(&Target { host, scope, project: folder.to_path_buf() }))
    };
    let folder = host.route_to(above.into_iter().find(holds)?);
    Some(format!("there are templates in a folder above; `-C {folder}` acts on those"))
}

fn has_script(target: &Target) -> bool {
    let templates = TEMPLATES.iter().filter(|template| !template.is_git_hook());
    let files = templates.filter_map(|template| target.script_file(template).ok());
    files
        .filter_map(|file| Document::read(&file).ok()?)
        .any(|document| script::inspect(&document.text).is_some())
}
