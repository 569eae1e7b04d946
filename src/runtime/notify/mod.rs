//! The notify template: tells the user that Claude needs them, and what a run did.

mod desktop;
mod webhook;

use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::webhook::{DELIVER_FLAG, deliver};
use super::activity::{Activity, Period};
use super::answer::Answer;
use super::hook::Hook;
use super::sections::Section;
use super::tell_user;
use crate::{redact, text};

const MOST_BYTES: usize = 500;
/// How long a post may take before it is left to finish alone. Only a hook that runs while Claude
/// is idle waits at all: a container may end with the session, and take the sender with it.
const GRACE: Duration = Duration::from_millis(500);

/// Notifications.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct NotifyOptions {
    /// Whether to show a notification on this machine. Default: true.
    desktop: Option<bool>,
    /// The name of the environment variable that holds a Slack-compatible webhook's URL.
    /// Without it nothing is sent.
    webhook_env: Option<VariableName>,
    /// When the webhook gets a summary. Default: `"run"`.
    summary: Option<Summary>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Summary {
    /// Once, as the session ends.
    Run,
    /// After each turn.
    Turn,
    /// Never.
    Off,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct VariableName(String);

impl TryFrom<String> for VariableName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        match name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            true => Ok(Self(name)),
            false => Err(
                "`webhookEnv` takes the name of an environment variable, without `$`; keep the URL in that variable",
            ),
        }
    }
}

impl Section for NotifyOptions {
    const NAME: &str = "notify";

    fn merge(&mut self, later: Self) {
        self.desktop = later.desktop.or(self.desktop);
        self.webhook_env = later.webhook_env.or(self.webhook_env.take());
        self.summary = later.summary.or(self.summary);
    }
}

pub fn run(hook: &Hook) -> Result<Answer> {
    let options: NotifyOptions = hook.options()?;
    if hook.is_test() {
        return Ok(Answer::Nothing);
    }
    let project = hook.project.main.file_name().unwrap_or_default().to_string_lossy();
    let title = plain(&format!("Claude Code in {project}"));
    let url = options.webhook_env.and_then(|name| hook.host.var(&name.0)?.to_str());
    let post = |body: &str, wait| {
        // A dead endpoint must not cost the notification on the desktop.
        if let Some(Err(error)) = url.map(|url| webhook::post(url, &title, body, wait)) {
            tell_user(&format!("{error:#}"));
        }
    };
    match (hook.payload.hook_event_name.as_str(), options.summary.unwrap_or(Summary::Run)) {
        ("Notification", _) => {
            let message = Some(&*hook.payload.message).filter(|message| !message.is_empty());
            let message = plain(message.unwrap_or("Claude needs your attention"));
            post(&message, GRACE);
            if options.desktop != Some(false) {
                return Ok(desktop::show(&hook.host, &title, &message));
            }
        }
        ("SessionEnd", Summary::Run) if url.is_some() => {
            let summary = Activity::read(hook, Period::Session).describe(&hook.project);
            post(&format!("The session ended: {summary}"), GRACE);
        }
        ("Stop", Summary::Turn) if url.is_some() && !hook.payload.stop_hook_active => {
            let summary = Activity::read(hook, Period::Turn).describe(&hook.project);
            post(&format!("The turn ended: {summary}"), Duration::ZERO);
        }
        _ => {}
    }
    Ok(Answer::Nothing)
}

/// One masked line with nothing in it that a terminal acts on.
fn plain(text: &str) -> String {
    let text = anstream::adapter::strip_str(text).to_string();
    redact::excerpt(&text, MOST_BYTES).replace(text::is_unprintable, " ")
}

/// Text for a reader that takes `<`, `>` and `&` for markup, as Slack and notification servers do.
fn without_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
