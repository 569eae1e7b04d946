//! The places that hooks come from.

use serde_json::json;

use super::{LOCAL, PROJECT, command, hooks, list, project_with, reason, settings};
use crate::support::Sandbox;

const FRONTMATTER: &str = "\
---
description: Use when: é
hooks:
  Stop:
    - hooks:
        - type: command
          command: echo done
model: opus
---
Text.
";

fn one_hook() -> serde_json::Value {
    settings("Stop", "", &[command("true")])
}

fn trust(sandbox: &Sandbox) {
    let projects = json!({"@ROOT@/project": {"hasTrustDialogAccepted": true}});
    sandbox.write_json("home/.claude.json", &json!({"projects": projects}));
}

#[test]
fn a_subfolder_shows_the_repositorys_hooks_as_not_running() {
    let mut sandbox = project_with(&one_hook());
    sandbox.cd("project/src/deep");
    assert!(reason(&sandbox, &[]).ends_with("see `hookman -C ../.. list`"));
    assert_eq!(hooks(&sandbox, &["-C", "../.."])[0]["runs"], true);
}

#[test]
fn a_linked_worktree_reads_the_main_checkouts_local_file() {
    let mut sandbox = Sandbox::new();
    sandbox.commit_all();
    sandbox.git(&["worktree", "add", "-q", "../tree"]);
    sandbox.write_json(LOCAL, &one_hook());
    sandbox.cd("tree");
    let hook = &hooks(&sandbox, &[])[0];
    assert_eq!((&hook["runs"], &hook["file"]), (&json!(true), &json!(format!("@ROOT@/{LOCAL}"))));
}

#[test]
fn files_that_are_never_read_say_so() {
    for file in ["project/.claude/hooks.json", "home/.claude/settings.jsonc", "home/.claude.json"] {
        let sandbox = Sandbox::new();
        sandbox.write_json(file, &one_hook());
        assert_eq!(reason(&sandbox, &[]), "Claude Code never reads hooks from this file");
    }
}

#[test]
fn a_skills_hook_waits_for_the_skill() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.claude/skills/ship/SKILL.md", FRONTMATTER.replace('\n', "\r\n"));
    let hook = &hooks(&sandbox, &[])[0];
    assert_eq!((&hook["scope"], &hook["line"]), (&json!("skill"), &json!(6)));
    assert_eq!(hook["reason"], "runs only once the `ship` skill has been invoked");
}

#[test]
fn an_agents_stop_hook_is_a_subagent_stop_hook_that_needs_trust() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.claude/agents/team/review.md", FRONTMATTER);
    assert!(reason(&sandbox, &["--event", "SubagentStop"]).contains("trust this folder"));
    trust(&sandbox);
    assert_eq!(reason(&sandbox, &[]), "runs only while the `review` agent does");
}

#[test]
fn frontmatter_is_read_as_loosely_as_claude_code_reads_it() {
    let sandbox = Sandbox::new();
    let variants = [
        FRONTMATTER.replace("  ", "\t"),
        FRONTMATTER.replacen("hooks:", "\"hooks\":", 1),
        FRONTMATTER.replace("command: echo", "command: no\n          command: echo"),
    ];
    for text in variants {
        sandbox.write("home/.claude/commands/ship.md", &text);
        let hook = &hooks(&sandbox, &[])[0];
        assert_eq!((&hook["command"], &hook["line"]), (&json!("echo done"), &json!(6)), "{text}");
    }
}

#[test]
fn broken_frontmatter_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.claude/commands/ship.md", "---\nhooks:\n  Stop: [\n---\n");
    list(&sandbox, &[]).says("~/.claude/commands/ship.md").says("is not valid YAML");
}

#[test]
fn an_untrusted_folder_is_noted() {
    let sandbox = project_with(&one_hook());
    list(&sandbox, &[]).says("This folder is not trusted yet");
    trust(&sandbox);
    list(&sandbox, &[]).omits("trusted");
}

#[test]
fn a_plugin_that_is_off_is_still_listed() {
    let sandbox = project_with(&json!({"enabledPlugins": {"tool@skills-dir": false}}));
    sandbox
        .write_json("home/.claude/skills/a/.claude-plugin/plugin.json", &json!({"name": "tool"}));
    sandbox.write_json("home/.claude/skills/a/hooks/hooks.json", &one_hook());
    assert_eq!(reason(&sandbox, &[]), "plugin `tool@skills-dir` is not enabled");
}

#[test]
fn a_disabled_hook_keeps_its_id() {
    let sandbox = project_with(&one_hook());
    let id = hooks(&sandbox, &[])[0]["id"].as_str().unwrap().to_owned();
    std::fs::rename(sandbox.path(PROJECT), sandbox.path("project/.claude/hookman.disabled.json"))
        .unwrap();
    assert_eq!(reason(&sandbox, &[]), format!("disabled: `hookman enable {id}` brings it back"));
}

#[test]
fn broken_managed_settings_stop_everything() {
    let sandbox = project_with(&one_hook());
    sandbox.write("managed/managed-settings.json", "{");
    assert!(reason(&sandbox, &[]).starts_with("Claude Code refuses to start"));
}

#[test]
fn an_http_hook_must_be_on_the_allowlist() {
    let http = |url| json!({"type": "http", "url": url});
    let urls = [http("https://Hooks.example.com./a"), http("https://example.org/a")];
    let mut settings = settings("Stop", "", &urls);
    settings["allowedHttpHookUrls"] = json!(["https://hooks.example.com/*"]);
    let hooks = hooks(&project_with(&settings), &[]);
    assert_eq!([&hooks[0]["runs"], &hooks[1]["runs"]], [true, false]);
}
