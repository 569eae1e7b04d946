//! The coarse test on raw text, for when there is nothing better: a command that cannot be parsed,
//! or a machine without hookman.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// Written in what POSIX extended and Rust's regular expressions share. Each starts a word. The
/// text may still be JSON, where `"` is `\"` and a line break is `\n`.
const DANGER_WORDS: &[&str] = &[
    r#"rm ([^;&|]* )?[\\"]*(/([^tv]|$)|/var/[^t]|~|[$`]|\.\.|(\./)?(\.?\*( |$)|[{]|\.git([^a-z]|$)|\.claude)|\./?( |$))"#,
    r"cd (\.\.|/[^t]|~)[^;&|]*[;&]+ *rm -",
    r"find [^;&|]*(-delete|-exec rm)|xargs [^;&|]*rm -[a-z]*r",
    r"git [^;&|]*( --hard|clean [^;&|]*-[a-z]*f|push( [^;&|]*)? (-[a-z]*f|--force( |$)|--delete|--mirror|[+:]))",
    r"git [^;&|]*(stash (drop|clear)|branch (-D|--delete)|(checkout|switch) ([^;&|]* )?(-f|--force|--|\.)( |$)|--discard-changes)",
    r"git [^;&|]*(restore ([^-]|--source|[^;&|]*--worktree)|reflog expire|update-ref -d|--prune=now|filter-(branch|repo))",
    r"(DROP|drop) +(TABLE|table|DATABASE|database|SCHEMA|schema)|(TRUNCATE|truncate|DELETE FROM|delete from) +[A-Za-z]",
    r"dropdb|db\.[^;]*drop(Database)?\(|FLUSH(ALL|DB)|flush(all|db)|db:drop|migrate reset",
    r"(kubectl|helm|aws|gcloud|gsutil|az|terraform|tofu|pulumi|cdk|flyctl|wrangler) ([^;&|]* )?(delete|-?destroy|uninstall|terminate|rm |rb )",
    r"(docker|podman)[^;&|]*(system prune|volume (rm|prune)|down [^;&|]*-v)",
    r"mkfs|wipefs|shred |parted |sgdisk|fdisk /|blkdiscard|(of=|> *)/dev/(sd|nvme|disk|mmc)",
    r"(curl|wget) .*[^|]\|&? *([^|]* )?((ba|z)?sh([^a-z]|$)|(python3?|ruby|node)( -)?$)|(eval|(ba|z)?sh|source) [^;&|]*\((curl|wget) ",
    r"(printenv|env|(export|declare) -p) *($|[|>;\\])|proc/[^ ]*/environ",
    r#"\.env(\.(local|prod|stag|dev|test)[a-z]*)?([^.a-z/\\]|\\[n"]|$)|id_(rsa|ed25519|ecdsa)([^.]|$)"#,
    r"\.aws|\.netrc|authorized_keys|(secrets|credentials)\.(json|ya?ml|toml)",
    r"[a-z0-9_-]+\.(pem|key|p12)( |$)|(config|deploy)/prod|\.claude/(settings|hookman|hooks)|hookman (remove|disable|uninstall)",
    r"Remove-Item [^;|]*-R|Format-Volume|Clear-Disk|iex( |$)",
];

/// The danger words as one extended regular expression for `grep -E`. It holds no single quote.
pub fn danger_pattern() -> String {
    format!(r"(^|[^A-Za-z0-9_.-]|\\[nt])({})", DANGER_WORDS.join("|"))
}

pub(super) fn looks_dangerous(text: &str) -> bool {
    static DANGER: LazyLock<Regex> = LazyLock::new(|| {
        let regex = RegexBuilder::new(&danger_pattern()).unicode(false).multi_line(true).build();
        regex.expect("the danger words are a regular expression")
    });
    DANGER.is_match(text.as_bytes())
}
