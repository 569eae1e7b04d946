//! git commands that destroy work or history.

use super::{Flags, Invocation, catalog, filters};
use crate::git::Repository;
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::paths::Access;
use crate::guard::pattern::fits_any;
use crate::guard::value::{SECRET, Stream, is_mark, stream};
use crate::shell::{Argument, Arguments};
use crate::text;

const GLOBAL_VALUED: &str = "C c git-dir work-tree namespace config-env";
const VALUED: &str = "m message F b B s source o push-option e exclude";
/// Branches that other people build on.
const SHARED_BRANCHES: &str =
    "main master trunk develop development production prod release release/*";

const DISCARDS: &[&str] = &[
    "git reset --hard",
    "git clean -f|--force !-n|-i|--interactive",
    "git checkout|switch -f|--force|--discard-changes",
    "git restore !-S|--staged|-p|--patch|--ours|--theirs",
    "git restore -W|--worktree !-p|--patch",
    "git checkout-index -f|--force !--prefix",
    "git read-tree --reset -u",
    "git worktree remove -f|--force",
    "git submodule deinit -f|--force",
];

const DROPS_HISTORY: &[&str] = &[
    "git stash drop|clear",
    "git branch -D !-r|--remotes",
    "git branch -d|--delete -f|--force !-r|--remotes",
    "git reflog expire|delete|drop !-n",
    "git gc --prune=now|--prune=all",
    "git prune !-n",
    "git update-ref -d",
    "git filter-branch",
    "git filter-repo !--analyze|--version",
];

impl Judge<'_> {
    pub(super) fn git(&mut self, call: &Invocation<'_>) -> Stream {
        self.in_subshell(|this| {
            for (index, argument) in Arguments::new(call.args, GLOBAL_VALUED) {
                match argument {
                    Argument::Option { name: "C" | "work-tree", value } => {
                        this.change_folder(value)
                    }
                    Argument::Operand(_) => {
                        return this
                            .git_command(&Invocation { args: &call.args[index..], ..*call });
                    }
                    _ => {}
                }
            }
            Stream::default()
        })
    }

    /// `call` starts at the subcommand.
    fn git_command(&mut self, call: &Invocation<'_>) -> Stream {
        let flags = Invocation { args: &call.args[1..], ..*call }.flags(VALUED);
        let mut discards = call.is_any(DISCARDS);
        match call.args[0].as_str() {
            "push" if !flags.has("n") => self.git_push(&flags),
            "checkout" => discards |= self.checks_out_files(&flags),
            "add" | "stage" if flags.has("n") => {}
            "add" | "stage" | "blame" => {
                flags.operands.iter().for_each(|file| self.access(file, Access::Read))
            }
            "show" | "cat-file" | "diff" | "log" => self.git_shows(&call.args[0], &flags),
            "rm" if flags.has("cached n") => {}
            "rm" if flags.has("f force") => {
                flags.operands.iter().for_each(|file| self.delete(file, flags.has("r")))
            }
            "rm" | "mv" => flags.operands.iter().for_each(|file| self.access(file, Access::Write)),
            "submodule" | "bisect"
                if flags
                    .operands
                    .first()
                    .is_some_and(|word| matches!(*word, "foreach" | "run")) =>
            {
                let inner = call.args[1..].iter().skip_while(|arg| fits_any("-* foreach run", arg));
                let text = inner.map(String::as_str).collect::<Vec<_>>().join(" ");
                return self.child_shell(&text, &[], call.input);
            }
            "rev-parse" if flags.has("show-toplevel") => {
                let cwd = self.absolute("");
                return stream(
                    Repository::discover(&cwd).map_or(cwd, |found| found.root).to_string_lossy(),
                );
            }
            "credential" if call.is_any(catalog::PRINT_CREDENTIALS) => return stream(SECRET),
            _ => {}
        }
        let rule = if discards {
            Some(Rule::GitDiscard)
        } else {
            call.is_any(DROPS_HISTORY).then_some(Rule::GitDropHistory)
        };
        if let Some(rule) = rule
            && !self.is_scratch_repository(&flags, &call.args[0])
        {
            self.flag(rule);
        }
        filters::unknown_output(call)
    }

    /// A clone in a temporary folder is as disposable as the folder. A worktree there is too, but
    /// shares its branches and stashes with a repository that is not.
    fn is_scratch_repository(&self, flags: &Flags<'_>, subcommand: &str) -> bool {
        if subcommand == "worktree" {
            return flags.operands.last().is_some_and(|folder| self.is_temporary(folder));
        }
        let is_kept = |found: Repository| !self.is_temporary(&found.common_dir.to_string_lossy());
        self.is_temporary(".") && !Repository::discover(&self.absolute("")).is_some_and(is_kept)
    }

    /// Whether `git checkout` is given files to overwrite, rather than a branch.
    fn checks_out_files(&self, flags: &Flags<'_>) -> bool {
        let is_file = |word: &&str| {
            word.contains('*')
                || *word == ":/"
                || !word.contains(is_mark) && self.absolute(word).exists()
        };
        let names_files = match (flags.before_dashes, &flags.operands[..]) {
            (Some(before), operands) => operands.len() > before,
            (None, [only]) => is_file(only) && !self.is_branch(only),
            (None, operands) => operands.len() > 1,
        };
        names_files && !flags.has("b B orphan t track p patch ours theirs conflict")
    }

    /// A branch and a folder may share a name, and then git takes the branch.
    fn is_branch(&self, name: &str) -> bool {
        Repository::discover(&self.absolute("")).is_some_and(|repository| {
            let reference = format!("refs/heads/{name}");
            let packed =
                text::read_bytes(&repository.common_dir.join("packed-refs")).ok().flatten();
            let is_packed = |line: &[u8]| line.ends_with(reference.as_bytes());
            repository.common_dir.join(&reference).is_file()
                || packed.is_some_and(|bytes| bytes.split(|byte| *byte == b'\n').any(is_packed))
        })
    }

    fn git_push(&mut self, flags: &Flags<'_>) {
        let refspecs = flags.operands.get(1..).unwrap_or_default();
        let is_shared = |refspec: &str| {
            let target = refspec.rsplit(':').next().unwrap_or(refspec);
            let target = if target == "HEAD" { self.current_branch() } else { target.to_owned() };
            fits_any(SHARED_BRANCHES, target.trim_start_matches("refs/heads/"))
        };
        let targets = if refspecs.is_empty() { &["HEAD"] } else { refspecs };
        if flags.has("f force mirror")
            || refspecs.iter().any(|refspec| refspec.starts_with('+'))
            || flags.has("force-with-lease") && targets.iter().any(|refspec| is_shared(refspec))
        {
            self.flag(Rule::GitForcePush);
        } else if flags.has("d delete prune")
            || refspecs.iter().any(|refspec| refspec.len() > 1 && refspec.starts_with(':'))
        {
            self.flag(Rule::GitDropHistory);
        }
    }

    fn current_branch(&self) -> String {
        let head = Repository::discover(&self.absolute(""))
            .and_then(|found| text::read_bytes(&found.git_dir.join("HEAD")).ok()?);
        String::from_utf8_lossy(&head.unwrap_or_default())
            .trim()
            .trim_start_matches("ref: ")
            .to_owned()
    }

    /// `git show HEAD:.env` and `git diff .env` print the file as surely as `cat`.
    fn git_shows(&mut self, subcommand: &str, flags: &Flags<'_>) {
        let is_summary = flags.has("stat name-only name-status numstat shortstat quiet");
        if is_summary || subcommand == "log" && !flags.has("p patch") {
            return;
        }
        for operand in flags.operands.iter().filter(|operand| {
            !operand.starts_with(":!") && !operand.starts_with(":(") && !operand.starts_with(":^")
        }) {
            let file = operand.rsplit(':').next().unwrap_or(operand);
            if self.is_secret(file) {
                self.access(file, Access::Read);
            }
        }
    }
}
