//! What Claude Code makes of a hook's exit code and output.

mod output;
mod slip;

use serde_json::Value;

use self::output::Output;
pub use self::slip::Slip;
use super::{Block, Event, Hook};

/// How a hook's process ended.
#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Exit(i32),
    Signal,
    TimedOut,
    NotStarted(String),
}

/// Of several hooks' decisions, the greatest stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    #[default]
    None,
    Allow,
    Ask,
    /// The call waits for the program that runs Claude Code.
    Defer,
    /// A block that comes too late: Claude is told, but the tool has run.
    Feedback,
    Block,
}

#[derive(Debug, Clone, Default)]
pub struct Answer {
    pub decision: Decision,
    pub reason: Option<String>,
    /// Text added to what Claude sees.
    pub context: Option<String>,
    /// Text shown to the user.
    pub message: Option<String>,
    /// `"continue": false`, with its reason: Claude ends the turn, whatever the decision.
    pub stop: Option<String>,
    pub updated_input: Option<Value>,
    /// What went wrong without anyone being told, or without having the effect intended.
    pub slips: Vec<Slip>,
}

impl Answer {
    pub fn read(event: &Event, hook: &Hook, ending: &Ending, stdout: &str, stderr: &str) -> Self {
        let mut answer = Self::default();
        let is_read = matches!(ending, Ending::Exit(_));
        let output = Output::read(if is_read { stdout } else { "" }, event, &mut answer.slips);
        let failed = !matches!(ending, Ending::Exit(0 | 2)) || output.is_failure(event);
        match &output {
            Output::Json(json) => answer.take_json(json, event),
            Output::Text(text) if *ending == Ending::Exit(0) && event.takes_text_as_context() => {
                answer.context = Some((*text).to_owned()).filter(|text| !text.is_empty());
            }
            _ => {}
        }
        let is_background = hook.is_async() || matches!(output, Output::Background);
        let fails_closed = hook.blocks_on_failure() && event.honours_on_failure() && !is_background;
        if *ending == Ending::Exit(2) {
            answer.block(event, stderr.trim());
            answer.slips.extend(Slip::of_exit_2(event, stdout, stderr));
        } else if failed && (fails_closed || event.name == "WorktreeCreate") {
            answer.fail_closed(event);
        }
        // Once it has decided, only a failure to start is still news.
        let slip = Slip::of_ending(event, ending, stderr);
        let is_undecided = answer.decision == Decision::None;
        answer
            .slips
            .extend(slip.filter(|slip| is_undecided || matches!(slip, Slip::NotStarted(_))));
        if is_background {
            answer.send_to_background();
        }
        answer
    }

    fn take_json(&mut self, json: &Value, event: &Event) {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let specific = &json["hookSpecificOutput"];
        let specific =
            if specific["hookEventName"] == event.name { specific } else { &Value::Null };
        let asks_permission =
            matches!(event.name, "PreToolUse" | "PreSkillShellCommand" | "PreModelSwitch");
        let (verdict, reason) = match event.name {
            "PermissionRequest" => {
                (&specific["decision"]["behavior"], &specific["decision"]["message"])
            }
            _ if asks_permission => {
                (&specific["permissionDecision"], &specific["permissionDecisionReason"])
            }
            "Elicitation" | "ElicitationResult" => (&specific["action"], &Value::Null),
            _ => (&Value::Null, &Value::Null),
        };
        self.decision = match verdict.as_str() {
            Some("deny" | "decline" | "cancel") => Decision::Block,
            Some("ask" | "defer") if event.name == "PreSkillShellCommand" => Decision::Block,
            Some("ask") => Decision::Ask,
            Some("defer") => Decision::Defer,
            Some("allow" | "accept") => Decision::Allow,
            _ if asks_permission && json["decision"] == "approve" => Decision::Allow,
            _ => Decision::None,
        };
        self.reason =
            text(reason).or(text(&json["reason"])).filter(|_| self.decision != Decision::None);
        if json["decision"] == "block" {
            self.block(event, json["reason"].as_str().unwrap_or_default());
            self.slips
                .extend((event.block == Block::Nothing).then_some(Slip::CannotBlock(event.name)));
        }
        self.context = text(&specific["additionalContext"]);
        self.message = text(&json["systemMessage"]);
        self.stop =
            (json["continue"] == false).then(|| text(&json["stopReason"]).unwrap_or_default());
        self.updated_input =
            specific.get("updatedInput").filter(|_| event.name == "PreToolUse").cloned();
    }

    /// Blocks as far as the event allows. A block that is already there keeps its own reason.
    fn block(&mut self, event: &Event, reason: &str) {
        let decision = match event.block {
            Block::Stops(_) => Decision::Block,
            Block::TellsClaude => Decision::Feedback,
            Block::Nothing => return,
        };
        if self.decision != decision || self.reason.is_none() {
            self.reason = Some(reason.to_owned()).filter(|reason| !reason.is_empty());
        }
        self.decision = decision;
    }

    fn fail_closed(&mut self, event: &Event) {
        let before = self.decision;
        self.block(event, "");
        // This event ignores exit 2, yet honours `onFailure`.
        if event.name == "PermissionRequest" {
            self.decision = Decision::Block;
        }
        self.slips.extend((self.decision != before).then_some(Slip::FailedClosed));
    }

    /// Claude Code does not wait for it, so only its messages ever arrive.
    fn send_to_background(&mut self) {
        self.slips.extend((self.decision > Decision::Allow).then_some(Slip::Background));
        (self.decision, self.reason, self.stop, self.updated_input) = Default::default();
    }
}
