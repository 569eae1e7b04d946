//! The templates' sections of `hookman.json`.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::host::Host;
use crate::options::{Options, OptionsError};
use crate::scope::Scope;

pub trait Section: DeserializeOwned + Default {
    const NAME: &str;

    /// Lays a later scope's section over this one.
    fn merge(&mut self, later: Self);

    /// The options of a template that is installed in `scope`.
    ///
    /// A user-scope template runs in every repository its user opens, so it reads only the
    /// user's file: a stranger's options can give it no command and no address.
    fn load(host: &Host, scope: Scope, project: &Path) -> Result<Self, OptionsError> {
        let user_file = Scope::User.options_file(host, project);
        let mut merged = Self::default();
        for layer in Options::read_each(host, project) {
            let path = layer.as_ref().map_or_else(|error| &error.path, |ok| &ok.document.path);
            if (scope != Scope::User || *path == user_file)
                && let Some(section) = layer?.section(Self::NAME)?
            {
                merged.merge(section);
            }
        }
        Ok(merged)
    }
}
