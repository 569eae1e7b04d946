//! `hookman init`.

use serde_json::json;

use crate::support::settings::{LOCAL, PROJECT, USER, lived_in, spellings};
use crate::support::{HOOKMAN, Sandbox};

const DEFAULTS: [&str; 4] = ["guard", "formatter", "logger", "stop-summary"];
const GUARD: &str = "project/.claude/hooks/guard.sh";

#[test]
fn installs_four_scripts_that_reach_teammates() {
    let sandbox = Sandbox::new();
    sandbox
        .agree("init")
        .exits(0)
        .says("4 scripts start and find hookman")
        .says("not ignored, and mode 100755 in git")
        .says("git add .claude/settings.json .gitignore .gitattributes")
        .says("Teammates need hookman");

    sandbox.commit_all();
    let index = sandbox.git(&["ls-files", "--stage", ".claude/hooks"]);
    assert_eq!(index.matches("100755").count(), 4, "{index}");
    for name in DEFAULTS {
        let hook = sandbox.hook(name);
        assert_eq!(hook["command"], format!("\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/{name}.sh"));
        assert_eq!(hook["runs"], true);
    }
    assert_eq!(
        sandbox.read_json(PROJECT)["hooks"]["PreToolUse"][0]["hooks"][0]["onFailure"],
        "block"
    );
    for name in ["logs/hookman/a.jsonl", "settings.local.json", "hookman.local.json"] {
        sandbox.git(&["check-ignore", &format!(".claude/{name}")]);
    }
    assert!(sandbox.git(&["check-attr", "eol", ".claude/hooks/guard.sh"]).ends_with("eol: lf\n"));
}

#[test]
fn a_second_run_changes_nothing_in_any_scope() {
    for scope in ["project", "local", "user"] {
        let sandbox = Sandbox::new();
        sandbox.agree(&format!("init --scope {scope}")).exits(0);
        let once = sandbox.disk();
        sandbox.agree(&format!("init --scope {scope}")).exits(0).says("nothing to change");
        assert_eq!(sandbox.disk(), once);
        assert_eq!(sandbox.hook("guard")["scope"], scope);
    }
}

#[test]
fn a_local_install_leaves_git_status_clean() {
    let mut sandbox = Sandbox::new();
    sandbox.cd("project/web [1]");
    sandbox
        .agree("init --scope local")
        .exits(0)
        .says("the repository's root")
        .says("nothing to commit");
    assert_eq!(sandbox.hook("guard")["command"], "'@ROOT@/project/.claude/hooks/local/guard.sh'");
    sandbox.agree("init --scope local -C .").exits(0);
    assert!(sandbox.exists("project/web [1]/.claude/settings.local.json"));
    assert_eq!(sandbox.git(&["status", "--porcelain", "--", ".."]), "");
}

#[test]
fn a_local_install_from_a_worktree_goes_to_the_main_checkout() {
    let mut sandbox = Sandbox::new();
    sandbox.commit_all();
    sandbox.git(&["worktree", "add", "-q", "../side"]);
    sandbox.cd("side");
    sandbox.agree("init --scope local").exits(0);
    assert!(sandbox.exists(LOCAL) && !sandbox.exists("side/.claude"));
    assert_eq!(sandbox.hook("guard")["runs"], true);
}

#[test]
fn a_committed_local_file_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(LOCAL, "{}");
    sandbox.commit_all();
    sandbox
        .agree("init --scope local")
        .exits(2)
        .says("git rm --cached .claude/settings.local.json");
}

#[test]
fn a_user_install_follows_the_config_folder_and_leaves_the_project_alone() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("CLAUDE_CONFIG_DIR", &sandbox.path("home/config").to_string_lossy());
    sandbox.agree("init --scope user").exits(0).says("4 scripts start");
    assert!(sandbox.exists("home/config/hooks/guard.sh") && !sandbox.exists(USER));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_home_folder_is_not_a_project() {
    let mut sandbox = Sandbox::new();
    sandbox.cd("home");
    sandbox.agree("init").exits(2).says("use `--scope user`");
    assert!(!sandbox.exists(USER));
}

#[test]
fn nothing_is_written_without_consent() {
    let sandbox = Sandbox::new();
    let before = sandbox.disk();
    sandbox
        .hookman(&["init"])
        .exits(2)
        .says(".claude/hooks/guard.sh (new, executable)")
        .says("add `--yes`");
    sandbox.agree("init --dry-run").exits(0).says("nothing was written");
    assert_eq!(sandbox.disk(), before);
}

#[test]
fn every_byte_of_the_settings_stays() {
    for original in spellings(&lived_in()) {
        let sandbox = Sandbox::new();
        sandbox.write(PROJECT, &original);
        sandbox.agree("init").exits(0);
        let edited = std::fs::read(sandbox.path(PROJECT)).unwrap();
        let mut rest = edited.iter();
        assert!(
            original.iter().all(|byte| rest.any(|other| other == byte)),
            "{}",
            edited.escape_ascii()
        );
        assert!(sandbox.listed().iter().all(|hook| hook["runs"] == true));
        assert_eq!(sandbox.hook("guard")["event"], "PreToolUse");
    }
}

#[test]
fn new_entries_follow_the_layout() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, "{\r\n\t\"model\": \"opus\"\r\n}");
    sandbox.agree("add --event Stop -- true").exits(0);
    let expected = r#"{
>"model": "opus",
>"hooks": {
>>"Stop": [
>>>{
>>>>"hooks": [
>>>>>{
>>>>>>"type": "command",
>>>>>>"command": "true"
>>>>>}
>>>>]
>>>}
>>]
>}
}"#;
    assert_eq!(sandbox.read(PROJECT), expected.replace('>', "\t").replace('\n', "\r\n"));

    sandbox.write(PROJECT, r#"{"model":"opus"}"#);
    sandbox.agree("add --event Stop -- true").exits(0);
    let expected =
        r#"{"model":"opus","hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}"#;
    assert_eq!(sandbox.read(PROJECT), expected);
}

#[test]
fn a_link_is_written_through_and_the_mode_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("home/dotfiles/claude.json", "{}\n");
    sandbox.chmod("home/dotfiles/claude.json", 0o640);
    sandbox.link(PROJECT, "../../home/dotfiles/claude.json");
    sandbox.agree("init").exits(0).says("through a link to ~/dotfiles/claude.json");
    assert!(sandbox.path(PROJECT).is_symlink());
    assert!(sandbox.read("home/dotfiles/claude.json").contains("guard.sh"));
    assert_eq!(sandbox.mode("home/dotfiles/claude.json"), 0o640);
}

#[test]
fn a_committed_link_out_of_the_repository_needs_its_own_consent() {
    for (link, target) in [
        ("project/.gitignore", "../home/.profile"),
        ("project/.claude", "../home"),
        ("project/.gitattributes", ".git/description"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.link(link, target);
        sandbox.commit_all();
        let before = sandbox.files();
        sandbox.agree("init").exits(2).says("leads out of the repository");
        assert_eq!(sandbox.files(), before);
        sandbox.agree("init --follow-links").exits(0);
    }
}

#[test]
fn what_is_not_hookmans_is_never_overwritten() {
    let flat = json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "command": "x" }] } });
    for (file, content, message) in [
        (PROJECT, "{\n  \"a\": 1,\n}", "settings.json:2: trailing commas are not allowed"),
        (PROJECT, "[]", "settings.json:1: the file does not hold a JSON object"),
        (PROJECT, "{\n\"hooks\": []}", "settings.json:2: `hooks` must be an object"),
        (PROJECT, "{\"hooks\": {\n\"Stop\": {}}}", "settings.json:2: `Stop` must hold an array"),
        (PROJECT, "{\n\n\"model\": 5}", "settings.json:3: `model` must be a string"),
        (PROJECT, &format!("{flat:#}"), "settings.json:4: the entry is flat"),
        (GUARD, "#!/bin/sh\necho mine\n", "guard.sh:1: hookman did not write this script"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, content);
        let before = sandbox.disk();
        sandbox.agree("init").exits(2).says(message);
        assert_eq!(sandbox.disk(), before);
    }
}

#[test]
fn what_would_keep_scripts_from_teammates_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.gitignore", "*.sh\n");
    sandbox
        .agree("init")
        .says("git ignores `.claude/hooks/guard.sh`")
        .says("git add --force")
        .omits("will reach");

    let sandbox = Sandbox::new();
    sandbox.git(&["config", "core.fileMode", "false"]);
    sandbox.agree("init").says("git add --chmod=+x .claude/hooks/guard.sh").omits("will reach");
    sandbox.commit_all();
    sandbox.agree("init").says("mode 100644 to 100755 in git's index").says("will reach");
}

#[test]
fn switched_off_hooks_are_no_success() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &json!({ "disableAllHooks": true }));
    sandbox.agree("init").says(
        "will not run: they are switched off by `disableAllHooks` at ~/.claude/settings.json:2",
    );
}

#[test]
fn secrets_and_escapes_stay_out_of_the_diff() {
    let sandbox = Sandbox::new();
    sandbox.write(
        PROJECT,
        "{\"env\": {\"API_KEY\": \"hunter2hunter2\", \"A\": \"\u{9b}2J ##[error]\"}}",
    );
    sandbox.agree("init").exits(0).says("API_KEY").omits("hunter2").omits("##[").omits("\u{9b}");
}

#[test]
fn scripts_find_hookman_off_the_path_and_are_quiet_without_it() {
    let sandbox = Sandbox::new();
    std::fs::remove_file(sandbox.path("bin/hookman")).unwrap();
    sandbox.agree("init").exits(0).says("4 scripts start").says("not on `PATH`");
    assert_eq!(sandbox.read("home/.local/state/hookman/program").trim(), HOOKMAN);

    let logger = || sandbox.command(sandbox.path("project/.claude/hooks/logger.sh"));
    sandbox.run(logger().arg("--probe"), "").exits(0).says("hookman");
    sandbox
        .run(logger().arg("--probe").env("HOOKMAN_SKIP", "guard,logger"), "")
        .exits(0)
        .omits("hookman");
    sandbox.forget_history();
    let quiet = sandbox.run(&mut logger(), "{}").exits(0);
    assert_eq!([quiet.stdout, quiet.stderr], ["", ""]);
}

#[test]
fn the_formatters_found_are_named() {
    let sandbox = Sandbox::new();
    sandbox.agree("init --dry-run").omits("formatters found");
    sandbox.write("project/ruff.toml", "[format]\n");
    sandbox.write_script("bin/ruff", "#!/bin/sh\n");
    sandbox.agree("init").says("formatters found: ruff");
}

#[test]
fn new_files_are_indented_as_the_projects_formatter_wants() {
    for (file, config, start) in [
        ("biome.json", "{}", "{\n\t\"hooks"),
        (".prettierrc", r#"{"tabWidth": 4}"#, "{\n    \"hooks"),
        ("README.md", "", "{\n  \"hooks"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("project/{file}"), config);
        let before = sandbox.files();
        sandbox.agree("init").exits(0);
        assert!(sandbox.read(PROJECT).starts_with(start), "{file}");
        sandbox.agree("uninstall").exits(0);
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn a_home_of_dotfiles_is_no_project_even_through_a_link() {
    let mut sandbox = Sandbox::new();
    sandbox.git(&["init", "-q", "../home"]);
    sandbox.link("linked", sandbox.path("home"));
    sandbox.set_env("HOME", sandbox.path("linked").to_str().unwrap());
    for folder in ["home/one", "home/two"] {
        sandbox.cd(folder);
        sandbox.hookman(&["undo", "--yes"]).says("nothing to undo here");
        sandbox.agree("init").exits(0);
    }
}
