//! The flags that say which settings to read, shared by `list`, `test` and `doctor`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::claude::{HookSet, Inputs};
use crate::host::Host;

#[derive(clap::Args)]
#[group(id = "view")]
pub struct Args {
    /// Also read this file, as `claude --settings FILE` would
    #[arg(long, value_name = "FILE", display_order = 90)]
    settings: Option<PathBuf>,

    /// Read managed settings from this folder instead of the system's
    #[arg(long, value_name = "DIR", display_order = 90)]
    managed_dir: Option<PathBuf>,
}

impl Args {
    pub fn inputs(&self, host: &Host) -> Result<Inputs> {
        let from_start = |path: &Path| host.start.join(path).components().collect::<PathBuf>();
        let settings = self.settings.as_deref().map(from_start);
        if let Some(file) = &settings {
            ensure!(
                file.exists(),
                "`--settings` names `{}`, which does not exist",
                host.display(file)
            );
        }
        let managed_dir = self.managed_dir.as_deref().map(from_start);
        Ok(Inputs { settings, managed_dir, ..Inputs::default() })
    }

    pub fn load(&self, host: &Host) -> Result<HookSet> {
        Ok(HookSet::load(host, &self.inputs(host)?))
    }
}
