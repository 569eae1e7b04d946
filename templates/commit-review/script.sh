#!/bin/sh
# A git pre-commit hook that has Claude review the staged changes.

# @LAUNCH@
echo 'commit-review: hookman is not installed, so nothing was reviewed' >&2
