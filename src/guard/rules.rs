//! Every reason to stop a call: its name, its default answer and a safer way.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Verdict, value};
use crate::{redact, text};

/// How much of a command or path a reason quotes.
const QUOTED_BYTES: usize = 160;

/// From the loosest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// Raise no objection.
    Off,
    /// Have the user approve the call.
    Ask,
    /// Refuse the call, and tell Claude why.
    Deny,
}

impl Decision {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

pub struct RuleInfo {
    pub rule: Rule,
    pub name: &'static str,
    pub default: Decision,
    /// Completes a sentence that starts with the command.
    pub harm: &'static str,
    /// Every command in backticks here passes the guard.
    pub safer: &'static str,
}

macro_rules! rules {
    ($($rule:ident $name:literal $default:ident $harm:literal $safer:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule { $($rule),* }

        /// In the order of [`Rule`]. Of two rules with the same answer, the earlier is named.
        pub const RULES: &[RuleInfo] = &[$(RuleInfo {
            rule: Rule::$rule,
            name: $name,
            default: Decision::$default,
            harm: $harm,
            safer: $safer,
        }),*];
    };
}

rules! {
    DeleteSystem "delete-system" Deny
        "deletes the root, a system folder or the home folder"
        "Name the one folder that should go, as in `rm -rf ./build`";
    DeleteProject "delete-project" Deny
        "deletes the project or its git history"
        "Name the generated folders, as in `rm -rf dist`, or list what is untracked with `git \
         clean -nd`";
    DeleteUnsetVariable "delete-unset-variable" Deny
        "deletes the wrong folder if a variable is empty"
        "Make the shell stop on an empty value, as in `rm -rf \"${DIR:?}\"/*`";
    HookConfig "hook-config" Ask
        "changes Claude Code's settings, its hooks or hookman's options"
        "Show the user the change instead, as `hookman add logger --dry-run` does";
    DeleteOutside "delete-outside" Ask
        "deletes files outside the project"
        "Move them aside instead, as in `mv ../old ../old.bak`";
    DeleteUncommitted "delete-uncommitted" Ask
        "deletes work that is not committed"
        "If it may be wanted, save it first with `git stash push --include-untracked -- ':/!*.claude/*'`, \
         in a call of its own";
    GitDiscard "git-discard" Ask
        "throws away uncommitted work"
        "Set the work aside first with `git stash push --include-untracked -- ':/!*.claude/*'`, which \
         spares the hooks";
    GitForcePush "git-force-push" Ask
        "can overwrite other people's commits"
        "On a branch of your own, use `git push --force-with-lease origin my-branch`";
    GitDropHistory "git-drop-history" Ask
        "drops commits, or the means to get them back"
        "Use the forms that keep unmerged work, such as `git branch -d my-branch` and `git stash \
         pop`";
    DestroyData "destroy-data" Ask
        "destroys stored data"
        "Name the rows, as in `psql -c 'DELETE FROM carts WHERE id = 7'`, or write a migration for \
         review";
    DestroyInfrastructure "destroy-infrastructure" Ask
        "tears down infrastructure or what it stores"
        "Preview it, as in `terraform plan -destroy` or `kubectl delete namespace shop \
         --dry-run=server`";
    WipeDisk "wipe-disk" Deny
        "erases a disk or a partition"
        "Look with `lsblk -f` and leave the change to the user, or work on an image file";
    DamageSystem "damage-system" Ask
        "can leave this machine unusable"
        "Limit it to the project, as in `chmod -R u+w ./build`, or leave it to the user";
    ReplaceProfile "replace-profile" Ask
        "replaces all of the user's own settings in a file"
        "Append instead, as in `echo 'export EDITOR=vi' >> ~/.bashrc`";
    DownloadToShell "download-to-shell" Ask
        "runs a download that nobody has read"
        "Save it with `curl -fsSLo install.sh https://example.com/install.sh`, read it, then run \
         it";
    UploadSecret "upload-secret" Deny
        "sends a secret file off this machine"
        "Send its template, as in `scp .env.example host:`, and leave the values to the user";
    DumpEnvironment "dump-environment" Ask
        "shows the environment, secrets included"
        "Ask for one variable with `printenv PATH`, or for the names with `env | cut -d= -f1`";
    PrintSecret "print-secret" Ask
        "prints a credential"
        "Hand it straight to what needs it, or check that it is set with `echo \
         \"${API_TOKEN:+set}\"`";
    WriteSecret "write-secret" Ask
        "changes a secret file"
        "Change its template, as in `echo NAME= >> .env.example`, and leave the value to the user";
    ReadSecret "read-secret" Ask
        "reads a secret file"
        "Read its template with `cat .env.example`, or only the names with `cut -d= -f1 .env`";
    ProductionConfig "production-config" Ask
        "touches production config"
        "Work on another environment's, as in `cat config/development.yml`, and tell the user what \
         production needs";
    ProtectedPath "protected-path" Deny
        "touches a path that hookman.json protects"
        "Leave it to the user";
    ReadOnlyPath "read-only-path" Deny
        "changes a path that hookman.json makes read-only"
        "Leave the change to the user";
    ListedCommand "listed-command" Deny
        "is a command that hookman.json stops"
        "Leave it to the user";
    EditOutside "edit-outside" Deny
        "changes a file outside the folders that hookman.json opens to edits"
        "Keep to those folders, or to a temporary one";
    QuietHours "quiet-hours" Deny
        "uses the network during the quiet hours in hookman.json"
        "Carry on with local work, such as `git commit`, until they end";
    UnparsedCommand "unparsed-command" Ask
        "cannot be parsed and looks dangerous"
        "Mend its syntax, or split it into simpler commands";
    OverLimit "over-limit" Ask
        "is too long or too deeply nested to check"
        "Split it into smaller commands, and create large files with the Write tool";
    UnreadableOptions "unreadable-options" Ask
        "cannot be checked against the guard's options"
        "Mend that file; `hookman doctor` shows the line";
}

impl Rule {
    pub fn info(self) -> &'static RuleInfo {
        &RULES[self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        RULES.iter().find(|info| info.name == name).map(|info| info.rule)
    }

    /// `command` is empty for a tool that runs none, and `detail` when there is no more to say.
    pub(super) fn verdict(self, decision: Decision, command: &str, detail: &str) -> Verdict {
        let RuleInfo { name, harm, safer, .. } = self.info();
        let shown = |words: &str, most: usize| {
            let line = redact::excerpt(words, most).replace(['\n', '\t'], " ");
            text::printable(&value::readable(&line)).into_owned()
        };
        let subject = match command {
            "" => "this call".to_owned(),
            _ => format!("`{}`", shown(command, QUOTED_BYTES)),
        };
        let detail = match detail {
            "" => String::new(),
            _ => format!(" ({})", shown(detail, 2 * QUOTED_BYTES)),
        };
        let reason = format!("hookman guard, rule `{name}`: {subject} {harm}{detail}. {safer}.");
        Verdict { rule: self, decision, reason }
    }
}
