use serde_json::json;

use super::{context_of, edit, hook, install, is_silent, set_options, with};
use crate::support::{HOOKMAN, Sandbox};

#[test]
fn gives_claude_the_end_of_each_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("project/src/a.py", "");
    set_options(
        &sandbox,
        json!({"check": {"commands": [
            {"files": "*.py", "run": "echo fine"},
            {"files": "*.rs", "run": "exit 1"},
            {"files": ["*.js", "src/"], "run": "seq 500; basename {dir} >&2; basename {file}; exit 4"},
        ]}}),
    );
    let context = context_of(hook(&sandbox, "check", &edit("project/src/a.py")));
    assert!(context.starts_with("After the edit to src/a.py, `seq 500;"), "{context}");
    assert!(context.contains("failed with exit code 4:\n…\n463\n"), "{context}");
    assert!(context.ends_with("500\nsrc\na.py"), "{context}");
    is_silent(hook(&sandbox, "check --scope user", &edit("project/src/a.py")));
}

#[test]
fn slow_commands_run_only_in_the_async_hook() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a.py", "");
    let slow = json!({"files": " *.py ", "run": "sleep 30", "async": true, "timeout": 1});
    set_options(&sandbox, json!({"check": {"commands": [slow]}}));
    is_silent(hook(&sandbox, "check", &edit("project/a.py")));
    let context = context_of(hook(&sandbox, "check --async", &edit("project/a.py")));
    assert_eq!(context, "After the edit to a.py, `sleep 30` timed out after 1 second");
}

#[test]
fn sees_the_formatted_file_whichever_hook_starts_first() {
    let sandbox = Sandbox::new();
    install(&sandbox, "formatter", "project");
    install(&sandbox, "check", "project");
    set_options(
        &sandbox,
        json!({
            "formatter": {"commands": [{"files": "*.py", "run": "sleep 0.2; echo formatted >>{file}"}]},
            "check": {"commands": [{"files": "*.py", "run": "grep formatted {file}"}]},
        }),
    );
    for order in [["check", "formatter"], ["formatter", "check"]] {
        sandbox.write("project/a.py", "");
        let (sandbox, payload) = (&sandbox, &edit("project/a.py"));
        std::thread::scope(|threads| {
            for name in order {
                threads.spawn(move || is_silent(hook(sandbox, name, payload)));
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
        });
        assert_eq!(sandbox.read("project/a.py"), "formatted\n");
    }
}

#[test]
fn add_proposes_commands_from_the_project() {
    let package = r#"{"scripts": {"test": "vitest"}, "devDependencies": {"eslint": "9"}}"#;
    for (file, text, check, gate) in [
        (
            "Cargo.toml",
            "",
            "cargo check --workspace --all-targets --quiet",
            "cargo test --workspace --quiet",
        ),
        ("package.json", package, "eslint {file}", "npm run test"),
        ("pytest.ini", "", "pytest -q {file}", "pytest -q"),
        ("go.mod", "", "go vet {dir}", "go vet ./..."),
        ("composer.json", r#"{"scripts": {"test": "phpunit"}}"#, "php -l {file}", "composer test"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("project/{file}"), text);
        sandbox.hookman(&["add", "check", "gate", "--yes"]).exits(0);
        let options = sandbox.read_json("project/.claude/hookman.json");
        assert_eq!(options["check"]["commands"][0]["run"], check);
        assert_eq!(options["gate"]["commands"][0], gate);
    }
}

#[test]
fn a_formatter_that_fails_is_run_once_and_still_reported() {
    let sandbox = Sandbox::new();
    let commands = |run| json!({"commands": [{"files": "*.txt", "run": run}]});
    set_options(
        &sandbox,
        json!({"formatter": commands("echo >>tries; false"), "check": commands("test -f {file}; false")}),
    );
    sandbox.agree("add formatter check").exits(0);
    sandbox.write("project/a b.txt", "");
    let call = edit("project/a b.txt");
    assert!(
        context_of(hook(&sandbox, "check", &call)).contains("`test -f './a b.txt'; false` failed")
    );
    assert!(context_of(hook(&sandbox, "formatter", &call)).contains("saved but not formatted"));
    assert_eq!(sandbox.read("project/tries"), "\n");
}

#[test]
fn an_error_is_not_lost_behind_warnings() {
    let sandbox = Sandbox::new();
    let run =
        "echo 'error[E1]: no x'; echo ' --> a.rs:1'; echo; seq 100 | sed 's/^/warning /'; false";
    set_options(&sandbox, json!({"check": {"commands": [{"files": "*.rs", "run": run}]}}));
    sandbox.write("project/a.rs", "");
    let told = context_of(hook(&sandbox, "check", &edit("project/a.rs")));
    assert!(
        told.contains("1:\nerror[E1]: no x\n --> a.rs:1\n…\nwarning 61\n")
            && told.ends_with("warning 100"),
        "{told}"
    );
}

#[test]
fn a_late_failure_is_dropped_only_once_claude_has_edited_again() {
    let sandbox = Sandbox::new();
    let check_with = |run: &str| {
        let check = json!({"files": "*.py", "run": run, "async": true});
        set_options(&sandbox, json!({"check": {"commands": [check]}}));
        hook(&sandbox, "check --async", &edit("project/a.py"))
    };
    sandbox.write("project/a.py", "");
    assert!(context_of(check_with("echo mended >>{file}; false")).contains("failed"));

    sandbox
        .write_json("next.json", &with(edit("project/a.py"), json!({"session_id": "session-1"})));
    let next_edit = format!("'{HOOKMAN}' run check --async <../next.json >../next.out");
    is_silent(check_with(&format!("mkdir once && {next_edit}; false")));
    assert!(sandbox.read("next.out").contains("failed"));
}
