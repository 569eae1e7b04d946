//! Each template does its job.
