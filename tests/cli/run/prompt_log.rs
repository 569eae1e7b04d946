use serde_json::json;

use super::{LOGS, TOKEN, hook, is_silent, records, set_options};
use crate::support::{Run, Sandbox};

fn submit(sandbox: &Sandbox, words: &str, prompt: &str) -> Run {
    hook(sandbox, words, &json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt}))
}

#[test]
fn records_a_prompt_masked() {
    let sandbox = Sandbox::new();
    is_silent(submit(&sandbox, "prompt-log", "log in with PASSWORD=hunter2"));
    assert_eq!(records(&sandbox, LOGS, "prompts")[0]["prompt"], "log in with PASSWORD=***");
    sandbox.hookman(&["log", "--prompts"]).exits(0).says("session- log in with PASSWORD=***");
}

#[test]
fn stops_a_credential_however_deep_in_a_paste() {
    let sandbox = Sandbox::new();
    let prompt = format!("{0} {TOKEN} {0}", "text ".repeat(50_000));
    let answer = submit(&sandbox, "prompt-log", &prompt)
        .exits(0)
        .omits(TOKEN)
        .says("holds a GitHub token")
        .json();
    assert_eq!(answer["decision"], "block");
    assert_eq!(answer["hookSpecificOutput"]["suppressOriginalPrompt"], true);
    assert_eq!(records(&sandbox, LOGS, "prompts")[0]["stopped"], true);
}

#[test]
fn stops_it_even_when_the_log_cannot_be_written() {
    let sandbox = Sandbox::new();
    sandbox.write(LOGS, "a file in the folder's place");
    assert_eq!(submit(&sandbox, "prompt-log", TOKEN).exits(0).json()["decision"], "block");
}

#[test]
fn a_project_can_switch_off_only_its_own_copy() {
    let sandbox = Sandbox::new();
    set_options(&sandbox, json!({"prompt-log": {"stopCredentials": false}}));
    is_silent(submit(&sandbox, "prompt-log", TOKEN));
    assert_eq!(records(&sandbox, LOGS, "prompts")[0]["prompt"], "***");
    submit(&sandbox, "prompt-log --scope user", TOKEN).says("did not send this prompt");
}

#[test]
fn a_background_tasks_report_is_no_prompt() {
    let sandbox = Sandbox::new();
    let report = format!("<task-notification>\n<result>a.ts holds {TOKEN}</result>");
    is_silent(hook(
        &sandbox,
        "prompt-log",
        &json!({"hook_event_name": "UserPromptSubmit", "prompt": report}),
    ));
    assert!(!sandbox.exists(LOGS));
}
