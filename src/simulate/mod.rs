//! Running hooks for a made-up call, as Claude Code would.
