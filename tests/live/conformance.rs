//! The recorded cases still say what the real client does.

use serde_json::json;

use crate::harness::{Claude, bash, fired};
use crate::support::{Sandbox, cases};

#[test]
fn the_harness_reports_a_session() {
    let sandbox = Sandbox::new();
    let say = r#"echo '{"systemMessage": "all done"}'"#;
    let hooks = json!({"Stop": [{"hooks": [{"type": "command", "command": say}]}]});
    sandbox.write_json("project/.claude/settings.json", &json!({"hooks": hooks}));
    let session = Claude::new(&sandbox).run(&[bash("echo o'n'e"), bash("ls missing")]);
    assert_eq!(session.results[0].text, "one");
    assert!(session.results[1].is_error);
    assert!(session.claude_saw("one"));
    assert_eq!(session.system_messages(), ["Stop says: all done"]);
}

#[test]
fn managed_settings_reach_the_client() {
    let case = &cases("conformance/cases.jsonl")[0];
    assert_eq!(json!(fired(&Sandbox::from_case(case), case)), case["fired"]);
}
