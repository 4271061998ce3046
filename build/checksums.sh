#!/bin/sh
# Writes SHA256SUMS for the packages in the folder that is the argument.
set -eu
cd "$1"
if command -v sha256sum >/dev/null; then sha256sum sightglass*; else shasum -a 256 sightglass*; fi >SHA256SUMS
