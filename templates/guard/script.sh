#!/bin/sh
# Stops destructive commands and access to secrets.

# @LAUNCH@
