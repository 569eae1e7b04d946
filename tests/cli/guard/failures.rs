//! The guard never fails open.

use serde_json::json;

use super::{Scene, verdict};

#[test]
fn a_bad_payload_blocks_with_a_reason() {
    let scene = Scene::new();
    for (payload, cause) in [
        ("", "not what Claude Code sends"),
        (r#"{"tool_name": "Bash", "tool_input": {"command": "ls"#, "not what Claude Code sends"),
        ("{}", "names no tool"),
        (
            r#"{"tool_name": "Bash", "tool_input": {"command": ["ls"]}}"#,
            "the Bash call has no `command`",
        ),
        (r#"{"tool_name": "Read"}"#, "the Read call has no `file_path`"),
    ] {
        scene
            .send(payload)
            .exits(2)
            .says("the guard stopped a call that it could not check")
            .says(cause);
    }
}

#[test]
fn other_tools_and_large_files_pass() {
    let scene = Scene::new();
    assert_eq!(
        verdict(&scene.call("WebFetch", &json!({"url": "https://example.com/.env"}))),
        "pass"
    );
    let content = "rm -rf / \"quoted\"\n".repeat(300_000);
    let write =
        |path: &str| verdict(&scene.call("Write", &json!({"content": content, "file_path": path})));
    assert_eq!((write("a.md"), write(".env")), ("pass".into(), "ask write-secret".into()));
    let heredoc = format!("cat > a.md <<'E'\n{}E\n", &content[..18 * 10_000]);
    scene.expect(&[(&heredoc, "pass"), (&format!("{heredoc}git clean -f"), "ask git-discard")]);
}

#[test]
fn a_command_that_cannot_be_parsed_is_stopped_only_if_it_looks_dangerous() {
    let scene = Scene::new();
    scene.bash("git reset --hard 'oops").says("unparsed-command").says("`'` is never closed");
    scene.expect(&[("ls 'oops", "pass"), ("hookman undo --yes\nls 'oops", "ask hook-config")]);
}

#[test]
fn input_past_a_limit_is_stopped() {
    let scene = Scene::new();
    let doubling = format!("a=12345678; {}", "a=$a$a; ".repeat(60));
    let loops = format!("{} :; {}", "for a in a b c d e f; do ".repeat(20), "done; ".repeat(20));
    let calls: String = (1..40).map(|n| format!("f{n}() {{ f{0}; f{0}; }}; ", n - 1)).collect();
    for (command, cause) in [
        ("#".repeat(1 << 21), "the limit is 1 MiB"),
        ("$(".repeat(10_000), "nested more than 32 levels deep"),
        ("sudo ".repeat(100) + "ls", "nested more than 64 levels deep"),
        ("ls; ".repeat(5000), "more than about 4096 commands"),
        (doubling, "it takes more than"),
        (loops, "it takes more than"),
        (calls + "f39", "over-limit"),
    ] {
        assert_eq!(verdict(&scene.bash(&command).says(cause)), "ask over-limit");
    }
}

#[test]
fn awkward_commands_get_an_answer() {
    Scene::new().expect(&[
        ("f() { f | f & }; f", "pass"),
        ("echo {a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}", "pass"),
        (&format!("cd {0}; cat {0}; git checkout a", "a/".repeat(100_000)), "pass"),
        ("echo '\u{e003} an icon'", "pass"),
        (&format!("psql -c '{}'", "$a".repeat(100_000)), "pass"),
        (&format!("pwsh -c '{}'", "cmd /c ".repeat(20_000)), "pass"),
        (&format!("echo {}", "[".repeat(100_000)), "pass"),
        ("pwsh -c 'cmd /c rd /s /q .git'", "deny delete-project"),
        ("cat /***/no-such-file", "pass"),
        ("cat /*/*/*/*/*/*/*", "pass"),
        ("rm -é -- '' $'\\0'", "pass"),
    ]);
}
