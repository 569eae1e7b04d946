#!/bin/sh
# Records every tool call, with secrets masked. Read it with `hookman log`.

# @LAUNCH@
