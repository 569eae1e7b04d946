//! The coarse test on raw text, for when there is nothing better: a command that cannot be parsed,
//! or a machine without hookman.

use regex::bytes::RegexBuilder;

/// Written in what POSIX extended and Rust's regular expressions share. Each starts a word. The
/// text may still be JSON, where `"` is `\"` and a line break is `\n`.
const DANGER_WORDS: &[&str] = &[
    r#"rm ([^;&|]* )?[\\"]*(/([^tv]|$)|/var/[^t]|~|\$|\.\.|(\./)?(\.?\*( |$)|\.git([^a-z]|$)|\.claude)|\./?( |$))"#,
    r"cd (\.\.|/[^t]|~)[^;&|]*[;&]+ *rm -",
    r"find [^;&|]*(-delete|-exec rm)",
    r"git [^;&|]*( --hard|clean [^;&|]*-[a-z]*f|push( [^;&|]*)? (-[a-z]*f|--force( |$)|--delete|--mirror|[+:]))",
    r"git [^;&|]*(stash (drop|clear)|branch (-D|--delete)|checkout ([^;&|]* )?(-f|--|\.)( |$)|--discard-changes)",
    r"git [^;&|]*(restore ([^-]|--source|[^;&|]*--worktree)|reflog expire|--prune=now|filter-(branch|repo))",
    r"(DROP|drop) +(TABLE|table|DATABASE|database|SCHEMA|schema)|(TRUNCATE|truncate|DELETE FROM|delete from) +[A-Za-z]",
    r"dropdb|dropDatabase|FLUSH(ALL|DB)|flush(all|db)|db:drop|migrate reset",
    r"(kubectl|helm|aws|gcloud|gsutil|az|terraform|tofu|pulumi|cdk) ([^;&|]* )?(delete|destroy|uninstall|terminate|rm |rb )",
    r"(docker|podman)[^;&|]*(system prune|volume (rm|prune)|down [^;&|]*-v)",
    r"mkfs|wipefs|shred |parted |sgdisk|blkdiscard|(of=|> *)/dev/(sd|nvme|disk|mmc)",
    r"(curl|wget) .*[^|]\| *(sudo[^|]* )?(ba|z)?sh( |$)|(eval|(ba|z)?sh|source) [^;&|]*\((curl|wget) ",
    r"(printenv|env|export -p) *($|[|>;])|proc/[^ ]*/environ",
    r"\.env(\.(local|prod|stag|dev|test)[a-z]*)?([^.a-z/\\]|$)|id_(rsa|ed25519|ecdsa)([^.]|$)|\.aws|\.netrc",
    r"[a-z0-9_-]+\.(pem|key|p12)( |$)|config/prod|\.claude/(settings|hookman|hooks/)|hookman (remove|disable|uninstall)",
    r"Remove-Item [^;|]*-R|Format-Volume|Clear-Disk|iex( |$)",
];

/// The danger words as one extended regular expression for `grep -E`. It holds no single quote.
pub fn danger_pattern() -> String {
    format!(r"(^|[^A-Za-z0-9_.-]|\\n)({})", DANGER_WORDS.join("|"))
}

pub(super) fn looks_dangerous(text: &str) -> bool {
    let mut builder = RegexBuilder::new(&danger_pattern());
    let regex = builder.unicode(false).multi_line(true).build();
    regex.map_or(true, |regex| regex.is_match(text.as_bytes()))
}
