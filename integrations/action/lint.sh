#!/bin/sh
# Runs actionlint, whose path is the argument, on the example's workflow. The files are laid out
# as the workflow's checkouts leave them, so that its use of action.yml is checked too.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

mkdir -p "$project/.git" "$project/.tools/sightglass"
cp -R "$root/examples/notes/.github" "$project"
cp "$root/action.yml" "$project/.tools/sightglass"
cd "$project"
"$1"
