use super::{LOGS, USER_LOGS, command, hook, install, is_silent, records};
use crate::support::Sandbox;

/// How many lines the project's and the user's log gain when each scope's logger gets one call.
fn lines_from(sandbox: &Sandbox, scopes: &[&str]) -> [usize; 2] {
    let payload = command("PostToolUse", "ls");
    for scope in scopes {
        is_silent(hook(sandbox, &format!("logger --scope {scope}"), &payload));
    }
    [LOGS, USER_LOGS].map(|folder| {
        records(sandbox, folder, "calls")
            .iter()
            .filter(|line| line["id"] == payload["tool_use_id"])
            .count()
    })
}

#[test]
fn a_template_in_every_scope_works_once() {
    let sandbox = Sandbox::new();
    let scopes = ["user", "project", "local"];
    scopes.iter().for_each(|scope| install(&sandbox, "logger", scope));
    assert_eq!(lines_from(&sandbox, &scopes), [1, 0]);
}

#[test]
fn the_users_copy_works_when_the_projects_cannot() {
    let breakages: [fn(&mut Sandbox); 4] = [
        |sandbox| sandbox.chmod("project/.claude/hooks/logger.sh", 0o644),
        |sandbox| sandbox.write("project/.claude/settings.json", "{}"),
        |sandbox| {
            let mut settings = sandbox.read_json("project/.claude/settings.json");
            settings["model"] = 5.into();
            sandbox.write_json("project/.claude/settings.json", &settings);
        },
        |sandbox| {
            sandbox.cd("project/src");
            sandbox.set_env("CLAUDE_PROJECT_DIR", sandbox.start.clone().to_str().unwrap());
        },
    ];
    for breakage in breakages {
        let mut sandbox = Sandbox::new();
        install(&sandbox, "logger", "user");
        install(&sandbox, "logger", "project");
        breakage(&mut sandbox);
        assert_eq!(lines_from(&sandbox, &["user"]), [0, 1]);
    }
}

#[test]
fn a_local_logger_has_one_log_from_a_subfolder_or_a_worktree() {
    let mut sandbox = Sandbox::new();
    sandbox.commit_all();
    sandbox.git(&["worktree", "add", "-q", "../tree"]);
    install(&sandbox, "logger", "user");
    install(&sandbox, "logger", "local");
    for (number, folder) in ["project/src", "tree", "tree/src"].into_iter().enumerate() {
        sandbox.cd(folder);
        sandbox.set_env("CLAUDE_PROJECT_DIR", sandbox.path(folder).to_str().unwrap());
        assert_eq!(lines_from(&sandbox, &["user", "local"]), [1, 0]);
        assert_eq!(
            sandbox.hookman(&["log", "--format", "json"]).stdout.lines().count(),
            number + 1
        );
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    }
}
