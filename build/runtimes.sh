#!/bin/sh
# Installs the runtimes that the doctor's tests start servers with, from
# conda-forge into build/tools/, if they are missing.
set -eu

tools=$(cd "$(dirname "$0")" && pwd)/tools

# install FOLDER PROGRAM PACKAGE
install() {
  [ ! -x "$tools/$1/bin/$2" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is not installed, so the tests that need $3 cannot run." >&2
    return 0
  fi
  echo "Installing: $3" >&2
  rm -rf "${tools:?}/$1"
  micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "$3" >&2
}

install node-old node nodejs=14
install node-new node nodejs=22
install uv uv uv
