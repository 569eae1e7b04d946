//! `hookman doctor`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: &crate::host::Host) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("`doctor` is not built yet")
}
