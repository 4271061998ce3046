#!/bin/sh
# Installs the runtimes that tests need and Debian lacks, from conda-forge into build/tools/, if they are missing.
# Without micromamba their tests are skipped, unless SIGHTGLASS_REQUIRE_RUNTIMES is set, as in .ci/run.
set -eu

tools=$(cd "$(dirname "$0")" && pwd)/tools

# install FOLDER PROGRAM PACKAGE
install() {
  [ ! -x "$tools/$1/bin/$2" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "The tests that need $3 cannot run without micromamba: https://mamba.readthedocs.io" >&2
    [ -z "${SIGHTGLASS_REQUIRE_RUNTIMES:-}" ] || exit 1
    return 0
  fi
  echo "Installing: $3" >&2
  rm -rf "${tools:?}/$1"
  micromamba create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge "$3" >&2
}

install node-old node nodejs=14
install node-new node nodejs=22
install uv uv uv
install pwsh pwsh powershell
