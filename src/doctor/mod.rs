//! Finding and repairing broken hooks, a file per rule.
