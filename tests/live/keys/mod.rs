//! Records `src/claude/keys.tsv`: the values of each setting that the real client accepts.
//!
//! The SDK's types name the keys. The client decides, since it forgives much that they forbid.

mod judge;
mod types;

use std::fs;

use hookman::claude::VERIFIED_RELEASE;
use serde_json::{Value, json};

use self::judge::Judge;
use self::types::Declared;
use crate::harness::sdk_types;

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/claude/keys.tsv");
const COMMAND: &str = "cargo test --features live --test live -- --ignored record_settings_keys";

/// Keys that the settings reference lists and the types leave out.
const UNDECLARED: &str = "autoConnectIde autoInstallIdeExtension awaySummaryEnabled axScreenReader \
    browserExternalPageTools diffTool disableBrowserExternalNavigation disableMobileSimulatorTools \
    externalEditorContext permissionExplainerEnabled sshHostAllowlist teammateDefaultModel";

/// Strings that may be accepted though no type declares them.
const ALIASES: [&str; 3] = ["manual", "true", "false"];

/// A bound past this counts as none.
const HUGE: i64 = 1 << 50;

#[test]
#[ignore = "rewrites the table, for a new release"]
fn record_settings_keys() {
    let settings = types::settings(&fs::read_to_string(sdk_types()).unwrap());
    let mut recorder = Recorder { judge: Judge::start(), path: Vec::new(), rows: Vec::new() };
    for (key, declared) in settings.children.iter().filter(|(key, _)| key != "hooks") {
        recorder.record(Step::Key(key.clone()), declared);
    }
    for key in UNDECLARED.split(' ') {
        recorder.record(Step::Key(key.to_owned()), &Declared::default());
    }
    let rows = recorder.rows.join("\n");
    let table = format!("# Recorded from Claude Code {VERIFIED_RELEASE} by\n# {COMMAND}\n{rows}\n");
    fs::write(TABLE, table).unwrap();
}

#[derive(Clone)]
enum Step {
    Key(String),
    AnyKey,
    Item,
}

struct Recorder {
    judge: Judge,
    path: Vec<Step>,
    rows: Vec<String>,
}

impl Recorder {
    fn record(&mut self, step: Step, declared: &Declared) {
        self.path.push(step);
        let (mut tokens, is_anything) = self.tokens(declared);
        let place = self.rows.len();
        let is_list = declared.has("array") && !declared.has("object");
        // Where the client objects even to an empty container, it says nothing about its contents.
        let is_clear = declared.has("array") != declared.has("object")
            && self.accepts(if is_list { json!([]) } else { json!({}) });
        for (key, child) in declared.children.iter().filter(|_| is_clear) {
            let any = if is_list { Step::Item } else { Step::AnyKey };
            self.record(if key == "*" { any } else { Step::Key(key.clone()) }, child);
        }
        if is_clear && !is_list {
            let prefix = format!("{}.", self.spelt("key", "0"));
            let missing = self.objections(json!({})).into_iter();
            let missing =
                missing.filter_map(|it| Some(format!("needs:{}", it.strip_prefix(&prefix)?)));
            tokens.extend(missing);
        }
        if !is_anything || self.rows.len() > place {
            self.rows.insert(place, format!("{}\t{}", self.spelt("*", "*"), tokens.join(" ")));
        }
        self.path.pop();
    }

    /// What is accepted at the path, and whether that is everything.
    fn tokens(&mut self, declared: &Declared) -> (Vec<String>, bool) {
        let mut tokens = self.strings(declared);
        tokens.extend(self.numbers());
        let others = [("boolean", json!(true)), ("array", json!([])), ("object", json!({}))];
        for (kind, sample) in others.into_iter().chain([("null", Value::Null)]) {
            // A declared kind may refuse the sample for its contents.
            if declared.has(kind) || self.accepts(sample) {
                tokens.push(kind.to_owned());
            }
        }
        let is_anything = tokens == ["string", "number", "boolean", "array", "object", "null"];
        (tokens, is_anything)
    }

    fn strings(&mut self, declared: &Declared) -> Vec<String> {
        if declared.has("string") || self.accepts(json!("text")) {
            return vec![if self.accepts(json!("")) { "string" } else { "nonempty" }.to_owned()];
        }
        let mut tokens = Vec::new();
        for literal in declared.literals.iter().map(String::as_str).chain(ALIASES) {
            let token = format!("\"{literal}\"");
            if !tokens.contains(&token) && self.accepts(json!(literal)) {
                tokens.push(token);
            }
        }
        tokens
    }

    fn numbers(&mut self) -> Vec<String> {
        let Some(inside) = [200_000, 100, 1].into_iter().find(|n| self.accepts(json!(n))) else {
            return Vec::new();
        };
        let (least, most) = (self.bound(inside, -HUGE), self.bound(inside, HUGE));
        let is_whole = !self.accepts(json!(inside as f64 - 0.5));
        let mut tokens = Vec::new();
        if least.is_some_and(|least| least > 1) && self.accepts(json!(0)) {
            tokens.push("integer:0..0".to_owned());
        }
        // A fraction's lower bound may leave out the whole number below it, and only that.
        let least = least.map(|least| {
            let just_above = least as f64 - 1.0 + 1e-6;
            if self.accepts(json!(just_above)) { just_above } else { least as f64 }
        });
        let name = if is_whole { "integer" } else { "number" };
        let [least, most] = [least, most.map(|most| most as f64)]
            .map(|bound| bound.map(|it| it.to_string()).unwrap_or_default());
        tokens.push(format!("{name}:{least}..{most}").trim_end_matches(":..").to_owned());
        tokens
    }

    /// The last whole number accepted on the way from `inside` to `outside`.
    fn bound(&mut self, mut inside: i64, mut outside: i64) -> Option<i64> {
        if self.accepts(json!(outside)) {
            return None;
        }
        while inside.abs_diff(outside) > 1 {
            let middle = inside.midpoint(outside);
            *if self.accepts(json!(middle)) { &mut inside } else { &mut outside } = middle;
        }
        Some(inside)
    }

    /// Whether the client has nothing against the value itself. It may still miss a sibling.
    fn accepts(&mut self, value: Value) -> bool {
        let path = self.spelt("key", "0") + ".";
        !self.objections(value).iter().any(|objection| path.starts_with(&format!("{objection}.")))
    }

    fn objections(&mut self, value: Value) -> Vec<String> {
        let settings = self.path.iter().rev().fold(value, |inner, step| match step {
            Step::Key(key) => json!({key: inner}),
            Step::AnyKey => json!({"key": inner}),
            Step::Item => json!([inner]),
        });
        self.judge.objections(&settings)
    }

    fn spelt(&self, any_key: &str, item: &str) -> String {
        let steps = self.path.iter().map(|step| match step {
            Step::Key(key) => key,
            Step::AnyKey => any_key,
            Step::Item => item,
        });
        steps.collect::<Vec<_>>().join(".")
    }
}
