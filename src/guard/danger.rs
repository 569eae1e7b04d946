//! The coarse test on raw text, for when there is nothing better: a command that cannot be parsed,
//! or a machine without hookman.

use regex::bytes::RegexBuilder;

/// Written in what POSIX extended and Rust's regular expressions share, without regard to case.
/// Each starts a word. The text may still be JSON, where `"` is `\"` and a line break is `\n`.
const DANGER_WORDS: &[&str] = &[
    r#"(rm|Remove-Item) ([^;&|]* )?[\\"]*(/[^tv]|/ |/$|/var/[^t]|~|\$|\.\.|\*|\.git([^a-z]|$)|\.claude|\./?( |$))"#,
    r"find [^;&|]*(-delete|-exec rm)",
    r"git [^;&|]*(--hard|clean [^;&|]*-[a-z]*f|push [^;&|]*( -f|--force|--delete|--mirror| [+:])|push (-f|--force))",
    r"git [^;&|]*(stash (drop|clear)|branch (-D|--delete)|(checkout|restore) ([^;&|]* )?(-f|--|\.)( |$)|--discard-changes)",
    r"git (restore [^-]|reflog expire|filter-(branch|repo))",
    r"(drop +(table|database|schema)|truncate +[a-z]|delete +from|dropdb|dropDatabase|flush(all|db))",
    r"(kubectl|helm|aws|gcloud|gsutil|az|terraform|tofu|pulumi|cdk) ([^;&|]* )?(delete|destroy|uninstall|terminate|rm |rb )",
    r"(docker|podman)[^;&|]*(system prune|volume (rm|prune)|down [^;&|]*-v)",
    r"(mkfs|wipefs|shred |parted |sgdisk|blkdiscard|of=/dev/[^n]|Format-Volume|Clear-Disk)",
    r"((curl|wget|irm|iwr) .*\| *(sudo[^|]* )?((ba|z)?sh|iex)( |$)|(eval|sh|source) [^;&|]*\((curl|wget) )",
    r"(printenv *($|[|>;])|env *($|[|>;])|proc/[^ ]*/environ)",
    r"(\.env(\.(local|prod|stag|dev|test)[a-z]*)?([^.a-z]|$)|id_(rsa|ed25519|ecdsa)([^.]|$)|\.aws|\.netrc)",
    r"([a-z0-9_-]+\.(pem|key|p12)( |$)|config/prod|\.claude/(settings|hookman|hooks/))",
];

/// The danger words as one extended regular expression for `grep -Ei`. It holds no single quote.
pub fn danger_pattern() -> String {
    format!(r"(^|[^a-z0-9_.-]|\\n)({})", DANGER_WORDS.join("|"))
}

pub(super) fn looks_dangerous(text: &str) -> bool {
    let mut builder = RegexBuilder::new(&danger_pattern());
    let regex = builder.unicode(false).case_insensitive(true).multi_line(true).build();
    regex.map_or(true, |regex| regex.is_match(text.as_bytes()))
}
