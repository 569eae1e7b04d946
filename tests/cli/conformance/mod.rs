//! `list` and `test` say what the real Claude Code was recorded to do.

mod prediction;

use serde_json::json;

use self::prediction::{predicted, tested};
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

#[test]
fn exit_codes_and_output() {
    for case in cases("conformance/answers.jsonl") {
        let (name, report) = (&case["name"], tested(&case));
        assert_eq!(report["result"], case["result"], "{name}: {report:#}");
        let hooks = report["hooks"].as_array().unwrap().iter();
        let warnings = hooks.flat_map(|hook| hook["warnings"].as_array().unwrap());
        // Any hook can be slow on a busy machine.
        let mut warnings =
            warnings.map(|it| it.as_str().unwrap()).filter(|it| !it.contains("slower"));
        match case["warning"].as_str() {
            Some(words) => assert!(warnings.any(|it| it.contains(words)), "{name}: {report:#}"),
            None => assert_eq!(warnings.next(), None, "{name}"),
        }
    }
}
