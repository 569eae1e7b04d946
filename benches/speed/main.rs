//! Times every command and template as whole processes, and prints the tables of
//! `docs/performance.md`.
//!
//! `cargo bench` runs it all, and `cargo bench -- NAME` one part. Peers are taken from `PATH`.

#[path = "../../tests/support/mod.rs"]
mod support;

mod commands;
mod hooks;
mod scenes;
mod timing;

use std::path::PathBuf;

/// Those that report memory come first, while this process is still small.
const PARTS: [(&str, fn()); 6] = [
    ("logs", commands::beside_jq),
    ("commands", commands::each_command),
    ("agnix", commands::beside_agnix),
    ("templates", hooks::each_template),
    ("formatter", hooks::formatter_overhead),
    ("calls", hooks::every_call),
];

fn main() {
    let named: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, part) in PARTS {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            part();
        }
    }
}

fn peer(name: &str) -> Option<PathBuf> {
    which::which(name).inspect_err(|_| eprintln!("`{name}` is not on PATH, so it is left out")).ok()
}

fn table(title: &str, columns: &[&str]) {
    println!(
        "\n## {title}\n\n| {} |\n|---{}|",
        columns.join(" | "),
        "|--:".repeat(columns.len() - 1)
    );
}
