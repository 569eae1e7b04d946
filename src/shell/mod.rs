//! Shell text to commands and words.
