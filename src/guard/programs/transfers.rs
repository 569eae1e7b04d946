//! Copying, moving and archiving files.

use std::path::Path;

use super::{Flags, Invocation};
use crate::guard::judge::Judge;
use crate::guard::paths::{Access, is_template};
use crate::shell::listed;

#[derive(Clone, Copy, PartialEq)]
pub enum Transfer {
    Copy,
    Move,
    Link,
}

impl Judge<'_> {
    pub(super) fn transfer(
        &mut self,
        call: &Invocation<'_>,
        flags: &Flags<'_>,
        transfer: Transfer,
    ) {
        let mut sources = flags.operands.clone();
        if call.program.starts_with("trash") {
            return sources.iter().for_each(|source| self.displace(source));
        }
        let target = flags.values("t target-directory").next().or_else(|| sources.pop());
        let is_rsync = call.program == "rsync";
        let Some(target) = target.filter(|_| !(is_rsync && flags.has("n"))) else { return };
        let names_host = target.split('/').next().is_some_and(|host| host.contains(':'));
        let is_remote = names_host && listed("scp rsync", call.program);
        let mirrors = is_rsync && call.args.iter().any(|arg| arg.starts_with("--del"));
        for source in sources {
            match transfer {
                Transfer::Copy if is_remote => self.access(source, Access::Upload),
                Transfer::Copy => {
                    self.access(source.rsplit(':').next().unwrap_or(source), Access::Read)
                }
                Transfer::Move => self.displace(source),
                Transfer::Link => {}
            }
            if !is_remote {
                self.overwrite(source, target, flags.has("n no-clobber"));
            }
            if mirrors && !is_remote {
                // Without a final slash, a source becomes a folder of its own in the target.
                let name = source.rsplit('/').next().unwrap_or_default();
                self.delete(&format!("{target}/{name}"), true);
            }
        }
    }

    fn overwrite(&mut self, source: &str, target: &str, keeps_existing: bool) {
        let is_folder = target.ends_with('/') || self.absolute(target).is_dir();
        let file = match Path::new(source).file_name() {
            Some(name) if is_folder && !source.ends_with("/.") => {
                format!("{target}/{}", name.display())
            }
            _ => target.to_owned(),
        };
        let path = self.absolute(&file);
        let is_new =
            keeps_existing || self.shell.tested_file.as_deref() == Some(&path) || !path.exists();
        // Starting a secret file from its template loses nothing and shows nothing.
        if !(is_new && is_template(source) && self.is_secret(&file)) {
            self.access(&file, Access::Write);
        }
        self.remember(&file, &self.contents(source));
    }

    pub(super) fn archive(&mut self, call: &Invocation<'_>, flags: &Flags<'_>) {
        let mut members = &flags.operands[..];
        if call.program.ends_with("tar") {
            // The old style has its letters, then perhaps the archive, as operands.
            let letters = call.args.first().filter(|first| !first.starts_with('-'));
            let letters = letters.map_or("", String::as_str);
            if !flags.has("c create r append") && !letters.contains(['c', 'r']) {
                let folders = flags.values("C directory");
                return folders.for_each(|folder| self.access(folder, Access::Write));
            }
            let own = usize::from(!letters.is_empty()) + usize::from(letters.contains('f'));
            members = members.get(own..).unwrap_or_default();
        }
        // What follows zip's `-x` is left out.
        let excluded = call.args.iter().skip_while(|arg| *arg != "-x").count().saturating_sub(1);
        self.in_subshell(|this| {
            flags.values("C directory").for_each(|folder| this.change_folder(Some(folder)));
            for member in &members[..members.len().saturating_sub(excluded)] {
                this.access(member, Access::Read);
            }
        });
    }
}
