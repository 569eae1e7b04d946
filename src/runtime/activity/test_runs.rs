//! Which files are source, and which commands run tests.

use std::path::Path;

use crate::runtime::commands::Invocation;
use crate::shell::{listed, program_name};

const SOURCE: &str = "c cc cpp cs cxx clj dart ex exs go h hpp hs java js jsx cjs mjs kt lua m ml \
    php py rb rs scala svelte swift ts tsx cts mts vue zig";
const RUNNERS: &str = "pytest py.test unittest tox nox jest vitest mocha ava karma phpunit pest \
    rspec ctest bats gotestsum";
/// Programs that run tests when an argument says so.
const LAUNCHERS: &str = "cargo go npm pnpm yarn bun deno node make just task mvn mvnw gradle \
    gradlew dotnet mix swift zig bazel composer php rake rails sbt flutter dart stack cabal lein \
    turbo nx ng playwright cypress hatch python python3 sh bash meson ninja";

/// What a launcher does to a runner or a test file, short of running it.
const NOT_RUNS: &str = "add i install require remove uninstall pip py_compile compileall ruff black mypy \
    fmt clippy check vet eslint prettier tsc";

pub fn is_source(file: &Path) -> bool {
    file.extension().and_then(|extension| extension.to_str()).is_some_and(|it| listed(SOURCE, it))
}

pub fn is_test_run(invocation: &Invocation) -> bool {
    let program = invocation.program();
    let arguments = invocation.words.get(1..).unwrap_or_default();
    let is_no_run = arguments.iter().take(3).any(|word| listed(NOT_RUNS, word));
    // A bare `test` is the shell's own.
    (names_tests(program) && invocation.words.first().is_some_and(|word| word != "test"))
        || (listed(LAUNCHERS, program)
            && !is_no_run
            && arguments.iter().any(|word| {
                names_tests(program_name(word))
                    || (word == "t" && listed("npm pnpm cargo", program))
            }))
        || (program == "make" && arguments.iter().any(|word| word == "check"))
}

/// A runner, or a name such as `test:unit` or `run-tests.sh`.
fn names_tests(name: &str) -> bool {
    listed(RUNNERS, name)
        || (name != "--tests"
            && name
                .split(['-', '_', ':', '.'])
                .any(|part| listed("test tests nextest spec e2e", part)))
}
