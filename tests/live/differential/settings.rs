//! The contents of one file: mostly sound, now and then with a mistake.

use fastrand::Rng;
use serde_json::{Value, json};

use super::calls::{MATCHERS, RULES};
use super::{one_in, pick};

const EVENTS: &[&str] = &["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];
const ODD_EVENTS: &[&str] = &["PermissionRequest", "preToolUse", "PostSessionEnd", "Notification"];
const KEYS: &str = include_str!("../../../src/claude/keys.tsv");

/// A settings file, as JSON or as faulty text.
pub fn settings(rng: &mut Rng) -> Value {
    let mut settings = json!({"hooks": events(rng)});
    if one_in(rng, 10) {
        settings["disableAllHooks"] = rng.bool().into();
    }
    if one_in(rng, 25) {
        settings[pick(rng, &["allowManagedHooksOnly", "strictPluginOnlyCustomization"])] =
            true.into();
    }
    if one_in(rng, 20) {
        let (key, inner) = (pick(rng, &["disabledHooks", "PreToolUse", "Stop"]), pick(rng, EVENTS));
        settings[key] = if rng.bool() { events(rng) } else { groups(rng, inner) };
    }
    settings
}

/// Adds a setting that has nothing to do with hooks, with a value that is probably wrong.
pub fn add_unrelated_key(rng: &mut Rng, settings: &mut Value) {
    let rows = KEYS.lines().filter_map(|line| line.split_once('\t'));
    // A value that these accept would change the session itself: its tools, model or login.
    let is_inert = |path: &&str| !DISRUPTIVE.iter().any(|word| path.to_lowercase().contains(word));
    let paths: Vec<_> = rows.map(|(path, _)| path).filter(is_inert).collect();
    let nested =
        |inner, step: &str| if step == "*" { json!([inner]) } else { json!({step: inner}) };
    let value = pick(rng, &paths).rsplit('.').fold(odd_value(rng), nested);
    settings.as_object_mut().unwrap().extend(value.as_object().unwrap().clone());
}

const DISRUPTIVE: &[&str] =
    &["helper", "sandbox.enabled", "wrapper", "agent", "deny", "block", "plugins"];

pub fn miswritten(rng: &mut Rng, settings: &Value) -> Value {
    let text = format!("{settings:#}");
    json!(match rng.u8(..6) {
        0 => format!("// mine\n{text}"),
        1 => format!("{},}}", text.trim_end_matches('}')),
        2 => format!("\u{feff}{text}"),
        3 => text.replace('\n', "\r\n"),
        4 => format!("{{\"hooks\": {},{}", events(rng), &text[1..]),
        _ => text[..text.len() / 2].to_owned(),
    })
}

pub fn events(rng: &mut Rng) -> Value {
    let mut events = json!({});
    for _ in 0..rng.u8(1..5) {
        let names = if one_in(rng, 15) { ODD_EVENTS } else { EVENTS };
        let event = pick(rng, names);
        events[event] = if one_in(rng, 60) { odd_value(rng) } else { groups(rng, event) };
    }
    events
}

fn groups(rng: &mut Rng, event: &str) -> Value {
    (0..rng.u8(1..4)).map(|_| group(rng, event)).collect()
}

fn group(rng: &mut Rng, event: &str) -> Value {
    let mut group = match rng.u8(..80) {
        0 => handler(rng, event),
        1 => json!({"hooks": handler(rng, event)}),
        _ => json!({"hooks": (0..rng.u8(1..3)).map(|_| handler(rng, event)).collect::<Value>()}),
    };
    if !one_in(rng, 3) {
        group["matcher"] =
            if one_in(rng, 50) { odd_value(rng) } else { pick(rng, MATCHERS).into() };
    }
    group
}

/// There are few names, so that duplicates are common.
fn handler(rng: &mut Rng, event: &str) -> Value {
    // Hooks of an event that the turn may raise unseen must leave no mark.
    let program =
        if matches!(event, "PermissionRequest" | "Notification") { "true" } else { "mark" };
    let name = format!("{event}.{}", rng.char('a'..='d'));
    let mut handler = if one_in(rng, 6) {
        json!({"type": "command", "command": program, "args": [name]})
    } else {
        json!({"type": "command", "command": format!("{program} {name}")})
    };
    if one_in(rng, if event.contains("Tool") { 2 } else { 12 }) {
        handler["if"] = pick(rng, RULES).into();
    }
    match rng.u8(..100) {
        0..10 => handler["timeout"] = pick(rng, &[30, 60]).into(),
        10..14 => handler["shell"] = "bash".into(),
        14..18 => handler["onFailure"] = "block".into(),
        18..21 => handler["enabled"] = false.into(),
        21..24 => handler["once"] = true.into(),
        24 => {
            handler[pick(rng, &["type", "if", "shell", "once", "statusMessage"])] = odd_value(rng)
        }
        25 => handler["timeout"] = pick(rng, &[json!(0), json!("30"), Value::Null]),
        _ => {}
    }
    handler
}

fn odd_value(rng: &mut Rng) -> Value {
    pick(
        rng,
        json!([null, true, 0, 5, 1.5, "", "text", [], ["text"], [5], {}, {"a": 1}])
            .as_array()
            .unwrap(),
    )
}
