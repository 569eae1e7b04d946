//! What the installed hooks do.
