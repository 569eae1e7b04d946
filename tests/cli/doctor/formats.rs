//! How findings are printed.

use serde_json::json;

use super::{SETTINGS, doctor, findings, project_with};
use crate::support::Sandbox;

const CHECK: &str = r#""$CLAUDE_PROJECT_DIR"/.claude/hooks/check.sh"#;

fn without_run_bit() -> Sandbox {
    let sandbox = project_with(CHECK);
    sandbox.write("project/.claude/hooks/check.sh", "#!/bin/sh\n");
    sandbox
}

#[test]
fn a_finding_shows_its_line_its_cost_and_its_cure() {
    let sandbox = Sandbox::new();
    sandbox.write(
        SETTINGS,
        r#"{
  "permissions": {"deny": ["Read(.env)"]},
  "hooks": {
    "PreToolUse": [{"matcher": "Bash", "command": "mark one"}],
    "Stop": [{"hooks": [{"type": "command", "command": "mark two"}]}]
  }
}"#,
    );
    let expected = r#"error[flat-schema]: this entry is flat: its handler is not in a `hooks` array
 --> .claude/settings.json:4:40
  |
4 |     "PreToolUse": [{"matcher": "Bash", "command": "mark one"}],
  |                                        ^^^^^^^^^^^^^^^^^^^^^
  = effect: Claude Code ignores this whole file, including 1 other hook and your
            permissions
  = help: nest it: `"hooks": [{"type": "command", "command": ...}]`
  = fix: `hookman doctor --fix` repairs this

1 error: `hookman doctor --fix` repairs 1
"#;
    assert_eq!(doctor(&sandbox, &[]).exits(1).stdout, expected);
}

#[test]
fn a_long_line_is_cut_around_the_fault() {
    let padding = "日本語 \u{1f389} ".repeat(400);
    let sandbox = project_with(&format!("echo {padding}; no-such-linter; echo {padding}"));
    let shown = doctor(&sandbox, &[]).exits(0).stdout;
    let width = |text: &str| textwrap::core::display_width(text);
    assert!(shown.lines().all(|line| width(line) <= 80), "{shown}");
    let lines: Vec<_> = shown.lines().collect();
    let (source, marks) = (lines[3], lines[4]);
    assert!(source.contains("| …") && source.ends_with('…'), "{shown}");
    assert_eq!(width(&source[..source.find("no-such-linter").unwrap()]), marks.find('^').unwrap());
    assert_eq!(marks.matches('^').count(), "no-such-linter".len());
}

#[test]
fn a_fault_in_a_crlf_script_is_placed_exactly() {
    let sandbox = project_with(CHECK);
    let script = "#!/bin/sh\r\n\r\n\r\necho é \"$CLAUDE_TOOL_NAME\"\r\n";
    sandbox.write_script("project/.claude/hooks/check.sh", script);
    let found = findings(&sandbox);
    let variable = found.iter().find(|finding| finding["rule"] == "unknown-variable").unwrap();
    assert_eq!(
        json!([variable["line"], variable["column"], variable["end_column"]]),
        json!([4, 9, 26])
    );
}

#[test]
fn json_has_every_field() {
    let expected = json!({
        "rule": "not-executable",
        "severity": "error",
        "message": "`.claude/hooks/check.sh` is not executable; \
            the hook fails open: matching calls go ahead unchecked",
        "help": "run `chmod +x .claude/hooks/check.sh`",
        "file": "@ROOT@/project/.claude/settings.json",
        "line": 9,
        "column": 25,
        "end_line": 9,
        "end_column": 71,
        "fixable": true,
        "owner": null,
    });
    assert_eq!(findings(&without_run_bit()), [expected]);
}

#[test]
fn github_gets_one_annotation_a_finding() {
    let run = doctor(&without_run_bit(), &["--format", "github"]).exits(1);
    let expected = "::error file=.claude/settings.json,line=9,col=25,endColumn=71,\
        title=not-executable::`.claude/hooks/check.sh` is not executable; the hook fails open: \
        matching calls go ahead unchecked%0Ahelp: run `chmod +x .claude/hooks/check.sh`\n";
    assert_eq!(run.stdout, expected);
}

#[test]
fn sarif_names_files_from_the_repository() {
    let log = doctor(&without_run_bit(), &["--format", "sarif"]).exits(1).json();
    let run = &log["runs"][0];
    assert_eq!(log["version"], "2.1.0");
    let root = run["originalUriBaseIds"]["SRCROOT"]["uri"].as_str().unwrap();
    assert!(root.starts_with("file:///") && root.contains("%20") && root.ends_with("/project/"));
    let result = &run["results"][0];
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(rules.iter().any(|rule| rule["id"] == result["ruleId"]));
    assert_eq!(result["level"], "error");
    let location = json!({
        "artifactLocation": {"uri": ".claude/settings.json", "uriBaseId": "SRCROOT"},
        "region": {"startLine": 9, "startColumn": 25, "endLine": 9, "endColumn": 71},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], location);
}

#[test]
fn a_repair_leaves_standard_output_to_the_format() {
    let run = doctor(&without_run_bit(), &["--fix", "--yes", "--format", "json"]).exits(0);
    assert_eq!(run.json(), json!({"findings": []}));
    assert!(run.stderr.contains("644 to 755"), "{}", run.stderr);
}

#[test]
fn rules_are_explained() {
    let sandbox = Sandbox::new();
    doctor(&sandbox, &["--explain", "timeout-unit"]).exits(0).says("`timeout` is in seconds");
    doctor(&sandbox, &["--explain"]).exits(0).says("stop-loop A `Stop` hook never lets");
    doctor(&sandbox, &["--explain", "bashisms"]).exits(2).says("did you mean `bashism`?");
}

#[test]
fn the_rules_page_is_current() {
    let page = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md");
    let saved = snapbox::Data::read_from(&page, None).raw();
    snapbox::assert_data_eq!(hookman::doctor::manual(), saved);
}
