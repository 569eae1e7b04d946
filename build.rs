//! Links a release build for Linux statically, at a fixed address, and with the hooks' code together.
//!
//! The guard and the logger start before and after every tool call, and loading and relocating a
//! dynamic executable is a fifth of what they cost. Cargo's own switch for this is in
//! `.cargo/config.toml`, which `cargo install --git` does not read.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The shared libraries that rustc asks for. A linker script stands in for each.
const SHARED_LIBRARIES: &[&str] = &["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];

/// Before 2.34, a static glibc cannot look up a host without loading shared libraries.
const PROBE: &str = r#"
unsafe extern "C" {
    fn gnu_get_libc_version() -> *const std::ffi::c_char;
}
fn main() {
    let version = unsafe { std::ffi::CStr::from_ptr(gnu_get_libc_version()) }.to_str().unwrap();
    let numbers: Vec<u32> = version.split('.').map(|number| number.parse().unwrap()).collect();
    assert!(numbers[..] >= [2, 34][..]);
    assert!(std::panic::catch_unwind(|| panic!()).is_err());
}
"#;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=link/hot-code.ld");
    println!("cargo::rustc-check-cfg=cfg(static_glibc, fuzzing)");
    let var = |name| env::var(name).unwrap_or_default();
    let is_native_glibc = var("TARGET") == var("HOST") && var("TARGET").ends_with("linux-gnu");
    // Whoever sets flags of their own, as a distribution does, decides how to link.
    if !is_native_glibc || var("PROFILE") != "release" || !var("CARGO_ENCODED_RUSTFLAGS").is_empty()
    {
        return;
    }
    // Some distributions package `libc.a` apart. Without it the usual dynamic build is made.
    let folder = PathBuf::from(var("OUT_DIR"));
    if let Some(arguments) = static_arguments(&folder).filter(|found| probe(&folder, found)) {
        println!("cargo::rustc-cfg=static_glibc");
        let order = format!("-T{}/link/hot-code.ld", var("CARGO_MANIFEST_DIR"));
        // Not every linker takes such a script.
        let ordered = [&arguments[..], &[order]].concat();
        let arguments = if probe(&folder, &ordered) { &ordered[..] } else { &arguments };
        arguments.iter().for_each(|each| println!("cargo::rustc-link-arg-bins={each}"));
    }
}

fn static_arguments(folder: &Path) -> Option<[String; 4]> {
    let mut script = "GROUP(".to_owned();
    for archive in ["libc.a", "libm.a", "libgcc.a", "libgcc_eh.a"] {
        let found = Command::new("cc").arg(format!("-print-file-name={archive}")).output().ok()?;
        script += &format!("\"{}\" ", String::from_utf8(found.stdout).ok()?.trim());
    }
    for name in SHARED_LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), format!("{script})")).ok()?;
    }
    // Rust refers to this weakly, and without it starts a program in another folder by `fork`.
    let quick_spawn = "-Wl,-u,posix_spawn_file_actions_addchdir_np";
    Some([
        format!("-L{}", folder.to_str()?),
        "-static".into(),
        "-no-pie".into(),
        quick_spawn.into(),
    ])
}

/// Whether a small program links with `arguments`, and runs.
fn probe(folder: &Path, arguments: &[String]) -> bool {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|done| done.status.success());
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.arg(&source).arg("--edition=2024").arg("-o").arg(&program);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|each| format!("-Clink-arg={each}")));
    fs::write(&source, PROBE).is_ok()
        && succeeds(&mut rustc)
        && succeeds(&mut Command::new(program))
}
