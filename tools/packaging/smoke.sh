#!/bin/sh
# Checks that the sightglass program in the argument records a call, in a scratch home. It runs on all three systems.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" || true' EXIT
export HOME="$scratch" SIGHTGLASS_KEYRING=off
program=$1
if command -v cygpath >/dev/null; then
  program=$(cygpath -w "$1")
  USERPROFILE=$(cygpath -w "$scratch")
  export USERPROFILE
fi
unset SIGHTGLASS_HOME

echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_note","arguments":{"id":2}}}' |
  "$1" run --name notes -- "$program" demo-server | grep Freeze
"$1" calls notes --json | grep '"status": "ok"'
