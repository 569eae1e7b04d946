#!/bin/sh
# Tells Claude the branch, uncommitted files and recent commits.

# @LAUNCH@
