//! The manual says what hookman does. `SNAPSHOTS=overwrite cargo test` rewrites its generated files.

use std::fs;
use std::path::{Path, PathBuf};

use snapbox::{Data, assert_data_eq};

use crate::support::Sandbox;
use crate::support::settings::{PROJECT, USER};

const BROKEN: &str = r#"{
  "permissions": { "deny": ["Bash(curl *)"] },
  "hooks": {
    "PreToolUse": [
      { "matcher": "Bash", "command": "grep -qv sudo || exit 2" }
    ]
  }
}
"#;

const WORKING: &str = r#"{
  "hooks": {
    "Stop": [{ "hooks": [{ "type": "command", "command": "date >>~/turns.txt" }] }]
  }
}
"#;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The project that the README shows.
fn example() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, BROKEN);
    sandbox.write(USER, WORKING);
    let trusted =
        serde_json::json!({ "projects": { "@ROOT@/project": { "hasTrustDialogAccepted": true } } });
    sandbox.write_json("home/.claude.json", &trusted);
    sandbox
}

fn shell(sandbox: &Sandbox, line: &str) -> String {
    sandbox.run(sandbox.command("sh").args(["-c", &format!("{line} 2>&1")]), "").stdout
}

fn is_current(name: &str, content: String) {
    assert_data_eq!(
        content,
        Data::read_from(&file(name), Some(snapbox::data::DataFormat::Text)).raw()
    );
}

#[test]
fn the_picture_is_real_output() {
    let sandbox = example();
    let screen = ["hookman list", "hookman doctor"].map(|line| {
        format!("\x1b[1m$ {line}\x1b[0m\n{}", shell(&sandbox, &format!("{line} --color always")))
    });
    is_current("docs/overview.svg", anstyle_svg::Term::new().render_svg(&screen.join("\n")));
}

#[test]
fn the_schema_is_current() {
    is_current(
        "docs/hookman.schema.json",
        Sandbox::new().hookman(&["templates", "--schema"]).exits(0).stdout,
    );
}

/// Its `console` blocks are one session. `...` stands for any lines.
#[test]
fn the_readme_session_is_real() {
    let (sandbox, readme) = (example(), fs::read_to_string(file("README.md")).unwrap());
    let blocks = readme.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() >= 3);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        assert_data_eq!(shell(&sandbox, line).trim_end(), shown.trim_end());
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let sandbox = Sandbox::new();
    let help = sandbox.hookman(&["--help"]).exits(0).stdout;
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(commands.contains(&"completions"));
    for command in commands {
        let help = sandbox.hookman(&[command, "--help"]).exits(0).stdout;
        let examples = help.split("\nExample").nth(1).unwrap_or_default();
        assert!(examples.contains(&format!("  hookman {command}")), "{help}");
    }
}

#[test]
fn the_version_names_the_verified_release() {
    let verified = format!("Claude Code {}", hookman::claude::VERIFIED_RELEASE);
    Sandbox::new().hookman(&["--version"]).says(&verified);
    assert!(fs::read_to_string(file("README.md")).unwrap().contains(&verified));
}

#[test]
fn every_link_leads_to_a_file() {
    let docs = fs::read_dir(file("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in docs.filter(|page| page.extension().unwrap() == "md").chain([file("README.md")]) {
        for rest in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = rest.split([')', '#']).next().unwrap();
            let is_elsewhere = target.is_empty() || target.starts_with("https:");
            assert!(is_elsewhere || page.with_file_name(target).exists(), "{page:?}: {target}");
        }
    }
}

#[test]
fn completions_cover_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Sandbox::new().hookman(&["completions", shell]).exits(0).says("uninstall").says("dry-run");
    }
}
