//! `hookman test`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: &crate::host::Host) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("`test` is not built yet")
}
