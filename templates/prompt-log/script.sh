#!/bin/sh
# Records prompts, masked, and stops one that holds a credential.

# @LAUNCH@
