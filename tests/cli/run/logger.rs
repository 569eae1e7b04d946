use serde_json::{Value, json};

use super::{
    LOGS, TOKEN, USER_LOGS, call, command, hook, install, is_silent, records, set_options, with,
};
use crate::support::{HOOKMAN, Sandbox};

fn logged(payload: &Value) -> Value {
    let sandbox = Sandbox::new();
    is_silent(hook(&sandbox, "logger", payload));
    let [record] = records(&sandbox, LOGS, "calls").try_into().unwrap();
    record
}

fn days_ago(days: i64) -> String {
    let time = jiff::Timestamp::now().checked_sub(jiff::SignedDuration::from_hours(24 * days));
    format!("{LOGS}/calls-{}.jsonl", time.unwrap().strftime("%F"))
}

#[test]
fn records_a_call_without_its_output() {
    let fields = json!({"duration_ms": 22, "tool_response": {"stdout": "the output"}, "agent_type": "Explore"});
    let record = logged(&with(command("PostToolUse", "ls"), fields));
    assert!(record["time"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    let fields =
        ["session", "tool", "input", "outcome", "duration_ms", "agent"].map(|name| &record[name]);
    assert_eq!(json!(fields), json!(["session-1", "Bash", {"command": "ls"}, "ok", 22, "Explore"]));
    assert!(!record.to_string().contains("the output"));
}

#[test]
fn records_a_failure_by_its_exit_code_alone() {
    let error = json!({"error": "Exit code 3\nthe output"});
    let record = logged(&with(command("PostToolUseFailure", "make"), error));
    assert_eq!((&record["outcome"], &record["exit_code"]), (&json!("failed"), &json!(3)));
    assert!(!record.to_string().contains("the output"));
}

#[test]
fn keeps_no_file_contents() {
    let content = "line \"one\"\n".repeat(500_000);
    let write = call("PostToolUse", "Write", json!({"content": content, "file_path": "/a.txt"}));
    let record =
        logged(&with(write, json!({"tool_response": {"content": content}, "duration_ms": 3})));
    assert_eq!(
        (&record["input"], &record["duration_ms"]),
        (&json!({"file_path": "/a.txt"}), &json!(3))
    );

    for line in ["git apply <<E", "sh -c 'cat > a <<E"] {
        let record = logged(&command("PostToolUse", &format!("{line}\ncontents\nE")));
        assert_eq!(record["input"]["command"], format!("{line}\n…\nE"));
    }
    let heredocs = "cat > a.txt <<'END'\ncontents\nEND\npsql <<SQL\nselect 1;\nSQL";
    let kept = "cat > a.txt <<'END'\n…\nEND\npsql <<SQL\nselect 1;\nSQL";
    assert_eq!(logged(&command("PostToolUse", heredocs))["input"]["command"], kept);
}

#[test]
fn masks_secrets_and_cuts_long_values() {
    let input = json!({
        "command": format!("{} {TOKEN}", "é".repeat(995)),
        "headers": {"Authorization": "opensesame"},
        "pair": {"name": "X-Api-Key", "value": "opensesame"},
        "note": "x".repeat(9000),
        "many": vec![1; 9000],
    });
    let record = logged(&call("PostToolUse", "mcp__api__send", input));
    assert!(record["input"]["command"].as_str().unwrap().ends_with("é ***"));
    assert_eq!(record["input"]["headers"], json!({"Authorization": "***"}));
    assert_eq!(record["input"]["pair"]["value"], "***");
    assert_eq!(record["input"]["note"], "x".repeat(500) + "…");
    assert!(record.to_string().len() < 4000);
}

#[test]
fn logs_are_private_and_ignored() {
    let sandbox = Sandbox::new();
    is_silent(hook(&sandbox, "logger", &command("PostToolUse", "ls")));
    assert_eq!((sandbox.mode(LOGS), sandbox.mode(&days_ago(0))), (0o700, 0o600));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_user_scope_logger_writes_nothing_in_the_project() {
    let sandbox = Sandbox::new();
    is_silent(hook(&sandbox, "logger --scope user", &command("PostToolUse", "ls")));
    assert_eq!(records(&sandbox, USER_LOGS, "calls")[0]["project"], json!(sandbox.path("project")));
    assert!(!sandbox.exists("project/.claude"));
}

#[test]
fn fifty_at_once_write_whole_lines() {
    let sandbox = Sandbox::new();
    let payload = command("PostToolUse", &"word ".repeat(1000));
    std::thread::scope(|threads| {
        for _ in 0..50 {
            threads.spawn(|| is_silent(hook(&sandbox, "logger", &payload)));
        }
    });
    assert_eq!(records(&sandbox, LOGS, "calls").len(), 50);
}

#[test]
fn a_torn_line_does_not_take_the_next() {
    let sandbox = Sandbox::new();
    sandbox.write(&days_ago(0), "{\"time\":\"20");
    is_silent(hook(&sandbox, "logger", &command("PostToolUse", "ls")));
    let text = sandbox.read(&days_ago(0));
    assert!(serde_json::from_str::<Value>(text.lines().nth(1).unwrap()).is_ok());
}

#[test]
fn drops_only_its_own_old_files() {
    for (options, kept) in
        [(json!({}), 2), (json!({"keepDays": 7}), 1), (json!({"keepDays": 0}), 3)]
    {
        let sandbox = Sandbox::new();
        set_options(&sandbox, json!({"logger": options}));
        let ours = [7, 30, 31].map(days_ago);
        let theirs =
            ["project/.claude/logs/calls-2001-01-01.jsonl".to_owned(), format!("{LOGS}/notes")];
        ours.iter().chain(&theirs).for_each(|file| sandbox.write(file, ""));
        is_silent(hook(&sandbox, "logger", &command("PostToolUse", "ls")));
        assert_eq!(ours.iter().filter(|file| sandbox.exists(file)).count(), kept);
        assert!(theirs.iter().all(|file| sandbox.exists(file)));
    }
}

#[test]
fn broken_options_lose_neither_the_call_nor_old_logs() {
    let sandbox = Sandbox::new();
    set_options(&sandbox, json!({"logger": {"keepDays": "ninety"}}));
    sandbox.write(&days_ago(60), "");
    hook(&sandbox, "logger", &command("PostToolUse", "ls"))
        .exits(1)
        .says("hookman.json:3: in `logger`");
    assert!(sandbox.exists(&days_ago(60)));
    assert_eq!(records(&sandbox, LOGS, "calls").len(), 1);
}

#[test]
fn writes_through_no_link() {
    for link in [days_ago(0), LOGS.to_owned()] {
        let sandbox = Sandbox::new();
        sandbox.write("home/notes/keep", "mine");
        sandbox
            .link(&link, sandbox.path(if link == LOGS { "home/notes" } else { "home/notes/keep" }));
        hook(&sandbox, "logger", &command("PostToolUse", "ls")).exits(1).says("remove it");
        assert_eq!(sandbox.read("home/notes/keep"), "mine");
        assert!(!sandbox.exists("home/notes/.gitignore"));
    }
}

#[test]
fn logs_text_that_is_not_unicode() {
    let sandbox = Sandbox::new();
    let payload =
        b"{\"hook_event_name\":\"PostToolUse\",\"tool_input\":{\"command\":\"\\ud83d \xff\"}}";
    is_silent(sandbox.run(sandbox.command(HOOKMAN).args(["run", "logger"]), payload));
    assert_eq!(records(&sandbox, LOGS, "calls")[0]["input"]["command"], "� �");
}

#[test]
fn a_call_that_two_guards_stop_is_one_line() {
    let sandbox = Sandbox::new();
    let payload = command("PreToolUse", "rm -rf ~");
    hook(&sandbox, "guard", &payload).says("deny");
    assert!(!sandbox.exists(LOGS), "nothing is logged without the logger");

    install(&sandbox, "logger", "project");
    hook(&sandbox, "guard", &payload).says("deny");
    hook(&sandbox, "guard --scope user", &payload).says("deny");
    let [record] = records(&sandbox, LOGS, "calls").try_into().unwrap();
    assert!(record["outcome"] == "stopped" && record["rule"].is_string());
}

#[test]
fn a_command_in_the_background_has_only_started() {
    let sandbox = Sandbox::new();
    let response = json!({"tool_response": {"stdout": "", "backgroundTaskId": "b1"}});
    is_silent(hook(&sandbox, "logger", &with(command("PostToolUse", "make"), response)));
    assert_eq!(records(&sandbox, LOGS, "calls")[0]["background"], true);
    sandbox.hookman(&["log"]).says("started");
}

#[test]
fn a_call_that_was_asked_about_can_be_found_after_it_ran() {
    let sandbox = Sandbox::new();
    install(&sandbox, "logger", "project");
    sandbox.hookman(&["log"]).says("`logger` is installed").omits("hookman add");
    let call = command("PreToolUse", "git reset --hard");
    hook(&sandbox, "guard", &call).says("git-discard");
    is_silent(hook(&sandbox, "logger", &with(call, json!({"hook_event_name": "PostToolUse"}))));
    is_silent(hook(&sandbox, "logger", &command("PostToolUse", "make")));
    sandbox.hookman(&["log"]).omits("git-discard");
    sandbox.hookman(&["log", "--asked"]).says("git reset --hard (git-discard)").omits("make");
}

#[test]
fn text_typed_into_a_password_box_is_masked() {
    let sandbox = Sandbox::new();
    let input = json!({"element": "Password input", "text": "plain words"});
    is_silent(hook(&sandbox, "logger", &call("PostToolUse", "mcp__browser__type", input)));
    assert_eq!(records(&sandbox, LOGS, "calls")[0]["input"]["text"], "***");
}
