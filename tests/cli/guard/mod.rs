//! The guard, given calls as Claude Code gives them. No command in these tests is ever run.

mod cases;
mod failures;
mod options;
mod paths;
mod properties;
mod reasons;
mod script;

use serde_json::{Value, json};

use crate::support::{HOOKMAN, Run, Sandbox};

/// The files that the cases in `fixtures/guard` take to be there. Only `app/src` is committed.
const FILES: &str = ".ssh/id_rsa .ssh/id_ed25519 .aws/credentials Documents/a billing-service/a \
    app/.env app/.env.example app/src/index.ts app/dist/a app/node_modules/a app/packages/api/a \
    app/packages/web/a";

/// A home folder with the project `app` in it, and Claude Code started there.
struct Scene {
    sandbox: Sandbox,
    scope: &'static str,
}

impl Scene {
    fn new() -> Self {
        let mut sandbox = Sandbox::from_case(&json!({"start": "home/app"}));
        for name in FILES.split(' ') {
            sandbox.write(&format!("home/{name}"), "");
        }
        sandbox.git(&["init", "-q", "-b", "work", "--template="]);
        sandbox.git(&["add", "src"]);
        sandbox.git(&["commit", "-q", "-m", "start"]);
        let project = sandbox.start.to_str().unwrap().to_owned();
        sandbox.set_env("CLAUDE_PROJECT_DIR", &project);
        Self { sandbox, scope: "project" }
    }

    fn with_options(options: &Value) -> Self {
        let scene = Self::new();
        scene.sandbox.write_json("home/app/.claude/hookman.json", &json!({"guard": options}));
        scene
    }

    /// `/home/dev` in `input` stands for the home folder.
    fn payload(&self, tool: &str, input: &Value) -> String {
        let payload = json!({
            "session_id": "test",
            "cwd": self.sandbox.start,
            "hook_event_name": "PreToolUse",
            "tool_name": tool,
            "tool_input": "@INPUT@",
            "tool_use_id": "toolu_1",
        });
        let home = self.sandbox.path("home");
        let input = input.to_string().replace("/home/dev", home.to_str().unwrap());
        payload.to_string().replace("\"@INPUT@\"", &input)
    }

    fn send(&self, payload: impl AsRef<[u8]>) -> Run {
        let mut guard = self.sandbox.command(HOOKMAN);
        self.sandbox.run(guard.args(["run", "guard", "--scope", self.scope]), payload)
    }

    fn call(&self, tool: &str, input: &Value) -> Run {
        self.send(self.payload(tool, input)).exits(0)
    }

    fn bash(&self, command: &str) -> Run {
        self.call("Bash", &json!({"command": command}))
    }

    /// Asserts each verdict. A call such as `Read .env` is to that file tool; any other is to Bash.
    #[track_caller]
    fn expect(&self, verdicts: &[(&str, &str)]) {
        for (call, expected) in verdicts {
            let run = match call.split_once(' ') {
                Some((tool @ ("Read" | "Edit" | "Write"), path)) => {
                    let path = self.sandbox.start.join(path);
                    self.call(tool, &json!({"file_path": path}))
                }
                _ => self.bash(call),
            };
            assert_eq!(verdict(&run), *expected, "for `{call}`: {}", run.stdout);
        }
    }
}

/// `pass`, or the decision and the rule, as in `ask git-discard`.
fn verdict(run: &Run) -> String {
    if run.stdout.is_empty() {
        return "pass".to_owned();
    }
    let answer = &run.json()["hookSpecificOutput"];
    assert_eq!(answer["hookEventName"], "PreToolUse");
    let rule = reason(run).split('`').nth(1).unwrap().to_owned();
    format!("{} {rule}", answer["permissionDecision"].as_str().unwrap())
}

fn reason(run: &Run) -> String {
    run.json()["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap().to_owned()
}
