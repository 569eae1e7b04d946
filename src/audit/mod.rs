//! The audit log: a folder of JSON Lines files, one for each kind of record and UTC day.

mod folder;
mod reader;
mod records;

pub use folder::{DayFile, Folder, Kind};
pub use reader::{Day, Line};
pub use records::{Call, Outcome, Prompt, Subject, Turn, id_mark, now, time_of, written};
