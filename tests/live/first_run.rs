//! The first run of a new user, from `hookman init` to `doctor`.
