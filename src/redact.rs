//! Masking secrets in text.
