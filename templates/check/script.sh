#!/bin/sh
# Runs the project's lint or tests on each file that Claude edits.

# @LAUNCH@
