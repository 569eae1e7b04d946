//! Follows a hook's command into the scripts that it starts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::Disk;
use super::entry::{Environment, Run};
use super::exec_form::ExecForm;
use super::file::File;
use super::script::Script;
use super::trace::{Anchor, Fallback, Folder, Language, Launch, Surroundings, Trace, Value, Via};
use super::unit::{Origin, Unit};
use crate::claude::Hook;
use crate::install::script::State;
use crate::parallel::Memo;
use crate::shell::listed;

/// How many scripts of one hook are read.
const MAX_SCRIPTS: usize = 16;

/// Folders that a package manager or a build fills.
const GENERATED: &str = "node_modules .venv venv vendor target dist build";

/// All that a script's trace depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Reading {
    path: OsString,
    language: Language,
    is_under_sh: bool,
    folder: Folder,
    plugin_root: Option<PathBuf>,
    /// Of the code that starts it.
    owner: Option<Arc<str>>,
}

/// How closely scripts are read.
#[derive(Clone, Copy)]
pub(super) enum Depth {
    /// Enough to know whether they start.
    Syntax,
    Behaviour,
}

pub(super) struct Follower<'a, 'e> {
    disk: &'e Disk<'a>,
    repository: Option<&'e Path>,
    depth: Depth,
    /// Hooks often share a script, which is then traced once.
    traced: Memo<Reading, Arc<Unit<'a>>>,
}

/// Whether a path below `base` is installed or built, rather than written and committed.
pub(super) fn is_generated(path: &Path, base: &Path) -> bool {
    let inside = path.strip_prefix(base).ok().and_then(Path::parent);
    inside.is_some_and(|it| it.iter().any(|name| listed(GENERATED, &name.to_string_lossy())))
}

/// Whether a path is where a package manager puts programs.
pub(super) fn is_installed(path: &Path) -> bool {
    let folder = path.parent().unwrap_or(path);
    let is_system =
        folder.ends_with("bin") && ["/bin", "/usr", "/opt"].iter().any(|it| path.starts_with(it));
    let is_packages = |it: &&str| folder.ends_with(it);
    is_system
        || ["node_modules/.bin", ".venv/bin", "venv/bin", "vendor/bin"].iter().any(is_packages)
}

impl<'a, 'e> Follower<'a, 'e> {
    pub fn new(disk: &'e Disk<'a>, repository: Option<&'e Path>, depth: Depth) -> Self {
        Self { disk, repository, depth, traced: Memo::default() }
    }

    pub fn runs(&self, hook: &'a Hook, file: &File, environment: &Environment) -> Vec<Run<'a>> {
        let Some(command) = self.command(hook, file, environment) else { return Vec::new() };
        let mut runs = vec![Run { unit: Arc::new(command), caller: None, is_needed: true }];
        let mut next = 0;
        while let Some(Run { unit, is_needed, .. }) = runs.get(next) {
            let (unit, is_needed) = (unit.clone(), *is_needed);
            for (index, launch) in unit.trace.launches.iter().enumerate() {
                if runs.len() <= MAX_SCRIPTS
                    && let Some(script) = self.script(&unit, launch, environment)
                    && !runs.iter().any(|run| Arc::ptr_eq(&run.unit, &script))
                {
                    let is_needed = is_needed
                        && (next == 0 || launch.flow.condition.is_main_path())
                        && launch.flow.fallback != Fallback::Alternative;
                    runs.push(Run { unit: script, caller: Some((next, index)), is_needed });
                }
            }
            next += 1;
        }
        runs
    }

    fn command(&self, hook: &'a Hook, file: &File, environment: &Environment) -> Option<Unit<'a>> {
        let command = hook.command()?;
        let node = hook.handler.get("command").unwrap_or(&hook.handler);
        let variable = |name: &str| environment.variable(name);
        let (text, origin) = match hook.handler.get("args").filter(|args| args.is_array()) {
            Some(args) => {
                let form = ExecForm::read(node, args, |name| Some(variable(name)?.text));
                (form.text.clone(), Origin::Exec(form))
            }
            None if hook.text("shell") == Some("powershell") => return None,
            None => (command.to_owned(), Origin::Command(node)),
        };
        let folder = Folder::Drifting(environment.host.start.clone());
        let surroundings =
            Surroundings { variable: &variable, folder, repository: self.repository };
        Some(Unit {
            trace: Trace::of(&text, Language::Shell, &surroundings),
            origin,
            text,
            language: Language::Shell,
            is_under_sh: true,
            document: file.document.clone(),
            owner: file.owner.clone(),
        })
    }

    fn script(
        &self,
        caller: &Unit,
        launch: &Launch,
        environment: &Environment,
    ) -> Option<Arc<Unit<'a>>> {
        let path = launch.path.as_ref()?;
        let start = &environment.host.start;
        let script = if is_generated(path, start) || is_installed(path) {
            None
        } else {
            self.disk.script(path)
        }?;
        // A stranger's settings must not get any file of the user's printed as a script.
        let is_in_project = script.real_path.starts_with(self.repository.unwrap_or(start));
        if !script.is_code() && (!is_in_project || launch.via == Via::Source) {
            return None;
        }
        let (language, is_under_sh) = reader(&script, caller, launch);
        let plugin_root = environment.plugin_root().map(Path::to_owned);
        let reading = Reading {
            path: path.into(),
            language,
            is_under_sh,
            folder: launch.folder.clone(),
            plugin_root,
            owner: caller.owner.clone(),
        };
        let repository = self.repository;
        let unit = self.traced.get_or(&reading, || {
            let own_name =
                || Some(Value { text: path.to_str()?.to_owned(), anchor: Anchor::Computed });
            let variable =
                |name: &str| if name == "0" { own_name() } else { environment.variable(name) };
            let surroundings =
                Surroundings { variable: &variable, folder: launch.folder.clone(), repository };
            let text = script.text();
            // hookman's own scripts hand over to hookman, and have nothing more to show.
            let is_ours = script.installed.as_ref().is_some_and(|it| it.state != State::Edited);
            let trace = match self.depth {
                _ if is_ours => Trace::default(),
                Depth::Syntax => Trace::of_syntax(&text, language),
                Depth::Behaviour => Trace::of(&text, language, &surroundings),
            };
            let is_theirs =
                !script.real_path.starts_with(start) || environment.plugin_root().is_some();
            let owner = caller.owner.clone().filter(|_| is_theirs);
            let document = script.document.clone();
            Arc::new(Unit {
                origin: Origin::Script(script),
                text,
                language,
                is_under_sh,
                trace,
                document,
                owner,
            })
        });
        Some(unit)
    }
}

/// The language that a script is meant to be read in, and whether by `sh`.
fn reader(script: &Script, caller: &Unit, launch: &Launch) -> (Language, bool) {
    let program = match (&launch.via, &script.shebang) {
        (Via::Source, _) => return (Language::Shell, caller.is_under_sh),
        (Via::Interpreter(program, _), _) => program,
        (Via::Direct, Some(shebang)) => shebang.interpreter(),
        (Via::Direct, None) => {
            let is_plain = script.path().extension().is_none();
            let unknown = if is_plain { Language::Shell } else { Language::Other };
            return (Language::of_file(script.path()).unwrap_or(unknown), caller.is_under_sh);
        }
    };
    (Language::of_program(program), listed("sh dash", program))
}
