//! Command lines that are nearly right, and completions that prevent them.

use crate::support::Sandbox;

#[test]
fn a_natural_slip_gets_the_right_tip() {
    let sandbox = Sandbox::new();
    for (typed, tip) in [
        ("install", "`hookman add NAME`"),
        ("status", "`hookman list`"),
        ("list --json", "`--format json`"),
        ("test ls", "--command"),
        ("uninstall guard", "`hookman remove NAME`"),
        ("add guard --user", "`--scope user`"),
        ("add", "hookman templates"),
        ("add format", "`formatter`"),
        ("add --event Stop ./a.sh", "after `--`"),
        ("add --event Stop --command a", "after `--`"),
        ("doctor --explain git-discard", "hookman templates guard"),
    ] {
        sandbox.hookman(&typed.split(' ').collect::<Vec<_>>()).exits(2).says(tip);
    }
    sandbox
        .hookman(&["add", "guard", "--scope", "global", "--dry-run"])
        .exits(0)
        .says("~/.claude/settings.json");
    sandbox.hookman(&["templates", "guard"]).says("git-discard ask throws away");
}

#[test]
fn completions_know_templates_events_and_rules() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh"] {
        sandbox
            .hookman(&["completions", shell])
            .says("stop-summary")
            .says("PostToolUse")
            .says("dead-matcher");
    }
}
