#!/bin/sh
# Installs the system packages that the named jobs need, if any are missing.
#   node     to build the front end
#   python   to test the doctor on a real virtual environment
#   shells   to test the login shells that people use
#   readers  to test what other programs see: jq in a trace, ps in a command line
#   race     to run Go's race detector
#   pytest   to test the pytest plugin, the Action and the example
#   linters  to lint them
#   window   to build the native window
#   tests    to drive the window and a browser
#   wine     to run the Windows tests
#   package  to build the packages
#   icons    to render the icon
set -eu

missing=""
# need PACKAGE COMMAND... wants the package unless the command succeeds.
need() {
  package=$1
  shift
  "$@" >/dev/null 2>&1 || missing="$missing $package"
}

check() {
  case $1 in
  node)
    need nodejs command -v node
    need npm command -v npm
    ;;
  python)
    need python3-venv /usr/bin/python3 -c 'import ensurepip'
    ;;
  shells)
    [ "$(uname -s)" = Linux ] || return 0
    for shell in zsh fish tcsh; do need $shell command -v $shell; done
    ;;
  readers)
    need jq command -v jq
    need procps command -v ps
    ;;
  race)
    need gcc command -v gcc
    need libc6-dev sh -c 'echo "#include <stdlib.h>" | gcc -E -'
    ;;
  pytest)
    for module in pytest pip setuptools wheel yaml; do
      need "python3-$module" /usr/bin/python3 -c "import $module"
    done
    ;;
  linters)
    need mypy /usr/bin/python3 -c 'import mypy'
    need flake8 /usr/bin/python3 -c 'import flake8'
    need python3-pytest /usr/bin/python3 -c 'import pytest'
    need shellcheck command -v shellcheck
    ;;
  window)
    [ "$(uname -s)" = Linux ] || return 0
    need gcc command -v gcc
    need pkg-config command -v pkg-config
    need libgtk-3-dev pkg-config --exists gtk+-3.0
    need libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
    ;;
  notifications)
    need dunst command -v dunst
    need openbox command -v openbox
    ;;
  tests)
    [ "$(uname -s)" = Linux ] || return 0
    need chromium command -v chromium
    need chromium-headless-shell command -v chromium-headless-shell
    need xvfb command -v xvfb-run
    need xauth command -v xauth
    need xdotool command -v xdotool
    need imagemagick command -v import
    need dbus command -v dbus-run-session
    need iproute2 command -v ip
    need at-spi2-core test -e /usr/share/dbus-1/services/org.a11y.Bus.service
    need python3-pyatspi /usr/bin/python3 -c 'import pyatspi'
    need fonts-dejavu-core test -d /usr/share/fonts/truetype/dejavu
    need fonts-inter test -d /usr/share/fonts/opentype/inter
    ;;
  wine)
    need wine command -v wine
    need wine64 test -e /usr/lib/wine/wine64 -o -e /usr/bin/wine64
    need binutils-mingw-w64-x86-64 command -v x86_64-w64-mingw32-ld
    need xvfb command -v xvfb-run
    need xauth command -v xauth
    ;;
  package)
    need nsis command -v makensis
    need zip command -v zip
    need unzip command -v unzip
    need binutils command -v objdump
    need desktop-file-utils command -v desktop-file-validate
    ;;
  icons)
    need librsvg2-bin command -v rsvg-convert
    need icoutils command -v icotool
    need icnsutils command -v png2icns
    ;;
  *)
    echo "There is no job called $1." >&2
    exit 2
    ;;
  esac
}

for job in "$@"; do check "$job"; done

if [ -n "$missing" ]; then
  if ! command -v apt-get >/dev/null; then
    echo "Install these, under your system's names for them, and try again:$missing" >&2
    exit 1
  fi
  echo "Installing:$missing" >&2
  sudo=""
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  # shellcheck disable=SC2086 # a list of words
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

case " $* " in *" node "*) ;; *) exit 0 ;; esac
if ! node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b >= 2019 ? 0 : 1)'; then
  echo "The front end needs Node 20.19 or newer, and this is $(node --version). See https://nodejs.org." >&2
  exit 1
fi
