//! `hookman log`.

use serde_json::{Value, json};

use crate::run::{LOGS, USER_LOGS, with};
use crate::support::{HOOKMAN, Sandbox};

/// A record; `time` is its day of January 2030 and its hour.
fn record(time: &str, id: &str, tool: &str, subject: &str, outcome: &str) -> Value {
    let input = match tool {
        "Bash" => json!({"command": subject}),
        "Grep" => json!({"pattern": subject}),
        _ => json!({"file_path": format!("@ROOT@/project/{subject}")}),
    };
    let time = format!("2030-01-{time}:00:00.000Z");
    json!({"time": time, "session": "aaaa1111-x", "tool": tool, "input": input, "outcome": outcome, "id": id, "project": "@ROOT@/project"})
}

fn write_day(sandbox: &Sandbox, folder: &str, day: &str, records: &[Value]) {
    let text: String =
        records.iter().map(|record| format!("{}\n", sandbox.rooted(record))).collect();
    sandbox.write(&format!("{folder}/calls-2030-01-{day}.jsonl"), text);
}

fn logged() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("TZ", "EET-2");
    write_day(
        &sandbox,
        LOGS,
        "01",
        &[
            with(
                record("01T10", "a", "Edit", "src/main.rs", "ok"),
                json!({"duration_ms": 7, "newer": 1}),
            ),
            with(
                record("01T12", "c", "Bash", "cargo test", "failed"),
                json!({"duration_ms": 2500, "exit_code": 101}),
            ),
            record("01T23", "d", "Bash", "sed -i s/a/b/ src/main.rs", "asked"),
            record("01T23", "d", "Bash", "sed -i s/a/b/ src/main.rs", "ok"),
        ],
    );
    write_day(
        &sandbox,
        LOGS,
        "02",
        &[with(
            record("02T09", "e", "Bash", "rm -rf ~\x1b[2J", "stopped"),
            json!({"rule": "delete-home", "session": "bbbb2222-y"}),
        )],
    );
    write_day(
        &sandbox,
        USER_LOGS,
        "01",
        &[
            record("01T11", "b", "Grep", "TODO", "ok"),
            with(
                record("01T11", "z", "Bash", "elsewhere", "ok"),
                json!({"project": "@ROOT@/project-2"}),
            ),
        ],
    );
    sandbox
}

fn ids(sandbox: &Sandbox, flags: &[&str]) -> String {
    let run = sandbox.hookman(&[&["log", "--format", "json"], flags].concat()).exits(0);
    let id = |line| serde_json::from_str::<Value>(line).unwrap()["id"].as_str().unwrap().to_owned();
    run.stdout.lines().map(id).collect()
}

#[test]
fn shows_both_logs_as_one_table_in_local_time() {
    let expected = r"Tuesday 2030-01-01
time      session   result    took  tool  call
12:00:00  aaaa1111  ok         7ms  Edit  src/main.rs
13:00:00  aaaa1111  ok              Grep  TODO
14:00:00  aaaa1111  failed    2.5s  Bash  cargo test (exit 101)

Wednesday 2030-01-02
01:00:00  aaaa1111  ok              Bash  sed -i s/a/b/ src/main.rs
11:00:00  bbbb2222  stopped         Bash  rm -rf ~\u{1b}[2J (delete-home)
";
    assert_eq!(logged().hookman(&["log"]).exits(0).stdout, expected);
}

#[test]
fn filters() {
    let mut sandbox = logged();
    let cases: &[(&[&str], &str)] = &[
        (&[], "abcde"),
        (&["--all-projects"], "abzcde"),
        (&["-n", "2"], "de"),
        (&["--since", "2030-01-02"], "de"),
        (&["--since", "2030-01-01 13:00", "--until", "2030-01-01T23:00Z"], "bc"),
        (&["--session", "bb"], "e"),
        (&["--tool", "edit,Gr*"], "ab"),
        (&["--failed"], "c"),
        (&["--stopped"], "e"),
        (&["--failed", "--stopped"], "ce"),
        (&["--file", "main.rs"], "ad"),
        (&["--file", "src"], "ad"),
        (&["--file", "*.rs", "--tool", "Edit"], "a"),
        (&["--file", "./src/*.rs"], "ad"),
        (&["--file", "docs/../src/main.rs"], "ad"),
        (&["--tool", "gr*"], "b"),
        (&["--file", "ain.rs"], ""),
    ];
    for (flags, expected) in cases {
        assert_eq!(ids(&sandbox, flags), *expected, "{flags:?}");
    }
    sandbox.cd("project/src");
    assert_eq!(ids(&sandbox, &["--file", "./main.rs"]), "ad");
}

#[test]
fn counts_by_tool_file_and_day() {
    let sandbox = logged();
    let expected = "5 calls in 2 sessions: 1 failed, 1 stopped

By tool
  Bash  3  ██████████████████████████████
  Edit  1  ██████████
  Grep  1  ██████████

By file
  src/main.rs  1  ██████████████████████████████

By day
  2030-01-01 Tue  3  ██████████████████████████████
  2030-01-02 Wed  2  ████████████████████
";
    assert_eq!(sandbox.hookman(&["log", "--stats"]).exits(0).stdout, expected);
    let stats = sandbox.hookman(&["log", "--stats", "--tool", "Bash", "--format", "json"]).json();
    assert_eq!(stats["days"], json!({"2030-01-01": 1, "2030-01-02": 2}));
}

#[test]
fn a_torn_line_does_not_stop_it() {
    let sandbox = logged();
    let file = format!("{LOGS}/calls-2030-01-02.jsonl");
    sandbox.write(
        &file,
        [b"{\"time\":\"20\n\xff\0\n\n", sandbox.read(&file).as_bytes(), b"{\"ti"].concat(),
    );
    assert_eq!(ids(&sandbox, &[]), "abcde");
    sandbox.hookman(&["log"]).exits(0).says("skipped 3 damaged lines");
}

#[test]
fn shows_the_last_calls_and_ends_quietly_on_a_closed_pipe() {
    let sandbox = Sandbox::new();
    write_day(&sandbox, LOGS, "01", &vec![record("01T10", "a", "Bash", "ls", "ok"); 5000]);
    let run = sandbox.hookman(&["log"]).says("these are the last 40; `-n 0` shows all");
    assert_eq!(run.stdout.lines().count(), 42);
    let run =
        sandbox.run(sandbox.command("sh").args(["-c", "\"$0\" log -n 0 | head -1", HOOKMAN]), "");
    assert_eq!((run.stdout.lines().count(), run.stderr.as_str()), (1, ""));
}

#[test]
fn says_why_there_is_nothing() {
    Sandbox::new()
        .hookman(&["log"])
        .exits(0)
        .says("no calls are logged here yet; `hookman add logger`");
    logged().hookman(&["log", "--tool", "Read"]).exits(0).says("no calls match");
    logged().hookman(&["log", "--since", "soon"]).exits(2).says("write a time such as `90m`");
}
