#!/bin/sh
# Says what each turn did: files changed, commands run, failures.

# @LAUNCH@
