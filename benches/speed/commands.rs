//! The commands that people type.

use crate::scenes::{self, hook, hookman};
use crate::support::Sandbox;
use crate::timing::{Job, alone, race};
use crate::{peer, table};

const SCALES: [usize; 3] = [1, 10, 100];

/// The counts of `log --stats`: by tool, file and day. Counting in jq itself is several times slower.
const JQ_STATS: &str = r#"jq -r '.tool, .input.file_path // empty, .time[:10]' .claude/logs/hookman/*.jsonl |
    awk '{ count[$0]++ } END { for (key in count) print count[key], key }'"#;

pub fn beside_agnix() {
    let Some(agnix) = peer("agnix") else { return };
    table("Beside agnix", &["Hooks", "Scripts", "agnix, ms", "`list`", "`doctor`"]);
    for (scale, scripts) in
        ["short", "long"].into_iter().flat_map(|it| SCALES.map(|scale| (scale, it)))
    {
        let sandbox = scenes::project(scale);
        if scripts == "long" {
            scenes::lengthen_scripts(&sandbox);
        }
        let mut rival = sandbox.command(&agnix);
        rival.args(["--target", "claude-code", "."]);
        let ours = ["list", "doctor"].map(|words| Job::new(hookman(&sandbox, words)));
        sandbox.hookman(&["doctor", "--strict"]).exits(0);
        let costs = race([Job::new(rival).exiting(&[0, 1])].into_iter().chain(ours).collect());
        let [rival, list, doctor] = [0, 1, 2].map(|index| costs[index].ms);
        println!(
            "| {} | {scripts} | {rival:.1} | {:.2}× | {:.2}× |",
            scale * 10,
            list / rival,
            doctor / rival
        );
    }
}

pub fn each_command() {
    let projects = [1, 10, 100, 1].map(scenes::project);
    scenes::grow(&projects[3]);
    table(
        "Each command, in ms (peak MB)",
        &["Command", "10 hooks", "100 hooks", "1,000 hooks", "Large"],
    );
    let row = |words: &str, job: &dyn Fn(&Sandbox) -> Job| {
        let cells = projects.each_ref().map(|sandbox| alone(job(sandbox)));
        println!(
            "| `{words}` | {} |",
            cells.map(|cost| format!("{:.1} ({:.0})", cost.ms, cost.mb)).join(" | ")
        );
    };
    let reads = |words: &str| row(words, &|sandbox| Job::new(hookman(sandbox, words)));
    let writes = |words: &str| {
        row(words, &|sandbox| {
            Job::new(hookman(sandbox, &words.replacen(' ', " --yes ", 1)))
                .undone_by(hookman(sandbox, "undo --yes"))
        });
    };
    let prepare = |words| projects.iter().for_each(|sandbox| drop(sandbox.agree(words).exits(0)));

    [
        "list",
        "list --format json",
        "list --command ls",
        "doctor",
        "doctor --fix --dry-run",
        "test --event Stop",
        "templates",
        "log",
        "completions bash",
    ]
    .into_iter()
    .for_each(reads);
    ["init --scope project", "add notify", "add --event Stop -- true"].into_iter().for_each(writes);
    prepare("init");
    prepare("disable formatter");
    [
        "disable logger",
        "enable formatter",
        "move guard --to local",
        "remove guard",
        "uninstall --scope project",
    ]
    .into_iter()
    .for_each(writes);
    ["update --yes", "undo --dry-run"].into_iter().for_each(reads);
}

pub fn beside_jq() {
    let sandbox = scenes::project(1);
    scenes::grow(&sandbox);
    table("200 MB of logs", &["Command", "ms", "Peak MB"]);
    let row = |name: &str, job| {
        let cost = alone(job);
        println!("| {name} | {:.0} | {:.0} |", cost.ms, cost.mb);
        cost.ms
    };
    let stats = row("`log --stats`", Job::new(hookman(&sandbox, "log --stats")).saying("Bash"));
    row(
        "`log --file src/7.ts --failed`",
        Job::new(hookman(&sandbox, "log --file src/7.ts --failed")).saying("7.ts"),
    );
    if peer("jq").is_some() {
        let jq = row("the same counts in jq", Job::new(hook(&sandbox, JQ_STATS)).saying("Bash"));
        println!("\n`log --stats` is {:.0} times as fast as jq.", jq / stats);
    }
}
