//! `list` names exactly the hooks that the real Claude Code was recorded to fire.

mod prediction;

use serde_json::json;

use self::prediction::predicted;
use crate::support::{Sandbox, cases};

fn assert_agreement(file: &str, expected_count: usize) {
    let cases = cases(&format!("conformance/{file}.jsonl"));
    assert!(cases.len() >= expected_count, "only {} cases in `{file}`", cases.len());
    let disagreement = |case| {
        let said = json!(predicted(&Sandbox::from_case(case), case));
        let (name, fired) = (&case["name"], &case["fired"]);
        (said != *fired).then(|| format!("{name}: Claude Code fired {fired}, hookman says {said}"))
    };
    let disagreements: Vec<_> = cases.iter().filter_map(disagreement).collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn named_behaviours() {
    assert_agreement("cases", 150);
}

#[test]
fn mixed_behaviours() {
    assert_agreement("random", 60);
}

#[test]
fn edge_cases() {
    assert_agreement("probes", 300);
}
