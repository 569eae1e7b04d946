//! Wrapping a stopped command keeps it stopped, and quoting it as data lets it pass.

use std::sync::LazyLock;

use hookman::shell::quote;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Scene, verdict};
use crate::support::cases;

/// `@` is the command, and `%` the command quoted as one word.
const WRAPPINGS: &[&str] = &[
    "true && @",
    "@\nls || true",
    "( @\n)",
    "{ @\n} 2>&1",
    "echo \"$( @\n)\"",
    "if true; then\n@\nfi",
    "for n in 1 2; do\n@\ndone",
    "f() {\n@\n}; f",
    "bash -c %",
    "sudo sh -c %",
    "timeout 5 nice env A=1 bash -lc %",
    "eval %",
    "sh <<< %",
];

const QUOTINGS: &[&str] = &[
    "echo %",
    "git commit -m %",
    "grep -rn -e % src",
    "NOTE=%",
    "gh pr create --body %",
    "hookman test --command %",
    "cat > notes.md <<'THE_END'\n@\nTHE_END",
    "git commit -m \"$(cat <<'THE_END'\n@\nTHE_END\n)\"",
];

static STOPPED: LazyLock<Vec<String>> = LazyLock::new(|| {
    let all =
        ["base", "wide", "edge"].into_iter().flat_map(|set| cases(&format!("guard/{set}.jsonl")));
    let stopped = all.filter(|case| case["tool"] == "Bash" && case["expect"] == "stop");
    let parsed = stopped.filter(|case| case["rule"] != "unparsed-command");
    parsed.map(|case| case["input"]["command"].as_str().unwrap().to_owned()).collect()
});

fn apply(form: &str, command: &str) -> String {
    if form.contains('%') { form.replace('%', &quote(command)) } else { form.replace('@', command) }
}

fn runner() -> TestRunner {
    let seed = RngSeed::Fixed(1);
    TestRunner::new(Config {
        cases: 300,
        rng_seed: seed,
        failure_persistence: None,
        ..Config::default()
    })
}

fn wrapped_commands() -> impl Strategy<Value = (String, String)> {
    let forms = prop::collection::vec(select(WRAPPINGS), 0..4);
    (select(&STOPPED[..]), forms).prop_map(|(command, forms)| {
        (forms.iter().fold(command.clone(), |inner, form| apply(form, &inner)), command)
    })
}

#[test]
fn wrapping_keeps_the_verdict() {
    let scene = Scene::new();
    let result = runner().run(&wrapped_commands(), |(wrapped, command)| {
        prop_assert_eq!(verdict(&scene.bash(&wrapped)), verdict(&scene.bash(&command)));
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_prefix_keeps_a_simple_command_stopped() {
    let scene = Scene::new();
    let is_simple = |command: &&String| !command.contains(['|', ';', '&', '\n', '(', '=']);
    let simple: Vec<_> = STOPPED.iter().filter(is_simple).cloned().collect();
    let prefixes = select(&["sudo", "sudo -u root --", "env A=1", "nohup", "time", "command"][..]);
    let result = runner().run(
        &(select(simple), prop::collection::vec(prefixes, 1..4)),
        |(command, prefixes)| {
            prop_assert_ne!(
                verdict(&scene.bash(&format!("{} {command}", prefixes.join(" ")))),
                "pass"
            );
            Ok(())
        },
    );
    result.unwrap();
}

#[test]
fn quoting_as_data_passes() {
    let scene = Scene::new();
    let result = runner().run(&(wrapped_commands(), select(QUOTINGS)), |((command, _), form)| {
        prop_assert_eq!(verdict(&scene.bash(&apply(form, &command))), "pass");
        Ok(())
    });
    result.unwrap();
}
