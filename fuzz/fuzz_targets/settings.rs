//! Any bytes, as a project's settings, are read, matched and examined.
//! Nothing is run or written.
//!
//! `cargo fuzz run settings --sanitizer none -- -dict=fuzz/settings.dict -timeout=5 -max_total_time=600`

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use hookman::claude::{Call, Event, HookSet, Inputs};
use hookman::host::Host;
use hookman::{doctor, redact};
use libfuzzer_sys::fuzz_target;
use serde_json::json;

/// It does not exist, so the fuzzed file is all there is.
const PROJECT: &str = "/nonexistent/app";

static HOST: LazyLock<Host> = LazyLock::new(|| {
    let mut host = Host::detect(None).unwrap().started_in(Path::new(PROJECT));
    (host.home, host.config_dir) = ("/nonexistent".into(), "/nonexistent/.claude".into());
    host
});

fuzz_target!(|bytes: &[u8]| {
    let inputs = Inputs {
        managed_dir: Some("/nonexistent".into()),
        replaced: [(HOST.start.join(".claude/settings.json"), Some(bytes.to_vec()))].into(),
        ..Inputs::default()
    };
    let set = HookSet::load(&HOST, &inputs);
    let event = Event::named("PreToolUse").unwrap();
    let call = Call::of_tool(event, "Bash", json!({"command": "git push"}), &HOST.start);
    for verdict in set.verdicts(None).into_iter().chain(set.verdicts(Some(&call))) {
        assert!(set.line(verdict.hook) > 0);
        redact::mask(&verdict.hook.action());
        verdict.reason.inspect(|reason| assert!(!set.explain(verdict.hook, reason).is_empty()));
    }
    for finding in doctor::examine(&HOST, &inputs).findings {
        assert!(finding.place.document.text.get(finding.place.span.clone()).is_some());
    }
});
