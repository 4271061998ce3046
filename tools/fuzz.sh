#!/bin/sh
# Runs each Go fuzz target of the given packages, or of all, one at a time.
#
#   tools/fuzz.sh [./internal/protocol/sse ...]
#
# FUZZTIME is the time for each target (1m), and FUZZ a pattern that picks targets by name.
# Go saves an input that fails under the package's testdata/fuzz, where `go test` runs it from then on.
set -eu
cd "$(dirname "$0")/.."
export CGO_ENABLED=0

[ $# -gt 0 ] || set -- ./...
folders=$(go list -f '{{.Dir}}' "$@")
targets=$(echo "$folders" | while read -r folder; do
	sed -n "s|^func \(Fuzz[A-Za-z0-9_]*\)(.*\*testing\.F).*|\1 .${folder#"$PWD"}|p" "$folder"/*.go
done | awk -v wanted="${FUZZ:-.}" '$1 ~ wanted { print $2 ":" $1 }')
if [ -z "$targets" ]; then
	echo "No fuzz target in $* matches ${FUZZ:-.}" >&2
	exit 2
fi

failed=
for target in $targets; do
	echo "== $target"
	# By default Go may spend a minute on shrinking each new input, which leaves none for the search.
	go test "${target%:*}" -run '^$' -fuzz "^${target#*:}\$" -fuzztime "${FUZZTIME:-1m}" -fuzzminimizetime 200x || failed="$failed $target"
done
if [ -n "$failed" ]; then
	echo "Failed:$failed" >&2
	exit 1
fi
