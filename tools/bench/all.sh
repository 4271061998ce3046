#!/bin/sh
# Runs every benchmark on a sightglass binary, and exits 1 at the end if any missed a target.
set -u
binary=$1
status=0
run() { "$@" || status=1; }

run tools/bench/relay.sh "$binary"
run env CGO_ENABLED=0 go test ./internal/cli -count 1 -run '^TestPastALimit' -huge
run go run ./tools/bench/remote "$binary"
run go run ./tools/bench/restart "$binary"
run go run ./tools/bench/killed "$binary"
# GITLEAKS names a gitleaks program, to run on the same files as a yardstick.
stdlib=$(/usr/bin/python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')
run go run ./tools/bench/redaction -gitleaks "${GITLEAKS:-}" "$stdlib" "$(go env GOROOT)/src" e2e/node_modules frontend/node_modules
for part in measure reading folder configs memory overview diff idle logs; do
  run go run ./tools/bench/viewer $part "$binary"
done
cd e2e || exit 2
for task in idle bench; do
  run env TASK=$task npx vitest run --disableConsoleIntercept --reporter=dot
done
exit $status
