#!/bin/sh
# Formats each file that Claude edits, with the formatter this project uses.

# @LAUNCH@
