//! The audit log: a folder of JSON Lines files, one for each kind of record and UTC day.

mod folder;
mod records;

pub use folder::{DayFile, Folder, Kind};
pub use records::{Call, Outcome, Prompt, Subject, Turn, now};
