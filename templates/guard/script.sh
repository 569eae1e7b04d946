#!/bin/sh
# Stops destructive commands and keeps secret files closed.
# `hookman test --command '...'` explains a verdict.

# @LAUNCH@

# Without hookman, a coarse check: ask when the call's command or path holds a danger word.
danger='@DANGER@'
prose='^(git (commit|grep|log)|gh (pr|issue)|hookman test|echo|rg) [^;&|>`]*$'
grep -Eo '"(command|file_path|notebook_path|path)" *: *"([^"\\]|\\.)*' |
  sed -E -e 's/^[^:]*: *"//' -e "/$prose/d" | grep -Eq "$danger" || exit 0
reason='This call looks risky, and hookman is not installed to judge it. To be asked less often, install hookman and put it on PATH.'
printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"%s"}}\n' "$reason"
