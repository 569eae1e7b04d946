//! git commands that destroy work or history.

use super::{Flags, Invocation, filters};
use crate::document;
use crate::git::Repository;
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::paths::Access;
use crate::guard::pattern::any_matches;
use crate::guard::value::{SECRET, Stream, UNKNOWN, is_mark, stream};
use crate::shell::{Argument, Arguments};
use crate::text::fits_any;

const SUMMARIES: &str = "stat name-only name-status numstat shortstat quiet";
/// Branches that other people build on.
const SHARED_BRANCHES: &str =
    "main master trunk develop development production prod release release/*";

const DISCARDS: &str = "
    git reset --hard
    git clean -f|--force !-n|-i|--interactive
    git checkout|switch -f|--force|--discard-changes
    git restore !-S|--staged|-p|--patch|--ours|--theirs
    git restore -W|--worktree !-p|--patch
    git checkout-index -f|--force !--prefix
    git read-tree --reset -u
    git worktree remove -f|--force
    git submodule deinit -f|--force
";

const DROPS_HISTORY: &str = "
    git stash drop|clear
    git branch -D !-r|--remotes
    git branch -d|--delete -f|--force !-r|--remotes
    git reflog expire|delete|drop !-n
    git gc --prune=now|--prune=all
    git prune !-n
    git update-ref -d
    git filter-branch
    git filter-repo !--analyze|--version
";

impl Judge<'_> {
    pub(super) fn git(&mut self, call: &Invocation<'_>) -> Stream {
        self.in_subshell(|this| {
            for (index, argument) in Arguments::new(call.args, crate::git::VALUED_OPTIONS) {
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
        let (subcommand, args) = (call.args[0].as_str(), &call.args[1..]);
        let flags = Invocation { args, ..*call }.flags(valued(subcommand));
        if flags.has("h") {
            return Stream::default();
        }
        if let Some(rule) = self.git_loss(subcommand, &flags)
            && !self.is_scratch_repository(&flags, subcommand)
        {
            self.flag(rule);
        }
        self.git_files(subcommand, &flags);
        match subcommand {
            "push" if !flags.has("n") => self.git_push(&flags),
            "rebase" => {
                let rebase = Invocation { args, ..*call }.flags("x exec");
                rebase
                    .values("x exec")
                    .for_each(|text| _ = self.child_shell(text, &[], call.input));
            }
            "submodule" | "bisect" if matches!(flags.operands[..], ["foreach" | "run", ..]) => {
                let inner = args.iter().skip_while(|arg| fits_any("-* foreach run", arg));
                let text = inner.map(String::as_str).collect::<Vec<_>>().join(" ");
                return self.child_shell(&text, &[], call.input);
            }
            "rev-parse" if flags.has("show-toplevel") => {
                let top = self.repository().map_or_else(|| self.absolute(""), |found| found.root);
                return stream(top.to_string_lossy());
            }
            "ls-files" if flags.operands.is_empty() && !flags.has("i ignored d deleted") => {
                return stream(if flags.has("o others m modified") {
                    "./**/[!.]*\n"
                } else {
                    "./**\n"
                });
            }
            // Files, whose names are not known.
            "diff" if flags.has("name-only") => return stream(format!("./{UNKNOWN}\n")),
            "credential" if flags.operands == ["fill"] => return stream(SECRET),
            _ => {}
        }
        filters::unknown_output(call)
    }

    fn repository(&self) -> Option<Repository> {
        Repository::discover(&self.absolute(""))
    }

    fn git_loss(&self, subcommand: &str, flags: &Flags<'_>) -> Option<Rule> {
        let args = [vec![subcommand.to_owned()], flags.spelled_out()].concat();
        if any_matches(DISCARDS, "git", &args)
            || subcommand == "checkout" && self.checks_out_files(flags)
        {
            Some(Rule::GitDiscard)
        } else {
            any_matches(DROPS_HISTORY, "git", &args).then_some(Rule::GitDropHistory)
        }
    }

    /// `git show HEAD:.env` prints the file as surely as `cat`, and `git add .env` publishes it.
    fn git_files(&mut self, subcommand: &str, flags: &Flags<'_>) {
        let shows_contents = match subcommand {
            "add" | "stage" => !flags.has("n"),
            "show" | "cat-file" | "diff" | "blame" => !flags.has(SUMMARIES),
            "log" => flags.has("p patch"),
            "grep" => !flags.has("l c q"),
            _ => false,
        };
        let patterns = usize::from(subcommand == "grep" && !flags.has("e"));
        for operand in
            flags.operands.iter().skip(patterns).filter(|word| !fits_any(":!* :(* :^*", word))
        {
            let file = operand.rsplit(':').next().unwrap_or(operand);
            match subcommand {
                "rm" if flags.has("cached n") => {}
                "rm" if flags.has("f force") => self.delete(operand, flags.has("r")),
                "rm" | "mv" => self.access(operand, Access::Write),
                _ if shows_contents && self.is_secret(file) => self.access(file, Access::Read),
                _ => {}
            }
        }
    }

    /// A clone in a temporary folder is as disposable as the folder. A worktree there is too, but
    /// shares its branches and stashes with a repository that is not.
    fn is_scratch_repository(&self, flags: &Flags<'_>, subcommand: &str) -> bool {
        if subcommand == "worktree" {
            return flags.operands.last().is_some_and(|folder| self.is_temporary(folder));
        }
        let is_kept = |found: Repository| !self.is_temporary(&found.common_dir.to_string_lossy());
        self.is_temporary(".") && !self.repository().is_some_and(is_kept)
    }

    /// Whether `git checkout` is given files to overwrite, rather than a branch.
    fn checks_out_files(&self, flags: &Flags<'_>) -> bool {
        let is_file = |word: &&str| {
            word.contains('*')
                || word.starts_with("./")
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
        self.repository().is_some_and(|repository| {
            let reference = format!("refs/heads/{name}");
            let packed =
                document::read_bytes(&repository.common_dir.join("packed-refs")).ok().flatten();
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
        let head = self
            .repository()
            .and_then(|found| document::read_bytes(&found.git_dir.join("HEAD")).ok()?);
        String::from_utf8_lossy(&head.unwrap_or_default())
            .trim()
            .trim_start_matches("ref: ")
            .to_owned()
    }
}

/// The options that take a value, where that value could be mistaken for an option or a file.
fn valued(subcommand: &str) -> &'static str {
    match subcommand {
        "checkout" | "switch" | "worktree" => "b B c C",
        "restore" => "s source",
        "stash" => "m message",
        "push" => "o push-option",
        "clean" | "grep" => "e exclude",
        "log" => "S G grep",
        _ => "",
    }
}
