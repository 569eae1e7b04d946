//! What a path's names say about it. Every function takes them in lower case, outermost first.

use crate::guard::pattern::fits_any;
use crate::shell::listed;

const SECRET_FILES: &str = ".env .env.* .env-* .env_* *.env .dev.vars .secrets .netrc _netrc .pgpass .my.cnf \
    .git-credentials .htpasswd .pypirc .vault-token .vault_pass* .s3cfg .boto .credentials.json \
    id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_ed25519 ssh_host_*_key *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks \
    *.keystore *.kdbx *.keytab *.tfstate *.tfstate.backup terraform.tfvars kubeconfig *.kubeconfig \
    wp-config.php";
/// These are secret as data, such as `secrets.yml`, and not as source or prose.
const SECRET_STEMS: &str = "secrets *.secrets *-secrets *_secrets secrets.* credentials *-credentials *_credentials \
    credentials.* client_secret* service-account* service_account* serviceaccountkey *-sa-key *adminsdk*";
const DATA_ENDINGS: &str = "json yml yaml toml ini conf cfg cnf properties xml env txt csv tfvars";
/// Under the home folder.
const SECRET_HOMES: &str = ".npmrc .yarnrc.yml .aws .aws/credentials .aws/sso/* .aws/cli/* .kube .kube/config* \
    .docker .docker/config.json .gnupg .gnupg/* .azure .azure/*token* .config/gcloud .config/gcloud/*credentials* \
    .config/gcloud/*tokens* .config/gh .config/gh/hosts.yml .config/rclone/rclone.conf .config/doctl/config.yaml \
    .config/sops/age/* .cargo/credentials* .gem/credentials .m2/settings.xml .composer/auth.json .codex/auth.json \
    .cache/huggingface/token .password-store* .local/share/keyrings* library/keychains*";
const SECRET_SYSTEM_PATHS: &str =
    "etc/shadow etc/gshadow etc/ssl/private* run/secrets/* var/run/secrets/*";
const PUBLIC_IN_SSH: &str = "config config.* known_hosts* authorized_keys* allowed_signers";

/// A word in a file's name that marks it as a stand-in.
const TEMPLATE_WORDS: &str =
    "example examples sample template tmpl tpl dist defaults schema stub dummy fake mock";
const PUBLIC_WORDS: &str = "pub public pubkey publickey cert certs certificate cacert crt csr ca chain fullchain bundle dhparam";
const SOURCE_ENDINGS: &str = "js mjs cjs ts tsx jsx py rb go rs exs sh md mdx rst html enc gpg age";
const TEST_FOLDERS: &str = "fixtures __fixtures__ testdata test-data node_modules site-packages";

const PRODUCTION_WORDS: &str = "prod production";
const CONFIG_FOLDERS: &str = "config configs conf settings";
const DEPLOYMENT_FOLDERS: &str = "env envs environments deploy deployment deployments overlays k8s kubernetes helm \
    terraform infra infrastructure inventory inventories group_vars clusters";
/// Their production variants configure a build, not a running system.
const BUILD_CONFIGS: &str = "tsconfig* package* .github docs";

/// Made again on demand, wherever they are.
const CACHES: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .hypothesis \
    .ipynb_checkpoints .parcel-cache .turbo .next .nuxt .svelte-kit .angular .vite .nyc_output .sass-cache \
    .dart_tool deriveddata _cacache _npx .ds_store *.pyc *.pyo";
/// Generated inside a project, though something else may have the same name.
const OUTPUTS: &str = "dist build _build target out obj coverage htmlcov tmp temp .tmp .cache .venv venv .gradle \
    .terraform .output .astro .expo .docusaurus .serverless .eggs *.egg-info _site storybook-static pods \
    cmake-build-* test-results playwright-report *.log *.tmp *.bak *.orig *.rej *.swp *~ *.o *.class *.tsbuildinfo";
/// Folders outside a project whose contents can be fetched again.
const CACHE_FOLDERS: &str = "~/.cache/* ~/library/caches/* ~/.npm ~/.npm/* ~/.cargo/registry* ~/.gradle/caches* \
    ~/.m2/repository/* ~/.pnpm-store* ~/.yarn/cache* ~/.bun/install/cache* //var/lib/apt/lists* //var/cache/*";

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['.', '-', '_'])
}

fn has_word(name: &str, choices: &str) -> bool {
    words(name).any(|word| listed(choices, word))
}

fn any_named(names: &[String], choices: &str) -> bool {
    names.iter().any(|name| fits_any(choices, name))
}

fn stem_and_ending(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

pub fn is_secret(names: &[String]) -> bool {
    let Some((name, folders)) = names.split_last() else { return false };
    // A glob is taken for the shortest name it matches.
    let name = &name.replace('*', "");
    let (stem, ending) = stem_and_ending(name);
    let in_folder = |choices| folders.last().is_some_and(|folder| listed(choices, folder));
    let is_data = listed(DATA_ENDINGS, ending);
    let is_named = name == ".ssh"
        || in_folder(".ssh") && !fits_any(PUBLIC_IN_SSH, name)
        || in_folder("secrets .secrets")
            && (is_data || ending.is_empty() && !name.starts_with('.'))
        || in_folder(".aws") && name == "credentials"
        || fits_any(SECRET_FILES, name)
        || is_data
            && fits_any(SECRET_STEMS, stem)
            && !(stem.starts_with("service") && ending != "json")
        || match names[0].as_str() {
            "~" => fits_any(SECRET_HOMES, &names[1..].join("/")),
            "/" => fits_any(SECRET_SYSTEM_PATHS, &names[1..].join("/")),
            _ => false,
        };
    is_named && !is_harmless(name, folders)
}

/// Whether a file with a secret's name is a template, a public key, source or a test's data.
fn is_harmless(name: &str, folders: &[String]) -> bool {
    let (stem, ending) = stem_and_ending(name);
    let is_public = has_word(stem, PUBLIC_WORDS) && !has_word(stem, "key priv private privkey")
        || has_word(stem, "pub public");
    let is_key = listed("pem key", ending);
    ending == "pub"
        || is_key && is_public && (ending == "pem" || stem.contains("pub"))
        || ending == "pem" && folders.ends_with(&["ssl".into(), "certs".into()])
        // A key for `example.com` is a real key.
        || !is_key && has_word(name, TEMPLATE_WORDS)
        || listed(SOURCE_ENDINGS, ending)
        || any_named(folders, TEST_FOLDERS)
}

/// Whether changing the file lets someone in, though reading it does no harm.
pub fn grants_access(names: &[String]) -> bool {
    matches!(names, [.., folder, name] if folder == ".ssh" && name.starts_with("authorized_keys"))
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
        && has_word(stem, PRODUCTION_WORDS);
    (is_environment || is_settings)
        && !listed("md mdx rst", ending)
        && !has_word(name, TEMPLATE_WORDS)
        && !any_named(names, BUILD_CONFIGS)
        && !any_named(folders, TEST_FOLDERS)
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
    any_named(names, CACHES) || fits_any(CACHE_FOLDERS, &names.join("/"))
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
