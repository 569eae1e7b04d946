#!/bin/sh
# Sends a notification when Claude needs attention.

# @LAUNCH@
