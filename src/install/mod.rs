//! Adding, moving and removing hooks, as plans.

mod accepted;
mod entry;
mod finish;
mod hooks_file;
pub mod ignore;
mod installation;
mod manage;
mod options;
mod park;
mod paths;
pub mod proof;
pub mod script;
mod selection;
mod target;
mod template;

pub use accepted::ensure_accepted;
pub use entry::Entry;
pub use finish::{finish, indent_new_files};
pub use installation::{Installation, hint_at_enclosing};
pub use manage::{add_own, disable, enable, move_to, remove};
pub use paths::portable_command;
pub use selection::{Choice, is_manageable, select};
pub use target::Target;
pub use template::{install, make_runnable, uninstall, update};
