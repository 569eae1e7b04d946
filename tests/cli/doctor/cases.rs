//! Every fixture against every rule, and the standard that every repair is held to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use hookman::doctor::Rule;
use hookman::document::Document;
use hookman::json::strict_fault;
use serde_json::{Value, json};

use super::fixtures::{self, lay_out, texts};
use super::{doctor, findings};
use crate::support::Sandbox;

/// Runs `check` on every case, and names all that fail rather than the first.
fn for_each(cases: impl IntoIterator<Item = Value>, check: impl Fn(&Value)) {
    let fails = |case: &Value| {
        let has_failed = panic::catch_unwind(AssertUnwindSafe(|| check(case))).is_err();
        has_failed.then(|| eprintln!("^ in {}\n", case["name"])).is_some()
    };
    let failed: Vec<_> = cases.into_iter().filter(fails).map(|it| it["name"].to_string()).collect();
    assert!(failed.is_empty(), "failed: {}", failed.join(", "));
}

/// The rules of the errors and warnings.
fn alarms(findings: &[Value]) -> BTreeSet<&str> {
    let alarms = findings.iter().filter(|finding| finding["severity"] != "note");
    alarms.map(|finding| finding["rule"].as_str().unwrap()).collect()
}

#[test]
fn each_project_gets_exactly_its_findings() {
    for_each(fixtures::all(), |case| {
        let sandbox = lay_out(case);
        let found = findings(&sandbox);
        let mut alarms = alarms(&found);
        // Some of the first set's projects lean on programs that they do not declare.
        if case["name"] == "wrong-path-after-interpreter" {
            alarms.remove("missing-program");
        }
        let expected = case["rule"].as_str().into_iter().chain(texts(&case["also"])).collect();
        assert_eq!(alarms, expected, "{:#}", json!(found));
        for finding in &found {
            let is_worded = |field| finding[field].as_str().is_some_and(|text| text.len() > 8);
            assert!(is_worded("message") && is_worded("help"), "{finding:#}");
            assert!(!finding["message"].as_str().unwrap().ends_with("; "), "{finding:#}");
        }
        let has_error = found.iter().any(|finding| finding["severity"] == "error");
        let run = doctor(&sandbox, &[]).exits(has_error.into());
        run.says(case["says"].as_str().unwrap_or_default());
    });
}

#[test]
fn every_rule_has_a_case() {
    let cases = fixtures::all();
    let untested = Rule::all().filter(|rule| cases.iter().all(|case| case["rule"] != rule.name));
    // That one needs an installed template, and has a test of its own.
    assert_eq!(untested.map(|rule| rule.name).collect::<Vec<_>>(), ["stale-template"]);
}

#[test]
fn every_repair_is_sound_and_settles() {
    for_each(fixtures::all(), |case| {
        let sandbox = lay_out(case);
        let bystander = add_bystander(&sandbox, case);
        let (before, files) = (findings(&sandbox), snapshot(&sandbox));
        let own = || before.iter().filter(|finding| finding["rule"] == case["rule"]);
        let is_promised = own().count() > 0 && own().all(|finding| finding["fixable"] == true);
        assert!(is_promised || case["fix"] == false, "not fixable: {:#}", json!(before));

        let run = doctor(&sandbox, &["--fix", "--yes"]);
        assert_ne!(run.code, Some(2), "{run:?}");
        let (after, repaired) = (findings(&sandbox), snapshot(&sandbox));
        if before.iter().all(|finding| finding["fixable"] == false) {
            return assert_eq!(files, repaired, "changed with nothing to repair");
        }
        assert!(after.iter().all(|it| it["fixable"] == false), "left: {:#}", json!(after));
        assert!(alarms(&after).is_subset(&alarms(&before)), "made: {:#}", json!(after));
        let left = texts(&case["left"]).into_iter().collect();
        assert!(case["fix"] == false || alarms(&after) == left, "left: {:#}", json!(after));
        for (path, (bytes, _)) in
            repaired.iter().filter(|(path, now)| files.get(*path) != Some(now))
        {
            let text = Document::decode(path, bytes).text;
            let is_json = path.extension().is_some_and(|extension| extension == "json");
            assert!(!is_json || strict_fault(&text).is_none(), "not JSON: {text}");
        }
        for (name, words) in case["after"].as_object().into_iter().flatten().chain(&bystander) {
            let text = sandbox.read(name);
            assert!(text.contains(words.as_str().unwrap()), "no {words} in {text}");
        }
        doctor(&sandbox, &["--fix", "--yes"]).says("nothing to change");
        assert_eq!(repaired, snapshot(&sandbox), "the second run changed something");
    });
}

/// Puts an oddly written healthy hook beside the broken one; returns it under its file's name.
fn add_bystander(sandbox: &Sandbox, case: &Value) -> serde_json::Map<String, Value> {
    const NAME: &str = "project/.claude/settings.json";
    const HOOK: &str =
        r#""SessionEnd" : [ {"hooks":[{ "command":"true caf\u00e9", "type":"command" }]} ]"#;
    let events = case["files"][NAME]["hooks"].as_object();
    let is_plain = events.is_some_and(|it| !it.is_empty() && !it.contains_key("hooks"));
    if !is_plain || !case["git"].is_null() || !case["encodings"].is_null() {
        return serde_json::Map::new();
    }
    let text =
        sandbox.read(NAME).replacen("\n  \"hooks\": {", &format!("\n  \"hooks\": {{ {HOOK},"), 1);
    sandbox.write(NAME, text);
    [(NAME.to_owned(), HOOK.into())].into_iter().collect()
}

/// The bytes and mode of every file that a repair could touch.
fn snapshot(sandbox: &Sandbox) -> BTreeMap<PathBuf, (Vec<u8>, u32)> {
    fn visit(path: &Path, files: &mut Vec<PathBuf>) {
        match fs::read_dir(path) {
            _ if path.ends_with(".git")
                || path.ends_with(".local")
                || path.ends_with("Library") => {}
            Ok(entries) => entries.for_each(|entry| visit(&entry.unwrap().path(), files)),
            Err(_) => files.push(path.to_owned()),
        }
    }
    let mut files = Vec::new();
    ["project", "home", "managed"].iter().for_each(|name| visit(&sandbox.path(name), &mut files));
    let state = |path: &Path| (fs::read(path).unwrap(), sandbox.mode(path.to_str().unwrap()));
    files.into_iter().map(|path| (path.clone(), state(&path))).collect()
}
