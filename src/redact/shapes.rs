//! Secrets that are known by their shape alone.

use std::ops::Range;

use super::{end_of, is_word_byte, values};

pub struct Shape {
    pub range: Range<usize>,
    /// What kind of credential this is, when there is no doubt that it is a live one.
    pub issued_as: Option<&'static str>,
}

/// What follows a prefix that nothing but a token has.
const ANY: usize = 6;

/// A prefix, the least that follows it, and what it is.
const TOKENS: &[(&str, usize, &str)] = &[
    ("sk-ant-", ANY, "an Anthropic API key"),
    ("sk-", 20, "an API key"),
    ("sk_live_", ANY, "a Stripe key"),
    ("sk_test_", ANY, "a Stripe key"),
    ("rk_live_", ANY, "a Stripe key"),
    ("whsec_", ANY, "a webhook signing secret"),
    ("ghp_", ANY, "a GitHub token"),
    ("gho_", ANY, "a GitHub token"),
    ("ghu_", ANY, "a GitHub token"),
    ("ghs_", ANY, "a GitHub token"),
    ("ghr_", ANY, "a GitHub token"),
    ("github_pat_", ANY, "a GitHub token"),
    ("glpat-", ANY, "a GitLab token"),
    ("xoxb-", ANY, "a Slack token"),
    ("xoxp-", ANY, "a Slack token"),
    ("xoxa-", ANY, "a Slack token"),
    ("xoxr-", ANY, "a Slack token"),
    ("xoxs-", ANY, "a Slack token"),
    ("xapp-", 16, "a Slack token"),
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("AIza", 30, "a Google API key"),
    ("GOCSPX-", 20, "a Google client secret"),
    ("ya29.", 20, "a Google access token"),
    ("npm_", 30, "an npm token"),
    ("pypi-", 40, "a PyPI token"),
    ("hf_", 30, "a Hugging Face token"),
    ("gsk_", 30, "a Groq API key"),
    ("xai-", 40, "an xAI API key"),
    ("SG.", 40, "a SendGrid key"),
    ("dop_v1_", 40, "a DigitalOcean token"),
    ("dckr_pat_", 20, "a Docker token"),
    ("shpat_", 30, "a Shopify token"),
    ("lin_api_", 30, "a Linear API key"),
    ("sbp_", 30, "a Supabase token"),
    ("hvs.", 24, "a Vault token"),
    ("AGE-SECRET-KEY-", 40, "an age private key"),
];

/// URLs whose path is the credential.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "hooks.zapier.com/hooks/catch/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/webhookb2/",
    "api.telegram.org/bot",
];

/// The secret that starts at `word`, or in the URL or key block that `word` opens.
pub fn find(text: &str, word: Range<usize>) -> Option<Shape> {
    // Most words are too short to be a token, and open no host name, URL or key block.
    let next = text.as_bytes().get(word.end);
    if word.len() < "-----BEGIN".len() && !matches!(next, Some(b'.' | b':')) {
        return None;
    }
    let doubtful = |range| Shape { range, issued_as: None };
    token(text, word.clone())
        .or_else(|| private_key(text, word.clone()))
        .or_else(|| webhook(text, word.start))
        .or_else(|| url_password(text, word.end))
        .or_else(|| web_token(text, word.start).map(doubtful))
        .or_else(|| is_random(&text[word.clone()]).then(|| doubtful(word)))
}

/// Whether a token is one of those that manuals print in a real one's place.
pub fn is_placeholder(token: &str) -> bool {
    let token = token.to_ascii_lowercase();
    let marks = ["xxxxxx", "example", "your", "placeholder", "redacted"];
    marks.iter().any(|mark| token.contains(mark))
}

fn token(text: &str, word: Range<usize>) -> Option<Shape> {
    // In JSON source a token may follow `\n`, and in shell `:-`.
    let escaped = text[..word.start].ends_with('\\') && text[word.start..].starts_with(['n', 't']);
    let start = end_of(text, word.start + usize::from(escaped), |byte| byte == b'-');
    let rest = &text[start..];
    let &(prefix, least, kind) = TOKENS.iter().find(|(prefix, ..)| rest.starts_with(prefix))?;
    let dotted = prefix.ends_with('.');
    let end = end_of(text, start, |byte| is_word_byte(byte) || (dotted && byte == b'.'));
    let tail = &text[start + prefix.len()..end];
    // `npm_config_strict_peer_dependencies` and `sk-learn-pipeline-tutorial` are only names.
    let generated = dotted
        || tail.split(['-', '_']).any(|part| {
            part.len() >= 16 || (part.len() >= 5 && part.bytes().any(|byte| byte.is_ascii_digit()))
        });
    (tail.len() >= least && (generated || least == ANY)).then_some(Shape {
        range: start..end,
        issued_as: (generated && tail.len() >= 16).then_some(kind),
    })
}

/// The body of a PEM private key, up to its `-----END` line or as far as it looks like one.
fn private_key(text: &str, word: Range<usize>) -> Option<Shape> {
    if !text[word.clone()].ends_with("-----BEGIN") {
        return None;
    }
    let label_end = end_of(text, word.end, |byte| byte == b' ' || byte.is_ascii_alphanumeric());
    if !text[word.end..label_end].contains("PRIVATE KEY") {
        return None;
    }
    let start = end_of(text, label_end, |byte| byte == b'-');
    let mut end = start;
    while let Some(&byte) = text.as_bytes().get(end) {
        let in_body = is_word_byte(byte) || b"+/=\\:, \t\r\n".contains(&byte);
        if !in_body || text[end..].starts_with("-----") {
            break;
        }
        end += 1;
    }
    let body = &text[start..end];
    let longest = body.split([' ', '\n', '\\']).map(str::len).max()?;
    (!body.trim().is_empty()).then_some(Shape {
        range: start..end,
        issued_as: (longest >= 20).then_some("a private key"),
    })
}

fn webhook(text: &str, at: usize) -> Option<Shape> {
    let rest = &text[at..];
    let start = at + WEBHOOKS.iter().find(|url| rest.starts_with(**url))?.len();
    let end = end_of(text, start, |byte| is_word_byte(byte) || b"/:@".contains(&byte));
    (end - start >= 8).then_some(Shape {
        range: start..end,
        issued_as: (end - start >= 30).then_some("a webhook URL"),
    })
}

/// The password in `://user:password@host`, or the token in `://token@host`.
fn url_password(text: &str, at: usize) -> Option<Shape> {
    let start = at + text[at..].starts_with("://").then_some("://".len())?;
    let end = end_of(text, start, |byte| !b"/\"'`\\ \t\r\n".contains(&byte));
    let (login, _host) = text[start..end].rsplit_once('@')?;
    let password = match login.split_once(':') {
        Some((user, "" | "x-oauth-basic")) if user.len() >= 16 => start..start + user.len(),
        Some((user, _)) => start + user.len() + 1..start + login.len(),
        None if login.len() >= 20 => start..start + login.len(),
        None => return None,
    };
    if password.is_empty() || values::is_reference(&text[password.clone()]) {
        return None;
    }
    let issued_as = token(text, password.clone()).and_then(|token| token.issued_as);
    Some(Shape { range: password, issued_as })
}

fn web_token(text: &str, start: usize) -> Option<Range<usize>> {
    if !text[start..].starts_with("eyJ") {
        return None;
    }
    let end = end_of(text, start, |byte| is_word_byte(byte) || byte == b'.');
    let token = text[start..end].trim_end_matches('.');
    (token.len() >= 24 && token.contains('.')).then_some(start..start + token.len())
}

/// Whether a word is too jumbled to be a name, and too varied to be a hash or an id.
fn is_random(word: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    word.len() >= 32
        && word.split(['-', '_']).map(str::as_bytes).any(|part| {
            let changes = part.windows(2).filter(|two| class(&two[0]) != class(&two[1]));
            part.len() >= 32
                && part.iter().any(u8::is_ascii_digit)
                && part.iter().any(u8::is_ascii_uppercase)
                && part.iter().any(u8::is_ascii_lowercase)
                && changes.count() * 2 >= part.len()
        })
}
