//! The recorded cases still say what the real client does.

use serde_json::{Value, json};

use crate::harness::{Claude, Session, bash, fired};
use crate::prediction::{answering, tested};
use crate::support::{Sandbox, cases};

#[test]
#[ignore = "takes minutes; for a new release"]
fn every_recorded_case_still_holds() {
    let files = ["cases", "random", "probes"].map(|name| format!("conformance/{name}.jsonl"));
    let change = |case: Value| {
        let now = json!(fired(&Sandbox::from_case(&case), &case));
        (now != case["fired"]).then(|| format!("{}: {} is now {now}", case["name"], case["fired"]))
    };
    let changes: Vec<_> = files.iter().flat_map(|file| cases(file)).filter_map(change).collect();
    assert!(changes.is_empty(), "{}", changes.join("\n"));
}

#[test]
fn test_gives_the_clients_result() {
    let disagreement = |case: Value| {
        let sandbox = answering(&case);
        // Bash is left to need permission, so that `allow` makes a difference.
        let allowed_tools = if case["event"] == "PostToolUse" { "Bash" } else { "Read" };
        let claude = Claude { allowed_tools, ..Claude::new(&sandbox) };
        let session = claude.run(&[bash("sh -c 'echo ran'")]);
        let (real, said) = (observed(case["event"].as_str().unwrap(), &session), tested(&case));
        let agrees = said["result"] == real && case["result"] == real;
        (!agrees)
            .then(|| format!("{}: `{real}`, but hookman says {}", case["name"], said["result"]))
    };
    let all = cases("conformance/answers.jsonl");
    let disagreements: Vec<_> = all.into_iter().filter_map(disagreement).collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

/// The result of an event's hooks, as far as it shows from outside. The cases' hooks give `REASON`
/// as their reason and `CONTEXT` as their context.
fn observed(event: &str, session: &Session) -> &'static str {
    let result = session.results.first().map(|result| result.text.as_str());
    match (event, result) {
        ("PreToolUse", None) => "deferred",
        ("UserPromptSubmit", None) => "blocked",
        ("PreToolUse" | "PermissionRequest", Some("ran")) => "allowed",
        ("PreToolUse", Some("REASON")) => "ask",
        ("PreToolUse", Some(text)) if text.contains("hook error") => "blocked",
        ("PermissionRequest", Some(text)) if text == "REASON" || text.contains("onFailure") => {
            "blocked"
        }
        ("PostToolUse", _) if session.claude_saw("REASON") => "feedback",
        ("Stop", _) if session.claude_saw("REASON") => "blocked",
        _ if session.claude_saw("CONTEXT") => "context added",
        _ => "no decision",
    }
}

/// hookman makes up a payload with the fields that the client sends, of the same types.
#[test]
fn payloads_have_the_clients_shape() {
    let raised = [
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "PostToolBatch",
        "MessageDisplay",
        "Stop",
        "SessionEnd",
    ];
    let sandbox = Sandbox::new();
    let keep =
        |event| json!([{"hooks": [{"type": "command", "command": format!("cat > {event}")}]}]);
    let hooks: Value = raised.iter().map(|event| (*event, keep(event))).collect();
    sandbox.write_json("project/.claude/settings.json", &json!({"hooks": hooks}));
    Claude::new(&sandbox).run(&[bash("echo hi"), bash("ls missing")]);
    for event in raised {
        let file = format!("project/{event}");
        let real = sandbox.read_json(&file);
        sandbox.hookman(&["test", "--event", event]).exits(0);
        let made_up = sandbox.read_json(&file);
        let depends_on_model = ["effort", "model", "context_window"];
        for (field, value) in real.as_object().unwrap() {
            let is_alike = std::mem::discriminant(value) == std::mem::discriminant(&made_up[field]);
            assert!(is_alike || depends_on_model.contains(&field.as_str()), "{event} `{field}`");
        }
    }
}
