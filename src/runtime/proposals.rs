//! Options for check and gate that suit a project, for `hookman add` to offer.

use std::path::Path;

use serde_json::{Value, json};

use super::check::CheckOptions;
use super::gate::GateOptions;
use super::manifest::Manifests;
use super::manifest::Sign::{File, Key, NodePackage, PythonPackage};
use super::sections::Section;

const SCRIPTS: &str = "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}";

#[derive(Default)]
struct Proposal {
    check: Vec<Value>,
    gate: Vec<Value>,
}

/// The section of `hookman.json`, named as `template` is, that the project's manifests suggest.
pub fn propose_options(template: &str, project: &Path) -> Option<Value> {
    let (mut proposal, mut manifests) = (Proposal::default(), Manifests::of(project));
    for propose in [cargo, node, python, go, composer] {
        propose(&mut manifests, &mut proposal);
    }
    let commands = match template {
        CheckOptions::NAME => proposal.check,
        GateOptions::NAME => proposal.gate,
        _ => return None,
    };
    (!commands.is_empty()).then(|| json!({"commands": commands}))
}

impl Proposal {
    fn quick(&mut self, files: &str, run: &str) {
        self.check.push(json!({"files": files, "run": run}));
    }

    fn slow(&mut self, files: &str, run: &str) {
        self.check.push(json!({"files": files, "run": run, "async": true}));
    }

    fn gate(&mut self, run: &str) {
        self.gate.push(run.into());
    }
}

fn cargo(manifests: &mut Manifests, proposal: &mut Proposal) {
    if manifests.show(File(&["Cargo.toml"])) {
        proposal.slow("*.rs", "cargo check --workspace --all-targets --quiet");
        proposal.gate("cargo test --workspace --quiet");
    }
}

fn node(manifests: &mut Manifests, proposal: &mut Proposal) {
    let locks = [
        (File(&["pnpm-lock.yaml"]), "pnpm"),
        (File(&["yarn.lock"]), "yarn"),
        (File(&["bun.lock", "bun.lockb"]), "bun"),
    ];
    let manager = locks.iter().find(|(lock, _)| manifests.show(*lock)).map_or("npm", |lock| lock.1);
    let scripts = manifests.value("package.json", "/scripts").cloned().unwrap_or_default();
    // `npm init` writes a test script that only fails; the others never end, or change files.
    let is_check = |run: &str| {
        !["no test specified", "--watch", "--fix", "--write"]
            .iter()
            .any(|it| run.replace("--watchAll=false", "").contains(it))
    };
    let exists = |name: &&str| scripts[name].as_str().is_some_and(is_check);
    let scripts = ["lint", "typecheck", "test"].into_iter().filter(exists);
    let runs: Vec<_> = scripts.map(|name| format!("{manager} run {name}")).collect();
    runs.iter().for_each(|run| proposal.gate(run));

    let before = proposal.check.len();
    if manifests.show(NodePackage("eslint")) {
        proposal.quick(SCRIPTS, "eslint {file}");
    } else if manifests.show(NodePackage("@biomejs/biome")) {
        proposal.quick(SCRIPTS, "biome lint --no-errors-on-unmatched {file}");
    }
    if manifests.show(NodePackage("vitest")) {
        proposal.slow(SCRIPTS, "vitest related --run --passWithNoTests {file}");
    } else if manifests.show(NodePackage("jest")) {
        proposal.slow(SCRIPTS, "jest --passWithNoTests --findRelatedTests {file}");
    }
    if let Some(run) = runs.first().filter(|_| proposal.check.len() == before) {
        proposal.slow(SCRIPTS, run);
    }
}

fn python(manifests: &mut Manifests, proposal: &mut Proposal) {
    let runners = [(File(&["uv.lock"]), "uv run "), (File(&["poetry.lock"]), "poetry run ")];
    let runner = runners.iter().find(|(lock, _)| manifests.show(*lock)).map_or("", |lock| lock.1);
    let ruff = [
        Key("pyproject.toml", "/tool/ruff"),
        File(&["ruff.toml", ".ruff.toml"]),
        PythonPackage("ruff"),
    ];
    if manifests.show_any(&ruff) {
        proposal.quick("*.py", &format!("{runner}ruff check --force-exclude {{file}}"));
        proposal.gate(&format!("{runner}ruff check"));
    }
    let pytest = [
        Key("pyproject.toml", "/tool/pytest"),
        File(&["pytest.ini", "conftest.py", "tests/conftest.py"]),
        PythonPackage("pytest"),
    ];
    if manifests.show_any(&pytest) {
        proposal.slow("{test_*,*_test}.py", &format!("{runner}pytest -q {{file}}"));
        proposal.gate(&format!("{runner}pytest -q"));
    }
}

fn go(manifests: &mut Manifests, proposal: &mut Proposal) {
    if manifests.show(File(&["go.mod"])) {
        proposal.quick("*.go", "go vet {dir}");
        proposal.slow("*.go", "go test {dir}");
        proposal.gate("go vet ./...");
        proposal.gate("go test ./...");
    }
}

fn composer(manifests: &mut Manifests, proposal: &mut Proposal) {
    if manifests.show(File(&["composer.json"])) {
        proposal.quick("*.php", "php -l {file}");
    }
    let tests = [
        ("/scripts/test", "composer test"),
        ("/require-dev/pestphp~1pest", "pest"),
        ("/require-dev/phpunit~1phpunit", "phpunit"),
    ];
    if let Some((_, run)) = tests.iter().find(|(key, _)| manifests.show(Key("composer.json", key)))
    {
        proposal.gate(run);
    }
}
