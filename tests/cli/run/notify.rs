use std::io::Read;

use serde_json::{Value, json};

use super::webhook::Webhook;
use super::{TOKEN, command, hook, is_silent, set_options};
use crate::support::Sandbox;

fn attention(message: &str) -> Value {
    json!({"hook_event_name": "Notification", "notification_type": "permission_prompt", "message": message})
}

fn posting(mut options: Value) -> (Sandbox, Webhook) {
    let (mut sandbox, webhook) = (Sandbox::new(), Webhook::new());
    sandbox.set_env("CHAT_URL", &webhook.url());
    options["webhookEnv"] = "CHAT_URL".into();
    options["desktop"] = false.into();
    set_options(&sandbox, json!({"notify": options}));
    (sandbox, webhook)
}

#[test]
fn a_terminal_gets_text_and_no_escapes() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("TERM_PROGRAM", "ghostty");
    let answer =
        hook(&sandbox, "notify", &attention(&format!("a;b\x1b[2J\u{9c}\n{TOKEN}"))).exits(0).json();
    assert_eq!(answer["terminalSequence"], "\x1b]777;notify;Claude Code in project;a,b  ***\x07");
}

#[cfg(target_os = "linux")]
#[test]
fn the_desktop_gets_text_as_arguments() {
    let sandbox = Sandbox::new();
    sandbox.run(sandbox.command("mkfifo").arg("../shown"), "").exits(0);
    sandbox.write_script("bin/notify-send", "#!/bin/sh\nprintf '%s\\n' \"$@\" >../shown\n");
    hook(&sandbox, "notify", &attention("--run $(x) <b>")).exits(0);
    assert_eq!(sandbox.read("shown"), "--\nClaude Code in project\n--run $(x) &lt;b&gt;\n");
}

#[test]
fn the_webhook_gets_masked_text_that_calls_nobody() {
    let (sandbox, webhook) = posting(json!({}));
    is_silent(hook(&sandbox, "notify", &attention(&format!("<!channel> @everyone {TOKEN}"))));
    assert_eq!(webhook.text(), "Claude Code in project: &lt;!channel&gt; @\u{200b}everyone ***");
}

#[test]
fn a_summary_is_sent_for_the_run_or_by_option_each_turn() {
    for (options, event, opening) in [
        (json!({}), "SessionEnd", "The session ended"),
        (json!({"summary": "turn"}), "Stop", "The turn ended"),
    ] {
        let (sandbox, webhook) = posting(options);
        sandbox.write("project/.git/info/exclude", ".claude");
        is_silent(hook(&sandbox, "logger", &command("PostToolUse", "ls")));
        for each in ["Stop", "SessionEnd"] {
            is_silent(hook(&sandbox, "notify", &json!({"hook_event_name": each})));
        }
        let expected =
            format!("Claude Code in project: {opening}: 1 tool call\nRan 1 command: `ls`");
        assert_eq!(webhook.text(), expected, "{event}");
        assert!(webhook.is_idle());
    }
}

#[test]
fn nothing_is_sent_unless_the_users_options_say_so() {
    let (mut sandbox, webhook) = posting(json!({}));
    sandbox.set_env("SLACK_WEBHOOK_URL", &webhook.url());
    sandbox.set_env("TERM_PROGRAM", "ghostty");
    hook(&sandbox, "notify --scope user", &attention("hi")).exits(0);
    sandbox.set_env("HOOKMAN_TEST", "1");
    is_silent(hook(&sandbox, "notify", &attention("hi")));
    assert!(webhook.is_idle());
}

#[test]
fn the_hook_ends_while_a_silent_endpoint_still_holds_the_post() {
    let (sandbox, webhook) = posting(json!({}));
    is_silent(hook(&sandbox, "notify", &attention("hi")));
    let mut connection = webhook.connection();
    connection.set_read_timeout(Some(std::time::Duration::from_millis(100))).unwrap();
    assert!(connection.read_to_end(&mut Vec::new()).is_err(), "the sender had given up");
}

#[test]
fn a_url_in_the_options_is_refused() {
    let sandbox = Sandbox::new();
    set_options(&sandbox, json!({"notify": {"webhookEnv": "http://127.0.0.1/private"}}));
    let run = hook(&sandbox, "notify", &attention("hi")).exits(1).omits("private");
    run.says("hookman.json:3: in `notify`: `webhookEnv` takes the name of an environment variable");
}

#[test]
fn a_bad_url_is_not_shown_and_does_not_cost_the_notification() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("TERM_PROGRAM", "ghostty");
    sandbox.set_env("CHAT_URL", "private words");
    set_options(&sandbox, json!({"notify": {"webhookEnv": "CHAT_URL"}}));
    hook(&sandbox, "notify", &attention("hi")).exits(0).says("terminalSequence").omits("private");
}
