//! The flags that say which settings to read.
