//! Drives the real Claude Code against a stand-in API on loopback.
