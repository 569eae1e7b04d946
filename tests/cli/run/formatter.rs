use serde_json::json;

use super::{TOKEN, context_of, edit, hook, is_silent, set_options};
use crate::support::Sandbox;

const PROGRAMS: &[&str] = &["biome", "prettier", "black", "ruff", "gofmt", "clang-format", "pint"];

/// A formatter that notes its name, folder and arguments.
fn stand_in(sandbox: &Sandbox, path: &str) {
    let note = sandbox.path("ran");
    let script =
        format!("#!/bin/sh\nprintf '%s\\n' '{path}' \"$PWD\" \"$@\" >>'{}'\n", note.display());
    sandbox.write_script(path, &script);
}

fn with_all_installed() -> Sandbox {
    let sandbox = Sandbox::new();
    PROGRAMS.iter().for_each(|program| stand_in(&sandbox, &format!("bin/{program}")));
    sandbox
}

/// What the stand-ins noted after an edit to `file`.
fn after_editing(sandbox: &Sandbox, words: &str, file: &str) -> Vec<String> {
    sandbox.write(file, "text\n");
    sandbox.write("ran", "");
    is_silent(hook(sandbox, words, &edit(file)));
    let root = format!("{}/", sandbox.root.display());
    sandbox.read("ran").lines().map(|line| line.replace(&root, "")).collect()
}

#[test]
fn uses_the_formatter_that_the_project_shows() {
    let lint_only = r#"{"formatter": {"enabled": false}} // prettier formats"#;
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: &[(Files, &str, &str)] = &[
        (&[(".prettierrc", "")], "a.md", "prettier"),
        (
            &[("package.json", "\u{feff}{\"devDependencies\": {\"prettier\": \"3\"}}")],
            "a.ts",
            "prettier",
        ),
        (&[("biome.json", "{}"), (".prettierrc", "")], "a.ts", "biome"),
        (&[("biome.json", "{}"), (".prettierrc", "")], "a.md", "prettier"),
        (&[("biome.jsonc", lint_only), (".prettierrc", "")], "a.ts", "prettier"),
        (&[("biome.json", "{}"), ("web/.prettierrc", "")], "web/src/a.ts", "prettier"),
        (&[("pyproject.toml", "[tool.ruff]\r\nline-length = 99\r\n")], "a.py", "ruff"),
        (&[("pyproject.toml", "[tool.ruff.lint]\n[tool.black]\n")], "a.py", "black"),
        (&[("ruff.toml", ""), ("requirements-dev.txt", "black==25.1\n")], "a.py", "black"),
        (&[("pyproject.toml", "[dependency-groups]\ndev = [\"ruff>=0.9\"]")], "a.py", "ruff"),
        (&[(".pre-commit-config.yaml", "    - id: ruff-format\n")], "a.py", "ruff"),
        (&[("go.mod", "")], "cmd/a.go", "gofmt"),
        (&[(".clang-format", "")], "a.cpp", "clang-format"),
        (&[("composer.json", r#"{"require-dev": {"laravel/pint": "1"}}"#)], "a.php", "pint"),
        (&[("package.json", r#"{"keywords": ["prettier"]}"#)], "a.ts", ""),
        (&[("pyproject.toml", "[project]\ndependencies = [\"blackjack\"]")], "a.py", ""),
        (&[("ruff.toml", ""), (".style.yapf", "")], "a.py", ""),
        (&[("../.prettierrc", "")], "a.ts", ""),
        (&[(".prettierrc", "")], "a.py", ""),
        (&[(".prettierrc", "")], "node_modules/a/a.js", ""),
        (&[], "a.c", ""),
    ];
    for (files, edited, program) in cases {
        let sandbox = with_all_installed();
        files.iter().for_each(|(name, text)| sandbox.write(&format!("project/{name}"), text));
        let ran = after_editing(&sandbox, "formatter", &format!("project/{edited}"));
        assert_eq!(ran.first().map_or("", |path| &path["bin/".len()..]), *program, "{files:?}");
    }
}

#[test]
fn prefers_the_packages_own_tool_and_passes_the_name_as_one_argument() {
    let sandbox = with_all_installed();
    sandbox.write("project/web/.prettierrc", "");
    sandbox.write("project/.prettierignore", "");
    stand_in(&sandbox, "project/node_modules/.bin/prettier");
    let file = "project/web/--a $(b) 'c'.ts";
    let expected =
        ["project/node_modules/.bin/prettier", "project", "--write", "--ignore-unknown", file];
    assert_eq!(after_editing(&sandbox, "formatter", file), expected);
}

#[test]
fn a_formatter_that_is_not_installed_is_not_replaced_by_another() {
    let sandbox = Sandbox::new();
    stand_in(&sandbox, "bin/prettier");
    sandbox.write("project/.prettierrc", "");
    sandbox.write("project/web/biome.json", "{}");
    assert!(after_editing(&sandbox, "formatter", "project/web/a.ts").is_empty());
}

#[test]
fn leaves_files_outside_the_project() {
    let sandbox = with_all_installed();
    sandbox.write("project/.prettierrc", "");
    sandbox.write("tmp/.prettierrc", "");
    sandbox.link("project/out", sandbox.path("tmp"));
    for file in ["tmp/a.ts", "project/../tmp/a.ts", "project/out/a.ts"] {
        assert!(after_editing(&sandbox, "formatter", file).is_empty(), "{file}");
    }
}

#[test]
fn follows_claude_into_a_worktree() {
    let mut sandbox = Sandbox::new();
    sandbox.write("project/.prettierrc", "");
    sandbox.commit_all();
    stand_in(&sandbox, "project/node_modules/.bin/prettier");
    for tree in ["project/.claude/worktrees/a", "beside"] {
        sandbox.git(&["worktree", "add", "-q", sandbox.path(tree).to_str().unwrap()]);
        for folder in [tree, "project"] {
            sandbox.cd(folder);
            assert_eq!(after_editing(&sandbox, "formatter", &format!("{tree}/a.ts"))[1], tree);
        }
    }
}

#[test]
fn own_commands_get_the_name_as_one_argument_however_it_is_quoted() {
    let sandbox = with_all_installed();
    stand_in(&sandbox, "bin/own");
    sandbox.write("project/.prettierrc", "");
    let file = "project/docs/a \"b\" $(touch x);'.md";
    for run in ["own", "own {file}", "own \"{file}\"", "true && own '{file}'"] {
        set_options(
            &sandbox,
            json!({"formatter": {"commands": [{"files": "docs/*.md", "run": run}]}}),
        );
        assert_eq!(after_editing(&sandbox, "formatter", file), ["bin/own", "project", file]);
    }
    let by_user_scope = after_editing(&sandbox, "formatter --scope user", file);
    assert_eq!(by_user_scope[0], "bin/prettier", "it takes no command from a project");
}

#[test]
fn leaves_excluded_files() {
    let sandbox = with_all_installed();
    sandbox.write("project/.prettierrc", "");
    set_options(&sandbox, json!({"formatter": {"exclude": ["generated/", "/a.ts"]}}));
    assert!(after_editing(&sandbox, "formatter", "project/src/generated/x/b.ts").is_empty());
    assert!(after_editing(&sandbox, "formatter", "project/a.ts").is_empty());
    assert!(!after_editing(&sandbox, "formatter", "project/src/a.ts").is_empty());
}

#[test]
fn rustfmt_gets_the_workspaces_edition_and_no_path() {
    let sandbox = Sandbox::new();
    sandbox.write_script("bin/rustfmt", "#!/bin/sh\necho \"// $*\"; cat\n");
    sandbox.write("project/Cargo.toml", "[workspace.package]\nedition = \"2021\"\n");
    sandbox.write("project/a/Cargo.toml", "[package]\nedition.workspace = true\n");
    sandbox.write("project/b/Cargo.toml", "[package]\nedition = '2024'\n");
    for (file, edition) in [("project/a/src/lib.rs", 2021), ("project/b/src/lib.rs", 2024)] {
        after_editing(&sandbox, "formatter", file);
        assert_eq!(sandbox.read(file), format!("// --edition {edition}\ntext\n"));
    }
}

#[test]
fn a_failure_reaches_claude_and_leaves_the_file() {
    let sandbox = Sandbox::new();
    let script = format!("#!/bin/sh\nprintf '\\033[31merror\\033[0m: near {TOKEN}' >&2; exit 2\n");
    sandbox.write_script("bin/rustfmt", &script);
    sandbox.write("project/Cargo.toml", "");
    sandbox.write("project/a.rs", "fn (");
    assert_eq!(
        context_of(hook(&sandbox, "formatter", &edit("project/a.rs"))),
        "The edit to a.rs was saved but not formatted: `rustfmt` failed with exit code 2:\nerror: near ***"
    );
    assert_eq!(sandbox.read("project/a.rs"), "fn (");

    set_options(&sandbox, json!({"formatter": {"exclude": "a["}}));
    let context = context_of(hook(&sandbox, "formatter", &edit("project/a.rs")));
    assert!(
        context.contains("hookman.json:3: in `formatter`: error parsing glob 'a['"),
        "{context}"
    );
}

#[test]
fn rustfmt_keeps_a_files_line_ends_unless_the_project_sets_them() {
    let sandbox = Sandbox::new();
    sandbox.write_script("bin/rustfmt", "#!/bin/sh\nprintf '// %s' \"$*\"\n");
    for (config, expected) in
        [("", "// --config newline_style=Windows"), ("newline_style = 'Unix'", "// ")]
    {
        sandbox.write("project/rustfmt.toml", config);
        sandbox.write("project/a.rs", "fn a() {}\r\n");
        is_silent(hook(&sandbox, "formatter", &edit("project/a.rs")));
        assert_eq!(sandbox.read("project/a.rs"), expected);
    }
}

#[test]
fn black_is_held_to_the_projects_exclusions() {
    let sandbox = with_all_installed();
    sandbox
        .write("project/pyproject.toml", "[tool.black]\nexclude = 'old'\nextend-exclude = '_pb2'");
    let ran = after_editing(&sandbox, "formatter", "project/a.py");
    assert_eq!(ran[2], "--force-exclude=(?-x:old)|(?-x:_pb2)");
}

#[test]
fn init_names_the_formatters_of_the_project_and_its_packages() {
    let sandbox = with_all_installed();
    for file in ["biome.json", "packages/api/ruff.toml", "tools/go.mod", "a/b/c/.clang-format"] {
        sandbox.write(&format!("project/{file}"), "");
    }
    sandbox.hookman(&["init", "--yes"]).exits(0).says("biome, gofmt and ruff").omits("prettier");
}

#[test]
fn every_ignore_file_above_the_file_counts() {
    let sandbox = with_all_installed();
    for file in [".prettierrc", ".prettierignore", "web/.prettierignore"] {
        sandbox.write(&format!("project/{file}"), "");
    }
    let ran = after_editing(&sandbox, "formatter", "project/web/a.ts").join(" ");
    assert!(
        ran.contains(
            "--ignore-path project/.prettierignore --ignore-path project/web/.prettierignore"
        ),
        "{ran}"
    );
}

#[test]
fn a_file_that_ruff_has_only_linted_is_left_alone() {
    let sandbox = Sandbox::new();
    let ruff =
        "#!/bin/sh\ncase $2 in --check) ! grep -q untidy ;; *) echo formatted >>../ran ;; esac\n";
    sandbox.write_script("bin/ruff", ruff);
    sandbox.write("project/pyproject.toml", "[tool.ruff.lint]\n");
    sandbox.write("project/old.py", "untidy\n");
    sandbox.write("project/neat.py", "neat\n");
    sandbox.commit_all();
    let is_formatted =
        |file: &str| !after_editing(&sandbox, "formatter", &format!("project/{file}")).is_empty();
    assert_eq!(["old.py", "neat.py", "new.py"].map(is_formatted), [false, true, true]);
    sandbox.write("project/pyproject.toml", "[tool.ruff.lint]\n[tool.ruff.format]\n");
    assert!(is_formatted("old.py"));
}

#[test]
fn an_own_command_gets_the_same_with_or_without_a_shell() {
    let sandbox = Sandbox::new();
    stand_in(&sandbox, "project/tidy");
    sandbox.write_script("project/bare", "./tidy \"$@\"\n");
    for run in [
        "./tidy --in=place {file}",
        "./tidy '--in=place' {file}",
        "A=1 ./tidy --in=place",
        "./bare --in=place",
    ] {
        set_options(&sandbox, json!({"formatter": {"commands": [{"files": "*.txt", "run": run}]}}));
        let ran = after_editing(&sandbox, "formatter", "project/a $b.txt");
        assert_eq!(ran, ["project/tidy", "project", "--in=place", "project/a $b.txt"], "{run}");
    }
}
