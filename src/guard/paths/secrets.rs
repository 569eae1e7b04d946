//! Which files are secret. Names are in lower case, outermost first.

use std::path::Path;

use super::names::{
    DATA_ENDINGS, INERT_FOLDERS, TEMPLATE_WORDS, any_named, has_word, stem_and_ending,
};
use crate::shell::listed;
use crate::text::fits_any;
use crate::{document, redact};

const FILES: &str = ".env .env.* .env-* .env_* .env*copy* *.env .dev.vars .secrets *.secret .netrc \
    _netrc .pgpass .my.cnf .git-credentials .htpasswd .pypirc .vault-token .vault_pass* .s3cfg \
    .boto .credentials.json id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_ed25519 ssh_host_*_key \
    deploy_key deploy-key private_key *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx \
    *.keytab *.tfstate *.tfstate.backup terraform.tfvars kubeconfig *.kubeconfig wp-config.php";
/// These are secret as data, such as `secrets.yml`, and not as source or prose.
const DATA_STEMS: &str = "secrets *.secrets *-secrets *_secrets secrets.* credentials \
    *-credentials *_credentials credentials.* client_secret* *adminsdk*";
/// As YAML, the same names are Kubernetes objects.
const KEY_EXPORTS: &str = "service-account*.json service_account*.json serviceaccount*.json \
    key.json *-key.json *_key.json";
const IN_HOME: &str = ".npmrc .yarnrc.yml .aws .aws/credentials .aws/sso/* .aws/cli/* .kube \
    .kube/config* .docker .docker/config.json .gnupg .gnupg/* .azure .azure/*token* .config/gcloud \
    .config/gcloud/*credentials* .config/gcloud/*tokens* .config/gh .config/gh/hosts.yml \
    .config/rclone/rclone.conf .config/doctl/config.yaml .config/sops/age/* .cargo/credentials* \
    .gem/credentials .m2/settings.xml .composer/auth.json .codex/auth.json \
    .cache/huggingface/token .password-store* .local/share/keyrings* library/keychains*";
const IN_ROOT: &str = "etc/shadow etc/gshadow etc/ssl/private* run/secrets/* var/run/secrets/*";
/// As often harmless as not, so what they hold decides.
const DOUBTFUL: &str = ".envrc .npmrc .yarnrc.yml *.tfvars auth.json token.json";

const OPEN_IN_SSH: &str = "config config.* known_hosts* authorized_keys* allowed_signers";
const CERTIFICATE_WORDS: &str =
    "cert certs certificate cacert crt csr ca chain fullchain bundle dhparam";
/// These refer to secrets, or hold them encrypted.
const INDIRECT_WORDS: &str = "external sealed sops enc";
const SOURCE_ENDINGS: &str = "js mjs cjs ts tsx jsx py rb go rs exs sh md mdx rst html ";

pub fn is_secret(path: &Path, names: &[String]) -> bool {
    let Some((name, folders)) = names.split_last() else { return false };
    // A glob is taken for the shortest name it matches.
    let name = &name.replace('*', "");
    let is_secret =
        is_secret_name(name) || is_in_secret_place(name, names) || holds_secret(name, path);
    is_secret && !is_harmless(name, folders)
}

fn is_secret_name(name: &str) -> bool {
    let (stem, ending) = stem_and_ending(name);
    fits_any(FILES, name)
        || fits_any(KEY_EXPORTS, name)
        || listed(DATA_ENDINGS, ending) && fits_any(DATA_STEMS, stem)
}

fn is_in_secret_place(name: &str, names: &[String]) -> bool {
    let (_, ending) = stem_and_ending(name);
    match names {
        [.., last] if last == ".ssh" => true,
        [.., folder, _] if folder == ".ssh" => !fits_any(OPEN_IN_SSH, name),
        [.., folder, _] if folder == ".aws" && name == "credentials" => true,
        [top, below @ ..] if top == "~" && fits_any(IN_HOME, &below.join("/")) => true,
        [top, below @ ..] if top == "/" && fits_any(IN_ROOT, &below.join("/")) => true,
        [.., folder, _] if listed("secrets .secrets", folder) => {
            listed(DATA_ENDINGS, ending) || !name.contains('.') && !name.is_empty()
        }
        _ => false,
    }
}

fn holds_secret(name: &str, path: &Path) -> bool {
    let has_one = |bytes: Vec<u8>| !redact::secrets(&String::from_utf8_lossy(&bytes)).is_empty();
    fits_any(DOUBTFUL, name) && document::read_bytes(path).ok().flatten().is_some_and(has_one)
}

/// Whether a file with a secret's name is public, a template, source or a test's data.
fn is_harmless(name: &str, folders: &[String]) -> bool {
    let (stem, ending) = stem_and_ending(name);
    let is_open = match ending {
        "pub" => true,
        "pem" | "key" if has_word(stem, "pub public pubkey publickey") => true,
        "pem" if folders.ends_with(&["ssl".into(), "certs".into()]) => true,
        "pem" => has_word(stem, CERTIFICATE_WORDS) && !has_word(stem, "key priv private privkey"),
        // A key for `example.com` is a real key.
        "key" => false,
        _ => {
            has_word(name, TEMPLATE_WORDS)
                || has_word(name, INDIRECT_WORDS)
                || listed(SOURCE_ENDINGS, ending)
        }
    };
    is_open || any_named(folders, INERT_FOLDERS)
}

/// Whether changing the file can let someone in, though reading it does no harm.
pub fn grants_access(names: &[String]) -> bool {
    matches!(names, [.., folder, name] if folder == ".ssh" && fits_any("authorized_keys* config", name))
}

pub fn is_template(path: &str) -> bool {
    has_word(path.rsplit('/').next().unwrap_or(path), TEMPLATE_WORDS)
}

/// Whether the file `name` in the project at `root` is secret.
pub fn is_secret_file(root: &Path, name: &str) -> bool {
    is_secret(&root.join(name), &super::places::lowered(Path::new(name)))
}
