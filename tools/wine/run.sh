#!/bin/sh
# Runs the Windows tests under Wine, in a scratch prefix and home.
#   tools/wine/run.sh [PACKAGE...]   default: those in tools/wine/packages.txt
#   RUN=PATTERN picks some tests, and VERBOSE=1 lists each one.
set -eu
cd "$(dirname "$0")/../.."
root=$PWD
build/setup.sh wine

# Wine opens a console's window only on a display, and that must not be the user's.
if [ -z "${ON_SCRATCH_DISPLAY:-}" ]; then
  ON_SCRATCH_DISPLAY=1 exec xvfb-run -a -s -noreset tools/wine/run.sh "$@"
fi

# shellcheck disable=SC2046 # a list of words
[ $# != 0 ] || set -- $(cat tools/wine/packages.txt)

scratch=$(mktemp -d)
prefix() { "$root/tools/wine/prefix.sh" "$scratch" "$@"; }
trap 'prefix end; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

{ prefix create && prefix end; } &
boot=$!
export CGO_ENABLED=0 GOOS=windows GOARCH=amd64
go build -trimpath -buildvcs=false -o "$scratch/sightglass.exe" ./cmd/sightglass
wait $boot

# Wine 8 lacks the call with which os.RemoveAll deletes, which fails every test that has a t.TempDir.
# This file, laid over each package's tests, makes Go use the call that it keeps for older systems.
fallback() {
  cat >"$scratch/fallback.go" <<EOF
package $(go list -f '{{.Name}}' "$1")
import _ "unsafe"
//go:linkname deleteatFallback internal/syscall/windows.TestDeleteatFallback
var deleteatFallback bool
func init() { deleteatFallback = true }
EOF
  printf '{"Replace": {"%s": "%s"}}' "$1/wine_fallback_test.go" "$scratch/fallback.go" >"$scratch/overlay.json"
}

status=0
for package in "$@"; do
  echo "== $package"
  tests=$scratch/$(echo "$package" | tr -c 'a-zA-Z0-9\n' _).test.exe
  fallback "$package"
  go test -c -trimpath -vet=off -overlay "$scratch/overlay.json" -ldflags -checklinkname=0 -o "$tests" "$package" || { status=1 && continue; }
  # Wine's own services inherit these streams and would hold a pipe open, so they are a file.
  (cd "$package" && prefix run DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" SIGHTGLASS_TEST_BINARY="Z:$scratch/sightglass.exe" \
    wine "$tests" -test.run "${RUN:-.}" -test.timeout 10m ${VERBOSE:+-test.v}) </dev/null >"$scratch/test.log" 2>&1 || status=1
  cat "$scratch/test.log"
done
exit $status
