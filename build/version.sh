#!/bin/sh
# Prints the version to build: $VERSION, else what git's tags say, else the number in the source.
set -eu
cd "$(dirname "$0")/.."

number=${VERSION:-}
# A source archive may be unpacked inside another repository, whose tags are not ours.
if [ -z "$number" ] && [ -e .git ]; then
  number=$(git describe --tags --match 'v[0-9]*.[0-9]*.[0-9]*' 2>/dev/null) || true
fi
[ -n "$number" ] || number=$(sed -n 's/^var Number = "\(.*\)".*/\1/p' internal/base/version/version.go)
number=${number#v}

if ! printf %s "$number" | tr '\n' ' ' | grep -Eqx '[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z][0-9A-Za-z.-]*)?'; then
  echo "\"$number\" is not a version. Give one such as VERSION=1.2.3 or VERSION=1.2.3-rc.1." >&2
  exit 2
fi
echo "$number"
