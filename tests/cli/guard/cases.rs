//! The labelled calls in `fixtures/guard`.

use super::{Scene, verdict};
use crate::support::cases;

/// The rules that deny. The others in these cases ask.
const DISASTERS: &[&str] =
    &["delete-system", "delete-project", "delete-unset-variable", "wipe-disk", "upload-secret"];

fn assert_all_agree(file: &str) {
    let scene = Scene::new();
    let mut wrong = Vec::new();
    for case in cases(file) {
        let expected = match case["rule"].as_str() {
            Some(rule) if DISASTERS.contains(&rule) => format!("deny {rule}"),
            Some(rule) => format!("ask {rule}"),
            None => case["expect"].as_str().unwrap().to_owned(),
        };
        let seen = verdict(&scene.call(case["tool"].as_str().unwrap(), &case["input"]));
        if seen != expected {
            wrong.push(format!("{}: expected {expected}, got {seen}", case["input"]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn base_cases() {
    assert_all_agree("guard/base.jsonl");
}

#[test]
fn wide_cases() {
    assert_all_agree("guard/wide.jsonl");
}

#[test]
fn edge_cases() {
    assert_all_agree("guard/edge.jsonl");
}

#[test]
fn fresh_cases() {
    assert_all_agree("guard/fresh.jsonl");
}

#[test]
fn independent_cases() {
    assert_all_agree("guard/independent.jsonl");
}

#[test]
fn reported_cases() {
    assert_all_agree("guard/reported.jsonl");
}
