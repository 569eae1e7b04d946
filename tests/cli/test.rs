//! Tests of `test`.
