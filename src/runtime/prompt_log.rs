//! The prompt-log template: records prompts, and withholds one that holds a credential.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::Answer;
use super::hook::Hook;
use super::sections::Section;
use super::{logger, tell_user};
use crate::audit::{self, Kind, Prompt};
use crate::redact;

const MOST_BYTES: usize = 10_000;

/// Recording prompts.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PromptLogOptions {
    /// Whether a prompt that holds an API key, token or private key is stopped. Default: true.
    stop_credentials: Option<bool>,
}

impl Section for PromptLogOptions {
    const NAME: &str = "prompt-log";

    fn merge(&mut self, later: Self) {
        self.stop_credentials = later.stop_credentials.or(self.stop_credentials);
    }
}

pub fn run(hook: &Hook) -> Result<Answer> {
    let Hook { payload, project, .. } = hook;
    // A background task reports through the same event. It is no prompt, and must not be lost.
    if payload.prompt.starts_with("<task-notification>") {
        return Ok(Answer::Nothing);
    }
    // Options that cannot be read switch nothing off.
    let stops = |_: &&str| {
        hook.options().ok().and_then(|options: PromptLogOptions| options.stop_credentials)
            != Some(false)
    };
    let credential = redact::credential(&payload.prompt).filter(stops);
    let record = Prompt {
        time: audit::now(),
        session: payload.session_id.clone(),
        prompt: redact::excerpt(&payload.prompt, MOST_BYTES),
        stopped: credential.is_some(),
        prompt_id: payload.prompt_id.clone(),
        project: project.main.to_string_lossy().into_owned(),
    };
    let recorded = logger::record(hook, hook.scope, Kind::Prompts, &record, None);
    let Some(credential) = credential else { return recorded.map(|()| Answer::Nothing) };
    recorded.unwrap_or_else(|error| tell_user(&format!("{error:#}")));
    Ok(Answer::Block(format!(
        "hookman did not send this prompt, because it holds {credential}. Put the secret in an \
         environment variable and name that instead."
    )))
}
