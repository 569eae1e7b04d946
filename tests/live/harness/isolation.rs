//! Moves the whole test process into private namespaces: only loopback, and a throwaway `/etc`.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use hookman::claude::VERIFIED_RELEASE;

use crate::support::Sandbox;

/// Set inside the namespaces, to the client's path.
const CLIENT: &str = "HOOKMAN_LIVE_CLIENT";

const ENTER: &str = r#"
ip link set lo up
mkdir -p "$0" && mount -t tmpfs tmpfs "$0" && mkdir "$0/upper" "$0/work"
(cd "$0" && mount -t overlay overlay -o lowerdir=/etc,upperdir=upper,workdir=work /etc)
mkdir -p /etc/claude-code && mount -t tmpfs tmpfs /etc/claude-code
exec "$@"
"#;

const MOUNT_MANAGED: &str = r#"mount --bind "$0" /etc/claude-code && exec "$@""#;

// The test runner owns `main` and starts threads at once, so this has to happen before it.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = restart_in_namespaces;

extern "C" fn restart_in_namespaces() {
    if env::var_os(CLIENT).is_some() {
        return;
    }
    let client = env::var_os("CLAUDE_BIN").map_or_else(install_client, PathBuf::from);
    if env::args().any(|argument| argument.starts_with("record")) {
        // There is no network from here on.
        sdk_types();
    }
    let error = Command::new("unshare")
        .args(["--map-root-user", "--mount", "--net", "sh", "-ec", ENTER])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("etc"))
        .args(env::args_os())
        .env(CLIENT, client.canonicalize().expect("no Claude Code at `CLAUDE_BIN`"))
        .exec();
    panic!("cannot run `unshare`: {error}");
}

fn install_client() -> PathBuf {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    installed(&format!("claude-code-linux-{processor}"), VERIFIED_RELEASE, "claude")
}

/// The type declarations of the Agent SDK that goes with the pinned release.
pub fn sdk_types() -> PathBuf {
    let (_, patch) = VERIFIED_RELEASE.rsplit_once('.').unwrap();
    installed("claude-agent-sdk", &format!("0.3.{patch}"), "sdk.d.ts")
}

/// A file of one of Anthropic's npm packages, which is installed on first use.
fn installed(name: &str, version: &str, file: &str) -> PathBuf {
    let package = format!("@anthropic-ai/{name}");
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{version}"));
    let file = prefix.join("node_modules").join(&package).join(file);
    if !file.exists() {
        let mut npm = Command::new("npm");
        npm.args(["install", "--ignore-scripts", "--omit=optional", "--omit=peer", "--prefix"]);
        let status = npm.arg(&prefix).arg(format!("{package}@{version}")).status();
        assert!(status.is_ok_and(|it| it.success()), "`npm` could not install `{package}`");
    }
    file
}

/// The real `claude` program.
pub fn client_path() -> PathBuf {
    env::var_os(CLIENT).expect("not inside the namespaces").into()
}

/// The client in a sandbox, whose `managed/` it sees as the system's managed settings.
pub fn client(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command(which::which("unshare").unwrap());
    command.args(["--mount", "/bin/sh", "-c"]);
    // The sandbox's `PATH` is the test's to choose, and may lack `mount`.
    let mount = which::which("mount").unwrap();
    command.arg(MOUNT_MANAGED.replacen("mount", mount.to_str().unwrap(), 1));
    command.arg(sandbox.path("managed")).arg(client_path());
    command
}
