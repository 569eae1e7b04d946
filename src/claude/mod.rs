//! Claude Code's rules for loading, matching and answering hooks.
