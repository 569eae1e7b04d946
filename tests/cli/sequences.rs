//! Random sequences of writing commands over oddly formatted files lose nothing.

use fastrand::Rng;

use crate::support::Sandbox;
use crate::support::settings::{LOCAL, PROJECT, USER, lived_in, spellings};

const SEEDS: u64 = 18;
const STEPS: usize = 12;

/// Everything about the hooks that the user wrote, apart from where they are and whether they run.
fn own_hooks(sandbox: &Sandbox) -> Vec<String> {
    let hooks = sandbox.listed();
    let own = hooks.iter().filter(|hook| hook["command"].as_str().unwrap().starts_with("mark"));
    let mut own: Vec<_> = own
        .map(|hook| format!("{} {} {}", hook["event"], hook["matcher"], hook["command"]))
        .collect();
    own.sort();
    own
}

fn random_command(random: &mut Rng, sandbox: &Sandbox) -> String {
    let scope = random.choice(["user", "project", "local"]).unwrap();
    let template = random.choice(["guard", "logger", "check", "notify"]).unwrap();
    let id = random.choice(sandbox.listed()).unwrap()["id"].as_str().unwrap().to_owned();
    let hook = if random.bool() { template } else { &id };
    match random.u8(..10) {
        0 => format!("init --scope {scope}"),
        1 | 2 => format!("add {template} --scope {scope}"),
        3 | 4 => format!("disable {hook}"),
        5 => format!("enable {hook}"),
        6 | 7 => format!("move {hook} --to {scope}"),
        8 => format!("remove {template}"),
        _ => random.choice(["update", "uninstall"]).unwrap().to_owned(),
    }
}

#[test]
fn no_hook_or_setting_is_lost_and_undo_gives_back_every_byte() {
    for seed in 0..SEEDS {
        let (mut random, sandbox) = (Rng::with_seed(seed), Sandbox::new());
        for (file, owner) in [(USER, "user"), (PROJECT, "project"), (LOCAL, "local")] {
            let value = lived_in().to_string().replace("mark ", &format!("mark {owner}-"));
            sandbox.write(file, random.choice(spellings(&value.parse().unwrap())).unwrap());
        }
        let (original, hooks) = (sandbox.files(), own_hooks(&sandbox));
        let mut story = format!("seed {seed}");
        for _ in 0..STEPS {
            let (command, before) = (random_command(&mut random, &sandbox), sandbox.files());
            story += &format!("; {command}");
            if sandbox.agree(&command).code != Some(0) {
                assert_eq!(sandbox.files(), before, "a refusal changed files: {story}");
            }
            assert_eq!(own_hooks(&sandbox), hooks, "{story}");
            for hook in sandbox.listed() {
                let reason = hook["reason"].as_str().unwrap_or("disabled");
                assert!(reason.starts_with("disabled"), "{reason}: {story}");
            }
            for file in [USER, PROJECT, LOCAL] {
                let document =
                    hookman::document::Document::read(&sandbox.path(file)).unwrap().unwrap();
                let settings: serde_json::Value = document.text.parse().unwrap();
                assert_eq!(settings["permissions"], lived_in()["permissions"], "{story}");
            }
        }
        while sandbox.agree("undo").code == Some(0) {}
        assert_eq!(sandbox.files(), original, "{story}");
    }
}
