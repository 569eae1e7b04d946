#!/usr/bin/env bash
# Rewrites hot-code.ld with the functions that the guard, the logger and the formatter run. Side by
# side they take fewer page faults. A stale list costs only speed. Needs Linux and valgrind.
set -euo pipefail
cd "$(dirname "$0")/.."

CARGO_PROFILE_RELEASE_STRIP=false cargo build --release --locked
hookman=$(realpath "${CARGO_TARGET_DIR:-target}/release/hookman")
order=$PWD/link/hot-code.ld
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cd "$scratch"
git init -q .
mkdir -p .claude home src/.venv/bin
touch go.mod src/a.go src/a.txt
ln -s /bin/true src/.venv/bin/gofmt
echo '{"formatter": {"commands": [{"files": "*.txt", "run": "true {file}"}]}}' >.claude/hookman.json

# record TEMPLATE EVENT TOOL INPUT
record() {
  printf '{"session_id": "s", "prompt_id": "p", "cwd": "%s", "hook_event_name": "%s", "tool_name": "%s",
    "tool_input": %s, "tool_use_id": "t", "duration_ms": 1, "other": [0]}' "$scratch" "$2" "$3" "$4" |
    HOME=$scratch/home CLAUDE_PROJECT_DIR=$scratch valgrind -q --tool=callgrind --demangle=no \
      --compress-strings=no --callgrind-out-file=profile "$hookman" run "$1" --scope project >/dev/null
  sed -n "s/^fn=\([A-Za-z_][^' ]*\).*/\1/p" profile >>functions
}

# shellcheck disable=SC2016 # The commands are data.
for command in 'git status' 'rm -rf dist && npm ci' \
  'cd src; for f in $(find . -name \"*.go\" | sort); do grep -n a <\"$f\" | tee out 2>&1; done' \
  'ls | while read -r f; do cat <<EOF >b\n$f\nEOF\ndone | xargs npx tsc'; do
  record guard PreToolUse Bash "{\"command\": \"$command\"}"
  record logger PostToolUse Bash "{\"command\": \"$command\"}"
done
record guard PreToolUse Edit '{"file_path": "src/a.go"}'
record formatter PostToolUse Edit '{"file_path": "src/a.go"}'
record formatter PostToolUse Edit '{"file_path": "src/a.txt"}'

# Hashes change with every build, so they become wildcards.
{
  echo '/* Written by record-hot-code.sh. */'
  echo 'SECTIONS { .text.hooks : {'
  grep -E '^(_ZN|_R|main$)' functions |
    sed -E 's/17h[0-9a-f]{16}E.*/17h*/; /^_R/s/\.[0-9]+$//; /^_R/s/(Cs|B)[0-9A-Za-z]*_/\1*_/g' | LC_ALL=C sort -u |
    sed 's/.*/*(.text*.&)/'
  echo '} } INSERT BEFORE .text;'
} >"$order"
