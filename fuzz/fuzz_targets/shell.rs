//! Any text parses or is refused, with spans that can be sliced, and the guard gives it an answer.
//! The text is never run.
//!
//! `cargo fuzz run shell --sanitizer none -- -dict=fuzz/shell.dict -timeout=5 -max_total_time=600`

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use hookman::guard::{self, Call};
use hookman::host::Host;
use hookman::scope::Scope;
use hookman::shell;
use libfuzzer_sys::fuzz_target;
use serde_json::json;

/// Neither exists, so no options are read and git is never asked.
const HOME: &str = "/nonexistent/dev";
const PROJECT: &str = "/nonexistent/dev/app";

static HOST: LazyLock<Host> = LazyLock::new(|| {
    let mut host = Host::detect(None).unwrap();
    (host.home, host.config_dir) = (HOME.into(), Path::new(HOME).join(".claude"));
    host
});

fuzz_target!(|text: &str| {
    check_spans(text);
    let (input, project) = (json!({"command": text}), Path::new(PROJECT));
    for tool in ["Bash", "PowerShell"] {
        let call = Call { tool, input: &input, cwd: project, project: &[project] };
        let verdict = guard::judge(&call, &HOST, Scope::Project, project).unwrap();
        assert!(verdict.is_none_or(|verdict| !verdict.reason.contains(char::is_control)));
    }
});

fn check_spans(text: &str) {
    let check = |span: &std::ops::Range<usize>| assert!(text.get(span.clone()).is_some());
    let script = match shell::parse(text) {
        Ok(script) => script,
        Err(error) => return check(&error.span),
    };
    shell::bashisms(&script).iter().for_each(|bashism| check(&bashism.span));
    script.walk(&mut |command| {
        check(&command.span);
        for word in command.words() {
            check(&word.span);
            word.walk(&mut |part| check(&part.span));
        }
    });
}
