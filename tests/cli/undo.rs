//! `hookman undo`.

use crate::support::Sandbox;
use crate::support::settings::{PROJECT, lived_in};

#[test]
fn each_change_is_taken_back_in_turn() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, format!("// ours\n{:#}", lived_in()));
    let commands = ["doctor --fix", "init", "disable logger", "move guard --to local", "uninstall"];
    let mut states = Vec::new();
    for command in commands {
        states.push(sandbox.files());
        sandbox.agree(command).says("`hookman undo` takes it back");
    }
    for (command, state) in commands.iter().zip(states).rev() {
        sandbox
            .agree("undo")
            .exits(0)
            .says(&format!("undid `hookman {}", command.split(' ').next().unwrap()));
        assert_eq!(sandbox.files(), state, "{command}");
    }
    sandbox.agree("undo").exits(2).says("nothing to undo");
}

#[test]
fn a_newer_edit_is_never_lost() {
    let sandbox = Sandbox::new();
    sandbox.agree("init").exits(0);
    sandbox.write(PROJECT, sandbox.read(PROJECT) + "\n");
    let edited = sandbox.disk();
    sandbox.agree("undo").exits(2).says("settings.json` has changed since `hookman init`");
    assert_eq!(sandbox.disk(), edited);
}

#[test]
fn another_projects_change_is_left_alone() {
    let mut sandbox = Sandbox::new();
    sandbox.agree("add context --scope user").exits(0);
    sandbox.agree("add logger").exits(0);
    sandbox.agree("undo --scope user --dry-run").says("undoing `hookman add context`");
    sandbox.cd("elsewhere");
    sandbox.agree("undo").exits(0).says("undid `hookman add context`");
    sandbox.agree("undo").exits(2).says("nothing to undo");
    assert!(sandbox.exists(PROJECT));
}

#[test]
fn undo_data_is_private() {
    let sandbox = Sandbox::new();
    sandbox.agree("init").exits(0);
    assert_eq!(sandbox.mode("home/.local/state/hookman"), 0o700);
    assert_eq!(sandbox.mode("home/.local/state/hookman/history/00000001.json"), 0o600);
}

#[test]
fn undo_data_of_format_1_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a", "new");
    sandbox.write_script("project/b", "");
    let record = serde_json::json!({
        "format": 1, "title": "add", "time": "2027-01-04T12:00:00Z", "project": "@ROOT@/project",
        "steps": [
            { "path": "@ROOT@/project/a", "action": "content", "before": [233], "after": "new", "mode": 420 },
            { "path": "@ROOT@/project/b", "action": "mode", "before": 420, "after": 493 },
        ],
        "created_folders": [],
    });
    sandbox.write_json("home/.local/state/hookman/history/00000007.json", &record);
    sandbox.agree("undo").exits(0);
    assert_eq!(std::fs::read(sandbox.path("project/a")).unwrap(), [233]);
    assert_eq!(sandbox.mode("project/b"), 0o644);
}
