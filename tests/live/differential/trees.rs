//! A whole case: which files there are, and where Claude Code starts.

use fastrand::Rng;
use serde_json::{Value, json};

use super::settings::{add_unrelated_key, events, miswritten, settings};
use super::{calls, one_in, pick};

const PLUGIN: &str = "tool@shop";
const SHOP: &str = "home/.claude/plugins/marketplaces/shop";
const CACHE: &str = "home/.claude/plugins/cache/shop/tool/1.0.0";

/// Each file, and one in how many cases has it.
const SETTINGS_FILES: &[(&str, u32)] = &[
    ("home/.claude/settings.json", 2),
    ("home/.claude/settings.local.json", 8),
    ("project/.claude/settings.json", 1),
    ("project/.claude/settings.local.json", 2),
    ("project/sub/.claude/settings.json", 3),
    ("project/sub/.claude/settings.local.json", 3),
    ("tree/.claude/settings.json", 3),
    ("tree/.claude/settings.local.json", 3),
    ("config/settings.json", 6),
    ("extra.json", 5),
    ("managed/managed-settings.json", 4),
    ("managed/managed-settings.d/10-team.json", 10),
];

pub fn case(rng: &mut Rng) -> Value {
    let start =
        if rng.bool() { "project" } else { pick(rng, &["project", "project/sub", "tree", "home"]) };
    let mut case = json!({"files": {}, "start": start});
    let has_plugin = one_in(rng, 3);
    if has_plugin {
        add_plugin(rng, &mut case["files"]);
    }
    let mut previous = Value::Null;
    for &(path, rarity) in SETTINGS_FILES {
        if !one_in(rng, rarity) {
            continue;
        }
        let mut content =
            if previous.is_object() && one_in(rng, 8) { previous } else { settings(rng) };
        previous = content.clone();
        if has_plugin && rng.bool() {
            content["enabledPlugins"] = json!({PLUGIN: !one_in(rng, 4)});
        }
        if !path.starts_with("managed") && one_in(rng, 8) {
            add_unrelated_key(rng, &mut content);
        }
        case["files"][path] = if one_in(rng, 14) { miswritten(rng, &content) } else { content };
    }
    if start == "tree" {
        add_worktree(&mut case["files"]);
    }
    if case["files"].get("extra.json").is_some() {
        case["settings"] = "extra.json".into();
    }
    if case["files"].get("config/settings.json").is_some() {
        case["env"] = json!({"CLAUDE_CONFIG_DIR": "@ROOT@/config"});
    }
    case["call"] = calls::tool_call(rng, start, &mut case["files"]);
    case
}

/// What `git worktree add` leaves behind.
fn add_worktree(files: &mut Value) {
    files["tree/.git"] = "gitdir: @ROOT@/project/.git/worktrees/tree\n".into();
    files["project/.git/worktrees/tree/gitdir"] = "@ROOT@/tree/.git\n".into();
    files["project/.git/worktrees/tree/commondir"] = "../..\n".into();
    files["project/.git/worktrees/tree/HEAD"] = "ref: refs/heads/tree\n".into();
}

fn add_plugin(rng: &mut Rng, files: &mut Value) {
    if one_in(rng, 4) {
        let scope = pick(rng, &["home", "project"]);
        add_plugin_files(rng, files, &format!("{scope}/.claude/skills/tool"));
        let trust = json!({"@ROOT@/project": {"hasTrustDialogAccepted": rng.bool()}});
        files["home/.claude.json"] = json!({"projects": trust});
        return;
    }
    add_plugin_files(rng, files, CACHE);
    add_plugin_files(rng, files, &format!("{SHOP}/tool"));
    let location = format!("@ROOT@/{SHOP}");
    let sources = [
        json!({"source": "directory", "path": location}),
        json!({"source": "github", "repo": "example/shop"}),
    ];
    let scope = pick(rng, &["user", "user", "project", "local"]);
    let mut install =
        json!({"scope": scope, "installPath": format!("@ROOT@/{CACHE}"), "version": "1.0.0"});
    if scope != "user" {
        install["projectPath"] = pick(rng, &["@ROOT@/project", "@ROOT@/other"]).into();
    }
    files[format!("{SHOP}/.claude-plugin/marketplace.json")] = json!({"name": "shop", "owner": {"name": "example"}, "plugins": [{"name": "tool", "source": "./tool"}]});
    files["home/.claude/plugins/known_marketplaces.json"] = json!({"shop": {
        "source": pick(rng, &sources), "installLocation": location, "lastUpdated": "2027-01-01T00:00:00.000Z",
    }});
    files["home/.claude/plugins/installed_plugins.json"] =
        json!({"version": 2, "plugins": {PLUGIN: [install]}});
}

fn add_plugin_files(rng: &mut Rng, files: &mut Value, root: &str) {
    let mut manifest = json!({"name": "tool", "version": "1.0.0"});
    match rng.u8(..5) {
        0 => manifest["hooks"] = events(rng),
        1 => {
            manifest["hooks"] = "./more.json".into();
            files[format!("{root}/more.json")] = json!({"hooks": events(rng)});
        }
        _ => {}
    }
    let hooks = json!({"hooks": events(rng)});
    files[format!("{root}/hooks/hooks.json")] =
        if one_in(rng, 14) { miswritten(rng, &hooks) } else { hooks };
    files[format!("{root}/.claude-plugin/plugin.json")] = manifest;
}
