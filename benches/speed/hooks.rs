//! The templates, through their installed scripts.

use std::process::Command;

use serde_json::json;

use crate::scenes::{self, bash, hook, payload, source_text, template, write};
use crate::support::{HOOKMAN, Sandbox};
use crate::timing::{Job, race};
use crate::{peer, table};

const FLOOR: &str = "exec /bin/true";
const READER: &str =
    "fn main() { std::io::Read::read_to_end(&mut std::io::stdin(), &mut Vec::new()).unwrap(); }";

const PIPELINE: &str = "cd src && git log --since='2 weeks ago' --name-only --format= | grep -E '\\.(ts|rs)$' | sort | uniq -c \
    | sort -rn | head -20 | awk '{print $2}' | while read -r f; do printf '%s %s\\n' \"$(wc -l <\"$f\")\" \"$f\"; done \
    | tee /tmp/hot.txt | column -t && find . -name '*.test.ts' -newer ../package.json -print0 | xargs -0 npx eslint 2>&1 | tail -5";

fn with_templates(scale: usize) -> Sandbox {
    let sandbox = scenes::project(scale);
    let commands = json!({ "commands": [{ "files": "*.txt", "run": "/bin/true {file}" }] });
    let options = json!({ "formatter": commands, "check": commands, "gate": { "commands": [FLOOR] }, "notify": { "desktop": false } });
    sandbox.write_json("project/.claude/hookman.json", &options);
    // A copy, as `cargo install` makes, starts faster than the file that the linker wrote.
    std::fs::remove_file(sandbox.path("bin/hookman")).unwrap();
    std::fs::copy(HOOKMAN, sandbox.path("bin/hookman")).unwrap();
    sandbox.agree("init").exits(0);
    sandbox.agree("add notify prompt-log context check gate").exits(0);
    sandbox.commit_all();
    sandbox.agree("add commit-review").exits(0);
    sandbox.write_script("bin/claude", "#!/bin/sh\ncat >/dev/null\necho VERDICT: PASS\n");
    sandbox
}

/// The least that a Rust hook behind a script can cost.
fn reader(sandbox: &Sandbox) -> &'static str {
    sandbox.write("tmp/reader.rs", READER);
    let mut rustc = Command::new("rustc");
    rustc.arg("-O").arg(sandbox.path("tmp/reader.rs")).arg("-o").arg(sandbox.path("tmp/reader"));
    assert!(rustc.status().unwrap().success());
    std::fs::copy(sandbox.path("tmp/reader"), sandbox.path("bin/reader")).unwrap();
    sandbox.write_script("project/.claude/hooks/reader.sh", "#!/bin/sh\nexec reader\n");
    "reader"
}

/// The two that run on every tool call, beside the floor and a peer.
pub fn every_call() {
    let sandbox = with_templates(1);
    let (reader, rival) = (reader(&sandbox), peer("cc-safety-net"));
    table(
        "Every tool call",
        &[
            "Call",
            "Floor, ms",
            "Reader",
            "Guard",
            "Logger",
            "cc-safety-net",
            "Guard / reader",
            "Logger / reader",
        ],
    );
    for (name, call) in [
        ("`git status`", bash("git status")),
        ("`rm -rf node_modules && npm ci`", bash("rm -rf node_modules && npm ci")),
        ("a 14-command pipeline", bash(PIPELINE)),
        ("a 100 KB heredoc", bash(&format!("cat >src/b.ts <<'EOF'\n{}EOF", source_text(100_000)))),
        ("a 5 MB Write", write(&source_text(5_000_000))),
    ] {
        let [before, after] =
            ["PreToolUse", "PostToolUse"].map(|event| payload(&sandbox, event, call.clone()));
        let floor = || Job::new(hook(&sandbox, FLOOR));
        let script = |name, input| Job::new(template(&sandbox, name)).fed(input);
        let costs = race(vec![
            floor(),
            script(reader, &before),
            script("guard", &before),
            script("logger", &after),
        ]);
        let [floor_ms, reader, guard, logger] = [0, 1, 2, 3].map(|index| costs[index].ms);
        let rival = rival.as_ref().map_or("-".to_owned(), |rival| {
            let mut command = hook(&sandbox, &format!("'{}' hook --coding-cli", rival.display()));
            command.env("PATH", std::env::var_os("PATH").unwrap());
            let costs = race(vec![floor(), Job::new(command).fed(&before)]);
            format!("{:.0}×", costs[1].ms / costs[0].ms)
        });
        let over_floor =
            [reader, guard, logger].map(|ms| format!("{:.2}×", ms / floor_ms)).join(" | ");
        println!(
            "| {name} | {floor_ms:.2} | {over_floor} | {rival} | {:.2}× | {:.2}× |",
            guard / reader,
            logger / reader
        );
    }
}

/// Each template among 10, 100 and 1,000 hooks, then in a large repository with old logs.
pub fn each_template() {
    let projects = [1, 10, 100, 1].map(with_templates);
    scenes::grow(&projects[3]);
    for sandbox in &projects {
        sandbox.write("project/src/a.txt", "staged\n");
        sandbox.git(&["add", "src"]);
        let reading = payload(sandbox, "PostToolUse", bash("git diff | head"))
            .replace("\"prompt\"", "\"reading\"");
        sandbox.run(&mut template(sandbox, "logger"), reading).exits(0);
    }
    table(
        "Each template, in ms",
        &["Template", "Floor", "10 hooks", "100 hooks", "1,000 hooks", "Large"],
    );
    for (name, event, fields) in [
        ("guard", "PreToolUse", bash("cargo test")),
        ("logger", "PostToolUse", bash("cargo test")),
        ("formatter", "PostToolUse", write("text\n")),
        ("check", "PostToolUse", write("text\n")),
        ("gate", "PreToolUse", bash("cargo test")),
        ("stop-summary", "Stop", json!({ "stop_hook_active": false })),
        (
            "stop-summary, only reading",
            "Stop",
            json!({ "stop_hook_active": false, "prompt_id": "reading" }),
        ),
        ("prompt-log", "UserPromptSubmit", json!({ "prompt": "Fix the failing test" })),
        ("context", "SessionStart", json!({ "source": "startup" })),
        (
            "notify",
            "Notification",
            json!({ "message": "Claude needs you", "notification_type": "idle_prompt" }),
        ),
        ("commit-review", "", json!({})),
    ] {
        let inputs =
            projects.each_ref().map(|sandbox| (sandbox, payload(sandbox, event, fields.clone())));
        let jobs = inputs.iter().map(|(sandbox, input)| match name {
            "commit-review" => Job::new(hook(sandbox, ".git/hooks/pre-commit")),
            // A file that has not changed since is not formatted again.
            _ => Job::new(template(sandbox, name.split(',').next().unwrap()))
                .fed(input)
                .undone_by(hook(sandbox, "touch src/a.txt")),
        });
        let costs = race([Job::new(hook(&projects[0], FLOOR))].into_iter().chain(jobs).collect());
        let cells: Vec<_> = costs.iter().map(|cost| format!("{:.2}", cost.ms)).collect();
        println!("| {name} | {} |", cells.join(" | "));
    }
}

/// What the formatter adds to a tool that does nothing, built in or named by the options.
pub fn formatter_overhead() {
    let sandbox = with_templates(1);
    sandbox.agree("remove check").exits(0);
    sandbox.link("bin/gofmt", "/bin/true");
    sandbox.write("project/go.mod", "module a\n");
    sandbox.write("project/src/a.go", "package a\n");
    let own = payload(&sandbox, "PostToolUse", write("text\n"));
    let built_in = own.replace("a.txt", "a.go");
    let formatter = |input| Job::new(template(&sandbox, "formatter")).fed(input);
    let (floor, tool) = (hook(&sandbox, FLOOR), sandbox.command("/bin/true"));
    let costs = race(vec![Job::new(floor), Job::new(tool), formatter(&built_in), formatter(&own)]);
    let [floor, tool, built_in, own] = [0, 1, 2, 3].map(|index| costs[index].ms);
    table("The formatter", &["With", "It adds, in floors"]);
    println!("| a built-in formatter | {:.2}× |", (built_in - tool) / floor);
    println!("| a command from the options | {:.2}× |", (own - tool) / floor);
}
