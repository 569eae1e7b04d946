//! Settings to start from, and what `list` makes of them.

use serde_json::{Value, json};

use super::Sandbox;

pub const USER: &str = "home/.claude/settings.json";
pub const PROJECT: &str = "project/.claude/settings.json";
pub const LOCAL: &str = "project/.claude/settings.local.json";

/// Someone's settings, with unknown keys and five hooks: `mark a` to `mark e`.
pub fn lived_in() -> Value {
    let mark = |name| json!({ "type": "command", "command": format!("mark {name}") });
    json!({
        "zeta": { "note": "héllo 日本語", "list": [1, 2.50, null] },
        "hooks": {
            "PreToolUse": [
                { "matcher": "Bash", "hooks": [mark("a"), mark("b"), mark("c")] },
                { "hooks": [mark("d")], "matcher": "Edit" },
            ],
            "SessionEnd": [{ "hooks": [mark("e")] }],
        },
        "permissions": { "allow": ["Bash(ls)"] },
    })
}

/// One value as different people and editors save it.
pub fn spellings(value: &Value) -> Vec<Vec<u8>> {
    let pretty = format!("{value:#}\n");
    let indented = |unit: &str| {
        let line = |line: &str| {
            unit.repeat((line.len() - line.trim_start().len()) / 2) + line.trim_start() + "\n"
        };
        pretty.lines().map(line).collect::<String>()
    };
    let spaced_line = pretty.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    vec![
        pretty.clone().into(),
        pretty.trim_end().into(),
        indented("\t").into(),
        indented("    ").replace('\n', "\r\n").into(),
        value.to_string().into(),
        spaced_line.into(),
        super::encode(&pretty, Some("utf-8-sig")),
        super::encode(&pretty.replace('\n', "\r\n"), Some("utf-16")),
        super::encode(&pretty.replace(" 日本語", ""), Some("latin-1")),
    ]
}

impl Sandbox {
    /// Runs a command that writes, agreeing to it.
    #[track_caller]
    pub fn agree(&self, words: &str) -> super::Run {
        let mut args: Vec<_> = words.split(' ').collect();
        args.insert(1, "--yes");
        self.hookman(&args)
    }

    /// Every hook that `list` shows.
    #[track_caller]
    pub fn listed(&self) -> Vec<Value> {
        let list = self.hookman(&[
            "list",
            "--format",
            "json",
            "--managed-dir",
            &self.path("managed").to_string_lossy(),
        ]);
        list.exits(0).json()["hooks"].as_array().unwrap().clone()
    }

    /// The first listed hook whose command holds `words`.
    #[track_caller]
    pub fn hook(&self, words: &str) -> Value {
        let holds =
            |hook: &Value| hook["command"].as_str().is_some_and(|text| text.contains(words));
        self.listed().into_iter().find(holds).expect("a hook with these words")
    }

    #[track_caller]
    pub fn id(&self, words: &str) -> String {
        self.hook(words)["id"].as_str().unwrap().to_owned()
    }
}
