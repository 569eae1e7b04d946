//! The command line: flags, prompts and printing, a file per command.
