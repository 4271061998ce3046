#!/bin/sh
# Runs the tests named TestWindows... under Wine, in a scratch prefix and home.
#   tools/wine/run.sh [PACKAGE...]   default: all that have a *_windows_test.go
#   RUN=PATTERN picks other tests, and VERBOSE=1 lists each one.
set -eu
cd "$(dirname "$0")/../.."
root=$PWD
build/setup.sh wine

if [ $# = 0 ]; then
  # shellcheck disable=SC2046 # a list of words
  set -- $(git ls-files -co --exclude-standard '*_windows_test.go' | sed 's|^|./|; s|/[^/]*$||' | sort -u)
fi

scratch=$(mktemp -d)
mkdir "$scratch/home" "$scratch/bin"
isolated() {
  env -i PATH=/usr/bin:/bin LANG=C.UTF-8 HOME="$scratch/home" WINEPREFIX="$scratch/prefix" \
    WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' "$@"
}
# Each prefix has a server of its own, so this ends only what was started here.
trap 'isolated wineserver -k 2>/dev/null || true; isolated wineserver -w; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

isolated wine wineboot --init >"$scratch/boot.log" 2>&1 &
boot=$!
export CGO_ENABLED=0 GOOS=windows GOARCH=amd64
go build -buildvcs=false -o "$scratch/bin/sightglass.exe" ./cmd/sightglass
wait $boot || { cat "$scratch/boot.log" >&2; exit 1; }

# Go needs ProcessPrng, which Wine 8 lacks.
stub=$scratch/prefix/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e "$stub" ]; then
  printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >"$scratch/stub.def"
  x86_64-w64-mingw32-ld --shared -e 0 "$scratch/stub.def" -o "$stub"
fi

status=0
for package in "$@"; do
  echo "== $package"
  tests=$scratch/bin/$(echo "$package" | tr -c 'a-zA-Z0-9\n' _).test.exe
  go test -c -o "$tests" "$package" || { status=1; continue; }
  # Wine's own services inherit these streams and would hold a pipe open, so they are a file.
  (cd "$root/$package" && isolated SIGHTGLASS_TEST_BINARY="Z:$scratch/bin/sightglass.exe" \
    wine "$tests" -test.run "${RUN:-^TestWindows}" -test.timeout 10m ${VERBOSE:+-test.v}) </dev/null >"$scratch/test.log" 2>&1 || status=1
  cat "$scratch/test.log"
done
exit $status
