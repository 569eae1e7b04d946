//! Skills, slash commands and agents that declare hooks.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Finder, entries};
use crate::claude::{Fault, FaultKind, Loss, Owner, Source, SourceKind, yaml};
use crate::parallel;
use crate::scope::Scope;

/// How far below `commands/` and `agents/` to look. A link could lead anywhere.
const MAX_DEPTH: usize = 4;

impl Finder<'_> {
    pub fn frontmatter(&self) -> Vec<Source> {
        let (folders, mut candidates) = (self.component_folders(), Vec::new());
        for (owner, folder) in &folders {
            let skills = entries(&folder.join("skills")).into_iter();
            let skills =
                skills.map(|skill| (SourceKind::Skill(stem(&skill)), skill.join("SKILL.md")));
            let files = |name| markdown_files(&folder.join(name), MAX_DEPTH, &mut HashSet::new());
            let commands =
                files("commands").into_iter().map(|it| (SourceKind::Skill(stem(&it)), it));
            // A plugin's agents may not have hooks.
            let agents =
                if matches!(owner, Owner::Plugin(_)) { Vec::new() } else { files("agents") };
            let agents = agents.into_iter().map(|agent| (SourceKind::Agent(stem(&agent)), agent));
            let found = skills.chain(commands).chain(agents);
            candidates.extend(found.map(|(kind, path)| (kind, owner, path)));
        }
        let sources = parallel::map(&candidates, |(kind, owner, path)| {
            self.markdown_source(kind.clone(), owner, path.clone())
        });
        sources.into_iter().flatten().collect()
    }

    /// The project's are found from the start folder up to the top of the repository.
    fn component_folders(&self) -> Vec<(Owner, PathBuf)> {
        let top = self.repository.as_ref().map_or(&self.host.start, |repository| &repository.root);
        let projects = self.host.start.ancestors().take_while(|folder| folder.starts_with(top));
        let projects = projects.filter(|folder| !self.holds_user_file(folder));
        let plugins = self.active_plugins.iter();
        std::iter::once((Owner::Scope(Scope::User), self.host.config_dir.clone()))
            .chain(projects.map(|folder| (Owner::Scope(Scope::Project), folder.join(".claude"))))
            .chain([(Owner::Managed, self.managed_dir().join(".claude"))])
            .chain(plugins.map(|plugin| (Owner::Plugin(plugin.clone()), plugin.root.clone())))
            .collect()
    }

    fn markdown_source(&self, kind: SourceKind, owner: &Owner, path: PathBuf) -> Option<Source> {
        let document = self.document(&path).ok()??;
        let mut source = Source::new(kind, owner.clone(), path);
        match yaml::hooks(&document.text)? {
            Ok(tree) => source.tree = Some(tree),
            Err(fault) => {
                source.faults.push(Fault::new(
                    FaultKind::Syntax(fault.message),
                    &fault.span,
                    Loss::File,
                ));
            }
        }
        source.document = Some(document.into());
        Some(source)
    }
}

fn markdown_files(folder: &Path, depth: usize, seen: &mut HashSet<PathBuf>) -> Vec<PathBuf> {
    if depth == 0
        || !folder.is_dir()
        || !dunce::canonicalize(folder).is_ok_and(|real| seen.insert(real))
    {
        return Vec::new();
    }
    let expand = |path: PathBuf| match path.extension() {
        Some(extension) if extension == "md" => vec![path],
        _ => markdown_files(&path, depth - 1, seen),
    };
    entries(folder).into_iter().flat_map(expand).collect()
}

fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".md").unwrap_or(&name).to_owned()
}
