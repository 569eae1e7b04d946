#!/bin/sh
# Runs the project's checks before Claude commits or pushes.

# @LAUNCH@
