//! One run of one template: its payload and surroundings.

use anyhow::Result;

use super::payload::Payload;
use super::project::Project;
use crate::host::Host;
use crate::scope::Scope;

pub struct Hook {
    pub host: Host,
    /// The scope that this copy of the template is installed in.
    pub scope: Scope,
    pub payload: Payload,
    pub project: Project,
}

impl Hook {
    /// Reads the payload from standard input.
    pub fn receive(scope: Scope) -> Result<Self> {
        let payload = Payload::read(std::io::stdin().lock())?;
        let host = Host::detect(None)?;
        let project = Project::locate(&host, scope, payload.cwd.as_deref());
        Ok(Self { host, scope, payload, project })
    }

    /// Whether `hookman test` made this call up, so that nothing may be logged or sent.
    pub fn is_test(&self) -> bool {
        self.host.var("HOOKMAN_TEST").is_some()
    }
}
