//! What a path's names say about it. Every function takes them in lower case, outermost first.

use crate::shell::listed;
use crate::text::fits_any;

pub const DATA_ENDINGS: &str =
    "json yml yaml toml ini conf cfg cnf properties xml env txt csv tfvars";
/// A word in a file's name that marks it as a stand-in.
pub const TEMPLATE_WORDS: &str =
    "example examples sample template tmpl tpl dist defaults schema stub dummy fake mock";
/// Nothing in these is in real use as a secret or as config.
pub const INERT_FOLDERS: &str =
    "fixtures __fixtures__ testdata test-data node_modules site-packages locales i18n";

const PRODUCTION_WORDS: &str = "prod production";
const CONFIG_FOLDERS: &str = "config configs conf settings";
const CONFIG_WORDS: &str = "config conf settings application app values compose env vars";
const DEPLOYMENT_FOLDERS: &str = "env envs environments deploy deployment deployments overlays k8s \
    kubernetes helm terraform infra infrastructure inventory inventories group_vars clusters";
/// Their production variants configure a build, not a running system.
const BUILD_CONFIGS: &str = "tsconfig* package* .github docs";

/// Made again on demand, wherever they are.
const CACHES: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox \
    .hypothesis .ipynb_checkpoints .parcel-cache .turbo .next .nuxt .svelte-kit .angular .vite \
    .nyc_output .sass-cache .dart_tool deriveddata _cacache _npx .ds_store *.pyc *.pyo";
/// Generated inside a project, though something else may have the same name.
const OUTPUTS: &str = "dist build _build target out obj coverage htmlcov tmp temp .tmp .cache \
    .venv venv .gradle .terraform .output .astro .expo .docusaurus .serverless .eggs *.egg-info \
    _site storybook-static pods cmake-build-* test-results playwright-report *.log *.tmp *.bak \
    *.orig *.rej *.swp *~ *.o *.class *.tsbuildinfo";
/// Folders outside a project whose contents can be fetched again.
const CACHE_FOLDERS: &str = "~/.cache/* ~/library/caches/* ~/.npm ~/.npm/* ~/.cargo/registry* \
    ~/.gradle/caches* ~/.m2/repository/* ~/.pnpm-store* ~/.yarn/cache* ~/.bun/install/cache* \
    //var/lib/apt/lists* //var/cache/*";

pub fn has_word(name: &str, choices: &str) -> bool {
    name.split(['.', '-', '_']).any(|word| listed(choices, word))
}

pub fn any_named(names: &[String], choices: &str) -> bool {
    names.iter().any(|name| fits_any(choices, name))
}

pub fn stem_and_ending(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

pub fn is_production(names: &[String]) -> bool {
    let Some((name, folders)) = names.split_last() else { return false };
    if !names.iter().any(|name| has_word(name, PRODUCTION_WORDS)) {
        return false;
    }
    let (stem, ending) = stem_and_ending(name);
    let is_config =
        |name: &String| listed(CONFIG_FOLDERS, name) || listed(DEPLOYMENT_FOLDERS, name);
    let below_config = names.iter().skip_while(|name| !is_config(name)).skip(1);
    let is_environment =
        below_config.into_iter().any(|name| listed(PRODUCTION_WORDS, stem_and_ending(name).0));
    let is_settings = listed(DATA_ENDINGS, ending)
        && !listed("txt csv", ending)
        && has_word(stem, PRODUCTION_WORDS)
        && (stem.split('.').any(|word| listed(PRODUCTION_WORDS, word))
            || has_word(stem, CONFIG_WORDS)
            || folders.iter().any(is_config));
    (is_environment || is_settings)
        && !listed("md mdx rst", ending)
        && !has_word(name, TEMPLATE_WORDS)
        && !any_named(names, BUILD_CONFIGS)
        && !any_named(folders, INERT_FOLDERS)
}

/// Whether the file is the kind of production config that holds addresses and passwords.
pub fn holds_production_values(names: &[String]) -> bool {
    let is_data = names.last().is_some_and(|name| listed(DATA_ENDINGS, stem_and_ending(name).1));
    is_data && any_named(names, CONFIG_FOLDERS) && is_production(names)
}

/// Whether the path is a `.claude` folder, or the settings, hooks or options in one.
pub fn is_hook_config(names: &[String]) -> bool {
    let inside = names.iter().rposition(|name| name == ".claude").map(|at| &names[at + 1..]);
    inside.is_some_and(configures_hooks) || names == ["~", ".claude.json"]
}

/// The same, for a path from inside such a folder.
pub fn configures_hooks(inside: &[String]) -> bool {
    match inside {
        [] => true,
        [first, ..] if first == "hooks" => true,
        [name] => fits_any("settings*.json hookman*.json", name),
        _ => false,
    }
}

pub fn is_cache(names: &[String]) -> bool {
    // In `lib`, it holds the programs that were installed for the whole machine.
    let is_installed = names.windows(2).any(|pair| pair == ["lib", "node_modules"]);
    any_named(names, CACHES) && !is_installed || fits_any(CACHE_FOLDERS, &names.join("/"))
}

/// Whether the path is build output, or inside some. Under `src`, a `build` is more likely source.
pub fn is_generated(names: &[String]) -> bool {
    let before_source = names.iter().position(|name| name == "src").unwrap_or(names.len());
    let is_litter =
        names.last().is_some_and(|name| name.contains(['.', '~']) && fits_any(OUTPUTS, name));
    is_cache(names) || is_litter || any_named(&names[..before_source], OUTPUTS)
}

/// Whether the path is a `.git` folder, or a part of one that cannot be made again.
pub fn is_history(names: &[String]) -> bool {
    let inside = names.iter().position(|name| name == ".git").map(|at| &names[at + 1..]);
    inside.is_some_and(|inside| {
        let is_vital =
            |name: &String| listed("objects refs logs head packed-refs config index modules", name);
        inside.first().is_none_or(is_vital) && !any_named(inside, "*.lock tmp_* original remotes")
    })
}
