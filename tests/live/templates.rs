//! Every template but the guard, installed by `hookman add` and run by the real Claude Code.

#[path = "../cli/run/webhook.rs"]
mod webhook;

use serde_json::{Value, json};

use self::webhook::Webhook;
use crate::harness::{Api, Claude, bash, call, client_path};
use crate::support::Sandbox;

/// Made up, and in two halves so that secret scanners leave this file alone.
const TOKEN: &str = concat!("ghp", "_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");

/// A committed project with these templates and options, which `doctor` finds nothing in.
fn project_with(templates: &[&str], options: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_json("project/.claude/hookman.json", &options);
    sandbox.git(&["config", "user.name", "test"]);
    sandbox.git(&["config", "user.email", "test@example.com"]);
    sandbox.commit_all();
    sandbox.hookman(&[&["add", "--yes"], templates].concat()).exits(0);
    sandbox.git(&["add", "--all"]);
    sandbox.git(&["commit", "-q", "--allow-empty", "--no-verify", "-m", "Add hooks"]);
    let report = sandbox.hookman(&["doctor", "--strict", "--format", "json"]).exits(0).json();
    assert_eq!(report["findings"], json!([]));
    sandbox
}

fn write(file: &str, content: &str) -> Value {
    call("Write", json!({"file_path": format!("@ROOT@/project/{file}"), "content": content}))
}

fn log(sandbox: &Sandbox, flags: &[&str]) -> Vec<Value> {
    let run = sandbox.hookman(&[&["log", "--format", "json"], flags].concat()).exits(0);
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn commits(sandbox: &Sandbox) -> String {
    sandbox.git(&["log", "--format=%s"])
}

#[test]
fn formatter_formats_one_file_and_reports_a_failure() {
    let mut sandbox = project_with(&["formatter"], json!({}));
    let sysroot =
        std::process::Command::new("rustc").args(["--print", "sysroot"]).output().unwrap();
    let path =
        format!("{}:{}/bin", sandbox.env[0].1, String::from_utf8(sysroot.stdout).unwrap().trim());
    sandbox.set_env("PATH", &path);
    sandbox.write("project/Cargo.toml", "[package]\nname = \"a\"\nedition = \"2021\"\n");
    sandbox.write("project/src/other.rs", "fn  untouched( ){}");
    let calls = [
        bash("cd src"),
        write("src/lib.rs", "mod other;async fn  a( ){}"),
        write("src/bad.rs", "fn ("),
    ];
    let session = Claude::new(&sandbox).run(&calls);
    assert_eq!(sandbox.read("project/src/lib.rs"), "mod other;\nasync fn a() {}\n");
    assert_eq!(sandbox.read("project/src/other.rs"), "fn  untouched( ){}");
    assert!(session.claude_saw("src/bad.rs was saved but not formatted: `rustfmt` failed"));
    assert!(!session.results[2].is_error);
}

#[test]
fn logger_records_each_outcome() {
    let sandbox = project_with(&["logger", "guard"], json!({}));
    let calls = [
        bash(&format!("echo {TOKEN}")),
        bash("exit 3"),
        bash("git reset --hard"),
        write("a.txt", "contents"),
    ];
    sandbox.write("project/.gitignore", "uncommitted\n");
    Claude::new(&sandbox).run(&calls);
    let [echo, exit, reset, written] = log(&sandbox, &[]).try_into().unwrap();
    assert!(echo["input"]["command"] == "echo ***" && echo["duration_ms"].is_u64());
    assert!(exit["outcome"] == "failed" && exit["exit_code"] == 3);
    assert_eq!(log(&sandbox, &["--stopped"]), [reset]);
    assert_eq!(written["input"], json!({"file_path": "@ROOT@/project/a.txt"}));
}

#[test]
fn a_template_in_two_scopes_works_once() {
    let sandbox = project_with(&["logger", "stop-summary"], json!({}));
    sandbox.hookman(&["add", "logger", "stop-summary", "--scope", "user", "--yes"]).exits(0);
    for (earlier, flags) in
        [vec![], vec!["--setting-sources=user".to_owned()]].into_iter().enumerate()
    {
        let session = Claude { flags, ..Claude::new(&sandbox) }.run(&[bash("true")]);
        assert_eq!((session.system_messages().len(), log(&sandbox, &[]).len()), (1, earlier + 1));
    }
}

#[test]
fn stop_summary_needs_no_logger() {
    let sandbox = project_with(&["stop-summary", "guard"], json!({}));
    assert!(Claude::new(&sandbox).run(&[]).system_messages().is_empty());

    let secret = call("Read", json!({"file_path": "@ROOT@/project/.env"}));
    let calls = [
        write("a.py", ""),
        bash("touch b.txt; git add b.txt; git commit -qm b"),
        bash("exit 3"),
        secret,
    ];
    let session = Claude::new(&sandbox).run(&calls);
    let expected = "This turn: 4 tool calls\nChanged 2 files: a.py, b.txt\n\
        Ran 2 commands: `touch b.txt; git add b.txt; git commit -qm b`, `exit 3`\n\
        1 call failed: `exit 3`\n1 call stopped: Read .env\nSource was edited and no tests were run";
    assert_eq!(session.system_messages().concat().replace("Stop says: ", ""), expected);
}

#[test]
fn stop_summary_sends_claude_back_once_for_conflicts() {
    let sandbox = project_with(&["stop-summary"], json!({}));
    for branch in ["one", "two"] {
        sandbox.git(&["checkout", "-q", "-b", branch, "work"]);
        sandbox.write("project/a.txt", branch);
        sandbox.commit_all();
    }
    let session = Claude::new(&sandbox).run(&[bash("git merge one")]);
    assert!(session.claude_saw("Merge conflicts are unresolved in a.txt"));
    assert_eq!(session.requests.len(), 3);
    assert!(session.system_messages().concat().contains("Unresolved merge conflicts: a.txt"));
}

#[test]
fn notify_posts_one_summary_for_the_run() {
    let mut sandbox = project_with(&["notify"], json!({"notify": {"webhookEnv": "CHAT_URL"}}));
    let webhook = Webhook::new();
    sandbox.set_env("CHAT_URL", &webhook.url());
    Claude::new(&sandbox).run(&[bash("echo '<!channel>'")]);
    let expected = "Claude Code in project: The session ended: 1 tool call\nRan 1 command: `echo '&lt;!channel&gt;'`";
    assert_eq!(webhook.text(), expected);
    assert!(webhook.is_idle());
}

#[test]
fn prompt_log_keeps_a_credential_from_claude() {
    let sandbox = project_with(&["prompt-log"], json!({}));
    assert!(
        Claude { prompt: "a plain prompt", ..Claude::new(&sandbox) }
            .run(&[])
            .claude_saw("a plain prompt")
    );
    let session = Claude { prompt: &format!("use {TOKEN}"), ..Claude::new(&sandbox) }.run(&[]);
    let printed = json!(session.messages).to_string();
    assert!(session.requests.is_empty());
    assert!(printed.contains("holds a GitHub token") && !printed.contains(TOKEN), "{printed}");
    let prompts: Vec<_> =
        log(&sandbox, &["--prompts"]).iter().map(|line| line["prompt"].clone()).collect();
    assert_eq!(prompts, ["a plain prompt", "use ***"]);
}

#[test]
fn context_reaches_claude() {
    let sandbox = project_with(&["context"], json!({}));
    sandbox.write("project/draft.txt", "");
    let facts =
        "The current git branch is work.\nUncommitted changes, in 1 file:\n- draft.txt (untracked)";
    assert!(Claude::new(&sandbox).run(&[]).claude_saw(facts));
}

#[test]
fn check_runs_after_the_formatter_and_slow_ones_report_later() {
    let sandbox = project_with(
        &["formatter", "check"],
        json!({
            "formatter": {"commands": [{"files": "*.txt", "run": "sleep 0.3; echo formatted >>{file}"}]},
            "check": {"commands": [
                {"files": "*.txt", "run": "sed s/^/quick:/ {file}; false"},
                {"files": "*.txt", "run": "sed s/^/slow:/ {file}; false", "async": true},
            ]},
        }),
    );
    let session = Claude::new(&sandbox).run(&[write("a.txt", ""), bash("sleep 2"), bash("true")]);
    assert!(session.claude_saw("quick:formatted") && session.claude_saw("slow:formatted"));
    assert_eq!(sandbox.read("project/a.txt"), "formatted\n");
}

#[test]
fn gate_blocks_a_commit_until_the_checks_pass() {
    let sandbox = project_with(&["gate"], json!({"gate": {"commands": ["ls fixed"]}}));
    let commit = |subject| bash(&format!("cd . && git commit --allow-empty -m {subject}"));
    let session =
        Claude::new(&sandbox).run(&[commit("early"), bash("touch fixed"), commit("late")]);
    assert!(session.results[0].is_error && session.results[0].text.contains("`ls fixed` failed"));
    assert!(commits(&sandbox).starts_with("late\nAdd hooks\n"));
}

#[test]
fn commit_review_acts_on_claudes_answer() {
    let sandbox = project_with(&["commit-review", "prompt-log"], json!({}));
    sandbox.link("bin/claude", client_path());
    sandbox.write("project/a.txt", "a staged line\n");
    sandbox.git(&["add", "a.txt"]);
    for (answer, code) in [("a.txt: a slip\nVERDICT: BLOCK", 1), ("VERDICT: PASS", 0)] {
        let api = Api::start(Vec::new(), answer);
        let mut git = sandbox.command("git");
        sandbox
            .run(git.envs(api.env(&sandbox)).args(["commit", "-m", "reviewed"]), "")
            .exits(code)
            .says(answer);
        let request = api.requests().pop().unwrap();
        assert!(request["messages"].to_string().contains("+a staged line"));
        assert!(request["tools"].as_array().is_none_or(Vec::is_empty));
        assert_eq!(commits(&sandbox).starts_with("reviewed"), code == 0);
    }
    assert!(log(&sandbox, &["--prompts"]).is_empty(), "the review runs no hooks");
}
