//! One reversible change to one file. This is also the stored form of undo data.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::git::Repository;
use crate::{document, platform};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// With links resolved, so that a write goes through them.
    #[serde(with = "stored_path")]
    pub path: PathBuf,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    /// `None` is no file. `mode` is for when the file has to be created.
    Content {
        #[serde(with = "stored_bytes")]
        before: Option<Vec<u8>>,
        #[serde(with = "stored_bytes")]
        after: Option<Vec<u8>>,
        mode: u32,
    },
    Mode {
        before: u32,
        after: u32,
    },
    /// The run bit in git's index, which is what teammates get.
    IndexRunBit {
        after: bool,
    },
}

impl Step {
    pub fn reversed(&self) -> Self {
        let action = match self.action.clone() {
            Action::Content { before, after, mode } => {
                Action::Content { before: after, after: before, mode }
            }
            Action::Mode { before, after } => Action::Mode { before: after, after: before },
            Action::IndexRunBit { after } => Action::IndexRunBit { after: !after },
        };
        Self { path: self.path.clone(), action }
    }

    /// Whether the file is as this step expects to find it.
    pub fn is_ready(&self) -> Result<bool> {
        let path = &self.path;
        let ready = match &self.action {
            Action::Content { before, .. } => document::read_bytes(path).map(|now| now == *before),
            Action::Mode { before, .. } => Ok(mode_of(path).is_ok_and(|now| now == *before)),
            Action::IndexRunBit { after } => {
                let index = self.repository()?.tracked(std::slice::from_ref(path))?;
                Ok(index.get(path) == Some(&!after))
            }
        };
        ready.with_context(|| format!("cannot read `{}`", path.display()))
    }

    pub fn repository(&self) -> Result<Repository> {
        Repository::discover(&self.path)
            .with_context(|| format!("`{}` is not in a git repository", self.path.display()))
    }

    /// The bytes before and after, if this step is about the content of `path`.
    pub fn versions(&self, path: &Path) -> Option<[Option<&[u8]>; 2]> {
        match &self.action {
            Action::Content { before, after, .. } if self.path == path => {
                Some([before.as_deref(), after.as_deref()])
            }
            _ => None,
        }
    }

    pub fn creates(&self) -> bool {
        matches!(self.action, Action::Content { before: None, after: Some(_), .. })
    }

    pub fn deletes(&self) -> bool {
        matches!(self.action, Action::Content { before: Some(_), after: None, .. })
    }
}

pub fn mode_of(path: &Path) -> io::Result<u32> {
    Ok(platform::mode(&path.metadata()?))
}

/// Bytes as a JSON string where they are UTF-8, else as an array of numbers.
mod stored_bytes {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Raw(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(bytes: &Option<Vec<u8>>, to: S) -> Result<S::Ok, S::Error> {
        let stored = bytes.clone().map(|bytes| match String::from_utf8(bytes) {
            Ok(text) => Stored::Text(text),
            Err(error) => Stored::Raw(error.into_bytes()),
        });
        stored.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<u8>>, D::Error> {
        Ok(Option::deserialize(from)?.map(|stored| match stored {
            Stored::Text(text) => text.into_bytes(),
            Stored::Raw(bytes) => bytes,
        }))
    }
}

pub(super) mod stored_path {
    use std::path::{Path, PathBuf};

    use serde::{Deserializer, Serializer};

    use super::stored_bytes;

    pub fn serialize<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        stored_bytes::serialize(&Some(path.as_os_str().as_encoded_bytes().to_vec()), to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
        let bytes = stored_bytes::deserialize(from)?.unwrap_or_default();
        Ok(crate::platform::path_from_bytes(&bytes))
    }
}
