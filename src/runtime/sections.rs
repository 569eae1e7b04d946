//! The templates' sections of `hookman.json`.

use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::check::CheckOptions;
use super::commit_review::CommitReviewOptions;
use super::formatter::FormatterOptions;
use super::gate::GateOptions;
use super::logger::LoggerOptions;
use super::notify::NotifyOptions;
use super::prompt_log::PromptLogOptions;
use crate::host::Host;
use crate::options::{Layer, Options, OptionsError};
use crate::scope::Scope;

/// Every section but the guard's, for the editors' schema.
#[derive(JsonSchema)]
#[schemars(rename_all = "kebab-case")]
pub struct TemplateOptions {
    pub formatter: Option<FormatterOptions>,
    pub logger: Option<LoggerOptions>,
    pub notify: Option<NotifyOptions>,
    pub prompt_log: Option<PromptLogOptions>,
    pub check: Option<CheckOptions>,
    pub gate: Option<GateOptions>,
    pub commit_review: Option<CommitReviewOptions>,
}

/// What a template would refuse in each of those sections of one file.
pub fn faults_in(layer: &Layer) -> Vec<OptionsError> {
    fn fault<T: Section>(layer: &Layer) -> Option<OptionsError> {
        layer.section::<T>(T::NAME).err()
    }
    let checks = [
        fault::<FormatterOptions>,
        fault::<LoggerOptions>,
        fault::<NotifyOptions>,
        fault::<PromptLogOptions>,
        fault::<CheckOptions>,
        fault::<GateOptions>,
        fault::<CommitReviewOptions>,
    ];
    checks.iter().filter_map(|check| check(layer)).collect()
}

/// A `timeout` option as a duration.
pub fn seconds(option: Option<u32>, default: u32, most: u32) -> Duration {
    Duration::from_secs(option.unwrap_or(default).clamp(1, most).into())
}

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
