#!/bin/sh
# Says which Go tests run on Windows, under Wine or for real.
#   tests.sh           prints the packages
#   tests.sh PACKAGE   prints the pattern for its tests
set -eu
cd "$(dirname "$0")/../.."

case ${1:-} in
"") git ls-files -co --exclude-standard '*_windows_test.go' | sed 's|^|./|; s|/[^/]*$||' | sort -u ;;
*) echo '^TestWindows' ;;
esac
