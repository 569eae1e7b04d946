//! Verdicts that depend on what is on the disk.

use super::Scene;

#[test]
fn links_are_followed() {
    let scene = Scene::new();
    scene.sandbox.link("home/app/notes.txt", ".env");
    scene.sandbox.link("home/app/keys", "../.ssh");
    scene.sandbox.link("home/app/papers", "../Documents");
    scene.sandbox.link("home/app/dangling", ".claude/settings.local.json");
    scene.sandbox.link("home/app/loop", "loop");
    scene.expect(&[
        ("Read notes.txt", "ask read-secret"),
        ("cat *.txt", "ask read-secret"),
        ("cat .*", "ask read-secret"),
        ("cat keys/other", "ask read-secret"),
        ("cat papers/../.aws/credentials", "ask read-secret"),
        ("Write dangling", "ask hook-config"),
        ("rm -rf papers/", "ask delete-outside"),
        ("rm -rf papers/*", "ask delete-outside"),
        ("rm -rf papers notes.txt", "pass"),
        ("Read loop/a", "pass"),
    ]);
}

#[test]
fn settings_are_protected_wherever_they_are_kept() {
    let mut scene = Scene::new();
    scene.sandbox.link("home/work-config/settings.json", "../dotfiles/claude.json");
    scene
        .sandbox
        .set_env("CLAUDE_CONFIG_DIR", scene.sandbox.path("home/work-config").to_str().unwrap());
    scene.expect(&[
        ("Write ../dotfiles/claude.json", "ask hook-config"),
        ("Edit ../work-config/hooks/guard.sh", "ask hook-config"),
        ("echo /bin/true > ~/.local/state/hookman/program", "ask hook-config"),
        ("Write ../work-config/plans/a.md", "pass"),
    ]);
}

#[test]
fn a_folder_is_safe_to_delete_once_its_work_is_committed() {
    let scene = Scene::new();
    scene.sandbox.write("home/app/src/__pycache__/a.pyc", "");
    scene.expect(&[("rm -rf src", "pass")]);
    scene.sandbox.write("home/app/src/index.ts", "changed");
    scene
        .bash("rm -rf dist; rm -rf src")
        .says("`rm -rf src` deletes work that is not committed (src/index.ts)");
    scene.expect(&[
        ("find . -name '*.ts' -delete", "ask delete-uncommitted"),
        ("git rm -rf src", "ask delete-uncommitted"),
        ("rm -rf s*", "ask delete-uncommitted"),
        ("find . -name '*.snap' -delete", "pass"),
    ]);
    scene.sandbox.write("home/app/.gitignore", "packages/\n");
    scene.sandbox.commit_all();
    scene.expect(&[("rm -rf src packages", "pass")]);
}

#[test]
fn without_git_every_source_folder_holds_work() {
    let scene = Scene::new();
    std::fs::remove_dir_all(scene.sandbox.path("home/app/.git")).unwrap();
    scene.expect(&[("rm -rf src", "ask delete-uncommitted"), ("rm -rf dist gone", "pass")]);
}

#[test]
fn a_home_inside_a_temporary_folder_is_still_protected() {
    let mut scene = Scene::new();
    let root = scene.sandbox.root.to_str().unwrap().to_owned();
    scene.sandbox.set_env("TMPDIR", &root);
    scene.expect(&[
        ("rm -rf $TMPDIR/tmp/run", "pass"),
        ("rm -rf $TMPDIR/ho*", "deny delete-system"),
        ("rm -rf $TMPDIR/home/app", "deny delete-project"),
        ("rm -rf $TMPDIR/home/Documents", "ask delete-outside"),
    ]);
}

#[test]
fn a_worktree_and_a_subfolder_belong_to_the_project() {
    let mut scene = Scene::new();
    scene.sandbox.git(&["worktree", "add", "-q", "../app-fix"]);
    scene.sandbox.cd("home/app-fix");
    scene.expect(&[
        ("rm -rf src dist", "pass"),
        ("rm -rf .", "deny delete-project"),
        ("rm -rf ../app/.git", "deny delete-project"),
    ]);
    scene.sandbox.cd("home/app/packages/api");
    scene.sandbox.set_env("CLAUDE_PROJECT_DIR", scene.sandbox.start.clone().to_str().unwrap());
    scene.expect(&[("rm -rf ../../dist", "pass"), ("rm -rf ../../.git", "deny delete-project")]);
}

#[test]
fn a_doubtful_file_is_secret_only_if_it_holds_a_secret() {
    let scene = Scene::new();
    scene.sandbox.write("home/app/.npmrc", "engine-strict=true\n");
    scene.sandbox.write("home/app/.envrc", "export DB_PASSWORD=correct-horse\n");
    scene.expect(&[("Edit .npmrc", "pass"), ("Read .envrc", "ask read-secret")]);
}

#[test]
fn a_template_may_start_a_secret_file_but_not_replace_one() {
    Scene::new().expect(&[
        ("cp .env.example .env.local", "pass"),
        ("cp .env.example .env", "ask write-secret"),
    ]);
}

#[test]
fn git_verdicts_follow_the_repository() {
    let scene = Scene::new();
    scene.expect(&[
        ("git checkout src", "ask git-discard"),
        ("git push --force-with-lease", "pass"),
    ]);
    scene.sandbox.git(&["branch", "src"]);
    scene.sandbox.git(&["switch", "-q", "-c", "main"]);
    scene.expect(&[
        ("git checkout src", "pass"),
        ("git push --force-with-lease", "ask git-force-push"),
    ]);
}

#[test]
fn a_path_is_followed_through_what_commands_print() {
    Scene::new().expect(&[
        (r#"top=$(git rev-parse --show-toplevel || pwd); rm -rf "$top/dist""#, "pass"),
        (r#"top=$(cd .. && pwd); rm -rf "$top/Documents""#, "ask delete-outside"),
        ("{ make help; echo 'rm -rf .git'; } | sh", "deny delete-project"),
    ]);
}

#[test]
fn what_has_no_other_copy_is_asked_about() {
    let scene = Scene::new();
    scene.sandbox.write("home/.bashrc", "alias l=ls\n");
    scene.sandbox.write("home/app/.gitignore", ".env\n");
    scene.expect(&[
        ("rm -rf src", "pass"),
        ("echo A=1 >~/.bashrc", "ask replace-profile"),
        ("echo A=1 >>~/.bashrc", "pass"),
        ("echo A=1 >~/.zshrc", "pass"),
    ]);
    scene.sandbox.write("home/app/src/.env", "A=1\n");
    scene.expect(&[("rm -rf src", "ask write-secret")]);
}
