//! Starts one command hook the way Claude Code does.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use super::{Run, Stage};
use crate::claude::{Answer, Ending, Hook, Reason, Slip, fill_placeholders, tool};
use crate::{platform, process, redact};

/// A shorter value is too likely to occur by chance.
const MIN_SECRET_LENGTH: usize = 8;

pub(super) fn run<'a>(stage: &Stage, hook: &'a Hook, obstacle: Option<Reason>) -> Run<'a> {
    let event = stage.payload.call.event;
    let own_timeout = hook.timeout().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let timeout = own_timeout.unwrap_or(event.default_timeout());
    let env = stage.set.env(stage.set.source(hook));
    let outcome = match obstacle {
        Some(reason) => Err(stage.set.explain(hook, &reason)),
        None => {
            let mut command = command(stage, hook, &env);
            let input = stage.payload.text_for(hook);
            process::run(&mut command, input.as_bytes(), timeout)
                .map_err(|error| format!("`{}`: {}", command.get_program().display(), error.kind()))
        }
    };
    let (ending, done) = match outcome {
        Err(cause) => (Ending::NotStarted(cause), process::Finished::default()),
        Ok(done) if done.timed_out() => (Ending::TimedOut, done),
        Ok(done) => (done.code().map_or(Ending::Signal, Ending::Exit), done),
    };
    let secrets = secret_values(&env);
    let [stdout, stderr] = [done.stdout, done.stderr].map(|bytes| {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        secrets.iter().fold(text, |text, secret| text.replace(secret, redact::MASK))
    });
    let mut answer = Answer::read(event, hook, &ending, &stdout, &stderr);
    if ending != Ending::TimedOut {
        answer.slips.extend(Slip::of_duration(event, hook, done.elapsed, stage.crowding));
    }
    let is_lacking =
        |field: &&str| answer.updated_input.as_ref().is_some_and(|it| it.get(field).is_none());
    let lacking = tool::main_field(&stage.payload.call.subject).filter(is_lacking);
    answer.slips.extend(lacking.map(Slip::PartialInput));
    Run { hook, ending, stdout, stderr, elapsed: done.elapsed, answer }
}

fn command(stage: &Stage, hook: &Hook, env: &BTreeMap<String, OsString>) -> Command {
    let text = hook.command().unwrap_or_default();
    let filled =
        |word| fill_placeholders(word, |name| Some(env.get(name)?.to_string_lossy().into()));
    let (program, args) = match hook.args() {
        Some(args) => (filled(text), args.into_iter().map(filled).collect()),
        None if hook.text("shell") == Some("powershell") => {
            let args = ["-NoProfile", "-NonInteractive", "-Command", text];
            ("pwsh".to_owned(), args.map(str::to_owned).to_vec())
        }
        None => (platform::SHELL.to_owned(), vec!["-c".to_owned(), text.to_owned()]),
    };
    let mut command = Command::new(program);
    command.args(args).current_dir(stage.folder).envs(env);
    command.env("CLAUDECODE", "1").env("HOOKMAN_TEST", "1");
    command.env("CLAUDE_CODE_SESSION_ID", stage.payload.json["session_id"].as_str().unwrap_or(""));
    // Inherited from a session that runs `hookman test`, it would let a hook change that session.
    command.env_remove("CLAUDE_ENV_FILE");
    if stage.payload.call.event.can_export_variables() {
        command.env("CLAUDE_ENV_FILE", stage.scratch.join(format!("{}.sh", hook.id)));
    }
    command
}

/// The values of variables such as `API_KEY`, which a hook may print with nothing to tell them by.
fn secret_values(env: &BTreeMap<String, OsString>) -> Vec<String> {
    let added = env.iter().map(|(name, value)| (name.into(), value.clone()));
    let secret = std::env::vars_os()
        .chain(added)
        .filter(|(name, _)| redact::is_secret_name(&name.to_string_lossy()));
    let values = secret.filter_map(|(_, value)| value.into_string().ok());
    values.filter(|value| value.len() >= MIN_SECRET_LENGTH).collect()
}
