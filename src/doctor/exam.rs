//! Everything that rules look at, gathered once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::disk::{Disk, Planned};
use super::entry::{Entry, Environment, Run};
use super::file::File;
use super::follow::{Depth, Follower};
use super::trace::Launch;
use crate::claude::{Fault, HookSet, SourceKind};
use crate::git::Repository;
use crate::host::Host;
use crate::options::{Layer, Options, OptionsError};
use crate::scope::Scope;
use crate::{parallel, platform, shell};

pub(super) struct Exam<'a> {
    pub host: &'a Host,
    pub set: &'a HookSet,
    pub repository: Option<Repository>,
    /// The sources that Claude Code reads from here.
    pub files: Vec<Arc<File<'a>>>,
    /// The others that hold hooks.
    pub unread: Vec<File<'a>>,
    /// The hooks of `files`, in order.
    pub entries: Vec<Entry<'a>>,
    pub disk: Disk<'a>,
    options: OnceLock<Vec<Result<Layer, OptionsError>>>,
    sh_is_dash: OnceLock<bool>,
}

impl<'a> Exam<'a> {
    pub fn new(host: &'a Host, set: &'a HookSet, planned: &'a Planned, depth: Depth) -> Self {
        let repository = Repository::discover(&host.start);
        let disk = Disk::new(planned);
        let mut hooks = vec![Vec::new(); set.sources.len()];
        set.hooks.iter().for_each(|hook| hooks[hook.source].push(hook));

        let (mut files, mut unread, mut examined) = (Vec::new(), Vec::new(), Vec::new());
        for (source, hooks) in set.sources.iter().zip(hooks) {
            if !source.exists() || source.kind == SourceKind::Disabled {
                continue;
            }
            let file = File::new(source, hooks, examined.len());
            if source.unread.is_some() {
                unread.extend(Some(file).filter(|file| !file.hooks.is_empty()));
                continue;
            }
            let environment = Arc::new(Environment { host, added: set.env(source) });
            let file = Arc::new(file);
            for &hook in &file.hooks {
                examined.push((examined.len(), hook, file.clone(), environment.clone()));
            }
            files.push(file);
        }
        let follower = Follower::new(&disk, repository.as_ref().map(|found| &*found.root), depth);
        let entries = parallel::map(&examined, |each| {
            let (index, hook, file, environment) = each.clone();
            Entry { runs: follower.runs(hook, &file, &environment), index, hook, file, environment }
        });
        let (options, sh_is_dash) = Default::default();
        Self { host, set, repository, files, unread, entries, disk, options, sh_is_dash }
    }

    pub fn faults(&self) -> impl Iterator<Item = (&File<'a>, &Fault)> {
        let files = self.files.iter();
        files.flat_map(|file| file.faults.iter().map(move |fault| (&**file, fault)))
    }

    pub fn first_of_each_group(&self) -> impl Iterator<Item = &Entry<'a>> {
        let group = |entry: &Entry| (entry.hook.source, entry.hook.group_span.start);
        self.entries.chunk_by(move |one, next| group(one) == group(next)).map(|group| &group[0])
    }

    /// Each `hookman.json` that exists.
    pub fn options(&self) -> &[Result<Layer, OptionsError>] {
        self.options.get_or_init(|| Options::read_each(self.host, &self.host.start).collect())
    }

    pub fn sh_is_dash(&self) -> bool {
        *self.sh_is_dash.get_or_init(|| {
            dunce::canonicalize(platform::SHELL).is_ok_and(|it| it.ends_with("dash"))
        })
    }

    /// The files whose standing in git matters, with links resolved.
    pub fn files_for_git(&self) -> Vec<PathBuf> {
        let mut files = super::rules::personal_files(self);
        for (entry, run) in self.runs() {
            if let Some(script) = run.unit.script() {
                files.push(script.real_path.clone());
                let settings = entry.file.is_shared().then(|| entry.file.real_path()).flatten();
                files.extend(settings.map(Path::to_owned));
            }
        }
        files
    }

    /// Each command and script, once for every hook that runs it.
    pub fn runs(&self) -> impl Iterator<Item = (&Entry<'a>, &Run<'a>)> {
        self.entries.iter().flat_map(|entry| entry.runs.iter().map(move |run| (entry, run)))
    }

    pub fn launches(&self) -> impl Iterator<Item = (&Entry<'a>, &Run<'a>, &Launch)> {
        self.runs().flat_map(|(entry, run)| {
            run.unit.trace.launches.iter().map(move |launch| (entry, run, launch))
        })
    }

    /// The top of the repository, or else the start folder.
    pub fn root(&self) -> &Path {
        self.repository.as_ref().map_or(&self.host.start, |repository| &repository.root)
    }

    pub fn shown(&self, path: &Path) -> String {
        format!("`{}`", self.host.display(path))
    }

    /// A path as a word of a command for the user to type.
    pub fn typed(&self, path: &Path) -> String {
        let shown = self.host.display(path);
        match shown.strip_prefix("~/") {
            Some(inside) => format!("~/{}", shell::quote(inside)),
            None => shell::quote(&shown).into_owned(),
        }
    }

    /// Whether a repair may touch a script: a project's hooks get no say over the user's files.
    pub fn may_change(&self, entry: &Entry, path: &Path) -> bool {
        let Some(real) = self.disk.real_path(path) else { return false };
        let is_below =
            |folder: &Path| self.disk.real_path(folder).is_some_and(|it| real.starts_with(it));
        let is_script = || self.disk.script(path).is_some_and(|script| script.is_code());
        let reach = match entry.file.source.scope() {
            Some(Scope::User) => &self.host.home,
            _ => &self.host.config_dir,
        };
        entry.file.owner.is_none()
            && !real.starts_with(self.host.config_dir.join("plugins"))
            && (is_below(self.root())
                || (is_below(reach) || is_below(&self.host.config_dir)) && is_script())
    }
}
