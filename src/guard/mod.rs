//! The guard: a tool call in, a verdict out.
