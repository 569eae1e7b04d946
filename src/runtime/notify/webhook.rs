//! Posting to a Slack-compatible webhook, from a process of its own so that Claude never waits.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::json;
use ureq::tls::TlsConfig;

use super::without_markup;
use crate::platform;

/// Makes `hookman run notify` the sender. The URL and body come on its standard input, where no
/// process list shows them.
pub const DELIVER_FLAG: &str = "--deliver";

const TIMEOUT: Duration = Duration::from_secs(10);

/// Starts the sender, and reports its failure if that comes within `wait`.
pub fn post(url: &str, title: &str, text: &str, wait: Duration) -> Result<()> {
    // Discord and Mattermost take a bare `@everyone` or `@channel` as a mention.
    let mut text = without_markup(&format!("{title}: {text}"));
    for group in ["all", "channel", "everyone", "here"] {
        text = text.replace(&format!("@{group}"), &format!("@\u{200b}{group}"));
    }
    let body = json!({"text": text, "mrkdwn": false, "unfurl_links": false});

    let mut sender = Command::new(std::env::current_exe()?);
    sender.args(["run", "notify", DELIVER_FLAG]);
    sender.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    platform::Group::prepare(&mut sender);
    let mut sender = sender.spawn().context("cannot start the webhook's sender")?;
    if let Some(mut stdin) = sender.stdin.take() {
        write!(stdin, "{}\n{body}", url.trim())?;
    }
    let (report, finished) = mpsc::channel();
    thread::spawn(move || report.send(sender.wait_with_output()).ok());
    match finished.recv_timeout(wait) {
        Ok(Ok(output)) if !output.stdout.is_empty() => {
            bail!("the webhook failed: {}", String::from_utf8_lossy(&output.stdout))
        }
        _ => Ok(()),
    }
}

/// The sender's whole job. It prints why it failed, for a hook that is still listening.
pub fn deliver() -> Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let (url, body) = input.split_once('\n').context("nothing to deliver")?;
    if let Err(error) = send(url, body) {
        write!(io::stdout(), "{error}")?;
    }
    Ok(())
}

fn send(url: &str, body: &str) -> Result<()> {
    platform::use_built_in_lookups();
    #[expect(deprecated, reason = "the post-quantum provider slows the start of every hook")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build();
    let config = ureq::Agent::config_builder().tls_config(tls).timeout_global(Some(TIMEOUT));
    let agent = config.max_redirects(0).build().new_agent();
    match agent.post(url).content_type("application/json").send(body) {
        Ok(response) if response.status().is_success() => Ok(()),
        Ok(response) => bail!("http status: {}", response.status().as_u16()),
        // These errors quote the URL, which is a secret.
        Err(ureq::Error::BadUri(_) | ureq::Error::Http(_)) => {
            bail!("its variable holds no valid URL")
        }
        Err(error) => Err(anyhow!(error)),
    }
}
