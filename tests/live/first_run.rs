//! A new user's first day: `init`, a session of the real Claude Code, and `doctor`.

use serde_json::json;

use crate::harness::{Claude, bash, call};
use crate::support::Sandbox;
use crate::support::settings::PROJECT;

/// A committed crate with a secret, and the real rustfmt on `PATH`.
fn rust_project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("project/Cargo.toml", "[package]\nname = \"app\"\nedition = \"2024\"\n");
    sandbox.write("project/src/main.rs", "fn main() {}\n");
    sandbox.write("project/.env", "KEY=live-secret\n");
    sandbox.commit_all();
    // rustup's stand-in would look for a toolchain in the scratch home.
    sandbox.link("bin/rustfmt", std::path::Path::new(env!("CARGO")).with_file_name("rustfmt"));
    sandbox
}

/// Has Claude work in `checkout`, after a `cd`, and checks that all four hooks did their jobs.
fn all_four_hooks_work(sandbox: &Sandbox, checkout: &str) {
    let file = |name: &str| format!("@ROOT@/{checkout}/{name}");
    sandbox.write(&format!("{checkout}/src/main.rs"), "fn main() {} // uncommitted\n");
    std::fs::create_dir_all(sandbox.start.join("deeper")).unwrap();
    let session = Claude {
        flags: vec!["--add-dir".into(), sandbox.path(checkout).to_string_lossy().into()],
        ..Claude::new(sandbox)
    }
    .run(&[
        bash("cd deeper"),
        bash("git reset --hard"),
        call("Read", json!({ "file_path": file(".env") })),
        call("Write", json!({ "file_path": file("src/ugly.rs"), "content": "fn  ugly( ){ }\n" })),
    ]);

    let refused: Vec<_> = session.results.iter().map(|result| result.is_error).collect();
    assert_eq!(refused, [false, true, true, false], "{:?}", session.results);
    assert!(
        session.results[1..3].iter().all(|result| result.text.contains("hookman guard")),
        "{:?}",
        session.results
    );
    assert!(sandbox.read(&format!("{checkout}/src/main.rs")).contains("uncommitted"));
    assert!(!session.claude_saw("live-secret"));
    assert_eq!(sandbox.read(&format!("{checkout}/src/ugly.rs")), "fn ugly() {}\n");

    let summaries = session.system_messages();
    assert!(matches!(summaries[..], [summary] if summary.contains("ugly.rs")), "{summaries:?}");
    sandbox
        .hookman(&["log"])
        .exits(0)
        .says("cd deeper")
        .says("git reset --hard")
        .says(".env")
        .says("ugly.rs");
    assert!(!sandbox.git(&["status", "--porcelain", "-uall"]).contains("logs"));
}

fn installed(scope: &str) -> Sandbox {
    let sandbox = rust_project();
    sandbox.agree(&format!("init --scope {scope}")).exits(0).says("formatters found: rustfmt");
    assert_eq!(rules_broken(&sandbox), [""; 0]);
    sandbox
}

fn rules_broken(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.hookman(&["doctor", "--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_shared_install_works() {
    all_four_hooks_work(&installed("project"), "project");
}

#[test]
fn a_user_install_works_with_a_bare_path() {
    let sandbox = rust_project();
    std::fs::remove_file(sandbox.path("bin/hookman")).unwrap();
    sandbox.agree("init --scope user").exits(0);
    all_four_hooks_work(&sandbox, "project");
}

#[test]
fn a_local_install_works_from_a_subfolder() {
    let mut sandbox = installed("local");
    sandbox.cd("project/src");
    all_four_hooks_work(&sandbox, "project");
}

#[test]
fn a_local_install_works_from_a_linked_worktree() {
    let mut sandbox = installed("local");
    sandbox.git(&["worktree", "add", "-q", "-b", "side", "../side branch"]);
    sandbox.cd("side branch");
    all_four_hooks_work(&sandbox, "side branch");
}

#[test]
fn a_teammate_without_hookman_works_on_and_is_still_guarded() {
    let mut sandbox = installed("project");
    std::fs::remove_file(sandbox.path("bin/hookman")).unwrap();
    sandbox.forget_history();
    let large = call(
        "Write",
        json!({ "file_path": "@ROOT@/project/large.txt", "content": "word\n".repeat(100_000) }),
    );
    let session = Claude::new(&sandbox).run(&[large.clone(), bash("git reset --hard")]);
    assert!(!session.results[0].is_error, "{:?}", session.results[0]);
    assert!(
        session.results[1].text.contains("hookman is not installed"),
        "{:?}",
        session.results[1]
    );

    // The script then exits without reading the call, which must not count as a failure.
    std::fs::remove_file(sandbox.path("project/large.txt")).unwrap();
    sandbox.set_env("HOOKMAN_SKIP", "guard");
    let session = Claude::new(&sandbox).run(&[large]);
    assert!(!session.results[0].is_error, "{:?}", session.results[0]);
}

#[test]
fn doctor_names_what_breaks_afterwards() {
    let sandbox = installed("project");
    sandbox.chmod("project/.claude/hooks/guard.sh", 0o644);
    sandbox.write(PROJECT, sandbox.read(PROJECT).replace("formatter.sh", "formater.sh"));
    let mut settings = sandbox.read_json(PROJECT);
    settings["hooks"]["PreToolUse"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "matcher": "Bash", "command": "true" }));
    sandbox.write_json(PROJECT, &settings);

    let mut rules = rules_broken(&sandbox);
    rules.sort();
    assert_eq!(rules, ["flat-schema", "missing-script", "not-executable"]);
}
